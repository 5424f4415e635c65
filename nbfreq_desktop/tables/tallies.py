"""The former home of `tables.roles.tallies`, until its importers have moved."""

from nbfreq_desktop.tables.roles.tallies import guess_tally

__all__ = ["guess_tally"]
