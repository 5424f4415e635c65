"""Every column of a table at a glance, and where the table came from."""
