"""Whether values have changed, and when: steps, trends, cycles, and peaks followed through time."""
