"""Section II at R = 1, where (4) is a row of point masses and Υ is a sawtooth; and Figure 1."""

import math
from functools import cache, partial
from typing import Any

import numpy as np
import sympy

import numeric
from verification.claim import Claim, Correction, ErrorSize, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, Point, all_of, classified, close, equal, grid
from verification.figures.figure_1 import FIGURE_M, FIGURE_OVERLAPS, draw_figure_1
from verification.printed.mixture import mp
from verification.routes import motion, quadrature
from verification.routes.survey import final_overlap

NEARLY_ONE = "0." + "9" * 27


@cache
def _left_side(teacher: int, overlap: str = NEARLY_ONE) -> float:
    """The left side of (10). R stays just below 1, where `numeric` really integrates."""
    return float(numeric.integral(teacher, teacher, teacher, overlap, digits=3))


@claim(
    id="fig-1",
    title="Figure 1: Υ and the distribution of the stability",
    statement=r"""Figure 1 shows $\Upsilon(\phi|R,m)$ and $\mathcal P(\phi|m)$ for $m = 9$. At
$R = 1$ the average on the left of (10) meets only zeros of $\Upsilon$; at $R = 0.99$ it does not.
""",
    assumptions="The paper's plotted points are not available, so the caption is what is judged.",
    scope=r"""The mean of $\Upsilon^2$, by `numeric.integral`, is below $10^{-25}$ in the upper
panel only, which is taken at $R = 1 - 10^{-27}$.""",
    rests_on=("eq-4", "eq-7"),
    exhibits=draw_figure_1,
    printed=lambda overlap: overlap == 1,
    wrong={"only zeros in both panels": lambda overlap: True},
)
def figure_1(meets_only_zeros: Formula, settings: Settings) -> Outcome:
    return classified(
        meets_only_zeros,
        lambda overlap: _left_side(FIGURE_M, NEARLY_ONE if overlap == 1 else str(overlap)) < 1e-25,
        grid(overlap=FIGURE_OVERLAPS),
        yes="the mean of Υ² vanishes",
        no="the mean of Υ² is positive",
        by="quadrature",
    )


@claim(
    id="second-term",
    title="Which term vanishes for a matched student",
    statement=r"If $m = m_B$, the second term on the right of (8) is zero.",
    scope=r"""The first term alone must then be the whole drift. By a plain quadrature against
`numeric.drift`, for $m = m_B = 1, 3, 9$ and $R = 0.5, 0.9$, to $10^{-13}$.""",
    rests_on=("eq-8", "eq-9"),
    correction=Correction(
        Verdict.MISPRINT,
        r"If $m = m_B$, the second term on the right of (9) is zero.",
        lambda student, teacher: teacher**2,
    ),
    consequence="None: only the reference is wrong.",
    harmless=True,
    printed=lambda student, teacher: 2 * student * teacher,
    wrong={"the first term of (8) is zero": lambda student, teacher: -(student**2)},
)
def second_term(what_is_left: Formula, settings: Settings) -> Outcome:
    return close(
        lambda m, overlap: motion.mean(what_is_left, m, m, overlap),
        lambda m, overlap: numeric.drift(m, m, overlap),
        grid(m=(1, 3, 9), overlap=(0.5, 0.9)),
        absolute=1e-13,
        of="the drift without that term",
        by="the whole drift",
    )


@claim(
    id="matched-student",
    title="A matched student learns perfectly, and fastest",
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
            lambda teacher: final_overlap(teacher, choice(teacher)),
            grid(teacher=teachers),
            of="R*",
            by="a scan of the drift",
        ),
    )


