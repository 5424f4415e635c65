"""The built-in example studies."""
