"""The steps behind `find_groups`."""
