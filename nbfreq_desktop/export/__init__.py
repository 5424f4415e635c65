"""Charts and results become files."""
