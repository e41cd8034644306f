"""The motion of a mismatched student, and where it comes to rest."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import sympy

import numeric
from symbolic.proofs.steps import Steps, identity, proof
from verification.claim import Correction, Evidence, Outcome, Section, Settings, Verdict, claim
from verification.claims.dynamics import sawtooth
from verification.claims.dynamics.networks import Array
from verification.claims.dynamics.one_step import PHI, B, F, Q, R, overlap_rate
from verification.comparing import all_of, classified, close, equal, grid, proved

Formula = Callable[..., Any]
holding = partial(
    claim, section=Section.ANALYSIS, verdict=Verdict.HOLDS, evidence=Evidence.NUMERICAL
)
PAIRS = [{"teacher": t, "student": m} for t, m in [(1, 3), (1, 13), (3, 11), (7, 1)]]
AT_PAIRS = r"for $(m_B, m) = (1, 3), (1, 13), (3, 11), (7, 1)$"
TEACHER, STUDENT = r"\Upsilon(\phi|R,m_B)", r"\Upsilon(\phi|R,m)"
TEACHER_AT_REST, STUDENT_AT_REST = (text.replace("R", r"R^\star") for text in (TEACHER, STUDENT))
OVER_TEACHER = r"\right\rangle_{\phi|m_B}"


@cache
def _rest(teacher: int, student: int) -> float:
    return float(numeric.fixed_point(teacher, student, digits=17).overlap)


def _mean(of: Formula, teacher: int, student: int, overlap: float) -> float:
    """The mean of `of(Υ_m, Υ_mB)` over the teacher's stabilities."""

    def integrand(phi: Array) -> Any:
        return of(*(numeric.arrays.upsilon(m, overlap, phi) for m in (student, teacher)))

    return sawtooth.average(teacher, overlap, integrand, steps_of=min(teacher, student))


@proof(r"The examples come from the teacher, so $\langle|b|\rangle_{b|\phi}$ in (3) is its own.")
def _substituted(integrand: Formula) -> Steps:
    student, teacher = sympy.symbols("Upsilon_m Upsilon_B", real=True)
    yield identity(
        r"Put $F = \sqrt Q\,\Upsilon_m/R$ and $\langle|b|\rangle_{b|\phi} = \Upsilon_B + R\phi$ "
        "into the quantity that (3) averages:",
        overlap_rate(F),
        integrand(student, teacher),
        {F: sympy.sqrt(Q) * student / R, B: teacher + R * PHI},
    )


@holding(
    id="mismatched-motion",
    title="The motion of a mismatched student",
    position=7.5,
    statement=rf"""A student with the rule for $m$, taught by a teacher of dilution
$m_B$, moves by
$$\frac{{dR}}{{d\alpha}} = \left\langle\frac1R\,{STUDENT}\,{TEACHER}
- \frac{{1}}{{2R}}\,{STUDENT}^2{OVER_TEACHER}.$$""",
    evidence=Evidence.PROVED,
    assumptions="$R > 0$.",
    scope="By substitution in (3).",
    rests_on=("eq-3", "eq-7"),
    printed=lambda student, teacher: student * teacher / R - student**2 / (2 * R),
    wrong={
        "the teacher's Υ squared": lambda student, teacher: (student - teacher / 2) * teacher / R
    },
)
def mismatched_motion(integrand: Formula, settings: Settings) -> Outcome:
    return proved(_substituted(integrand))


@holding(
    id="overlap-grows",
    title="The overlap rises to a stationary value",
    position=9.5,
    statement=r"""Starting at zero, $R$ rises until it comes to rest. On the way the second term
of (9) is smaller than the first.""",
    scope=rf"At 20 overlaps from 0 to just below $R^\star$, {AT_PAIRS}.",
    rests_on=("eq-9",),
    printed=lambda rest: rest,
    wrong={"all the way to R = 1": lambda rest: 1},
)
def overlap_grows(end: Formula, settings: Settings) -> Outcome:
    def second_is_smaller(teacher: int, student: int) -> bool:
        overlaps = np.linspace(0, 0.999, 20) * end(_rest(teacher, student))
        first, mixed, own = (
            numeric.arrays.integral(teacher, m1, m2, overlaps)
            for m1, m2 in [(teacher, teacher), (teacher, student), (student, student)]
        )
        return bool(np.all(first - 2 * mixed + own < first))

    return classified(
        lambda **_: True,
        second_is_smaller,
        PAIRS,
        yes="the second term of (9) stays below the first",
        no="the second term of (9) overtakes the first",
        by="quadrature",
    )


def _vanishes_at_rest(integrand: Formula, settings: Settings) -> Outcome:
    return close(
        lambda teacher, student: _mean(integrand, teacher, student, _rest(teacher, student)),
        lambda **_: 0,
        PAIRS,
        absolute=1e-11,
    )


AT_REST = f"""By a separate quadrature at the overlap from `numeric.fixed_point`, {AT_PAIRS}, to
$10^{{-11}}$."""

