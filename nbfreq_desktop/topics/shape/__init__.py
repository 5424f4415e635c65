"""One column: its curve, peaks and outliers, and the evidence for them."""
