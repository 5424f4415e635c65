"""Several files, or a folder of them, read as one table."""

from nbfreq_desktop.tables.stacking.stack import data_files, read_stack

__all__ = ["data_files", "read_stack"]
