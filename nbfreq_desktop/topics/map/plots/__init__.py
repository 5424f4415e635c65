"""The charts that several views share: the scatter plot, traces, pictures and weights."""
