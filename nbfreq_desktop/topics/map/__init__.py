"""The Map: several columns, texts, traces or pictures, as groups, odd rows and predictions."""
