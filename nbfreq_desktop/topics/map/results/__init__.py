"""A study's Map, stage by stage, each cached."""
