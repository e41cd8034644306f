"""Figure 4: the simulated residual errors against the estimate (23), and why they differ."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
lazy from xarray import DataArray

import numeric
import simulation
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
from verification.claims.experiments.residual_figures import STUDENTS, causes, figure_4
from verification.claims.experiments.setting import (
    EXAMPLES,
    NO_PLOTTED_POINTS,
    SAFE_MARGIN,
    SIZE,
    Prediction,
    by_student,
    estimate,
    experiment,
    root,
    tail_se,
)
from verification.comparing import close, grid

SETTLED = range(1, 22, 2)
"""The students whose ODE has come to rest within the paper's 16,000 examples."""

Extrapolator = Callable[[NDArray[np.float64], NDArray[np.float64]], float]


def _simulated(settings: Settings) -> DataArray:
    return experiment(settings, STUDENTS)["tail_mean"]


def _discrepancy(settings: Settings) -> Outcome:
    simulated = by_student(_simulated(settings))
    m = max(SETTLED, key=lambda m: abs(simulated(m) - estimate(1, m)))
    gap, se = simulated(m) - estimate(1, m), by_student(tail_se(experiment(settings, STUDENTS)))(m)
    return Outcome(
        abs(gap) > 10 * se,
        f"At m = {m} the runs settle at {simulated(m):.4f} ± {se:.4f}. Eq. (23) gives "
        f"{estimate(1, m):.4f}, and the root of (10) {root(1, m):.4f}.",
    )


@claim(
    id="fig-4",
    title="The simulated residual errors beside the estimate",
    section=Section.EXPERIMENTS,
    position=23.6,
    statement=(
        r"Plotted against $\sqrt m$, the long-time errors of the runs with $m_B=1$ and $N=51$ "
        "follow the estimate (23), with some discrepancies."
    ),
    verdict=Verdict.APPROXIMATE,
    evidence=Evidence.STATISTICAL,
    scope=(
        "The same experiment, run again for every odd $m$ up to 51. For the students that have "
        r"time to settle ($m\le21$), the mean error over the last 8,000 examples must vanish where "
        f"(23) does, and elsewhere lie within a factor of 3 of it. {SAFE_MARGIN} "
        f"{NO_PLOTTED_POINTS}"
    ),
    printed=estimate,
    caveat=Caveat(
        Verdict.APPROXIMATE,
        "Eq. (23) places the zeros correctly, but between them it can be less than half of the "
        "simulated error. The runs that have settled sit on the exact root of (10).",
        _discrepancy,
    ),
    wrong={
        "the estimate for the next odd m": lambda teacher, m: estimate(teacher, m + 2),
        "the angle not divided by π": lambda teacher, m: np.pi * estimate(teacher, m),
    },
    implemented_by="simulation.sweep",
    rests_on=("eq-23", "fig-3", "bulirsch-stoer"),
    consequence="The figure supports the resonances, but not the values of (23).",
    exhibits=lambda settings: [figure_4(settings)],
)
def residual_errors(predicted: Prediction, settings: Settings) -> Outcome:
    simulated = by_student(_simulated(settings))
    zero = 1e-9
    ratios = {m: max(simulated(m), zero) / max(predicted(1, m), zero) for m in SETTLED}
    m = max(ratios, key=lambda m: abs(np.log(ratios[m])))
    return Outcome(
        1 / 3 < ratios[m] < 3,
        f"At worst, at m = {m}, the runs give {simulated(m):.3g} against {predicted(1, m):.3g}.",
    )


@claim(
    id="simulations-validate",
    title="The simulations are said to validate the estimate",
    section=Section.EXPERIMENTS,
    position=23.7,
    statement=(
        "Simulations of finite networks validate the estimate (23) of the residual error "
        "(the abstract; it is also the stated aim of Section III)."
    ),
    verdict=Verdict.FALSE,
    evidence=Evidence.STATISTICAL,
    scope=(
        r"The runs of Figure 4 with $m\le21$. A prediction is validated if it is within 20% of "
        f"each, which is twice the largest effect of finite $N$ there. {SAFE_MARGIN}"
    ),
    printed=estimate,
    correction=Correction(
        Verdict.FALSE,
        "The simulations validate the theory behind the estimate: they agree with the first root "
        "of (10). They reject (23) as a value for the residual error.",
        root,
    ),
    wrong={"the root for the teacher 3": lambda teacher, m: root(teacher + 2, m)},
    rests_on=("fig-4", "eq-10"),
    consequence=(
        "The residual error is real, and often larger than the paper estimates, so its main "
        "message stands. Values should be taken from (10)."
    ),
)
def simulations_validate(predicted: Prediction, settings: Settings) -> Outcome:
    return close(
        lambda student: predicted(1, student),
        by_student(_simulated(settings)),
        grid(student=SETTLED),
        relative=0.2,
        absolute=1e-9,
        of="the residual error",
        by="simulation",
    )


