"""How far each lookup goes. A request past these limits is refused at once."""

from fractions import Fraction

from symbolic.inputs.errors import InputError

MAX_POINT_DILUTION = 100_001
"""m in the density, Υ, the amplitude, d^(m) and the disagreement."""

MAX_STUDENT = 10_001
"""The dilutions in an integral or a drift, and the student of a fixed point or a curve."""

MAX_TEACHER = 1_001
"""The teacher of a fixed point or a curve."""

MAX_PATTERNS = 2**12
"""Of a curve with unequal weights: the product of n + 1, over each group of n equal weights."""

MAX_ALPHA = 10**9

MAX_START = 1 - Fraction(1, 10**12)
"""The overlap at which a curve or a run begins."""

MAX_SECONDS = 180
"""One lookup's estimated time on a modest core. The estimate counts operations, not the clock."""


def refuse_if_slow(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise InputError(
            f"digits is too high for these arguments, which would take about {seconds / 60:,.0f} "
            f"minutes against a limit of {MAX_SECONDS // 60}; ask for fewer digits"
        )