def _atoms(teacher: int, power: float = 0.5, first: int = 1) -> list[tuple[float, float]]:
    """Where each δ of (11) sits, and its mass; δ(aφ − c) has mass 1/a."""
    root, factor = math.sqrt(teacher), teacher**power / 2 ** (teacher - 1)
    return [
        ((2 * k + first) / root, factor * math.comb(teacher, teacher // 2 - k) / root)
        for k in range(teacher // 2 + 1)
    ]


@claim(
    id="eq-11",
    title="The stability at perfect overlap",
    statement=r"""At $R = 1$,
$$\mathcal P(\phi|m_B) = \frac{\sqrt{m_B}}{2^{m_B-1}}
\sum_{k=0}^{(m_B-1)/2}\binom{m_B}{(m_B-1)/2-k}\,
\delta\left(\sqrt{m_B}\,\phi-(2k+1)\right).$$""",
    scope=r"""The mean of $\cos\omega\phi$ against that under (4) at $R = 1 - 10^{-6}$, for
$m_B \le 9$ and $\omega \le 2$, to $2\cdot10^{-5}$.""",
    rests_on=("eq-4",),
    printed=_atoms,
    wrong={
        "no √m_B in front": partial(_atoms, power=0),
        "masses at even multiples": partial(_atoms, first=0),
    },
)
def point_masses(atoms: Formula, settings: Settings) -> Outcome:
    return close(
        lambda teacher, ω: sum(mass * math.cos(ω * at) for at, mass in atoms(teacher)),
        lambda teacher, ω: quadrature.average(teacher, 1 - 1e-6, lambda phi: np.cos(ω * phi)),
        grid(teacher=(1, 3, 9), ω=(0, 1, 2)),
        absolute=2e-5,
    )


AS_A_LIMIT = r"""Against `numeric.upsilon` at $R = 1$ and again at $R = 1 - 10^{-27}$, to
$10^{-25}$, for dilutions up to 51"""


def is_the_limit(formula: Formula, points: list[Point]) -> Outcome:
    """Check a formula for Υ(φ | 1, m), at points with an `m` and a `phi`."""

    def upsilon(overlap: str, m: int, phi: Any) -> Any:
        return numeric.upsilon(m, overlap, mp.mpf(sympy.N(phi, mp.dps)))

    def stated(m: int, phi: Any) -> Any:
        return formula(m, mp.mpf(sympy.N(phi, mp.dps)))

    compare = partial(close, stated, points=points, absolute=1e-25, of="Υ")
    return all_of(
        compare(partial(upsilon, NEARLY_ONE), by="(7) as R → 1"),
        compare(partial(upsilon, "1"), by="our function at R = 1"),
    )


TOP_LEVEL = {"m": 3, "phi": sympy.sqrt(3)}
"""The simplest counter-example: Υ vanishes on every level, and this is the first above a step."""
EVERYWHERE = grid(m=(1, 3, 9, 51), phi=("-0.5", "0.05", "0.45", "0.67", "0.9", "1.732", "2.9", "8"))


def _staircase(m: int, phi: Any, rise: int = 1, shift: int = 0) -> Any:
    root = mp.sqrt(m)
    steps = sum(root * phi > 2 * k + shift for k in range(1, m // 2 + 1))
    return (1 + rise * steps) / root - phi


def _size_of_the_missing_factor() -> ErrorSize:
    phi = mp.sqrt(3)
    printed, true = (float(_staircase(3, phi, rise) + phi) for rise in (1, 2))
    return ErrorSize(r"At $m_B = 3$ and $\phi = \sqrt3$, $\Upsilon + \phi$", printed, true)


def _staircase_claim(number: int, m: str, whose: str) -> Claim:
    def display(rise: str) -> str:
        return rf"""$$\Upsilon(\phi|1,{m}) = \frac{{1}}{{\sqrt{{{m}}}}}\left[1 + {rise}
\sum_{{k=1}}^{{({m}-1)/2}}\Theta\left(\sqrt{{{m}}}\,\phi-2k\right)\right] - \phi.$$"""

    return Claim(
        id=f"eq-{number}",
        title=f"The {whose} function Υ at perfect overlap",
        statement="At $R = 1$,\n" + display(""),
        scope=AS_A_LIMIT + r" and $\phi$ from $-0.5$ to 8.",
        cause="eq-12",
        error_size=_size_of_the_missing_factor,
        rests_on=("eq-5", "eq-7"),
        correction=Correction(
            Verdict.MISPRINT,
            rf"Neighbouring levels are $2/\sqrt{{{m}}}$ apart, so the sum needs a factor 2:"
            + "\n"
            + display("2"),
            partial(_staircase, rise=2),
        ),
        consequence="None: (14) and (17) are what the corrected form gives.",
        harmless=True,
        check=lambda formula, _: is_the_limit(formula, [TOP_LEVEL, *EVERYWHERE]),
        printed=_staircase,
        wrong={"steps at the odd multiples": partial(_staircase, rise=2, shift=1)},
    )


TEACHER_STAIRCASE = _staircase_claim(12, r"m_B", "teacher's")
STUDENT_STAIRCASE = _staircase_claim(13, "m", "student's")


def _on_levels(teacher: int, m: int, first: int = 1) -> list[Any]:
    """Υ(φ | 1, m) at each level of the teacher, by (13) with its factor 2."""
    levels = ((2 * k + first) / mp.sqrt(teacher) for k in range(teacher // 2 + 1))
    return [_staircase(m, level, rise=2) for level in levels]


@claim(
    id="zero-on-levels",
    title="The left side of (10) vanishes at perfect overlap",
    statement=r"""At $R = 1$ the left side of (10) is zero, because
$\Upsilon\left((2k+1)/\sqrt{m_B}\,|\,1,m_B\right) = 0$ for every $k$.""",
    assumptions="Υ is the limit of (7), which is (12) with its factor 2.",
    scope=r"""That formula on the levels, against `numeric.integral` at $R = 1 - 10^{-27}$, for
$m_B \le 15$, to $10^{-25}$.""",
    rests_on=("eq-11", "eq-12"),
    printed=1,
    wrong={"zeros at the even multiples": 2},
)
def zero_on_levels(first: int, settings: Settings) -> Outcome:
    return close(
        lambda teacher: max(map(abs, _on_levels(teacher, teacher, first))),
        lambda teacher: _left_side(teacher),
        grid(teacher=range(1, 16, 2)),
        absolute=1e-25,
        of="the left side of (10)",
        by="quadrature",
    )


@claim(
    id="zero-on-teacher-levels",
    title="What (10) asks of the student at perfect overlap",
    statement=r"""So $R = 1$ solves (10) only if the student's function vanishes on the teacher's
levels too: $\Upsilon\left((2k+1)/\sqrt{m_B}\,|\,1,m\right) = 0$ for every $k$.""",
    scope=r"""The condition holds exactly where the drift (8), by quadrature, is still positive at
$R = 1 - 10^{-9}$, for $m_B \le 9$ and $m \le 27$.""",
    rests_on=("eq-10", "zero-on-levels"),
    printed=all,
    wrong={"for one k only": any},
)
def zero_on_teacher_levels(quantifier: Formula, settings: Settings) -> Outcome:
    return classified(
        lambda teacher, m: quantifier(abs(value) < 1e-25 for value in _on_levels(teacher, m)),
        lambda teacher, m: motion.rises_to_one(teacher, m),
        grid(teacher=(1, 3, 5, 9), m=range(1, 28, 2)),
        yes="R = 1 solves (10)",
        no="R = 1 does not solve (10)",
        by="the drift",
    )
