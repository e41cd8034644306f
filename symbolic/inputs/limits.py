"""How large an exact answer may be asked for. Past these, the refusal is immediate."""

from fractions import Fraction

MAX_DILUTION = 100_001
"""For one number. A coefficient has about 0.6 m digits above and below its bar."""

MAX_LISTED_DILUTION = 10_001
"""For a whole list or polynomial, which takes space of order m²."""

MAX_INPUTS = 10_000_000
"""For the inputs that a teacher uses, and those of a simulated network."""

MAX_WEIGHTS = 10_000
"""For a teacher's list of weights."""

MAX_LEVELS = 2**14
"""For the values that the field of a weighted teacher takes, where they are listed."""

MIN_NOISE, MAX_NOISE = Fraction(1, 10**12), 1000
"""For a teacher's noise and, below, its flips. Either may also be 0."""

MAX_SIZE = 10**18
"""For the number of inputs N in (1)."""

MAX_ANSWER_DIGITS = 4_000_000
"""For the denominator of d^(m)(p), which is about m times as long as that of p."""
