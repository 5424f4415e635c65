"""The same study, run without a window."""
