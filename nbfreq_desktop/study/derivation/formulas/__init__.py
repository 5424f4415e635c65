"""Formulas over columns. They are parsed into a list of known operations, and never executed."""
