"""From the window to files and the clipboard."""
