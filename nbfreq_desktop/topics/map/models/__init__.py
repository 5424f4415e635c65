"""What is fitted to the vectors: projections, profiles, oddness and classifiers."""
