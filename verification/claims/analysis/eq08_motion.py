"""The motion (8) and (9) of a mismatched student, and the point (10) where it comes to rest."""

from functools import partial
from typing import Any

import numpy as np

import numeric
from symbolic import proofs
from verification.claim import Evidence, Outcome, Settings, claim
from verification.comparing import Formula, all_of, classified, close, grid, proved
from verification.routes import motion, survey
from verification.routes.sampling import ON_THE_MEAN, SAMPLING, matches_steps, mean_step
from verification.routes.survey import final_overlap

PAIRS = [{"teacher": t, "student": m} for t, m in [(1, 3), (1, 13), (3, 11), (7, 1)]]
AT_PAIRS = r"for $(m_B, m) = (1, 3), (1, 13), (3, 11), (7, 1)$"
TEACHER, STUDENT = r"\Upsilon(\phi|R,m_B)", r"\Upsilon(\phi|R,m)"
TEACHER_AT_REST, STUDENT_AT_REST = (text.replace("R", r"R^\star") for text in (TEACHER, STUDENT))
OVER_TEACHER = r"\right\rangle_{\phi|m_B}"


@claim(
    id="mismatched-motion",
    title="The motion of a mismatched student",
    statement=rf"""A student with the rule for $m$, taught by a teacher of dilution
$m_B$, moves by
$$\frac{{dR}}{{d\alpha}} = \left\langle\frac1R\,{STUDENT}\,{TEACHER}
- \frac{{1}}{{2R}}\,{STUDENT}^2{OVER_TEACHER}.$$""",
    evidence=Evidence.PROVED,
    proof=proofs.mismatched_motion,
    assumptions="$R > 0$.",
    scope=r"By substitution in (3): the quantities that are averaged agree at every $\phi$.",
    rests_on=("eq-3", "eq-7"),
    printed=lambda student, teacher, r: student * teacher / r - student**2 / (2 * r),
    wrong={
        "the teacher's Υ squared": lambda student, teacher, r: (student - teacher / 2) * teacher / r
    },
)
def mismatched_motion(integrand: Formula, settings: Settings) -> Outcome:
    return proved(proofs.mismatched_motion, integrand)


def _drift(teacher: int, student: int, overlap: float, twice: int = 2, swap: bool = False) -> Any:
    over = student if swap else teacher
    integral = partial(numeric.arrays.integral, over, overlap=overlap)
    return float(twice * integral(student, teacher) - integral(student, student))


@claim(
    id="eq-8",
    title="The drift of the squared overlap",
    headline=(
        r"The equation of motion (8) agrees with learning steps measured on real $\pm1$ "
        "inputs."
    ),
    statement=r"""Multiplying by $2R$ gives
$$\frac{dR^2}{d\alpha} = 2\left\langle\Upsilon(\phi|R,m)\,\Upsilon(\phi|R,m_B)
\right\rangle_{\phi|m_B} - \left\langle\Upsilon^2(\phi|R,m)
\right\rangle_{\phi|m_B}.$$""",
    evidence=Evidence.STATISTICAL,
    assumptions=r"$N \to \infty$, and the student has the form assumed in Appendix B.",
    scope=rf"""Single steps of rule (6) on {SAMPLING} of $m_B = 1, 7$, $m = 1, 3, 13$
and $R = 0.7, 0.98$. {ON_THE_MEAN} Also against `numeric.drift`, to $10^{{-11}}$.""",
    rests_on=("mismatched-motion", "eq-4"),
    implemented_by="numeric.drift",
    printed=_drift,
    wrong={
        "no factor 2": partial(_drift, twice=1),
        "the average taken with the student's dilution": partial(_drift, swap=True),
    },
)
def drift(formula: Formula, settings: Settings) -> Outcome:
    points = grid(teacher=(1, 7), student=(1, 3, 13), overlap=(0.7, 0.98))
    sampled = matches_steps(formula, partial(mean_step, settings), points)
    return all_of(
        sampled,
        close(formula, numeric.drift, points, absolute=1e-11, by="our high-precision drift"),
    )


@claim(
    id="eq-9",
    title="The drift as a gain minus a mismatch",
    statement=r"""Completing the square in (8), with averages over $\mathcal P(\phi|m_B)$,
$$\frac{dR^2}{d\alpha} = \left\langle \Upsilon^2(\phi|R,m_B) \right\rangle -
\left\langle \left[\Upsilon(\phi|R,m_B) - \Upsilon(\phi|R,m)\right]^2 \right\rangle.$$""",
    evidence=Evidence.PROVED,
    proof=proofs.completed_square,
    scope=r"""What it averages equals what (8) does, at every $\phi$. Also averaged by a plain
quadrature and compared with `numeric.drift` at eight points, to $10^{-13}$.""",
    rests_on=("eq-8",),
    implemented_by="numeric.drift",
    printed=lambda student, teacher: teacher**2 - (teacher - student) ** 2,
    wrong={
        "the mismatch added": lambda student, teacher: teacher**2 + (teacher - student) ** 2,
        "the student's Υ in the gain": lambda student, teacher: (
            student**2 - (teacher - student) ** 2
        ),
    },
)
def completed_square(integrand: Formula, settings: Settings) -> Outcome:
    points = grid(teacher=(1, 3), student=(5, 9), overlap=(0.5, 0.95))
    return all_of(
        proved(proofs.completed_square, integrand),
        close(partial(motion.mean, integrand), numeric.drift, points, absolute=1e-13),
    )


@claim(
    id="overlap-grows",
    title="The overlap rises to a stationary value",
    statement=r"""Starting at zero, $R$ rises until it comes to rest. On the way the second term
of (9) is smaller than the first.""",
    scope=rf"At 20 overlaps from 0 to just below $R^\star$, {AT_PAIRS}.",
    rests_on=("eq-9",),
    printed=lambda rest: rest,
    wrong={"all the way to R = 1": lambda rest: 1},
)
def overlap_grows(end: Formula, settings: Settings) -> Outcome:
    def second_is_smaller(teacher: int, student: int) -> bool:
        overlaps = np.linspace(0, 0.999, 20) * end(final_overlap(teacher, student))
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


def vanishes_at_rest(integrand: Formula, settings: Settings) -> Outcome:
    return close(
        partial(motion.residual_error, of=integrand),
        survey.root,
        PAIRS,
        relative=1e-7,
        of="the error at its first root",
        by="our fixed point",
    )


AT_REST = f"""Its first root, by a plain quadrature, against `numeric.fixed_point`, {AT_PAIRS}, to
a relative $10^{{-7}}$ in the error."""

BALANCE = claim(
    id="eq-10",
    title="The condition for the final overlap",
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
)(vanishes_at_rest)
