"""Comparing a candidate with an independent route, and reporting the worst point."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import Any

import mpmath

from symbolic.inputs.arguments import exact
from verification.claim import Outcome
lazy from symbolic.proofs.argument import Argument

type Formula = Callable[..., Any]
type Point = Mapping[str, Any]

_WIDE = mpmath.MPContext()
"""Finer than any tolerance, and with no underflow: two tiny values do not agree by being 0."""
_WIDE.dps = 100
_ROUNDING = 1e-12
"""A value this much smaller than the disagreement is shown as 0."""


def grid(**axes: Iterable[Any]) -> list[Point]:
    """Every combination of the values, as keyword arguments."""
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def both_sides(
    candidate: Formula, reference: Formula, points: Iterable[Point]
) -> Iterator[tuple[Point, Any, Any]]:
    """Each point with its two values. Every comparison goes through here, so that the tests can
    trace which code each side runs.
    """
    for point in points:
        yield point, candidate(**point), reference(**point)


def equal(
    candidate: Formula,
    reference: Formula,
    points: Iterable[Point],
    *,
    of: str = "",
    by: str = "",
) -> Outcome:
    """Exact agreement at every point; otherwise the first counter-example.

    The detail names the quantity as `of`, and the route of `reference` as `by`.
    """
    points = _some(points)
    for point, got, true in both_sides(candidate, reference, points):
        if got != true:
            return Outcome(False, _differs(point, _exact(got), _exact(true), of, by) + ".")
    short = len(_exact(true)) <= 30 and not isinstance(true, bool)
    example = f"; at {_where(point)} both give {_exact(true)}" if short else ""
    return Outcome(True, f"{_agrees(len(points), of, by)}, exactly{example}.")


def equal_to_each(formula: Formula, routes: Iterable[Formula], points: list[Point]) -> Outcome:
    """Exact agreement with every route, whichever type of rational number each one returns."""

    def as_fraction(function: Formula) -> Formula:
        return lambda **point: exact("value", function(**point))

    outcomes = [equal(as_fraction(formula), as_fraction(route), points) for route in routes]
    return next((outcome for outcome in outcomes if not outcome.agrees), outcomes[0])


def classified(
    candidate: Formula,
    reference: Formula,
    points: Iterable[Point],
    *,
    yes: str,
    no: str,
    by: str,
) -> Outcome:
    """Two predicates agree at every point. `yes` and `no` say what their answers mean."""
    meaning, found = {True: yes, False: no}, Counter[str]()
    for point, *answers in both_sides(candidate, reference, _some(points)):
        said, true = (meaning[bool(answer)] for answer in answers)
        if said != true:
            return Outcome(False, f"At {_where(point)} it says that {said}; by {by}, {true}.")
        found[true] += 1
    counts = ", and ".join(f"{text} in {count:,}" for text, count in found.most_common())
    counts = counts if len(found) > 1 else f"{true} in every one"
    return Outcome(True, f"Right in all {found.total():,} cases: by {by}, {counts}.")


def close(
    candidate: Formula,
    reference: Formula,
    points: Iterable[Point],
    *,
    relative: float = 0.0,
    absolute: float | Formula = 0.0,
    of: str = "",
    by: str = "",
) -> Outcome:
    """Agreement within absolute + relative·|reference| at every point. NaN never agrees.

    `absolute` may depend on the point. The counter-example is the first point that fails, so list
    the simplest points first.
    """
    measured = []
    for point, *values in both_sides(candidate, reference, _some(points)):
        got, true = map(_wide, values)
        slack = absolute(**point) if callable(absolute) else absolute
        gap, allowed = abs(got - true), slack + relative * abs(true)
        if not (_WIDE.isfinite(gap) and gap <= allowed):
            shown = "0" if abs(true) < min(slack, gap * _ROUNDING) else _short(true)
            differs = _differs(point, _short(got), shown, of, by)
            return Outcome(False, f"{differs} (off by {_short(gap, 2)}).")
        measured.append((gap / allowed if gap else 0, gap, point, got, true))
    _, gap, point, got, true = max(measured, key=lambda entry: entry[0])
    if not gap:
        worst = ""
    elif true and _short(got, 4) != _short(true, 4):
        worst = f"; the worst is {_short(got, 4)} against {_short(true, 4)}, at {_where(point)}"
    else:
        size = _short(gap, 2) if absolute else f"a relative {_short(gap / abs(true), 2)}"
        worst = f"; the worst is off by {size}, at {_where(point)}"
    return Outcome(True, f"{_agrees(len(measured), of, by)}{worst}.")


def proved(argument: Argument, candidate: Any) -> Outcome:
    """Whether the kernel gives the theorem that the candidate asserts."""
    proof = argument(candidate)
    if proof.holds:
        return Outcome(True, "The kernel checks every step of the proof.", proof)
    return Outcome(False, f"The proof fails. {proof.steps[-1].text}", proof)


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


def _differs(point: Point, got: str, true: str, of: str, by: str) -> str:
    other = f"{by} gives" if by else "the check finds"
    return f"At {_where(point)} it gives {got}{of and f' for {of}'}; {other} {true}"


def _agrees(count: int, of: str, by: str) -> str:
    lead = f"For {of}, it agrees" if of else "Agrees"
    return f"{lead}{by and f' with {by}'} at all {count:,} points"


_SYMBOLS = {"teacher": "m_B", "student": "m", "overlap": "R", "phi": "φ", "size": "N", "alpha": "α"}
_SYMBOLS |= {"h_hat": "ĥ", "b_hat": "b̂", "m1": "m₁", "m2": "m₂", "r0": "r₀"}
_SYMBOLS |= {"t1": "t₁", "t2": "t₂", "flips": "P", "level": "ℓ", "label": "σ", "odd": "b√m"}


def _where(point: Point) -> str:
    return ", ".join(
        f"{_SYMBOLS.get(name, name)} = {_short(value) if _is_inexact(value) else _exact(value)}"
        for name, value in point.items()
    )


def _is_inexact(value: object) -> bool:
    return isinstance(value, float) or hasattr(value, "_mpf_")


def _wide(value: Any) -> Any:
    return _WIDE.convert(value.item() if hasattr(value, "item") else value)


def _exact(value: object) -> str:
    """As a mathematician writes it, where sympy has -3*I/16 or sqrt(3)."""
    text = re.sub(r"\*?\bI\b", "i", str(value))
    return re.sub(r"\*?sqrt\((\d+)\)", r"√\1", text)


def _short(value: Any, digits: int = 6) -> str:
    number = _wide(value)
    # A part that is too small to show beside the other one is rounding noise.
    real, imaginary = (
        "" if not part or abs(part) < abs(number) / 10**digits else _digits(part, digits)
        for part in (number.real, number.imag)
    )
    if real and imaginary:
        return f"({real} + {imaginary}i)".replace("+ -", "- ")
    return f"{imaginary}i" if imaginary else real or "0"


def _digits(number: Any, digits: int) -> str:
    return re.sub(r"\.0(?!\d)", "", _WIDE.nstr(number, digits, min_fixed=-4, max_fixed=6))
