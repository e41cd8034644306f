"""The root of (10): whether it is unique, the assumption (16), the estimate (23) and Figure 2."""

import math
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import sympy

import symbolic
from symbolic.proofs.steps import Steps, identity, proof
from verification.claim import (
    Caveat,
    Correction,
    Evidence,
    Outcome,
    Section,
    Settings,
    Verdict,
    claim,
)
from verification.claims.dynamics import sawtooth, survey
from verification.claims.dynamics.mixture import WEIGHTS
from verification.claims.dynamics.survey import RANGE, TOLERANCE, TRUSTED, Residual
from verification.comparing import Point, all_of, classified, close, equal, grid, proved

Formula = Callable[..., Any]
numerical = partial(claim, section=Section.ANALYSIS, evidence=Evidence.NUMERICAL)
SEVERAL_ROOTS = ((1, 45), (1, 115), (1, 279), (3, 233))


def _points(pairs: list[Residual]) -> list[Point]:
    return [{"teacher": pair.teacher, "student": pair.student} for pair in pairs]


def _true(teacher: int, student: int) -> float:
    return survey.residual(teacher, student).error


def _is_trusted(pair: Residual) -> bool:
    return pair.parameter(pair.estimate) <= TRUSTED


def _stops_short(predicate: Formula, settings: Settings) -> Outcome:
    return classified(
        predicate,
        lambda teacher, student: _true(teacher, student) > 0,
        _points(survey.residuals(settings)),
        yes="a residual error is left",
        no="the error vanishes",
        by="the first root of (10)",
    )


@numerical(
    id="root-below-one",
    title="Without a resonance, learning stops short",
    position=14.2,
    statement=r"""Unless $m = (2q+1)^2m_B$ for a whole $q$, the solution of (10) lies at
$R^\star < 1$.""",
    verdict=Verdict.HOLDS,
    scope=f"`numeric.fixed_point`, for {RANGE}.",
    rests_on=("eq-10", "eq-14"),
    printed=lambda teacher, student: not symbolic.is_resonant(teacher, student),
    wrong={"whenever m differs from m_B": lambda teacher, student: student != teacher},
)
def root_below_one(stops_short: Formula, settings: Settings) -> Outcome:
    return _stops_short(stops_short, settings)


def _candidates(settings: Settings) -> list[Residual]:
    pairs = survey.residuals(settings) + [survey.residual(*pair) for pair in SEVERAL_ROOTS]
    return sorted(set(pairs), key=lambda pair: (pair.teacher, pair.student))


@numerical(
    id="unique-fixed-point",
    title="Equation (10) can have several roots",
    headline=("Equation (10) can have three roots, and learning stops at the first."),
    position=14.4,
    statement=r"The paper speaks of the solution $R^\star$ of (10), as if there were only one.",
    verdict=Verdict.FALSE,
    assumptions=r"""This is our reading: the paper never says in so many words that the root is
unique, and its definition of $R^\star$ as the limit of $R(\alpha)$ picks the right one.""",
    scope=f"""The number of roots that `numeric.fixed_point` finds, for {RANGE}, and for the pairs
named in the correction.""",
    rests_on=("eq-10",),
    correction=Correction(
        Verdict.FALSE,
        rf"""$R^\star$ is the smallest root, since the overlap rises from zero. Among the teachers
of Figure 2 and $m \le {survey.LARGEST_IN_FULL}$, there are three roots for $(m_B, m) =
{", ".join(map(str, SEVERAL_ROOTS))}$, and one for every other pair.""",
        lambda teacher, student: 3 if (teacher, student) in SEVERAL_ROOTS else 1,
    ),
    consequence="""Such pairs are rare, and lie just below a resonance. For them (23) is near the
last root, which the equation of motion never reaches.""",
    exhibits=lambda settings: survey.several_roots([p for p in _candidates(settings) if p.later]),
    printed=lambda teacher, student: 1,
    wrong={"three roots at m = 45 only": lambda teacher, student: 3 if student == 45 else 1},
)
def unique_fixed_point(count: Formula, settings: Settings) -> Outcome:
    return equal(
        count,
        lambda teacher, student: 1 + len(survey.residual(teacher, student).later),
        _points(_candidates(settings)),
        of="the number of roots of (10)",
        by="a scan of the drift",
    )


