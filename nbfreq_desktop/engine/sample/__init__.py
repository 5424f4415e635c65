"""A column of values, checked and sorted, with its scale and rounding."""
