"""One folder for each place in the rail."""
