"""Appendix B: the distribution of the fields, and from it the optimal rule."""
