"""What each place of the app computes, draws and says."""
