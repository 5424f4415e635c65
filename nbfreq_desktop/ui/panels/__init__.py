"""The controls and lists that stand around the tabs."""
