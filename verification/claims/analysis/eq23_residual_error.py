"""The estimate (23), against the root of (10) and against rigorous enclosures of it."""

import math
from collections.abc import Iterable
from functools import cache, partial
from statistics import median
from typing import Any

import sympy

import numeric
import symbolic
from symbolic import estimated_overlap, proofs
from symbolic.inputs.arguments import exact
from verification.claim import Caveat, Correction, Evidence, Outcome, Settings, Verdict, claim
from verification.claims.analysis.eq14_resonance import DILUTIONS, DILUTIONS_SCOPE, is_among
from verification.comparing import Formula, all_of, classified, close, grid, proved
from verification.exhibits import Table
from verification.figures import figure_2
from verification.printed import sawtooth
from verification.printed.mixture import WEIGHTS
from verification.printed.sawtooth import eq_23
from verification.routes import survey
from verification.routes.survey import RANGE, TOLERANCE, TRUSTED, root


def poor_between_resonances(settings: Settings) -> Outcome:
    pairs = survey.imperfect(settings)
    low, high = min(pairs, key=lambda pair: pair.miss), max(pairs, key=lambda pair: pair.miss)
    return Outcome(
        low.miss < -0.5 and median(pair.miss for pair in pairs) < 0,
        f"Over {len(pairs)} pairs that are not resonant, the median error is "
        f"{median(abs(pair.miss) for pair in pairs):.0%}. It ranges from {-low.miss:.0%} too low "
        f"(m_B = {low.teacher}, m = {low.student}: {low.estimate:.4f} against {low.error:.4f}) to "
        f"{high.miss:.0%} too high (m_B = {high.teacher}, m = {high.student}).",
    )


@claim(
    id="eq-23",
    title="The estimate of the final overlap",
    statement=rf"""The drift vanishes at
$$R^{{\star2}} = \left[1 + \sum_k w_k\,\delta^{{\star2}}_{{m,k}}\right]^{{-1}}.$$
{WEIGHTS}""",
    scope=rf"""The residual error against `numeric.fixed_point`, for {RANGE}. Within the stated
region it must be good to {TOLERANCE:.0%}. The formula is also what `numeric.estimated_error` and
`symbolic.estimated_overlap` give, to $10^{{-12}}$.""",
    rests_on=("no-drift-line-2", "mixed-integral", "student-integral", "eq-16"),
    implemented_by="symbolic.estimated_overlap",
    caveat=Caveat(
        Verdict.APPROXIMATE,
        rf"""In the range surveyed, it gives the residual error to {TOLERANCE:.0%} next to a
resonance, where $m\sum_k w_k\,\delta^{{\star2}}_{{m,k}} \le {TRUSTED}$. Elsewhere it is usually
too low, at times by more than half. For a number, use the first root of (10).""",
        poor_between_resonances,
    ),
    consequence=r"""The paper's main conclusion stands: a mismatched student keeps a residual error,
except at the resonances. Its estimate of that error is only rough, and this is so at $N = \infty$.
""",
    exhibits=figure_2.estimate_map,
    printed=eq_23,
    wrong={
        "R* in place of its square": partial(eq_23, power=-1),
        "the lowest level only": partial(eq_23, lowest_only=True),
    },
)
def estimate(formula: Formula, settings: Settings) -> Outcome:
    pairs = [pair for pair in survey.pairs(settings) if not sawtooth.is_resonant(**pair)]
    trusted = [
        pair
        for pair in pairs
        if pair["student"] * math.tan(math.pi * eq_23(**pair)) ** 2 <= TRUSTED
    ]

    def exact(teacher: int, student: int) -> float:
        return math.acos(estimated_overlap(teacher, student)) / math.pi

    return all_of(
        close(
            formula,
            root,
            trusted,
            relative=TOLERANCE,
            of="the error next to a resonance",
            by="the root of (10)",
        ),
        close(
            formula,
            partial(numeric.estimated_error, digits=15),
            pairs,
            absolute=1e-12,
            by="our numerical form of (23)",
        ),
        close(
            formula,
            exact,
            grid(teacher=survey.TEACHERS, student=(5, 13)),
            absolute=1e-12,
            by="our exact form of (23)",
        ),
    )


