"""The fast engine for rule (6), whose Υ is a sum over a lattice of levels."""
