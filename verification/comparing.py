"""Comparing a candidate with an independent route, and reporting the worst point."""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any

from symbolic.proof import Proof
from verification.claim import Outcome

Point = Mapping[str, Any]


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
            return Outcome(False, f"At {_where(point)} it gives {got}; the true value is {true}.")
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
        got, true = candidate(**point), reference(**point)
        gap, allowed = float(abs(got - true)), absolute + relative * float(abs(true))
        if math.isnan(gap) or math.isinf(allowed):
            excess = math.inf
        else:
            excess = gap / allowed if allowed else math.inf if gap else 0.0
        measured.append((excess, gap, point, got, true))
    excess, gap, point, got, true = max(measured, key=lambda entry: entry[0])
    if excess > 1:
        return Outcome(
            False,
            f"At {_where(point)} it gives {_short(got)}; the true value is {_short(true)} "
            f"(off by {gap:.2g}).",
        )
    worst = f"; the worst is off by {gap:.2g}, at {_where(point)}" if gap else ""
    return Outcome(True, f"Agrees at all {len(measured):,} points{worst}.")


def proved(proof: Proof) -> Outcome:
    for number, step in enumerate(proof.steps, 1):
        if not step.holds:
            return Outcome(False, f"Step {number} of the proof fails ({step.method}).", proof)
    return Outcome(True, f"All {len(proof.steps)} steps of the proof check.", proof)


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


def _where(point: Point) -> str:
    return ", ".join(
        f"{_SYMBOLS.get(name, name)} = {_short(value) if _is_inexact(value) else value}"
        for name, value in point.items()
    )


def _is_inexact(value: object) -> bool:
    return isinstance(value, float) or hasattr(value, "_mpf_")


def _short(value: Any) -> str:
    number = complex(value)
    return f"{number if number.imag else number.real:.6g}"
