"""The import window, and the account of what an import skipped."""

from nbfreq_desktop.ui.importing.account import AccountDialog
from nbfreq_desktop.ui.importing.dialog import ImportDialog

__all__ = ["AccountDialog", "ImportDialog"]
