"""The laws that replace (23): the theta form for every m ≥ 11, and a closed form for large m."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from verification.claim import Outcome, Preset, Settings, claim
from verification.claims.beyond.large_dilution_steps import Step, closed_steps, theta_steps
from verification.comparing import Point, all_of, close, grid
from verification.exhibits import Table
from verification.printed.large_dilution import ClosedForm, ThetaForm
from verification.routes.survey import estimate, estimates, root

TEACHERS = (1, 3, 5, 7)
SMALL = Preset((11, 23, 45, 51, 57, 333), (*range(11, 302, 2), 333))
"""The quick ones include the worst pairs known, three roots, and a neighbour of a resonance."""
LARGE_FROM, LARGE_TO, LARGE_STEP = 2003, 10_001, Preset(1900, 76)
LARGE = f"$m$ from {LARGE_FROM:,} to {LARGE_TO:,} in steps of {LARGE_STEP}"

THETA_TOLERANCE, THETA_TOLERANCE_IF_LARGE = 0.05, 0.001
CLOSED_TOLERANCE, LEAST_K = 0.01, 0.3
EXAMPLE: Point = {"teacher": 1, "student": 9603}

CLOSED_FORM = r"""v = \frac{1}{\pi^2 m} \ln\left(\frac{3\pi^2}{2}\, m^2\, m_B\, K\right), \qquad
K = 1 + 2\cos^{m_B}\left(\pi (1 - v) \sqrt{m/m_B}\right)"""
"""LaTeX, with v = 1 − R*²."""


class Accuracy(NamedTuple):
    """Relative errors over the pairs with m > 2,001 and K > LEAST_K that a run compares."""

    pairs: int
    worst: float
    eq23_best: float
    eq23_worst: float


def closed_accuracy(settings: Settings) -> Accuracy:
    pairs = _in_range(settings)
    misses = [abs(ClosedForm().error(**pair) / root(**pair) - 1) for pair in pairs]
    eq23 = [abs(estimate(**pair) / root(**pair) - 1) for pair in pairs]
    return Accuracy(len(pairs), max(misses), min(eq23), max(eq23))


def _large(settings: Settings) -> list[Point]:
    return grid(teacher=TEACHERS, student=range(LARGE_FROM, LARGE_TO + 1, LARGE_STEP[settings]))


@cache
def _in_range(settings: Settings) -> list[Point]:
    form = ClosedForm()
    return [
        pair
        for pair in _large(settings)
        if (v := form.variance(**pair)) and form.k(**pair, v=v) > LEAST_K
    ]


def _algebra(steps: list[Step]) -> Outcome:
    for number, step in enumerate(steps, 1):
        if not step.holds:
            return Outcome(False, f"The algebra of step {number} of the derivation fails.")
    return Outcome(True, f"sympy confirms the algebra of all {len(steps)} steps.")


def _derivation(caption: str, steps: list[Step]) -> Table:
    return Table(
        caption,
        [
            {
                "step": number,
                "what it shows": step.text.replace("\n", " "),
                "what it neglects": step.neglects or "nothing",
            }
            for number, step in enumerate(steps, 1)
        ],
    )


def _theta_exhibits(settings: Settings) -> Iterator[Table]:
    yield _derivation(
        r"""The derivation of the theta form. The lattice's edge at $\phi = 0$, taken alone, is the
rule for $m \to \infty$. The last step is to add the three drifts, which neglects their cross
terms.""",
        theta_steps(ThetaForm()),
    )


@claim(
    id="theta-law",
    ours=True,
    title="The theta form gives the residual error",
    statement=rf"""For large $m$ the student's levels are a lattice under a nearly Gaussian
