"""Windows, workers and the on-screen drawing of charts. Nothing is computed here."""
