"""Mixtures of normal distributions, fitted to the counts in cells."""
