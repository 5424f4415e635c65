"""The Shape place."""