NEXT_TO_RESONANCE = (1, 27)
PAIRS = [(1, 3), (1, 7), (1, 13), NEXT_TO_RESONANCE, (1, 45), (3, 11)]
DIGITS = 10


@cache
def _enclosure(teacher: int, student: int) -> list[Any]:
    """Exact rational bounds on the overlap at the root."""
    bounds = numeric.certified.fixed_point(teacher, student, digits=DIGITS)
    return [sympy.Rational(exact("bound", bound)) for bound in bounds]


def _angle(overlap: Any) -> float:
    return float(sympy.acos(overlap) / sympy.pi)


def _outside_every_enclosure(settings: Settings) -> Outcome:
    for teacher, student in PAIRS:
        lower, upper = _enclosure(teacher, student)
        if lower <= estimated_overlap(teacher, student) <= upper:
            return Outcome(False, f"At m_B = {teacher}, m = {student} it lies in the enclosure.")
    errors = {
        pair: (_angle(estimated_overlap(*pair)), _angle(_enclosure(*pair)[0])) for pair in PAIRS
    }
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
                r"$R^\star$ by (23)": f"{float(estimated_overlap(*pair)):.{DIGITS}f}",
                "true error": _angle(_enclosure(*pair)[0]),
                "error by (23)": _angle(estimated_overlap(*pair)),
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
    statement=r"""Equation (23) is the paper's value for the root $R^\star$ of (10), in a network of
infinite size after infinitely many examples.""",
    evidence=Evidence.CERTIFIED,
    assumptions=r"""Ball arithmetic certifies that each enclosure holds exactly one root, and
that no root comes before it.""",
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
    printed=estimated_overlap,
    wrong={
        "R* in place of its square": lambda teacher, student: (
            estimated_overlap(teacher, student) ** 2
        )
    },
)
def certified(overlap: Formula, settings: Settings) -> Outcome:
    shortfall = 1 - overlap(*NEXT_TO_RESONANCE)
    worst = max(abs(shortfall / (1 - bound) - 1) for bound in _enclosure(*NEXT_TO_RESONANCE))
    return Outcome(
        bool(100 * worst < 1),
        f"Next to a resonance, at (m_B, m) = {NEXT_TO_RESONANCE}, it gives 1 − R* = "
        f"{float(shortfall):.4g}, which is {float(worst):.2%} away from the enclosed root.",
    )


@claim(
    id="offsets-vanish",
    title="The estimate vanishes at the resonances",
    statement=r"""In agreement with (14), $\delta^\star_{m,k} = 0$ if and only if
$$m = (2q+1)^2 m_B, \qquad q \in \mathbb N.$$""",
    evidence=Evidence.PROVED,
    proof=proofs.vanishing_offsets,
    assumptions=r"""$\mathbb N$ starts at 1, as it does after (14), where the paper writes
$\mathbb N \cup \{0\}$. The offsets are to vanish for every $k$; one alone can vanish off a
resonance, as at $m_B = 9$, $m = 1$, $k = 1$.""",
    scope=rf"""Both directions, for all odd $m$ and $m_B$. Also against the pairs at
which `symbolic.estimated_overlap` is 1, for {DILUTIONS_SCOPE}.""",
    rests_on=("eq-22", "eq-14"),
    correction=Correction(
        Verdict.MISPRINT,
        r"""The matched student, $q = 0$, belongs to the list: $\delta^\star_{m,k} = 0$ for every
$k$ if and only if $$m = (2q+1)^2 m_B, \qquad q \in \mathbb N \cup \{0\}.$$""",
        lambda q: 2 * q + 1,
    ),
    consequence="None: a slip of notation. The paper uses the case $q = 0$ a few lines earlier.",
    harmless=True,
    printed=lambda q: 2 * (q + 1) + 1,
    wrong={"only the ratios 1, 5, 9, …": lambda q: 4 * q + 1},
)
def offsets_vanish(ratio: Formula, settings: Settings) -> Outcome:
    return all_of(
        classified(
            partial(is_among, ratio),
            lambda **pair: symbolic.estimated_overlap(**pair) == 1,
            grid(**DILUTIONS),
            yes="every offset vanishes",
            no="some offset is not zero",
            by="exact arithmetic",
        ),
        proved(proofs.vanishing_offsets, ratio),
    )
