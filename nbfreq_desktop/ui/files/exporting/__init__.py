"""The commands and windows that export to files and to the clipboard."""
