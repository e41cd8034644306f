"""The proof of how many roots the drift has on 0 ≤ R < 1. `docs/completeness.md` is its argument.

The drift is taken as a function of s = ln t, where t = R²/(1 − R²).
"""

import math
from collections.abc import Callable, Iterator
from itertools import groupby

from flint import arb

from numeric.arithmetic import arb_precision
from numeric.certified.ends import near_one, near_zero
from numeric.certified.laws import PHASE_SPREAD, Posterior, shrinkage
from numeric.certified.signs import Panel, Unresolved, panel_signs
from numeric.certified.trapezoid import Pair, SquaredError
from numeric.limits import MAX_SECONDS
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.teachers import Teacher

_PRECISION = 128
"""Bits. Values need about 60, and their polynomial's monomial form loses about as many."""

_STEEPEST = 1.2
"""The largest arg t that is used. At π/2 the Gaussian integrals cease to converge."""

_SHRINK = 0.92
"""A panel that cannot be proved free of poles is made this much smaller."""

_ASPECT = 1.5
"""A panel's half length over its height. Longer ones need hardly fewer points per length."""


def proved_signs(teacher: Teacher, prior: Teacher, hint: Callable[[float], float]) -> list[int]:
    """The signs that the drift takes in turn. It has one simple root at each change, and no other.

    `hint(s)` is the drift's rough size. It only chooses the accuracy: were it wrong, the proof
    would take longer or fail.
    """
    with arb_precision(_PRECISION):
        pair = Pair(teacher, prior)
        low, high = near_zero(pair), near_one(pair)
    # Exponents as large as t cost their own bits, and the drift can be as small as 1/t.
    with arb_precision(max(_PRECISION, _PRECISION // 2 + math.ceil(3 * high.place / math.log(2)))):
        pair = Pair(teacher, prior)
        plans = [
            (panel, panel.depth(hint)) for panel in _panels(pair.student, low.place, high.place)
        ]
        if (seconds := sum(_seconds(pair, *plan) for plan in plans)) > MAX_SECONDS:
            raise InputError(
                f"teacher and student cannot be certified in time: the proof would take about "
                f"{seconds / 60:,.0f} minutes against a limit of {MAX_SECONDS // 60}"
            )

        def drift(s: arb, depth: float) -> arb:
            return pair.drift(s.exp(), depth)

        try:
            inner = [*panel_signs(drift, panel, depth) for panel, depth in plans]
        except Unresolved as failure:
            variance = 1 / (1 + math.exp(failure.args[0]))
            raise AccuracyError(
                f"Arb could not prove that no root is missing: near 1 − overlap² = {variance:.3g}, "
                "neither the drift nor its slope can be told from zero"
            ) from None
    return [sign for sign, _ in groupby([low.sign, *inner, high.sign])]


def _seconds(pair: Pair, panel: Panel, depth: float) -> float:
    return panel.degree(depth) * SquaredError(pair, panel.at(arb(0)).exp(), depth).seconds


def _panels(student: Posterior, start: float, end: float) -> Iterator[Panel]:
    """Panels that cover the interval, each as long as can be proved free of poles."""
    height = _STEEPEST
    while start < end:
        height = min(height / _SHRINK**2, _STEEPEST)
        while not (panel := _panel(student, start, min(start + 2 * _ASPECT * height, end), height)):
            height *= _SHRINK
        yield panel
        start = panel.end


def _panel(student: Posterior, start: float, end: float, height: float) -> Panel | None:
    """Step 3: the panel with a bound on the drift in its ellipse, if no pole can lie there."""
    angle, half = arb(height), (arb(end) - start) / 2
    reach = (half * half + angle * angle).sqrt()
    least, most = (start + half - reach).exp() * angle.cos(), (start + half + reach).exp()
    entropy_spread = (1 + 8 * arb(-2).exp()).sqrt()
    spread = angle.tan() * most / (1 + most) * (entropy_spread + student.roughness(least))
    if not spread < PHASE_SPREAD:
        return None
    guess = student.ceiling + student.deviation(least) / shrinkage()
    size = 1 + (2 / angle.cos()).sqrt() * (arb(8).sqrt() + 1 + guess) ** 2
    return Panel(start, end, height, size)
