"""One module for each view of the Map, with its headline, figures and tables."""
