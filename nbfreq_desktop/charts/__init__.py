"""Figures, tables and sections as plain descriptions, and how their numbers are written."""
