"""Writes figures, tables and reports to files."""
