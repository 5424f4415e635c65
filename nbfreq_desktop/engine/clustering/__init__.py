"""`find_groups`, and its steps: the neighbour network, valleys, joining, and the summary."""
