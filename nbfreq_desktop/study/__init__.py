"""What the user has set up, how it is edited and stored, and the results it leads to."""
