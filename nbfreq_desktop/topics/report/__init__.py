"""The content of the report, for every file format.

`writing` assembles it from the pinned items, or else from those that `outline` chooses. `items`
computes each one, and `analyses` supplies the text for each kind of analysis.
"""