@proof()
def _separation(distance: Formula) -> Steps:
    k = sympy.Symbol("k", integer=True, nonnegative=True)
    m, overlap = sympy.symbols("m R", positive=True)
    lower, upper = (overlap * (2 * j + 1) / sympy.sqrt(m) for j in (k, k + 1))
    yield identity("Neighbouring means in (4) differ by", upper - lower, distance(m, overlap))


@numerical(
    id="eq-15",
    title="The distance between neighbouring Gaussians",
    position=15,
    statement=r"""Neighbouring Gaussians in (4) lie at the distance
$$R^\star|\mu_k-\mu_{k+1}| = \frac{2R^\star}{\sqrt m}.$$
The rest of (15), that this is $\gg 2\sqrt{1-R^{\star2}}$, is an assumption of the paper.""",
    verdict=Verdict.HOLDS,
    evidence=Evidence.PROVED,
    scope="The equality, as an identity. The assumption is seldom met, as `eq-16` shows.",
    rests_on=("eq-4",),
    printed=lambda m, overlap: 2 * overlap / sympy.sqrt(m),
    wrong={"no factor 2": lambda m, overlap: overlap / sympy.sqrt(m)},
)
def separation(distance: Formula, settings: Settings) -> Outcome:
    return proved(_separation(distance))


def _mostly_fails(settings: Settings) -> Outcome:
    pairs = survey.imperfect(settings)
    trusted = [pair for pair in pairs if _is_trusted(pair)]
    from_odd = [abs(pair.ratio % 2 - 1) for pair in trusted]
    true = median(pair.parameter(pair.error) for pair in pairs)
    return Outcome(
        len(trusted) < len(pairs) / 4 and max(from_odd) < 0.23,
        f"At the R* of (23) it is below {TRUSTED} for {len(trusted)} of the {len(pairs)} pairs "
        f"that are not resonant. Its median is "
        f"{median(pair.parameter(pair.estimate) for pair in pairs):.2f} there, and {true:.2f} at "
        "the true root.",
    )


@numerical(
    id="eq-16",
    title="The small parameter of the estimate",
    position=16,
    statement=r"""Put another way, (15) assumes that at $R = R^\star$
$$1 \gg m\,\frac{1-R^2}{R^2}.$$""",
    verdict=Verdict.APPROXIMATE,
    scope=f"""The parameter is the squared ratio of the two sides of (15), to a relative
$10^{{-12}}$. Its size is measured for {RANGE}.""",
    rests_on=("eq-15",),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        rf"""It does follow from (15), but for most pairs it is not met. By (23) the parameter is
the mean of $m\,\delta^{{\star2}}_{{m,k}}$, which does not shrink as $m$ grows. It is below
{TRUSTED} only next to a resonance, where $\sqrt{{m/m_B}}$ is within 0.23 of an odd
number.""",
        _mostly_fails,
    ),
    consequence="This is why (23) misses the true residual error between the resonances.",
    exhibits=survey.assumption_map,
    printed=lambda m, overlap: m * (1 - overlap**2) / overlap**2,
    wrong={"√m in place of m": lambda m, overlap: math.sqrt(m) * (1 - overlap**2) / overlap**2},
)
def small_parameter(parameter: Formula, settings: Settings) -> Outcome:
    def squared_ratio(m: int, overlap: float) -> float:
        lower, upper = symbolic.levels(m)[:2]
        return (2 * math.sqrt(1 - overlap**2) / (overlap * float(upper - lower))) ** 2

    return close(parameter, squared_ratio, grid(m=(3, 27), overlap=(0.5, 0.99)), relative=1e-12)


