"""The statements about real ±1 inputs, (2) to (8), held against samples from the simulator."""

import math
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import numpy as np
import sympy
from scipy.integrate import cumulative_simpson

import numeric
import simulation
from verification.claim import Correction, Evidence, Outcome, Section, Settings, Verdict, claim
from verification.claims.dynamics import mixture, one_step, sawtooth
from verification.claims.dynamics.networks import Array, cube, diluted_teacher
from verification.claims.dynamics.one_step import overlap_rate
from verification.comparing import Point, all_of, close, grid, proved
from verification.exhibits import Table

Formula = Callable[..., Any]
statistical = partial(claim, evidence=Evidence.STATISTICAL, verdict=Verdict.HOLDS)

SIZE, SAMPLES = 4001, 50_000
SIGMAS = 5
"""A mean strays this many standard errors with probability 6e-7."""
DRIFT_BIAS = 4 / SIZE
"""The mean step has a term in 1/N. Its coefficient is at most 3 at the points used here."""
BERRY_ESSEEN = 0.6 / math.sqrt(SIZE)
"""How far the field off the support can be from Gaussian: 0.56 Σ|J_j|³, for weights from 1 to 2."""
DKW = math.sqrt(math.log(2 / 1e-6) / (2 * SAMPLES))
"""An empirical distribution function strays this far with probability below 1e-6."""

SAMPLING = f"{SAMPLES:,} inputs (ten times as many with `--full`) at $N = {SIZE}$ for each"
ON_THE_MEAN = rf"""Allowed: {SIGMAS} standard errors, and $4/N$ for the finite size. False alarms:
below $10^{{-5}}$."""


def _samples(settings: Settings) -> int:
    return SAMPLES * (10 if settings.full else 1)


@cache
def _steps(
    settings: Settings, teacher: int, student: int | str, overlap: float, size: int = SIZE
) -> tuple[float, float]:
    """The mean of N ΔR² over single steps, and its standard error."""
    seed = settings.seed_for("steps")
    gains = simulation.sample_drift(teacher, student, size, overlap, _samples(settings), seed)
    return float(gains.mean()), float(gains.std(ddof=1) / math.sqrt(gains.size))


@cache
def _stabilities(settings: Settings, teacher: int, overlap: float) -> Array:
    seed = settings.seed_for("stabilities")
    return simulation.sample_stabilities(teacher, SIZE, overlap, _samples(settings), seed)


def _matches_steps(
    drift: Formula, measured: Formula, points: list[Point], bias: float = DRIFT_BIAS
) -> Outcome:
    gaps = []
    for point in points:
        predicted, (mean, error) = drift(**point), measured(**point)
        outcome = close(
            lambda value=predicted, **_: value,
            lambda value=mean, **_: value,
            [point],
            absolute=SIGMAS * error + bias,
            of="dR²/dα",
            by="the simulator",
        )
        if not outcome.agrees:
            return outcome
        gaps.append((abs(predicted - mean), predicted, mean, error))
    _, predicted, mean, error = max(gaps)
    return Outcome(
        True,
        f"Agrees with the mean simulated step N ΔR² at all {len(points)} points; the widest gap "
        f"is {predicted:.4f} against {mean:.4f} ± {error:.4f}.",
    )


def _update(student: Array, label: Array, inputs: Array, power: float = 0.5) -> Any:
    return student + label * inputs / len(student) ** power


