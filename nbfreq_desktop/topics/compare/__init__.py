"""Several series side by side: their figures, their tests, and what to say of them."""
