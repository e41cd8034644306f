"""Compiling with numba, and computing on eight runs at once."""
