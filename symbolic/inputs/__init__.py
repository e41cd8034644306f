"""Reading what users give us, and refusing it in one line."""
