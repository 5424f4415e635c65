"""Tables that have been read are put under each other, or their columns are."""
