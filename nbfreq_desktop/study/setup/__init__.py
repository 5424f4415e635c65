"""What the user has chosen, as plain values that import nothing else of the study."""
