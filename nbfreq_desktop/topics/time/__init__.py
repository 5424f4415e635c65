"""The Time place: the record of a column, its changes and cycles, and panels of series."""
