"""The learning step (2), the equation of motion (3), and the best amplitude."""

import math
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import numpy as np
import sympy
lazy from scipy.special import ndtr

import numeric
import simulation
from numeric.floats import Floats
from symbolic import proofs
from verification.claim import Evidence, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, all_of, close, grid, proved
from verification.exhibits import Table
from verification.printed import mixture, sawtooth
from verification.routes import cube, motion, quadrature, sampling, survey
from verification.routes.networks import SMALL_NETWORKS, Network, diluted_teacher
from verification.routes.sampling import (
    ON_THE_MEAN,
    SAMPLES,
    SAMPLING,
    SIGMAS,
    matches_steps,
    mean_step,
)


def _update(student: Floats, label: Floats, inputs: Floats, power: float = 0.5) -> Any:
    return student + label * inputs / len(student) ** power


@claim(
    id="eq-2",
    title="The on-line learning step",
    statement=r"""After each example, the student's weights move by
$$\mathbf J_{\mathrm{new}} = \mathbf J_{\mathrm{old}}
+ F\,\frac{\sigma_{\mathbf B}\,\mathbf S}{\sqrt N},$$
where $\sigma_{\mathbf B}$ is the teacher's label and $F$ is the learning amplitude.""",
    verdict=Verdict.DEFINITION,
    evidence=Evidence.STATISTICAL,
    scope=rf"""The mean change of $R^2$ over all inputs at $N = 11$ and $F = 1$, against
{SAMPLES} steps of the simulator, for $m_B = 1, 5$. Allowed: {SIGMAS} standard errors.
False alarms: below $10^{{-5}}$.""",
    implemented_by="simulation.learn",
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
        along, inputs = diluted_teacher(teacher, size), cube.inputs(size)
        across = np.append(np.zeros(teacher), np.linspace(1, 2, size - teacher))
        across *= math.sqrt(size * (1 - overlap**2)) / np.linalg.norm(across)
        new = rule(overlap * along + across, np.sign(inputs @ along)[:, None], inputs)
        return float(np.mean((new @ along) ** 2 / np.sum(new**2, axis=1)) - size * overlap**2)

    measured = partial(mean_step, settings, student="hebb", size=size)
    return matches_steps(counted, measured, grid(teacher=(1, 5), overlap=(0.3, 0.8)), bias=0)


def _parameters(network: Network, root: float = 0.5) -> tuple[Any, ...]:
    student, teacher, inputs = network.student, network.teacher, cube.inputs(network.size)
    length_j, length_b = (student @ student) ** root, (teacher @ teacher) ** root
    return (
        inputs @ student / length_j,
        inputs @ teacher / length_b,
        student @ student / network.size,
        teacher @ student / (length_b * length_j),
    )


@claim(
    id="order-parameters",
    title="The fields, the length and the overlap",
    statement=r"""The problem is described by
$$h = \frac{\mathbf J\cdot\mathbf S}{|\mathbf J|},\quad
b = \frac{\mathbf B\cdot\mathbf S}{|\mathbf B|},\quad Q = \frac{\mathbf J\cdot\mathbf J}{N},\quad
R = \frac{\mathbf B\cdot\mathbf J}{|\mathbf B||\mathbf J|},$$
and by the stability $\phi = \sigma_{\mathbf B}h$, with $\sigma_{\mathbf B}$ the sign of $b$.""",
    verdict=Verdict.DEFINITION,
    assumptions="The paper calls $Q$ a normalized length; it is the square of one.",
    scope=r"""Over all inputs of four small networks, $h$ and $b$ have variance 1 and covariance
$R$, and $\mathbf J\cdot\mathbf S$ has variance $NQ$, to $10^{-12}$.""",
    implemented_by="verification.routes.networks.Network",
    printed=_parameters,
    wrong={"squared lengths below the bars": partial(_parameters, root=1)},
)
def order_parameters(parameters: Formula, settings: Settings) -> Outcome:
    def ratio(network: Network, moment: str) -> float:
        h, b, q, overlap = parameters(network)
        raw = cube.inputs(network.size) @ network.student
        products = {"h²": h * h, "b²": b * b, "hb/R": h * b / overlap}
        return float(np.mean(products.get(moment, raw**2 / (network.size * q))))

    points = grid(network=SMALL_NETWORKS, moment=("h²", "b²", "hb/R", "(J·S)²/NQ"))
    return close(ratio, lambda **_: 1, points, absolute=1e-12)


def _overlap_rate(f: Any, b: Any, q: Any, r: Any, phi: Any, halves: int = 1, power: int = 1) -> Any:
    """The bracket of (3), with b for the mean of |b|."""
    return f / sympy.sqrt(q) * (b - r**power * phi) - halves * r * f**2 / (2 * q)


@claim(
    id="eq-3",
    title="The equation of motion of the overlap",
    statement=r"""After $\alpha N$ examples, as $N \to \infty$,
$$\frac{dR}{d\alpha} = \left\langle\frac{F}{\sqrt Q}\left[\langle|b|\rangle_{b|\phi} - R\phi\right]
- \frac{RF^2}{2Q}\right\rangle_\phi.$$""",
    evidence=Evidence.STATISTICAL,
    assumptions=r"$F$ depends on the example only through $\phi$, and is of order 1.",
    scope=rf"""The step is expanded symbolically, for every $F$. Its mean is then compared with
Hebb steps on {SAMPLING} of $m_B = 1, 5$ and $R = 0.6, 0.9$. {ON_THE_MEAN}""",
    rests_on=("eq-2", "order-parameters"),
    printed=_overlap_rate,
    wrong={
        "no 1/2 in the last term": partial(_overlap_rate, halves=2),
        "φ in place of Rφ": partial(_overlap_rate, power=0),
    },
)
def equation_of_motion(rate: Formula, settings: Settings) -> Outcome:
    r, b, stability = sympy.symbols("R b phi")
    hebb = sympy.lambdify((r, b, stability), rate(1, b, 1, r, stability), "math")

    def drift(teacher: int, overlap: float) -> float:
        def given(phi: Floats) -> Any:
            return hebb(overlap, numeric.arrays.upsilon(teacher, overlap, phi) + overlap * phi, phi)

        return 2 * overlap * quadrature.average(teacher, overlap, given, steps_of=teacher)

    measured = partial(mean_step, settings, student="hebb")
    return all_of(
        matches_steps(drift, measured, grid(teacher=(1, 5), overlap=(0.6, 0.9))),
        proved(proofs.first_order, rate),
    )


@claim(
    id="generalization-error",
    title="The generalization error as an angle",
    statement=r"""The paper defines the generalization error as
$$e_g = \frac{\arccos R}{\pi}.$$""",
    verdict=Verdict.DEFINITION,
    assumptions="""For a teacher from the sphere this angle is also the probability of a wrong
label. For a diluted teacher it is not; see `wrong-labels`.""",
    scope=r"Against `numeric.error`, for $R$ from 0 to 0.999, to a relative $10^{-13}$.",
    implemented_by="numeric.error",
    printed=lambda overlap: math.acos(overlap) / math.pi,
    wrong={"the arcsine": lambda overlap: math.asin(overlap) / math.pi},
)
def generalization_error(formula: Formula, settings: Settings) -> Outcome:
    return close(formula, numeric.error, grid(overlap=(0, 0.6, 0.926, 0.999)), relative=1e-13)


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


def _wrong_labels(teacher: int, overlap: float) -> float:
    levels = np.arange(1, teacher + 1, 2) / math.sqrt(teacher)
    return sawtooth.over_levels(teacher, ndtr(-overlap * levels / math.sqrt(1 - overlap**2)))


TEST_INPUTS = 100_000


@cache
def _after_a_run(settings: Settings, teacher: int) -> tuple[float, float]:
    """R after N Hebb steps, and the share of wrong labels that the simulator then measures."""
    size, seed = sampling.SHARE_SIZE, settings.seed_for("wrong labels")
    run = simulation.learn(teacher, "hebb", size, [size], range(1), seed, test_inputs=TEST_INPUTS)
    return math.cos(math.pi * run.error.item()), run.disagreement.item()


@claim(
    id="wrong-labels",
    title="The angle is not the share of wrong labels",
    ours=True,
    headline=(
        r"With a diluted teacher, the paper's measure $\arccos(R)/\pi$ is not the probability of a "
        "wrong label, which can be far smaller."
    ),
    statement=rf"""Our remark: a diluted teacher's field keeps away from zero, so the probability
of a wrong label is not $\arccos(R)/\pi$, but
$$\sum_k w_k\,\mathcal H\left(\frac{{R\mu_k}}{{\sqrt{{1-R^2}}}}\right),$$
with $\mathcal H$ the Gaussian tail. {mixture.WEIGHTS}""",
    evidence=Evidence.STATISTICAL,
    scope=rf"""The share of wrong labels on {sampling.SHARE_SAMPLING} of $m_B = 1, 3, 9$ and
$R = 0.6, 0.926$; and as measured during learning runs of that size, at their own $R$.
{sampling.ON_A_SHARE} Also against `numeric.disagreement` and `numeric.curve`, to a relative
$10^{{-12}}$.""",
    rests_on=("generalization-error", "eq-4"),
    implemented_by="numeric.disagreement",
    consequence=r"""Both measures vanish only at $R = 1$, so the same students keep a residual error
by either. The share of wrong labels can be smaller than the angle by orders of magnitude.""",
    exhibits=_two_errors,
    printed=_wrong_labels,
    wrong={
        "the angle": lambda teacher, overlap: math.acos(overlap) / math.pi,
        "the formula for m_B = 1 always": lambda teacher, overlap: _wrong_labels(1, overlap),
    },
)
def wrong_labels(formula: Formula, settings: Settings) -> Outcome:
    points = grid(teacher=(1, 3, 9), overlap=(0.6, 0.926))
    curves = {teacher: numeric.curve(teacher, 3, [1]) for teacher in (1, 3, 9)}
    return all_of(
        sampling.matches_share(
            formula,
            partial(sampling.share_below, settings),
            points,
            sampling.SHARE_SAMPLES[settings],
            of="the share of wrong labels",
        ),
        sampling.matches_share(
            lambda teacher: formula(teacher, _after_a_run(settings, teacher)[0]),
            lambda teacher: _after_a_run(settings, teacher)[1],
            grid(teacher=(1, 3)),
            TEST_INPUTS,
            of="that share after a run",
        ),
        close(formula, numeric.disagreement, points, relative=1e-12, by="our function"),
        close(
            lambda teacher: formula(teacher, curves[teacher].overlap.item()),
            lambda teacher: curves[teacher].disagreement.item(),
            grid(teacher=curves),
            relative=1e-12,
            by="our learning curve",
        ),
    )


@claim(
    id="residual-error",
    title="The residual error",
    statement=r"""The residual error is the limit of the learning curve:
$$e_g^\star = \lim_{\alpha\to\infty}e_g(\alpha).$$""",
    verdict=Verdict.DEFINITION,
    scope=r"""`numeric.curve` at $\alpha = 10^4$, and `numeric.fixed_point`, against the first
root of (10) by a plain quadrature, for $m_B = 1, 7$ and $m = 3, 13$, to a relative $10^{-7}$.""",
    rests_on=("eq-3",),
    implemented_by="numeric.fixed_point",
    printed=10_000,
    wrong={"the curve at α = 10": 10},
)
def residual_error(alpha: int, settings: Settings) -> Outcome:
    compare = partial(
        close,
        reference=motion.residual_error,
        points=grid(teacher=(1, 7), student=(3, 13)),
        relative=1e-7,
    )
    return all_of(
        compare(partial(survey.ode_error, alpha=alpha), of="the end of the curve"),
        compare(survey.root, of="our fixed point"),
    )


@claim(
    id="optimal-amplitude",
    title="The optimal amplitude in general",
    statement=r"""The amplitude whose learning curve falls fastest is
$$F_{\mathrm{op}} = \frac{\sqrt Q}{R}\left[\langle|b|\rangle_{b|\phi} - R\phi\right].$$""",
    evidence=Evidence.PROVED,
    proof=proofs.optimal_amplitude,
    assumptions=r"""$R > 0$. The rivals are rules of the form (2) whose amplitude depends on the
example through $\phi$ alone. The student has to be told $R$.""",
    scope=r"""What is proved is that it alone maximizes the bracket of (3), at every $\phi$, $R$ and
$Q$, and that the maximum is free of $Q$. That the fastest rate at every $R$ gives the fastest curve
is how we read the sentence.""",
    rests_on=("eq-3",),
    printed=lambda b, q, r, phi: sympy.sqrt(q) / r * (b - r * phi),
    wrong={
        "Q in place of √Q": lambda b, q, r, phi: q / r * (b - r * phi),
        "φ in place of Rφ": lambda b, q, r, phi: sympy.sqrt(q) / r * (b - phi),
    },
)
def optimal_amplitude(best: Formula, settings: Settings) -> Outcome:
    return proved(proofs.optimal_amplitude, best)
