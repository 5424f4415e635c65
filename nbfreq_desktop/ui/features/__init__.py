"""The Features tab and its controls."""
