"""Figure 4: the simulated residual errors against the estimate (23)."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

import numeric
import simulation
from verification.claim import Caveat, Evidence, Outcome, Settings, Verdict, claim
from verification.comparing import close, grid
from verification.figures.figure_4 import draw_figure_4
from verification.routes import motion
from verification.routes.experiments import (
    EXAMPLES,
    FIGURE_4_STUDENTS,
    NO_PLOTTED_POINTS,
    SAFE_MARGIN,
    SIZE,
    Prediction,
    by_student,
    experiment,
    late_errors,
    tail_se,
)
from verification.routes.survey import estimate, root

SETTLED = range(1, 22, 2)
"""The students whose ODE has come to rest within the paper's 16,000 examples."""

Extrapolator = Callable[[NDArray[np.float64], NDArray[np.float64]], float]


@cache
def _noiseless(student: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Steps 1/α and the ODE's error, at six doublings up to the paper's last example."""
    alpha = EXAMPLES / SIZE / 2.0 ** np.arange(5, -1, -1)
    return 1 / alpha, numeric.curve(1, student, alpha).error


def _misleads(settings: Settings) -> Outcome:
    limit = simulation.bulirsch_stoer(*_noiseless(49)).limit
    settled = experiment(settings, FIGURE_4_STUDENTS).sel(
        student=[m for m in SETTLED if root(1, m)]
    )
    wider = (settled.bulirsch_stoer_high - settled.bulirsch_stoer_low) / (
        settled.tail_mean_high - settled.tail_mean_low
    )
    return Outcome(
        abs(limit - root(1, 49)) > 0.01,
        f"On the noiseless curve of m = 49 it gives {limit:.3f}, and the limit is {root(1, 49):g}. "
        f"On the settled runs its 95% interval is a median {float(wider.median()):.0f} "
        "times as wide as that of the tail mean.",
    )


@claim(
    id="bulirsch-stoer",
    title="Extrapolating the learning curves",
    statement="The Bulirsch–Stoer algorithm gives the long-time limit of each learning curve.",
    assumptions=(
        r"The paper names neither its points nor its step. We take the step $1/\alpha$ and points "
        "one doubling apart."
    ),
    scope=(
        r"Applied to the noiseless ODE up to $\alpha=314$, for $m\le21$, against the root of (10), "
        "to within 0.0002."
    ),
    implemented_by="simulation.bulirsch_stoer",
    caveat=Caveat(
        Verdict.APPROXIMATE,
        "It finds the limit of a curve that has already come to rest, where a plain mean of the "
        "tail does so with less noise. It cannot foresee a drop that comes after the last example.",
        _misleads,
    ),
    consequence="Extrapolated points with $m>21$ in Figure 4 need not be near the limit.",
    printed=lambda steps, values: simulation.bulirsch_stoer(steps, values).limit,
    wrong={
        "a straight line through the points": lambda steps, values: np.polyfit(steps, values, 1)[1],
        "the mean of the points": lambda _, values: values.mean(),
    },
)
def extrapolation(extrapolate: Extrapolator, _: Settings) -> Outcome:
    return close(
        lambda student: extrapolate(*_noiseless(student)),
        lambda student: motion.residual_error(1, student),
        grid(student=SETTLED),
        absolute=2e-4,
        of="the limit",
        by="the root of (10)",
    )


def _discrepancy(settings: Settings) -> Outcome:
    simulated = by_student(late_errors(settings))
    m = max(SETTLED, key=lambda m: abs(simulated(m) - estimate(1, m)))
    gap, se = (
        simulated(m) - estimate(1, m),
        by_student(tail_se(experiment(settings, FIGURE_4_STUDENTS)))(m),
    )
    return Outcome(
        abs(gap) > 10 * se,
        f"At m = {m} the runs settle at {simulated(m):.4f} ± {se:.4f}. Eq. (23) gives "
        f"{estimate(1, m):.4f}, and the root of (10) {root(1, m):.4f}.",
    )


@claim(
    id="fig-4",
    title="The simulated residual errors beside the estimate",
    statement=(
        r"Plotted against $\sqrt m$, the long-time errors of the runs with $m_B=1$ and $N=51$ "
        "follow the estimate (23), with some discrepancies."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        "The same experiment, run again for every odd $m$ up to 51. For the students that have "
        r"time to settle ($m\le21$), the mean error over the last 8,000 examples must vanish where "
        f"(23) does, and elsewhere lie within a factor of 3 of it. {SAFE_MARGIN} "
        f"{NO_PLOTTED_POINTS}"
    ),
    rests_on=("eq-23", "fig-3", "bulirsch-stoer"),
    implemented_by="simulation.sweep",
    caveat=Caveat(
        Verdict.APPROXIMATE,
        "Eq. (23) places the zeros correctly, but between them it can be less than half of the "
        "simulated error. The runs that have settled sit on the exact root of (10).",
        _discrepancy,
    ),
    consequence="The figure supports the resonances, but not the values of (23).",
    exhibits=lambda settings: [draw_figure_4(settings)],
    printed=estimate,
    wrong={
        "the estimate for the next odd m": lambda teacher, m: estimate(teacher, m + 2),
        "the angle not divided by π": lambda teacher, m: np.pi * estimate(teacher, m),
    },
)
def residual_errors(predicted: Prediction, settings: Settings) -> Outcome:
    simulated = by_student(late_errors(settings))
    zero = 1e-9
    ratios = {m: max(simulated(m), zero) / max(predicted(1, m), zero) for m in SETTLED}
    m = max(ratios, key=lambda m: abs(np.log(ratios[m])))
    return Outcome(
        1 / 3 < ratios[m] < 3,
        f"At worst, at m = {m}, the runs give {simulated(m):.3g} against {predicted(1, m):.3g}.",
    )


def _values_are_not_validated(settings: Settings) -> Outcome:
    def against_the_runs(predicted: Prediction) -> Outcome:
        return close(
            lambda student: predicted(1, student),
            by_student(late_errors(settings)),
            grid(student=SETTLED),
            relative=0.2,
            absolute=1e-9,
            of="the residual error",
            by="simulation",
        )

    printed, true = against_the_runs(estimate), against_the_runs(root)
    return Outcome(
        true.agrees and not printed.agrees, f"{printed.detail} The root of (10): {true.detail}"
    )


@claim(
    id="simulations-validate",
    title="How far the simulations validate the estimate",
    statement=(
        "Simulations of finite networks validate the estimate (23) of the residual error "
        "(the abstract; it is also the stated aim of Section III)."
    ),
    evidence=Evidence.STATISTICAL,
    assumptions=(
        "We read the abstract together with Section IV, which admits the discrepancies and claims "
        "only the qualitative behaviour (`qualitative-agreement`)."
    ),
    scope=(
        "The median final error of the runs of Figure 4, at the resonances $m=1,9,25$ and at "
        f"$m=27$, where (16) is met, must be within 10% of the prediction. {SAFE_MARGIN}"
    ),
    rests_on=("fig-4", "eq-10"),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        "They validate (23) at the resonances and where (16) is met. Between the resonances they "
        "reject it as a value, at times by more than a factor of 2, and agree with the first root "
        "of (10).",
        _values_are_not_validated,
    ),
    consequence=(
        "The residual error is real, and often larger than the paper estimates, so its main "
        "message stands. Values should be taken from (10)."
    ),
    printed=estimate,
    wrong={"the estimate for the teacher 3": lambda teacher, m: estimate(teacher + 2, m)},
)
def simulations_validate(predicted: Prediction, settings: Settings) -> Outcome:
    return close(
        lambda student: predicted(1, student),
        by_student(experiment(settings, FIGURE_4_STUDENTS).error_median.isel(examples=-1)),
        grid(student=(1, 9, 25, 27)),
        relative=0.1,
        absolute=1e-9,
        of="the residual error",
        by="simulation",
    )
