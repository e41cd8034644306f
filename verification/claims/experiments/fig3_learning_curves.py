"""Figure 3, and what the paper reads off it."""

from collections.abc import Iterator
from functools import cache

import numpy as np

import simulation
from verification.claim import Correction, Evidence, Outcome, Settings, Verdict, claim
from verification.exhibits import Row, Table
from verification.figures.figure_3 import draw_figure_3
from verification.routes.experiments import (
    EXAMPLES,
    FIGURE_3_DILUTIONS,
    FIGURE_3_STUDENTS,
    NO_PLOTTED_POINTS,
    SAFE_MARGIN,
    SIZE,
    experiment,
)
from verification.routes.survey import root


@cache
def _spread(settings: Settings, size: int) -> dict[int, tuple[float, float]]:
    """By student, the median participation ratio at the end and the late error."""
    students = (3, 5, 7, 13)
    results = experiment(settings, students, size=size, examples=EXAMPLES * size // SIZE, runs=24)
    ratios, errors = results.participation_median.values[:, -1], results.tail_mean.values
    return dict(zip(students, zip(ratios.tolist(), errors.tolist(), strict=True), strict=True))


def _spread_table(settings: Settings) -> Iterator[Table]:
    rows: list[Row] = [
        {"$N$": size, "$m$": m, "participation ratio": ratio, "if Gaussian": size / 3}
        | {"error": error, "root of (10)": root(1, m)}
        for size in (51, 201)
        for m, (ratio, error) in _spread(settings, size).items()
    ]
    yield Table(r"The weights off the support, and the late error, at $\alpha=314$.", rows)


@claim(
    id="gaussian-ansatz",
    title="Whether N = 51 is large enough for the theory",
    statement=(
        "The simulations at $N=51$ are taken as a test of the large-$N$ theory. That theory needs "
        "the student's weights off the teacher's support to be many and small, so that their "
        "field is Gaussian (Appendix B)."
    ),
    evidence=Evidence.STATISTICAL,
    assumptions=(
        "This is a tacit premise, and not a sentence of the paper, whose conclusions do warn that "
        "the finite size may matter."
    ),
    scope=(
        r"24 runs to $\alpha=314$ with $m_B=1$ and $m=3,5,7,13$. The median participation ratio "
        r"$(\sum J_i^2)^2/\sum J_i^4$ of those weights must be at least half of its Gaussian "
        f"value, and the late error within 3% of the root of (10). {SAFE_MARGIN}"
    ),
    rests_on=("eq-34",),
    correction=Correction(
        Verdict.FALSE,
        "At $N=51$ the student $m=5$ gathers nearly all of its stray weight on one coordinate, "
        "and its error rises above the theory's. At $N=201$ the weights of all four students "
        r"stay spread out up to $\alpha=314$, and the theory holds.",
        201,
    ),
    consequence="The simulated point at $m=5$ is about 10% too high. No conclusion rests on it.",
    harmless=True,
    exhibits=_spread_table,
    printed=51,
    wrong={"a smaller network": 25},
)
def gaussian_ansatz(size: int, settings: Settings) -> Outcome:
    measured = _spread(settings, size)
    holds = all(
        ratio > size / 6 and abs(error / root(1, m) - 1) < 0.03
        for m, (ratio, error) in measured.items()
    )
    m, (ratio, error) = min(measured.items(), key=lambda entry: entry[1])
    return Outcome(
        holds,
        f"At N = {size} the least spread is that of m = {m}: a participation ratio of {ratio:.3g} "
        f"against {size / 3:.3g}, and an error of {error:.4f} against {root(1, m):.4f}.",
    )


@claim(
    id="fig-3",
    title="The simulated learning curves",
    statement=(
        "With $m_B=1$, $N=51$, 50 runs and 16,000 examples, the learning curves of the students "
        "$m=1,9,25$ fall to zero, and those of $m=5,13,27$ do not."
    ),
    evidence=Evidence.STATISTICAL,
    assumptions=(
        "The paper does not say how a run starts. Ours start from $J=0$ with one Hebb step."
    ),
    scope=(
        "The same experiment, run again, and the ODE (8). A curve has fallen to zero if its "
        f"median ends below $10^{{-3}}$. {SAFE_MARGIN} {NO_PLOTTED_POINTS}"
    ),
    rests_on=("eq-6", "eq-14"),
    implemented_by="simulation.simulate",
    exhibits=draw_figure_3,
    printed={1, 9, 25},
    wrong={"only the matched student": {1}, "the neighbour 27 as well": {1, 9, 25, 27}},
)
def figure_3(vanishing: set[int], settings: Settings) -> Outcome:
    end = (
        experiment(settings, FIGURE_3_STUDENTS)
        .isel(examples=-1)
        .sel(student=list(FIGURE_3_DILUTIONS))
    )
    found = [
        set(end.student.values[error.values < 1e-3]) for error in (end.error_median, end.ode_error)
    ]
    medians = ", ".join(
        f"{error:.2g} (m = {m})"
        for m, error in zip(FIGURE_3_DILUTIONS, end.error_median.values, strict=True)
    )
    return Outcome(found == [vanishing, vanishing], f"The median error ends at {medians}.")


@claim(
    id="resonance-reached",
    title="Resonant students do reach zero error",
    statement=(
        "With $m_B=1$, the resonant students do not merely have a fixed point at $R=1$, as (14) "
        "says: they get there. The paper reports this for $m=1,9,25$."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        "16 runs with $m_B=1$ and $N=51$, ten times as long as the paper's, for $m=9,25,49$ and "
        "for the neighbour 51. More than half of the runs must pass an error of $10^{-6}$. "
        f"{SAFE_MARGIN} The paper's own runs are too short to show this for $m=49$."
    ),
    rests_on=("eq-14",),
    implemented_by="simulation.time_to_reach",
    printed={9, 25, 49},
    wrong={"49 stays on its plateau": {9, 25}, "the neighbour 51 arrives too": {9, 25, 49, 51}},
)
def resonance_reached(arriving: set[int], settings: Settings) -> Outcome:
    results = experiment(settings, (9, 25, 49, 51), examples=10 * EXAMPLES, runs=16)
    times = simulation.time_to_reach(results, "1e-6").time_median.to_series()
    arrived = times[np.isfinite(times)]
    medians = ", ".join(f"{time:.0f} (m = {m})" for m, time in arrived.items())
    return Outcome(
        set(arrived.index) == arriving,
        f"The median α to an error of 1e-6 is {medians}; the paper stops at "
        f"α = {EXAMPLES / SIZE:.0f}. No other student arrives.",
    )