@statistical(
    id="eq-2",
    title="The on-line learning step",
    section=Section.INTRODUCTION,
    position=2,
    statement=r"""After each example, the student's weights move by
$$\mathbf J_{\mathrm{new}} = \mathbf J_{\mathrm{old}}
+ F\,\frac{\sigma_{\mathbf B}\,\mathbf S}{\sqrt N},$$
where $\sigma_{\mathbf B}$ is the teacher's label and $F$ is the learning amplitude.""",
    verdict=Verdict.DEFINITION,
    implemented_by="simulation.learn",
    scope=rf"""The mean change of $R^2$ over all inputs at $N = 11$ and $F = 1$, against
{SAMPLES:,} steps of the simulator, for $m_B = 1, 5$. Allowed: {SIGMAS} standard errors.
False alarms: below $10^{{-5}}$.""",
    printed=_update,
    wrong={
        "N in place of √N": partial(_update, power=1),
        "no label": lambda student, label, inputs: _update(student, abs(label), inputs),
    },
)
def update(rule: Formula, settings: Settings) -> Outcome:
    size = 11

    def counted(teacher: int, overlap: float) -> float:
        # The student from which `sample_drift` steps, with Q = 1.
        along, inputs = diluted_teacher(teacher, size), cube(size)
        across = np.append(np.zeros(teacher), np.linspace(1, 2, size - teacher))
        across *= math.sqrt(size * (1 - overlap**2)) / np.linalg.norm(across)
        new = rule(overlap * along + across, np.sign(inputs @ along)[:, None], inputs)
        return float(np.mean((new @ along) ** 2 / np.sum(new**2, axis=1)) - size * overlap**2)

    measured = partial(_steps, settings, student="hebb", size=size)
    return _matches_steps(counted, measured, grid(teacher=(1, 5), overlap=(0.3, 0.8)), bias=0)


@statistical(
    id="eq-3",
    title="The equation of motion of the overlap",
    section=Section.INTRODUCTION,
    position=3,
    statement=r"""After $\alpha N$ examples, as $N \to \infty$,
$$\frac{dR}{d\alpha} = \left\langle\frac{F}{\sqrt Q}\left[\langle|b|\rangle_{b|\phi} - R\phi\right]
- \frac{RF^2}{2Q}\right\rangle_\phi.$$""",
    assumptions=r"$F$ depends on the example only through $\phi$, and is of order 1.",
    scope=rf"""The step is expanded symbolically, for every $F$. Its mean is then compared with
Hebb steps on {SAMPLING} of $m_B = 1, 5$ and $R = 0.6, 0.9$. {ON_THE_MEAN}""",
    rests_on=("eq-2", "order-parameters"),
    printed=overlap_rate(one_step.F),
    wrong={
        "no 1/2 in the last term": overlap_rate(one_step.F, noise=1),
        "φ in place of Rφ": overlap_rate(one_step.F, shrink=1),
    },
)
def motion(rate: Any, settings: Settings) -> Outcome:
    hebb = sympy.lambdify(
        (one_step.R, one_step.B, one_step.PHI), rate.subs({one_step.F: 1, one_step.Q: 1}), "math"
    )

    def drift(teacher: int, overlap: float) -> float:
        def given(phi: Array) -> Any:
            return hebb(overlap, numeric.arrays.upsilon(teacher, overlap, phi) + overlap * phi, phi)

        return 2 * overlap * sawtooth.average(teacher, overlap, given, steps_of=teacher)

    measured = partial(_steps, settings, student="hebb")
    return all_of(
        _matches_steps(drift, measured, grid(teacher=(1, 5), overlap=(0.6, 0.9))),
        proved(one_step.first_order(rate)),
    )


def _two_errors(settings: Settings) -> Iterable[Table]:
    pairs = [(1, 3), (1, 5), (1, 13), (3, 11), (7, 27), (7, 1)]
    points = {pair: numeric.fixed_point(*pair, digits=6) for pair in pairs}
    yield Table(
        "The two measures of error, at the fixed point that each student reaches.",
        [
            {
                "$m_B$": teacher,
                "$m$": student,
                r"$\arccos(R^\star)/\pi$": float(point.error),
                "share of inputs labelled wrongly": float(point.disagreement),
            }
            for (teacher, student), point in points.items()
        ],
    )