envelope. With $v = 1 - R^2$, $u = \pi\sqrt{{m}}\,R\phi$ and $q = e^{{-\pi^2 m v/2}}$, the lattice
has $$\Upsilon_\vartheta = \pi v \sqrt{{m}}\, \frac{{\vartheta'(u)}}{{\vartheta(u)}}, \qquad
\vartheta(u) = 1 + 2\sum_{{n \ge 1}} (-1)^n q^{{n^2}} \cos nu.$$ Let $D[\Upsilon]$ be the drift (8)
of a student that uses $\Upsilon$, and $\Upsilon_\infty$ belong to the rule for $m \to \infty$.
Learning stops near the first zero of
$$D[\Upsilon_\vartheta] + D[\Upsilon_\infty] + \frac{{4v^2}}{{3\, m\, m_B}}.$$
For $m \ge 11$ and $m_B \le 7$ this gives the residual error to {THETA_TOLERANCE:.0%}, near the
resonances too.""",
    assumptions=r"""The derivation is asymptotic in $m$, and its remainders are not bounded: the
accuracy is measured. The report tabulates what each step neglects.""",
    scope=rf"""The form is integrated by brute force, and compared with `numeric.fixed_point` for
$m_B = 1, 3, 5, 7$: at $m = {", ".join(map(str, SMALL.quick))}$ (with `--full`, also every odd $m$
from 11 to 301) to {THETA_TOLERANCE:.0%}, and for {LARGE} to {THETA_TOLERANCE_IF_LARGE:.1%}. sympy
checks the algebra of the derivation.""",
    rests_on=("eq-4", "eq-8", "eq-10"),
    implemented_by="numeric.estimates",
    exhibits=_theta_exhibits,
    printed=ThetaForm(),
    wrong={
        "no term for the edge": ThetaForm(edge=0),
        "half of the envelope's term": ThetaForm(envelope=Fraction(2, 3)),
        "q² in place of q": ThetaForm(nome=Fraction(1)),
    },
)
def theta_law(form: ThetaForm, settings: Settings) -> Outcome:
    small, by = grid(teacher=TEACHERS, student=SMALL[settings]), "the root of (10)"
    return all_of(
        close(form.error, root, small, relative=THETA_TOLERANCE, of="small m", by=by),
        close(
            form.error,
            root,
            _large(settings),
            relative=THETA_TOLERANCE_IF_LARGE,
            of="large m",
            by=by,
        ),
        close(
            form.error,
            lambda **pair: estimates(**pair).theta_error,
            grid(teacher=(1, 7), student=(11, 51)),
            relative=1e-5,
            by="its Fourier series in `numeric.estimates`",
        ),
        _algebra(theta_steps(form)),
    )


def _closed_exhibits(settings: Settings) -> Iterator[Table]:
    yield _derivation("The closed form, from the theta form.", closed_steps(ClosedForm()))
    accuracy = closed_accuracy(settings)
    yield Table(
        rf"Relative errors over the {accuracy.pairs} pairs compared.",
        [
            {
                "closed form, at worst": f"{accuracy.worst:.2%}",
                "(23), at best": f"{accuracy.eq23_best:.0%}",
                "(23), at worst": f"{accuracy.eq23_worst:.0%}",
            }
        ],
    )


@claim(
    id="closed-law",
    ours=True,
    title="A closed form replaces the estimate (23)",
    headline=r"""A closed form replaces (23) between the resonances, at large $m$. The residual
error falls there as $\sqrt{2 \ln m / m}/\pi^2$.""",
    statement=rf"""Away from the resonances, the residual error at large $m$ is
$\arcsin(\sqrt{{v}})/\pi$, where $v = 1 - R^{{\star2}}$ is the largest solution of
$${CLOSED_FORM}.$$
For $m > 2001$, $m_B \le 7$ and $K > {LEAST_K}$ this is right to {CLOSED_TOLERANCE:.0%}. So the
error falls as $\sqrt{{2 \ln m / m}}/\pi^2$, and (23) lacks the factor $\sqrt{{\ln m}}$.""",
    assumptions=r"""Every step of the derivation is asymptotic in $m$, and the accuracy is measured.
The condition on $K$ matters: as $K \to 0$ the form can be off by more than a factor of 2, and
near a resonance it has no solution. Use the theta form there, and for small $m$.""",
    scope=rf"""Against `numeric.fixed_point`, for $m_B = 1, 3, 5, 7$ and {LARGE}, wherever
$K > {LEAST_K}$. sympy checks the algebra of the derivation.""",
    rests_on=("theta-law",),
    implemented_by="numeric.estimates",
    exhibits=_closed_exhibits,
    printed=ClosedForm(),
    wrong={
        "K = 1, with no trace of the resonances": ClosedForm(swing=0),
        "twice the constant under the logarithm": ClosedForm(constant=Fraction(3)),
    },
)
def closed_law(form: ClosedForm, settings: Settings) -> Outcome:
    return all_of(
        close(
            form.error, root, _in_range(settings), relative=CLOSED_TOLERANCE, by="the root of (10)"
        ),
        close(
            form.error,
            lambda **pair: estimates(**pair).closed_error,
            [EXAMPLE],
            relative=1e-5,
            by="`numeric.estimates`",
        ),
        _algebra(closed_steps(form)),
    )
