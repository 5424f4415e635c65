"""`find_groups`, and its steps: the neighbour network, the test for a valley, and joining."""