@statistical(
    id="generalization-error",
    title="The generalization error as an angle",
    headline=(
        r"With a diluted teacher, $\arccos(R)/\pi$ is not the probability of a wrong label, "
        "which can be far smaller."
    ),
    section=Section.INTRODUCTION,
    position=3.2,
    statement=r"""The paper takes the generalization error to be
$$e_g = \frac{\arccos R}{\pi}.$$""",
    verdict=Verdict.FALSE,
    assumptions=r"""The words have their usual meaning: the probability that student and teacher
label a new input differently. Read as a name for the angle, the formula is only a definition.""",
    scope=rf"""The share of wrong labels on {SAMPLING} of $m_B = 1, 3, 9$ and
$R = 0.6, 0.926$. Allowed: the Dvoretzky–Kiefer–Wolfowitz bound, and the Berry–Esseen bound for the
finite size. False alarms: below $10^{{-5}}$.""",
    rests_on=("eq-4",),
    correction=Correction(
        Verdict.FALSE,
        rf"""That formula needs a Gaussian teacher field. A diluted teacher's field keeps away from
zero, and the probability of a wrong label is
$$\sum_k w_k\,\mathcal H\left(\frac{{R\mu_k}}{{\sqrt{{1-R^2}}}}\right),$$
with $\mathcal H$ the Gaussian tail. {mixture.WEIGHTS}""",
        lambda teacher, overlap: numeric.disagreement(teacher, overlap),
    ),
    consequence=r"""Both measures vanish only at $R = 1$, so the paper is right about which students
keep a residual error. But its figures show an angle, and the share of wrong labels can be smaller
by orders of magnitude.""",
    exhibits=_two_errors,
    printed=lambda teacher, overlap: math.acos(overlap) / math.pi,
    wrong={
        "the formula for m_B = 1 always": lambda teacher, overlap: numeric.disagreement(1, overlap)
    },
)
def generalization_error(formula: Formula, settings: Settings) -> Outcome:
    return close(
        formula,
        lambda teacher, overlap: np.mean(_stabilities(settings, teacher, overlap) < 0),
        grid(teacher=(1, 3, 9), overlap=(0.6, 0.926)),
        absolute=DKW + BERRY_ESSEEN,
        of="the share of wrong labels",
        by="a count on random inputs",
    )


@statistical(
    id="eq-4",
    title="The distribution of the stability",
    section=Section.ANALYSIS,
    position=4,
    statement=rf"""For a teacher of dilution $m$, with $\mu_k = (2k+1)/\sqrt m$, the stability is a
mixture of Gaussians with means $R\mu_k$ and variance $1-R^2$:
$$\mathcal P(\phi|m) = {mixture.DENSITY}.$$""",
    assumptions=r"$N \to \infty$, and the student has the form assumed in Appendix B.",
    scope=rf"""The distribution function on {SAMPLING} of $m = 1, 3, 9$, at $R = 0.926$. Allowed:
the Dvoretzky–Kiefer–Wolfowitz bound, and the Berry–Esseen bound for the finite size. False alarms:
below $10^{{-5}}$.""",
    rests_on=("eq-36-line-2",),
    implemented_by="numeric.density",
    printed=mixture.density,
    wrong={text: partial(mixture.density, **slip) for text, slip in mixture.SLIPS.items()},
)
def stability(density: Formula, settings: Settings) -> Outcome:
    overlap, nodes = 0.926, np.arange(-16, 41) / 8

    @cache
    def cumulative(m: int) -> Any:
        values = [float(density(m, overlap, phi)) for phi in nodes]
        return cumulative_simpson(values, x=nodes, initial=0)

    return close(
        lambda m, phi: np.interp(phi, nodes, cumulative(m)),
        lambda m, phi: np.mean(_stabilities(settings, m, overlap) <= phi),
        grid(m=(1, 3, 9), phi=nodes[::2]),
        absolute=DKW + BERRY_ESSEEN,
        of="the share of stabilities below φ",
        by="a count on random inputs",
    )


def _drift(teacher: int, student: int, overlap: float, twice: int = 2, swap: bool = False) -> Any:
    over = student if swap else teacher
    integral = partial(numeric.arrays.integral, over, overlap=overlap)
    return float(twice * integral(student, teacher) - integral(student, student))


@statistical(
    id="eq-8",
    title="The drift of the squared overlap",
    headline=(
        r"The equation of motion (8) agrees with learning steps measured on real $\pm1$ "
        "inputs."
    ),
    section=Section.ANALYSIS,
    position=8,
    statement=r"""Multiplying by $2R$ gives
$$\frac{dR^2}{d\alpha} = 2\left\langle\Upsilon(\phi|R,m)\,\Upsilon(\phi|R,m_B)
\right\rangle_{\phi|m_B} - \left\langle\Upsilon^2(\phi|R,m)
\right\rangle_{\phi|m_B}.$$""",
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
    sampled = _matches_steps(formula, partial(_steps, settings), points)
    return all_of(
        sampled,
        close(formula, numeric.drift, points, absolute=1e-11, by="our high-precision drift"),
    )
