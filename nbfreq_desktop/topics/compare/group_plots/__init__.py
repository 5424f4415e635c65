"""The plots of groups that bench scientists print, with brackets from the tests."""