def _eq_23(teacher: int, student: int, power: float = -0.5, lowest_only: bool = False) -> float:
    """The residual error by (23)."""
    squares = sawtooth.nearest_offsets(teacher, student) ** 2
    mean = squares[0] if lowest_only else sawtooth.over_levels(teacher, squares)
    return math.acos((1 + mean) ** power) / math.pi


def _poor_between_resonances(settings: Settings) -> Outcome:
    pairs = survey.imperfect(settings)
    low, high = min(pairs, key=lambda pair: pair.miss), max(pairs, key=lambda pair: pair.miss)
    return Outcome(
        low.miss < -0.5 and median(pair.miss for pair in pairs) < 0,
        f"Over {len(pairs)} pairs that are not resonant, the median error is "
        f"{median(abs(pair.miss) for pair in pairs):.0%}. It ranges from {-low.miss:.0%} too low "
        f"(m_B = {low.teacher}, m = {low.student}: {low.estimate:.4f} against {low.error:.4f}) to "
        f"{high.miss:.0%} too high (m_B = {high.teacher}, m = {high.student}).",
    )


@numerical(
    id="eq-23",
    title="The estimate of the final overlap",
    position=23,
    statement=rf"""The drift vanishes at
$$R^{{\star2}} = \left[1 + \sum_k w_k\,\delta^{{\star2}}_{{m,k}}\right]^{{-1}}.$$
{WEIGHTS}""",
    verdict=Verdict.APPROXIMATE,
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
        _poor_between_resonances,
    ),
    consequence=r"""The paper's main conclusion stands: a mismatched student keeps a residual error,
except at the resonances. Its estimate of that error is only rough, and this is so at $N = \infty$.
""",
    exhibits=survey.estimate_map,
    printed=_eq_23,
    wrong={
        "R* in place of its square": partial(_eq_23, power=-1),
        "the lowest level only": partial(_eq_23, lowest_only=True),
    },
)
def estimate(formula: Formula, settings: Settings) -> Outcome:
    pairs = survey.imperfect(settings)
    trusted = _points([pair for pair in pairs if _is_trusted(pair)])

    def exact(teacher: int, student: int) -> float:
        return math.acos(symbolic.estimated_overlap(teacher, student)) / math.pi

    return all_of(
        close(
            formula,
            _true,
            trusted,
            relative=TOLERANCE,
            of="the error next to a resonance",
            by="the root of (10)",
        ),
        close(
            formula,
            lambda teacher, student: survey.residual(teacher, student).estimate,
            _points(pairs),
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


@numerical(
    id="fig-2",
    title="Figure 2: the residual error against the mismatch",
    section=Section.EXPERIMENTS,
    position=23.15,
    statement=r"""Figure 2 shows the residual error against $\sqrt{m/m_B}$ for
$m_B = 1, 3, 7$, computed from (23).""",
    verdict=Verdict.APPROXIMATE,
    assumptions="The paper's plotted points are not available, so they are recomputed from (23).",
    scope=f"The curve must vanish exactly where the true residual error does, for {RANGE}.",
    rests_on=("eq-23", "eq-22", "generalization-error"),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        r"""The zeros, at odd $\sqrt{m/m_B}$, and the slopes beside them are right.
Between them the true curve is a broad arch, without the sharp peaks and dips of (23).""",
        _poor_between_resonances,
    ),
    consequence="Read the figure for where the error vanishes, and not for its size.",
    exhibits=survey.figure_2,
    printed=_eq_23,
    wrong={"zeros at every multiple of m_B": lambda teacher, student: student % teacher},
)
def figure_2(curve: Formula, settings: Settings) -> Outcome:
    return _stops_short(lambda teacher, student: curve(teacher, student) != 0, settings)
