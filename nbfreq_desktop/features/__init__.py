"""Text, categories, series and images become vectors. SciPy and scikit-learn load on first use."""
