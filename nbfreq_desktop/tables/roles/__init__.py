"""What a column is for, judged from its name (see `tables.vocabulary`) and its cells."""
