"""Equations (20) to (22), and the two integrals that go into (23)."""

import math
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import numpy as np

import numeric
import symbolic
from numeric.floats import Floats
from verification.claim import Caveat, Correction, Evidence, Outcome, Settings, Verdict, claim
from verification.claims.analysis.eq08_motion import (
    AT_PAIRS,
    AT_REST,
    OVER_TEACHER,
    PAIRS,
    STUDENT_AT_REST,
    TEACHER_AT_REST,
    vanishes_at_rest,
)
from verification.comparing import Formula, Point, all_of, close, equal, grid
from verification.exhibits import Plot, Table
from verification.figures import error_maps
from verification.printed import sawtooth
from verification.printed.mixture import WEIGHTS
from verification.routes import quadrature, trusted_region


def _defined(teacher: int, m1: int, m2: int, overlap: float, over: int | None = None) -> float:
    def product(phi: Floats) -> Any:
        return quadrature.upsilon(m1, overlap, phi) * quadrature.upsilon(m2, overlap, phi)

    return quadrature.average(over or teacher, overlap, product, steps_of=min(m1, m2))


@claim(
    id="eq-20",
    title="The integral of two functions Υ",
    statement=r"""The paper defines
$$\mathcal I_{m_1,m_2} = \int d\phi\;\mathcal P(\phi|m_B)\,\Upsilon(\phi|R,m_1)\,
\Upsilon(\phi|R,m_2).$$""",
    verdict=Verdict.DEFINITION,
    scope=r"""A separate quadrature against `numeric.integral`, for dilutions up to 13 and
$R = 0.5, 0.99$, to a relative $10^{-10}$.""",
    rests_on=("eq-4", "eq-7"),
    implemented_by="numeric.integral",
    printed=_defined,
    wrong={"the average taken with m₁": lambda **point: _defined(**point, over=point["m1"])},
)
def integral(formula: Formula, settings: Settings) -> Outcome:
    points = grid(teacher=(1, 7), m1=(3, 13), m2=[5], overlap=(0.5, 0.99))
    return close(formula, partial(numeric.integral, digits=15), points, relative=1e-10)


def _estimate(teacher: int, m1: int, m2: int, overlap: float, sign: int = -1) -> float:
    products = sawtooth.nearest_offsets(teacher, m1) * sawtooth.nearest_offsets(teacher, m2)
    return 1 - overlap**2 * (1 + sign * sawtooth.over_levels(teacher, products))


@cache
def _integral(teacher: int, m1: int, m2: int, overlap: float) -> float:
    return float(numeric.arrays.integral(teacher, m1, m2, overlap))


def _error(estimate: Formula, mixed: bool, teacher: int, m: int, overlap: float) -> float:
    point = teacher, teacher if mixed else m, m, overlap
    return float(abs(estimate(*point) / _integral(*point) - 1))


CLOSE_TO_ONE = 1 - 1e-6


def _expansion(teacher: int, m1: int, m2: int, overlap: float) -> float:
    """The integral (20) near R = 1, up to terms that vanish faster than any power of 1 − R²."""
    first, second = (sawtooth.nearest_offsets(teacher, m, capped=True) for m in (m1, m2))
    levels = np.arange(1, teacher + 1, 2) / math.sqrt(teacher)
    terms = first * second + (1 - overlap**2) * (1 + levels * (first + second))
    return sawtooth.over_levels(teacher, terms)


def _wrong_at_first_order(settings: Settings) -> Outcome:
    points = grid(teacher=(1, 3, 7), m1=(1, 3, 13), m2=(3, 9), overlap=[CLOSE_TO_ONE])
    true = close(_expansion, _integral, points, absolute=1e-12, by="quadrature")
    point = 1, 3, 3, CLOSE_TO_ONE
    slip = (_estimate(*point) - _integral(*point)) / (1 - CLOSE_TO_ONE**2)
    return Outcome(
        true.agrees and abs(slip) > 0.1,
        f"For m_B = 1 and m₁ = m₂ = 3, (21) exceeds the integral by {slip:.3f} (1 − R²) as R → 1. "
        f"The true expansion: {true.detail[0].lower()}{true.detail[1:]}",
    )


