"""The compiled loop of the update (2)."""
