"""Rational extrapolation to the limit by the Bulirsch–Stoer recursion."""

from typing import NamedTuple

import gmpy2
import numpy as np
from numpy.typing import ArrayLike

from numeric.floats import Floats, numpy_defaults
from symbolic.inputs.errors import AccuracyError, InputError

MAX_POINTS = 100
"""Far more than float64 values can support: each point costs digits."""

_NUDGE = 1e-60
"""The relative change made to the values. Amplified 10⁴⁰ times, it still changes no float64."""

_BITS = 2000
"""600 digits, of which the recursion loses 60 each time that it divides by a nudge."""

_SAME_LIMIT = 1e-12
"""Opposite nudges must give limits that agree to this relative tolerance."""

_ZERO_LIMIT = _NUDGE**0.5
"""A limit this small beside the values is a zero that the nudge has moved."""


class Extrapolation(NamedTuple):
    limit: float
    uncertainty: float
    """Twice the gap between the last two lower-order estimates (infinite if one has a pole at 0).
    It knows nothing of noise."""


@numpy_defaults
def bulirsch_stoer(steps: ArrayLike, values: ArrayLike, *, omega: float = 1.0) -> Extrapolation:
    """The limit as h → 0 of `values` measured at the decreasing `steps` h.

    It is the value at 0 of the rational function of h^omega through all n points, with a numerator
    of degree ⌊(n−1)/2⌋ and a denominator of degree ⌊n/2⌋. For a learning curve h = 1/α.
    Interpolation amplifies noise; `simulate` therefore averages first, and gives an interval.

    >>> steps = [1, 1 / 2, 1 / 4]
    >>> round(bulirsch_stoer(steps, [(3 + h) / (1 + h) for h in steps]).limit, 12)
    3.0
    """
    h, y = _finite("steps", steps), _finite("values", values)
    if h.shape != y.shape:
        raise InputError(f"values must have one entry for each of the {h.size} steps; got {y.size}")
    if h[-1] <= 0 or np.any(np.diff(h) >= 0):
        raise InputError("steps must be positive and decreasing, such as 1, 0.5, 0.25")
    if not 0 < omega < np.inf:
        raise InputError(f"omega must be a positive number, such as 1; got {omega}")
    first, second = (_nudged_limit(h, y, omega, direction) for direction in (1, -1))
    settled = np.isclose(first, second, rtol=_SAME_LIMIT, atol=_ZERO_LIMIT * np.abs(y).max())
    if not (settled[0] and np.isfinite(first[0])):
        raise AccuracyError("the interpolant has a pole at step 0; drop a point or change omega")
    limit, uncertainty = np.where(settled, first / 2 + second / 2, np.inf).tolist()
    return Extrapolation(limit, uncertainty)


def _nudged_limit(steps: Floats, values: Floats, omega: float, direction: int) -> Floats:
    """The limit and uncertainty, with the values moved by far less than their rounding.

    With round values the recursion can divide by zero on its way to a finite result. Moving the
    values slightly, at high precision, avoids that. If the result itself is infinite, it comes out
    huge, and changes sign with the `direction` of the move.
    """
    sizes = np.abs(values)
    sizes[sizes == 0] = sizes[sizes > 0].min() if sizes.any() else 0
    nudges = direction * np.random.default_rng(0).uniform(1, 2, len(values)) * _NUDGE
    with gmpy2.context(precision=_BITS):
        h, y, scale = (np.array([*map(gmpy2.mpfr, row.tolist())]) for row in (steps, values, sizes))
        return np.array(rational_limits(h**omega, y + scale * nudges), dtype=np.float64)


def rational_limits(steps: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The recursion along the last axis of `values`; a pole at 0 gives a non-finite limit."""
    older, column = np.zeros_like(values), values
    with np.errstate(all="ignore"):
        for order in range(1, steps.size):
            across = np.diff(column)
            along = column[..., 1:] - older[..., 1 : column.shape[-1]]
            factor = along / (steps[:-order] / steps[order:] * (along - across) - along)
            # Neighbours that agree have found the limit, and would otherwise give 0/0.
            older, column = column, column[..., 1:] + np.where(across == 0, 0, across * factor)
        return column[..., 0], 2 * np.abs(np.diff(older))[..., 0]


def _finite(name: str, numbers: ArrayLike) -> Floats:
    refusal = InputError(f"{name} must be a list of 2 to {MAX_POINTS} finite numbers")
    try:
        array = np.asarray(numbers, dtype=np.float64)
    except TypeError, ValueError, OverflowError:
        raise refusal from None
    if array.ndim != 1 or not 2 <= array.size <= MAX_POINTS or not np.isfinite(array).all():
        raise refusal
    return array
