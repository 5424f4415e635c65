"""The report's items, worked out, captioned and numbered: one description for every format."""
