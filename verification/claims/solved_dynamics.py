"""What can be proved about the equation of motion: its form (9), and the Hebb rule's curve."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import sympy

import numeric
import symbolic
from verification.claim import Evidence, Outcome, Section, Settings, Verdict, claim
from verification.comparing import all_of, close, grid, proved

Formula = Callable[..., Any]


@cache
def _integral(teacher: int, m1: int, m2: int, overlap: str) -> float:
    return float(numeric.integral(teacher, m1, m2, overlap, digits=17))


@claim(
    id="eq-9",
    title="The drift as a gain minus a mismatch",
    section=Section.ANALYSIS,
    position=9,
    statement=r"""Completing the square in (8), with averages over $\mathcal P(\phi|m_B)$,
$$\frac{dR^2}{d\alpha} = \left\langle \Upsilon^2(\phi|R,m_B) \right\rangle -
\left\langle \left[\Upsilon(\phi|R,m_B) - \Upsilon(\phi|R,m)\right]^2 \right\rangle.$$""",
    verdict=Verdict.HOLDS,
    evidence=Evidence.PROVED,
    implemented_by="numeric.drift",
    scope=r"""Equal to (8) for all $m$, $m_B$ and $R$. Also assembled from
`numeric.integral` and compared with `numeric.drift` at eight points, to $10^{-14}$.""",
    rests_on=("eq-8",),
    printed=lambda student, teacher: teacher**2 - (teacher - student) ** 2,
    wrong={
        "the mismatch added": lambda student, teacher: teacher**2 + (teacher - student) ** 2,
        "the student's Υ in the gain": lambda student, teacher: (
            student**2 - (teacher - student) ** 2
        ),
    },
)
def completed_square(integrand: Formula, settings: Settings) -> Outcome:
    upsilons = sympy.symbols("student teacher")
    terms = sympy.Poly(integrand(*upsilons), *upsilons).terms()

    def assembled(teacher: int, student: int, overlap: str) -> float:
        total = 0.0
        for (of_student, of_teacher), factor in terms:
            m1, m2 = [student] * of_student + [teacher] * of_teacher
            total += float(factor) * _integral(teacher, m1, m2, overlap)
        return total

    points = grid(teacher=(1, 3), student=(5, 9), overlap=("0.5", "0.95"))
    return all_of(
        proved(symbolic.proofs.completed_square(integrand)),
        close(assembled, partial(numeric.drift, digits=17), points, absolute=1e-14),
    )


@claim(
    id="hebb",
    title="The Hebb rule leaves no residual error",
    section=Section.CONCLUSIONS,
    position=23.857,
    statement=r"""The Hebb rule, $F = 1$, learns every diluted teacher with no residual error. The
paper states this without a formula. From $\mathbf J = 0$ the curve is
$$R^2 = \frac{c\,\alpha}{1 + c\,\alpha}, \qquad c = a_0^{m_B}.$$""",
    verdict=Verdict.HOLDS,
    evidence=Evidence.PROVED,
    implemented_by="numeric.curve",
    assumptions=r"$N \to \infty$, so that (3) holds.",
    scope=r"""Every odd $m_B$, and $R \to 1$ from any start. Also against `numeric.curve`
for $m_B \le 51$ and $\alpha \le 10^6$, to a relative $10^{-8}$ in the error.""",
    rests_on=("eq-3", "eq-4"),
    printed=lambda c, alpha: c * alpha / (1 + c * alpha),
    wrong={
        "the same curve for every teacher": lambda c, alpha: alpha / (1 + alpha),
        "a residual error": lambda c, alpha: c * alpha / (1 + alpha),
    },
)
def hebb(squared_overlap: Formula, settings: Settings) -> Outcome:
    def error(teacher: int, alpha: int) -> float:
        squared = squared_overlap(symbolic.coefficient(teacher, 0), alpha)
        return math.asin(math.sqrt(1 - squared)) / math.pi

    return all_of(
        proved(symbolic.proofs.hebb_curve(squared_overlap)),
        close(
            error,
            lambda teacher, alpha: numeric.curve(teacher, "hebb", [alpha]).error[0],
            grid(teacher=(1, 3, 51), alpha=(1, 100, 10**6)),
            relative=1e-8,
        ),
    )
