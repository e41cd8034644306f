"""Appendix C: the derivation of the estimate (21)."""
