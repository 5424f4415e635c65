"""What the report knows of each kind of analysis.

To report on a new place, add its name to `About`, write a module here with its `AnalysisKind`, and
list that in `registry.py`.
"""
