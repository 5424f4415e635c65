"""The Data place: the sheet, the overview of all columns, and the steps."""
