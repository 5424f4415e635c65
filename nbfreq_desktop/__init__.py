"""Network-based frequency analysis. Importing this package loads no Qt."""

__version__ = "0.1.0"
