"""Equation (23) against rigorous enclosures of the root of (10)."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import sympy

import numeric
import symbolic
from symbolic.inputs.arguments import exact
from verification.claim import Caveat, Evidence, Outcome, Section, Settings, Verdict, claim
from verification.exhibits import Table

Formula = Callable[..., Any]
NEXT_TO_RESONANCE = (1, 27)
PAIRS = [(1, 3), (1, 7), (1, 13), NEXT_TO_RESONANCE, (1, 45), (3, 11)]
DIGITS = 10


@cache
def _enclosure(teacher: int, student: int) -> list[Any]:
    """Exact rational bounds on the overlap at the root."""
    bounds = numeric.certified.fixed_point(teacher, student, digits=DIGITS)
    return [sympy.Rational(exact("bound", bound)) for bound in bounds]


def _error(overlap: Any) -> float:
    return float(sympy.acos(overlap) / sympy.pi)


def _estimate(teacher: int, student: int) -> Any:
    return symbolic.estimated_overlap(teacher, student)


def _outside_every_enclosure(settings: Settings) -> Outcome:
    for teacher, student in PAIRS:
        lower, upper = _enclosure(teacher, student)
        if lower <= _estimate(teacher, student) <= upper:
            return Outcome(False, f"At m_B = {teacher}, m = {student} it lies in the enclosure.")
    errors = {pair: (_error(_estimate(*pair)), _error(_enclosure(*pair)[0])) for pair in PAIRS}
    (teacher, student), (estimate, true) = min(errors.items(), key=lambda e: e[1][0] / e[1][1])
    return Outcome(
        estimate < true / 2,
        f"It lies outside all {len(PAIRS)} enclosures. At m_B = {teacher}, m = {student} it gives "
        f"a residual error of {estimate:.4f}, and the enclosed root has {true:.4f}.",
    )


def _table(settings: Settings) -> Iterable[Table]:
    def decimal(value: Any, rounding: Formula) -> str:
        return f"0.{int(rounding(value * 10**DIGITS)):0{DIGITS}}"

    yield Table(
        "Enclosures of the root of (10), rounded outward, beside (23).",
        [
            {
                "$m_B$": pair[0],
                "$m$": pair[1],
                "lower bound": decimal(_enclosure(*pair)[0], sympy.floor),
                "upper bound": decimal(_enclosure(*pair)[1], sympy.ceiling),
                r"$R^\star$ by (23)": f"{float(_estimate(*pair)):.{DIGITS}f}",
                "true error": _error(_enclosure(*pair)[0]),
                "error by (23)": _error(_estimate(*pair)),
            }
            for pair in PAIRS
        ],
    )


@claim(
    id="eq-23-certified",
    title="The estimate (23) misses the true fixed point",
    headline=(
        "The estimate (23) of the residual error is rough: against rigorous "
        "enclosures of the true root, it is at times less than half of the true error."
    ),
    section=Section.ANALYSIS,
    position=23.05,
    statement=r"""Equation (23) is the paper's value for the root $R^\star$ of (10), in a network of
infinite size after infinitely many examples.""",
    verdict=Verdict.APPROXIMATE,
    evidence=Evidence.CERTIFIED,
    assumptions=r"""Ball arithmetic certifies that the drift changes sign inside each enclosure.
That no root comes before it is found numerically.""",
    scope=rf"""The exact algebraic value of (23) against enclosures from Arb, for
$(m_B, m) = {", ".join(map(str, PAIRS))}$. At {NEXT_TO_RESONANCE}, next to a resonance,
its $1 - R^\star$ must be within 1% of both bounds.""",
    rests_on=("eq-10", "eq-23"),
    implemented_by="numeric.certified.fixed_point",
    caveat=Caveat(
        Verdict.APPROXIMATE,
        """It lies outside the enclosure of the root at every pair tried. Next to a resonance it
misses narrowly; elsewhere it can give less than half of the true residual error.""",
        _outside_every_enclosure,
    ),
    consequence="""Neither a larger network nor a longer run would bring the simulations onto (23).
The difference is in the formula.""",
    exhibits=_table,
    printed=_estimate,
    wrong={"R* in place of its square": lambda teacher, student: _estimate(teacher, student) ** 2},
)
def certified(overlap: Formula, settings: Settings) -> Outcome:
    shortfall = 1 - overlap(*NEXT_TO_RESONANCE)
    worst = max(abs(shortfall / (1 - bound) - 1) for bound in _enclosure(*NEXT_TO_RESONANCE))
    return Outcome(
        bool(100 * worst < 1),
        f"Next to a resonance, at (m_B, m) = {NEXT_TO_RESONANCE}, it gives 1 − R* = "
        f"{float(shortfall):.4g}, which is {float(worst):.2%} away from the enclosed root.",
    )
