"""Comparing a candidate with an independent route, and reporting the worst point."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any

import mpmath

from symbolic.proof import Proof
from verification.claim import Outcome

Point = Mapping[str, Any]

_WIDE = mpmath.MPContext()
"""Finer than any tolerance, and with no underflow: two tiny values do not agree by being 0."""
_WIDE.dps = 100


def grid(**axes: Iterable[Any]) -> list[Point]:
    """Every combination of the values, as keyword arguments."""
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def equal(
    candidate: Callable[..., Any], reference: Callable[..., Any], points: Iterable[Point]
) -> Outcome:
    """Exact agreement at every point; otherwise the first counter-example."""
    points = _some(points)
    for point in points:
        got, true = candidate(**point), reference(**point)
        if got != true:
            return Outcome(False, f"At {_where(point)} it gives {got}; the check finds {true}.")
    return Outcome(True, f"Equal at all {len(points):,} points.")


def close(
    candidate: Callable[..., Any],
    reference: Callable[..., Any],
    points: Iterable[Point],
    *,
    relative: float = 0.0,
    absolute: float = 0.0,
) -> Outcome:
    """Agreement within absolute + relative·|reference| at every point. NaN never agrees."""
    measured = []
    for point in _some(points):
        got, true = (_wide(side(**point)) for side in (candidate, reference))
        gap, allowed = abs(got - true), absolute + relative * abs(true)
        if not _WIDE.isfinite(gap):
            excess = math.inf
        else:
            excess = gap / allowed if allowed else math.inf if gap else 0.0
        measured.append((excess, gap, point, got, true))
    excess, gap, point, got, true = max(measured, key=lambda entry: entry[0])
    if excess > 1:
        return Outcome(
            False,
            f"At {_where(point)} it gives {_short(got)}; the check finds {_short(true)} "
            f"(off by {_short(gap, 2)}).",
        )
    worst = f"; the worst is off by {_short(gap, 2)}, at {_where(point)}" if gap else ""
    return Outcome(True, f"Agrees at all {len(measured):,} points{worst}.")


def proved(proof: Proof) -> Outcome:
    for number, step in enumerate(proof.steps, 1):
        if not step.holds:
            return Outcome(False, f"Step {number} of the proof fails ({step.method}).", proof)
    return Outcome(True, "Every step of the proof checks.", proof)


def all_of(*outcomes: Outcome) -> Outcome:
    """The first disagreement, or else all the details."""
    for outcome in outcomes:
        if not outcome.agrees:
            return outcome
    proof = next((outcome.proof for outcome in outcomes if outcome.proof), None)
    return Outcome(True, " ".join(outcome.detail for outcome in outcomes), proof)


def _some(points: Iterable[Point]) -> list[Point]:
    if not (listed := list(points)):
        raise ValueError("a comparison at no points cannot fail")
    return listed


_SYMBOLS = {"teacher": "m_B", "student": "m", "overlap": "R", "phi": "φ", "size": "N", "alpha": "α"}
_SYMBOLS |= {"h_hat": "ĥ", "b_hat": "b̂", "m1": "m₁", "m2": "m₂", "r0": "r₀"}


def _where(point: Point) -> str:
    return ", ".join(
        f"{_SYMBOLS.get(name, name)} = {_short(value) if _is_inexact(value) else value}"
        for name, value in point.items()
    )


def _is_inexact(value: object) -> bool:
    return isinstance(value, float) or hasattr(value, "_mpf_")


def _wide(value: Any) -> Any:
    return _WIDE.convert(value.item() if hasattr(value, "item") else value)


def _short(value: Any, digits: int = 6) -> str:
    number = _wide(value)
    text: str = _WIDE.nstr(number if number.imag else number.real, digits, min_fixed=-4)
    return re.sub(r"\.0(?!\d)", "", text).replace("j", "i")
