"""The Time place."""
