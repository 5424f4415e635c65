"""Finds the table among a file's rows: its header, its end, and the rows that are not data.

`assembly` runs the steps. `profiles` classifies cells and columns. `start`, `header` and `ends`
find where a table begins and ends, and `blocks` repeats that to list all tables of a file. `body`
loads the chosen one, `filtering` drops its totals and broken rows, and `account` words what was
done.
"""
