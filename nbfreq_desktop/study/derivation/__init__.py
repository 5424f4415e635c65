"""From the table as it was read, through the steps, to the table that is analysed."""