def _map(settings: Settings) -> Iterable[Plot]:
    yield error_maps.error_map(
        "map-eq-21",
        r"""The error of (21) in the two integrals that (23) needs. On the right it does not
vanish as $R \to 1$, except for a resonant pair.""",
        {
            "m₁ = m₂ = m": partial(_error, _estimate, False),
            "m₁ is the teacher's, m₂ = m": partial(_error, _estimate, True),
        },
    )


def _good_where_trusted(formula: Formula, settings: Settings) -> Outcome:
    return close(
        lambda teacher, m, overlap: formula(teacher, m, m, overlap),
        lambda teacher, m, overlap: _integral(teacher, m, m, overlap),
        trusted_region.points(settings),
        relative=trusted_region.TOLERANCE,
        of="the integral in that region",
        by="quadrature of (20)",
    )


@claim(
    id="eq-21",
    title="The estimate of the integral",
    statement=rf"""By Appendix C,
$$\mathcal I_{{m_1,m_2}} \simeq 1 - R^2\left[1 - \sum_k w_k\,\delta^\star_{{m_1,k}}\,
\delta^\star_{{m_2,k}}\right].$$
{WEIGHTS}""",
    scope="For $m_1 = m_2 = m$, against `numeric.arrays.integral`. " + trusted_region.SCOPE,
    rests_on=("eq-20", "eq-22", "app-c-last-display-line-2"),
    implemented_by="symbolic.estimated_integral",
    caveat=Caveat(
        Verdict.APPROXIMATE,
        rf"""With (22) capped it has the right limit at $R = 1$, but the wrong term in $1-R^2$. Up
to exponentially small terms,
$$\mathcal I_{{m_1,m_2}} = \sum_k w_k\left[\delta^\star_1\delta^\star_2
+ (1-R^2)\left(1 + \mu_k(\delta^\star_1+\delta^\star_2)\right)\right].$$
For $m_1 = m_2 = m$, (21) is good to 5% when {trusted_region.REGION}.""",
        _wrong_at_first_order,
    ),
    consequence=r"""The missing terms cancel in the drift, which tends to
$1 - R^2 - \sum_k w_k\delta^{\star2}_{m,k}$. So (23) is still right to leading order next to a
resonance.""",
    exhibits=_map,
    printed=_estimate,
    wrong={"a plus sign before the sum": partial(_estimate, sign=1)},
)
def estimated_integral(formula: Formula, settings: Settings) -> Outcome:
    return _good_where_trusted(formula, settings)


def _moved_points(settings: Settings) -> Iterable[Table]:
    def error(teacher: int, student: int, capped: bool) -> float:
        return math.acos(symbolic.estimated_overlap(teacher, student, capped=capped)) / math.pi

    yield Table(
        "The residual errors that the cap moves, for the teachers of Figure 2.",
        [
            {
                "$m_B$": 7,
                "$m$": student,
                "(23) as printed": error(7, student, False),
                "(23) with the cap": error(7, student, True),
                "root of (10)": float(numeric.fixed_point(7, student, digits=6).error),
            }
            for student in (1, 3)
        ],
    )


def _offset_display(level: str) -> str:
    return rf"""$$\delta^\star_{{m,k}} = \frac{{2}}{{\sqrt m}}\,{level}$$
$$+ \frac{{1}}{{\sqrt m}} - \frac{{2k+1}}{{\sqrt{{m_B}}}}.$$"""


ROUNDED = r"\operatorname{round}\left(\sqrt{\frac{m}{m_B}}\,\frac{2k+1}{2}-\frac12\right)"


@cache
def _exact_offsets(teacher: int, m: int) -> list[float]:
    return [float(offset) for offset in symbolic.offsets(teacher, m, capped=True)]


