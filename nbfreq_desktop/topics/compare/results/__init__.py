"""A study's comparison and its tests, each cached."""
