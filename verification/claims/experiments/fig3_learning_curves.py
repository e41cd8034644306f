"""Figure 3, and what the paper reads off it."""

from collections.abc import Iterator
from functools import cache

import numpy as np

import simulation
from verification.claim import Evidence, Outcome, Settings, claim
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
    title="At N = 51 one student leaves the large-N theory",
    ours=True,
    statement=(
        "Our finding: the theory needs the student's weights off the teacher's support to be many "
        "and small (Appendix B). At $N=51$ the student $m=5$ gathers nearly all of that weight on "
        "one input, and its error rises above the theory's. The students $m=3,7,13$ keep it spread "
        r"out up to $\alpha=314$, and at $N=201$ all four do."
    ),
    assumptions=(
        "The paper does not say that its ansatz holds at $N=51$, and its conclusions warn that the "
        "finite size may matter."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        r"24 runs to $\alpha=314$ with $m_B=1$. The theory holds if the median participation ratio "
        r"$(\sum J_i^2)^2/\sum J_i^4$ of those weights is at least half of its Gaussian "
        f"value, and the late error within 3% of the root of (10). {SAFE_MARGIN}"
    ),
    rests_on=("eq-34",),
    consequence="The simulated point at $m=5$ is about 10% too high. No conclusion rests on it.",
    exhibits=_spread_table,
    printed={(51, 5)},
    wrong={"the theory holds throughout": set(), "it fails at N = 201 too": {(51, 5), (201, 5)}},
)
def gaussian_ansatz(failures: set[tuple[int, int]], settings: Settings) -> Outcome:
    found = {
        (size, m): f"At N = {size}, m = {m} has a participation ratio of {ratio:.3g} against "
        f"{size / 3:.3g}, and an error of {error:.4f} against {root(1, m):.4f}."
        for size in (51, 201)
        for m, (ratio, error) in _spread(settings, size).items()
        if ratio < size / 6 or abs(error / root(1, m) - 1) > 0.03
    }
    return Outcome(
        set(found) == failures, " ".join([*found.values(), "The other cases follow the theory."])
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
