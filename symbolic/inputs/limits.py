"""How large an exact answer may be asked for. Past these, the refusal is immediate."""

MAX_DILUTION = 100_001
"""For one number. A coefficient has about 0.6 m digits above and below its bar."""

MAX_LISTED_DILUTION = 10_001
"""For a whole list or polynomial, which takes space of order m²."""

MAX_INPUTS = 10_000_000
"""For the inputs that a teacher uses, and those of a simulated network."""

MAX_SIZE = 10**18
"""For the number of inputs N in (1)."""

MAX_ANSWER_DIGITS = 4_000_000
"""For the denominator of d^(m)(p), which is about m times as long as that of p."""
