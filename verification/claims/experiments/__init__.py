"""Sections III and IV, the abstract, and what finite size and short runs account for."""
