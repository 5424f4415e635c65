"""The Map and its controls."""