@claim(
    id="qualitative-agreement",
    title="The estimate has the right shape",
    section=Section.CONCLUSIONS,
    position=23.83,
    statement="For all its discrepancies, (23) shows the qualitative behaviour of the simulations.",
    assumptions=(
        r"We take $m\le27$, the range of Figure 3. Beyond it the paper's runs are too short to "
        "show the dip at $m=49$."
    ),
    verdict=Verdict.HOLDS,
    evidence=Evidence.STATISTICAL,
    scope=(
        "The rank correlation of (23) with the runs of Figure 4 must exceed 0.75, and the two must "
        "have their dips (10% below both neighbours) at the same $m$. " + SAFE_MARGIN
    ),
    printed=estimate,
    wrong={
        "a steady fall with m": lambda teacher, m: np.sqrt(teacher / m) / 4,
        "the estimate for the next odd m": lambda teacher, m: estimate(teacher, m + 2),
    },
    rests_on=("fig-4",),
)
def qualitative_agreement(predicted: Prediction, settings: Settings) -> Outcome:
    students = np.arange(1, 28, 2)
    simulated = by_student(_simulated(settings))
    curves = np.array([(predicted(1, m), simulated(m)) for m in students.tolist()]).T
    ranks = curves.argsort().argsort().astype(np.float64)
    correlation = float(np.corrcoef(*ranks)[0, 1])
    walls = np.pad(curves, [(0, 0), (1, 1)], constant_values=np.inf)
    dips = curves < 0.9 * np.minimum(walls[:, :-2], walls[:, 2:])
    expected, seen = (", ".join(map(str, students[where])) or "none" for where in dips)
    return Outcome(
        correlation > 0.75 and expected == seen,
        f"The rank correlation is {correlation:.2f}. Dips are predicted at m = {expected} and "
        f"seen at m = {seen}.",
    )


@cache
def _noiseless(student: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Steps 1/α and the ODE's error, at six doublings up to the paper's last example."""
    alpha = EXAMPLES / SIZE / 2.0 ** np.arange(5, -1, -1)
    return 1 / alpha, numeric.curve(1, student, alpha).error


def _misleads(settings: Settings) -> Outcome:
    limit = simulation.bulirsch_stoer(*_noiseless(49)).limit
    settled = experiment(settings, STUDENTS).sel(student=[m for m in SETTLED if root(1, m)])
    wider = (settled.bulirsch_stoer_high - settled.bulirsch_stoer_low) / (
        settled.tail_mean_high - settled.tail_mean_low
    )
    return Outcome(
        abs(limit - root(1, 49)) > 0.01,
        f"On the noiseless curve of m = 49 it gives {limit:.3f}, and the limit is {root(1, 49):g}. "
        f"On the settled runs its bootstrap interval is a median {float(wider.median()):.0f} "
        "times as wide as that of the tail mean.",
    )


@claim(
    id="bulirsch-stoer",
    title="Extrapolating the learning curves",
    section=Section.EXPERIMENTS,
    position=23.5,
    statement="The Bulirsch–Stoer algorithm gives the long-time limit of each learning curve.",
    assumptions=(
        r"The paper names neither its points nor its step. We take the step $1/\alpha$ and points "
        "one doubling apart."
    ),
    verdict=Verdict.APPROXIMATE,
    evidence=Evidence.NUMERICAL,
    scope=(
        r"Applied to the noiseless ODE up to $\alpha=314$, for $m\le21$, against the root of (10), "
        "to within 0.001."
    ),
    printed=lambda steps, values: simulation.bulirsch_stoer(steps, values).limit,
    caveat=Caveat(
        Verdict.APPROXIMATE,
        "It finds the limit of a curve that has already come to rest, where a plain mean of the "
        "tail does so with less noise. It cannot foresee a drop that comes after the last example.",
        _misleads,
    ),
    wrong={
        "a straight line through the points": lambda steps, values: np.polyfit(steps, values, 1)[1],
        "the mean of the points": lambda _, values: values.mean(),
    },
    implemented_by="simulation.bulirsch_stoer",
    consequence="Extrapolated points with $m>21$ in Figure 4 need not be near the limit.",
)
def extrapolation(extrapolate: Extrapolator, _: Settings) -> Outcome:
    return close(
        lambda student: extrapolate(*_noiseless(student)),
        lambda student: root(1, student),
        grid(student=SETTLED),
        absolute=1e-3,
        of="the limit",
        by="the root of (10)",
    )


@claim(
    id="discrepancy-causes",
    title="The discrepancies are put down to finite size and short runs",
    headline=(
        "The paper suggests finite $N$ and short runs as the causes of its discrepancies. The "
        "largest cause is (23) itself."
    ),
    section=Section.CONCLUSIONS,
    position=23.84,
    statement=(
        r"The paper offers two possible causes of the discrepancies in Figure 4: the finite $N$, "
        r"and too small an $\alpha$."
    ),
    assumptions=(
        "The paper only suggests these causes, and both play a part. We test whether they suffice: "
        "if so, larger networks and longer runs would approach (23)."
    ),
    verdict=Verdict.FALSE,
    evidence=Evidence.STATISTICAL,
    scope=(
        r"Both causes are removed for $m=7,13,21$: 8 runs at 8 times the paper's $N$ and twice its "
        rf"$\alpha$. The prediction must then be met within 3%. {SAFE_MARGIN}"
    ),
    printed=estimate,
    correction=Correction(
        Verdict.FALSE,
        "The largest cause is a third one, the error of (23) itself. Larger networks and longer "
        "runs approach the root of (10). Short runs do matter near the resonances $m=25$ and "
        "$49$, and finite $N$ at $m=5$ and around $m=25$.",
        root,
    ),
    wrong={"halfway between the two": lambda *pair: (root(*pair) + estimate(*pair)) / 2},
    rests_on=("fig-4", "finite-size"),
    consequence="No simulation, however large or long, will bring Figure 4 into line with (23).",
    exhibits=causes,
)
def discrepancy_causes(predicted: Prediction, settings: Settings) -> Outcome:
    students = (7, 13, 21)
    results = experiment(settings, students, size=8 * SIZE, examples=16 * EXAMPLES, runs=8)
    return close(
        lambda student: predicted(1, student),
        by_student(results.tail_mean),
        grid(student=students),
        relative=0.03,
        of="the residual error",
        by=f"simulation at N = {8 * SIZE}",
    )
