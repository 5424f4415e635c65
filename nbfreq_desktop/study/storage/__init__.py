"""The study file, its migrations, and the undo history."""