@claim(
    id="eq-22",
    title="The offsets between the two sets of levels",
    statement="The offsets in (21) are\n" + _offset_display(ROUNDED),
    scope=r"""For (21) to hold at $R = 1$, the offset has to be $\Upsilon(\mu_k|1,m)$ at the
teacher's level $\mu_k$. Compared with that for dilutions up to 11, to $10^{-13}$.""",
    rests_on=("eq-43", "eq-44"),
    implemented_by="symbolic.offsets",
    cause="eq-43",
    correction=Correction(
        Verdict.FALSE,
        "The rounded number is one of the student's levels, so it stops at $(m-1)/2$:\n"
        + _offset_display(rf"\min\left\{{\frac{{m-1}}{{2}},\;{ROUNDED}\right\}}"),
        partial(sawtooth.nearest_offsets, capped=True),
    ),
    consequence=r"""The two differ only when $m_B \ge m + 4$. Among the teachers of Figure 2
that is two pairs, and it touches none of the simulations.""",
    exhibits=_moved_points,
    printed=sawtooth.nearest_offsets,
    wrong={"the opposite sign": lambda **pair: -sawtooth.nearest_offsets(**pair, capped=True)},
)
def offsets(formula: Formula, settings: Settings) -> Outcome:
    def on_the_level(teacher: int, m: int, k: int) -> Any:
        return numeric.arrays.upsilon(m, 1, (2 * k + 1) / math.sqrt(teacher))

    odd = range(1, 12, 2)
    points = [{"teacher": t, "m": m, "k": k} for t in odd for m in odd for k in range(t // 2 + 1)]
    compare = partial(
        close,
        lambda teacher, m, k: formula(teacher=teacher, m=m)[k],
        absolute=1e-13,
        of="the offset",
    )
    return all_of(
        compare(on_the_level, points, by="Υ at the teacher's level"),
        compare(lambda teacher, m, k: _exact_offsets(teacher, m)[k], points, by="our function"),
    )


NO_DRIFT = claim(
    id="no-drift",
    title="The drift vanishes at the final overlap",
    statement=rf"""By (8),
$$0 = 2\left\langle{TEACHER_AT_REST}\,{STUDENT_AT_REST}{OVER_TEACHER}
- \left\langle{STUDENT_AT_REST}^2{OVER_TEACHER}.$$""",
    scope=AT_REST,
    rests_on=("eq-8", "residual-error"),
    printed=lambda student, teacher: 2 * teacher * student - student**2,
    wrong={"no factor 2": lambda student, teacher: teacher * student - student**2},
)(vanishes_at_rest)


@claim(
    id="no-drift-line-2",
    title="The drift in terms of the integrals (20)",
    statement=r"""In the notation of (20), that drift is
$$2\,\mathcal I_{m_B,m} - \mathcal I_{m,m}.$$""",
    scope=rf"""The integrals by a plain quadrature, against `numeric.drift` at $R = 0.9$,
{AT_PAIRS}, to $10^{{-13}}$.""",
    rests_on=("no-drift", "eq-20"),
    printed=lambda integral, teacher, m: 2 * integral(teacher, m) - integral(m, m),
    wrong={
        "the teacher's own integral last": lambda integral, teacher, m: (
            2 * integral(teacher, m) - integral(teacher, teacher)
        )
    },
)
def drift_from_integrals(formula: Formula, settings: Settings) -> Outcome:
    def combined(teacher: int, student: int) -> Any:
        return formula(partial(_defined, teacher, overlap=0.9), teacher, student)

    return close(combined, partial(numeric.drift, overlap=0.9), PAIRS, absolute=1e-13)


@claim(
    id="own-offsets",
    title="The teacher's own offsets vanish",
    statement=r"$\delta^\star_{m_B,k} = 0$ for every $k$.",
    evidence=Evidence.EXACT,
    scope=r"With `symbolic.offsets`, for $m_B \le 21$.",
    rests_on=("eq-22",),
    printed=lambda teacher: teacher,
    wrong={"the same for m = 3 m_B": lambda teacher: 3 * teacher},
)
def own_offsets(student: Formula, settings: Settings) -> Outcome:
    return equal(
        lambda teacher: [0] * (teacher // 2 + 1),
        lambda teacher: symbolic.offsets(teacher, student(teacher)),
        grid(teacher=range(1, 22, 2)),
    )


NEAR_ONE = r"$R = 1 - 10^{-6}$"


def _is_the_mixed_integral(formula: Formula, pairs: list[Point], tolerance: float) -> Outcome:
    return close(
        formula,
        lambda teacher, m, overlap: _integral(teacher, teacher, m, overlap),
        [{**pair, "overlap": CLOSE_TO_ONE} for pair in pairs],
        relative=tolerance,
        of="the integral",
        by="quadrature of (20)",
    )


def _wrong_between_resonances(settings: Settings) -> Outcome:
    pairs = grid(teacher=(1, 3, 7), m=(1, 3, 9, 13))
    printed = _is_the_mixed_integral(mixed_integral.printed, pairs, 0.5)
    true = _is_the_mixed_integral(
        lambda teacher, m, overlap: _expansion(teacher, teacher, m, overlap), pairs, 1e-8
    )
    return Outcome(
        true.agrees and not printed.agrees, f"{printed.detail} The true expansion: {true.detail}"
    )


@claim(
    id="mixed-integral",
    title="The integral of the teacher's Υ with the student's",
    statement=r"""By (21), since the teacher's offsets vanish,
$$\mathcal I_{m_B,m} = 1 - R^2.$$""",
    assumptions=r"""It follows correctly from (21), and is read as the same approximation. That
assumes (16), which at $R^\star$ makes the offsets small.""",
    scope=rf"""Against `numeric.arrays.integral` at {NEAR_ONE}: at four resonances to a relative
$10^{{-8}}$, and at three pairs next to one to 5%.""",
    rests_on=("eq-21", "own-offsets"),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        rf"""It is good only next to a resonance. As $R \to 1$, with (22) capped,
$$\mathcal I_{{m_B,m}} \simeq (1-R^2)\left[1 + \sum_k w_k\,\mu_k\,\delta^\star_{{m,k}}
\right],$$
where $\mu_k$ are the teacher's levels. {WEIGHTS}""",
        _wrong_between_resonances,
    ),
    consequence=r"""None for (23): twice the same term is missing from $\mathcal I_{m,m}$, and the
two cancel in $2\mathcal I_{m_B,m} - \mathcal I_{m,m}$.""",
    harmless=True,
    printed=lambda teacher, m, overlap: 1 - overlap**2,
    wrong={"1 − R": lambda teacher, m, overlap: 1 - overlap},
)
def mixed_integral(formula: Formula, settings: Settings) -> Outcome:
    resonant = grid(teacher=[1], m=(1, 9)) + grid(teacher=[3], m=(3, 27))
    return all_of(
        _is_the_mixed_integral(formula, resonant, 1e-8),
        _is_the_mixed_integral(formula, grid(teacher=[1], m=(27, 47, 51)), 0.05),
    )


def _own(teacher: int, m1: int, m2: int, overlap: float, power: int = 2) -> float:
    mean = sawtooth.over_levels(teacher, sawtooth.nearest_offsets(teacher, m1) ** power)
    return 1 - overlap**2 + overlap**2 * mean


@claim(
    id="student-integral",
    title="The integral of the student's Υ squared",
    statement=rf"""By (21),
$$\mathcal I_{{m,m}} = 1 - R^2 + R^2\sum_k w_k\,\delta^{{\star2}}_{{m,k}}.$$
{WEIGHTS}""",
    scope=r"""Against `symbolic.estimated_integral`, to $10^{-14}$, and against
`numeric.arrays.integral` as for (21).""",
    rests_on=("eq-21",),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        r"It is (21) with $m_1 = m_2$, and has the same error and the same region of trust.",
        _wrong_at_first_order,
    ),
    consequence="As for (21).",
    printed=_own,
    wrong={"the offsets not squared": partial(_own, power=1)},
)
def student_integral(formula: Formula, settings: Settings) -> Outcome:
    points = grid(teacher=(1, 7), m1=[5], m2=[5], overlap=(0.5, 0.99))
    return all_of(
        close(
            formula, lambda **at: float(symbolic.estimated_integral(**at)), points, absolute=1e-14
        ),
        _good_where_trusted(formula, settings),
    )
