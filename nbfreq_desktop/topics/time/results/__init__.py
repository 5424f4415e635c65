"""What Time computes from a study, before it is drawn or put into words."""
