"""How a student learns: the Introduction from (2) on, Section II, and Appendices B and C."""