BALANCE = holding(
    id="eq-10",
    title="The condition for the final overlap",
    position=10,
    statement=rf"""At $R^\star = \lim R(\alpha)$ the two terms of (9) balance:
$$\left\langle{TEACHER_AT_REST}^2{OVER_TEACHER}
= \left\langle\left[{STUDENT_AT_REST} - {TEACHER_AT_REST}\right]^2{OVER_TEACHER}.$$""",
    scope=AT_REST,
    rests_on=("eq-9", "residual-error"),
    printed=lambda student, teacher: teacher**2 - (student - teacher) ** 2,
    wrong={
        "the student's Υ on the left": lambda student, teacher: (
            student**2 - (student - teacher) ** 2
        )
    },
)(_vanishes_at_rest)

NO_DRIFT = holding(
    id="no-drift",
    title="The drift vanishes at the final overlap",
    position=22.1,
    statement=rf"""By (8),
$$0 = 2\left\langle{TEACHER_AT_REST}\,{STUDENT_AT_REST}{OVER_TEACHER}
- \left\langle{STUDENT_AT_REST}^2{OVER_TEACHER}.$$""",
    scope=AT_REST,
    rests_on=("eq-8", "residual-error"),
    printed=lambda student, teacher: 2 * teacher * student - student**2,
    wrong={"no factor 2": lambda student, teacher: teacher * student - student**2},
)(_vanishes_at_rest)


@holding(
    id="no-drift-line-2",
    title="The drift in terms of the integrals (20)",
    position=22.2,
    statement=r"""In the notation of (20), that drift is
$$2\,\mathcal I_{m_B,m} - \mathcal I_{m,m}.$$""",
    scope=rf"""`numeric.integral` against `numeric.drift` at $R = 0.9$, {AT_PAIRS}, to
$10^{{-14}}$.""",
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
        return formula(partial(numeric.integral, teacher, overlap="0.9"), teacher, student)

    return close(combined, partial(numeric.drift, overlap="0.9"), PAIRS, absolute=1e-14)


@holding(
    id="second-term",
    title="Which term vanishes for a matched student",
    position=10.6,
    statement=r"If $m = m_B$, the second term on the right of (8) is zero.",
    verdict=Verdict.MISPRINT,
    scope=r"By quadrature, for $m = m_B = 1, 3, 9$ and $R = 0.5, 0.9$, to $10^{-14}$.",
    rests_on=("eq-8", "eq-9"),
    correction=Correction(
        Verdict.MISPRINT,
        r"If $m = m_B$, the second term on the right of (9) is zero.",
        lambda student, teacher: (teacher - student) ** 2,
    ),
    consequence="None: only the reference is wrong.",
    harmless=True,
    printed=lambda student, teacher: student**2,
    wrong={"the first term of (8)": lambda student, teacher: 2 * student * teacher},
)
def second_term(term: Formula, settings: Settings) -> Outcome:
    sizes = {(m, r): abs(_mean(term, m, m, r)) for m in (1, 3, 9) for r in (0.5, 0.9)}
    m, overlap = max(sizes, key=sizes.__getitem__)
    return Outcome(
        all(size <= 1e-14 for size in sizes.values()),
        f"That term is {sizes[m, overlap]:.3g} at m = m_B = {m}, R = {overlap}, and no larger at "
        f"the other {len(sizes) - 1} points.",
    )


@holding(
    id="matched-student",
    title="A matched student learns perfectly, and fastest",
    position=10.7,
    statement=r"""If $m = m_B$ the student learns perfectly, $R^\star = 1$, and no
other rule needs fewer examples.""",
    assumptions=r"""The rivals are those of `optimal-amplitude`; a student who uses the fact that
the weights are discrete can do better. $R = 1$ is reached only as $\alpha \to \infty$.""",
    scope=r"""For $m_B = 1, 3, 7$: the fixed point is 1, and at $\alpha = 1, 4, 16$ the
error is the least among the rules for $m = 1, 3, 7, 9$ and Hebb's.""",
    rests_on=("optimal-amplitude", "eq-9"),
    printed=lambda teacher: teacher,
    wrong={"the rule for m = 9": lambda teacher: 9},
)
def matched_student(choice: Formula, settings: Settings) -> Outcome:
    @cache
    def errors(teacher: int, student: int | str) -> dict[int, float]:
        return dict(zip(times, numeric.curve(teacher, student, times).error, strict=True))

    teachers, times, rivals = (1, 3, 7), (1, 4, 16), (1, 3, 7, 9, "hebb")
    return all_of(
        equal(
            lambda teacher, alpha: choice(teacher),
            lambda teacher, alpha: min(rivals, key=lambda rule: errors(teacher, rule)[alpha]),
            grid(teacher=teachers, alpha=times),
            of="the m of the best rule",
            by="the ODE",
        ),
        equal(
            lambda teacher: 1,
            lambda teacher: _rest(teacher, choice(teacher)),
            grid(teacher=teachers),
            of="R*",
            by="a scan of the drift",
        ),
    )
