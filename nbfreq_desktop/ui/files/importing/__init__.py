"""The import window, and the account of what an import skipped."""

from nbfreq_desktop.ui.files.importing.account import AccountDialog
from nbfreq_desktop.ui.files.importing.dialog import ImportDialog
from nbfreq_desktop.ui.files.importing.notices import NoticeList

__all__ = ["AccountDialog", "ImportDialog", "NoticeList"]
