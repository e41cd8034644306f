"""A learning curve as an engine hands it over, and where it starts."""

from fractions import Fraction
from typing import NamedTuple

from numeric.floats import Floats
from numeric.limits import MAX_START
from symbolic.inputs.arguments import Real, as_typed, shown
from symbolic.inputs.errors import InputError


class Course(NamedTuple):
    """Each field has the shape of α, or is one number for all."""

    log_variance: Floats
    """ln(1 − R²), which keeps the error's relative accuracy as it decays."""
    uncertainty: Floats | float
    """About how far `log_variance` may be off."""
    sign: Floats | float = 1.0
    """Of R."""
    disagreement: Floats | None = None
    """Given where R alone does not fix it."""


def read_start(start: Real | None) -> Fraction | None:
    """The overlap at α = 0, or None to begin at J = 0."""
    overlap = None if start is None else as_typed("start", start)
    if overlap and not 0 < overlap <= MAX_START:
        raise InputError(
            f"start must be an overlap from 0 to {float(MAX_START)}, like 0.9; got {shown(start)}"
        )
    return overlap
