"""Opening, saving, importing and exporting files."""
