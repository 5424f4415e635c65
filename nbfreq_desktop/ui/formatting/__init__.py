"""The Format pane, which is the same beside a plot, in the report and in the export window."""
