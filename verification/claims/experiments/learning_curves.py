"""Figure 3, and what the paper reads off it."""

from collections.abc import Iterator
from functools import cache

import numpy as np
lazy from matplotlib.figure import Figure

import numeric
import simulation
from verification.claim import (
    Correction,
    Evidence,
    Outcome,
    Section,
    Settings,
    Verdict,
    claim,
)
from verification.claims.experiments.setting import (
    EXAMPLES,
    NO_PLOTTED_POINTS,
    SAFE_MARGIN,
    SIZE,
    experiment,
    root,
)
from verification.exhibits import Plot, Row, Table

DILUTIONS = (1, 5, 9, 13, 25, 27)
DRAWN = (*DILUTIONS, "hebb", "inf")


def _figure_3(settings: Settings) -> Iterator[Plot]:
    results = experiment(settings, DRAWN)
    curves = {student: results.sel(student=student) for student in DRAWN}
    columns = ("examples", "alpha", "error_mean", "error_se", "ode_error")
    rows = [
        {"student": student} | dict(zip(columns, line, strict=True))
        for student, curve in curves.items()
        for line in zip(*(curve[name].values.tolist() for name in columns), strict=True)
    ]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        time = results.alpha.values**0.25
        references = {"hebb": ("Hebb", (0, (5, 2))), "inf": (r"$m=\infty$", (0, (4, 1.5, 1, 1.5)))}
        for student, curve in curves.items():
            if student in references:
                label, dashes = references[str(student)]
                axes.plot(time, curve.error_mean, color="0.5", linestyle=dashes, lw=2, label=label)
            else:
                axes.plot(time, curve.error_mean, lw=2.6, alpha=0.85, label=f"$m={student}$")
        theory = axes.plot(time, results.ode_error.values.T, color="black", lw=0.6)
        theory[0].set_label(r"ODE, $N\to\infty$")
        axes.set(xlabel=r"$\alpha^{1/4}$", ylabel=r"$e_g=\arccos(R)/\pi$")
        axes.set(xlim=(0.8, time[-1]), ylim=(-0.005, 0.25))
        axes.legend(ncols=3)

    caption = (
        "Figure 3, redrawn. Thick lines are means of 50 runs with $m_B=1$ and $N=51$; thin black "
        "lines solve the ODE (8). They part in two ways: $m=5$ rises as its weights collapse "
        "(`gaussian-ansatz`), and the drops of $m=9$, $25$ and $27$ are smeared, since they come "
        "at a different time in each run."
    )
    yield Plot("figure-3", caption, rows, draw)


@claim(
    id="fig-3",
    title="The simulated learning curves",
    section=Section.EXPERIMENTS,
    position=23.3,
    statement=(
        "With $m_B=1$, $N=51$, 50 runs and 16,000 examples, the learning curves of the students "
        "$m=1,9,25$ fall to zero, and those of $m=5,13,27$ do not."
    ),
    verdict=Verdict.HOLDS,
    evidence=Evidence.STATISTICAL,
    scope=(
        "The same experiment, run again, and the ODE (8). A curve has fallen to zero if its "
        f"median ends below $10^{{-3}}$. {SAFE_MARGIN} {NO_PLOTTED_POINTS}"
    ),
    assumptions=(
        "The paper does not say how a run starts. Ours start from $J=0$ with one Hebb step."
    ),
    printed={1, 9, 25},
    wrong={"only the matched student": {1}, "the neighbour 27 as well": {1, 9, 25, 27}},
    implemented_by="simulation.simulate",
    rests_on=("eq-6", "eq-14"),
    exhibits=_figure_3,
)
def figure_3(vanishing: set[int], settings: Settings) -> Outcome:
    end = experiment(settings, DRAWN).isel(examples=-1).sel(student=list(DILUTIONS))
    found = [
        set(end.student.values[error.values < 1e-3]) for error in (end.error_median, end.ode_error)
    ]
    medians = ", ".join(
        f"{error:.2g} (m = {m})"
        for m, error in zip(DILUTIONS, end.error_median.values, strict=True)
    )
    return Outcome(found == [vanishing, vanishing], f"The median error ends at {medians}.")


@claim(
    id="resonance-reached",
    title="Resonant students do reach zero error",
    section=Section.EXPERIMENTS,
    position=23.4,
    statement=(
        "With $m_B=1$, the resonant students do not merely have a fixed point at $R=1$, as (14) "
        "says: they get there. The paper reports this for $m=1,9,25$."
    ),
    verdict=Verdict.HOLDS,
    evidence=Evidence.STATISTICAL,
    scope=(
        "16 runs with $m_B=1$ and $N=51$, ten times as long as the paper's, for $m=9,25,49$ and "
        "for the neighbour 51. More than half of the runs must pass an error of $10^{-6}$. "
        f"{SAFE_MARGIN} The paper's own runs are too short to show this for $m=49$."
    ),
    printed={9, 25, 49},
    wrong={"49 stays on its plateau": {9, 25}, "the neighbour 51 arrives too": {9, 25, 49, 51}},
    implemented_by="simulation.time_to_reach",
    rests_on=("eq-14",),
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
    section=Section.EXPERIMENTS,
    position=23.2,
    statement=(
        "The simulations at $N=51$ are taken as a test of the large-$N$ theory. That theory needs "
        "the student's weights off the teacher's support to be many and small, so that their "
        "field is Gaussian (Appendix B)."
    ),
    assumptions=(
        "This is a tacit premise, and not a sentence of the paper, whose conclusions do warn that "
        "the finite size may matter."
    ),
    verdict=Verdict.FALSE,
    evidence=Evidence.STATISTICAL,
    scope=(
        r"24 runs to $\alpha=314$ with $m_B=1$ and $m=3,5,7,13$. The median participation ratio "
        r"$(\sum J_i^2)^2/\sum J_i^4$ of those weights must be at least half of its Gaussian "
        f"value, and the late error within 3% of the root of (10). {SAFE_MARGIN}"
    ),
    printed=51,
    correction=Correction(
        Verdict.FALSE,
        "At $N=51$ the student $m=5$ gathers nearly all of its stray weight on one coordinate, "
        "and its error rises above the theory's. At $N=201$ the weights of all four students "
        r"stay spread out up to $\alpha=314$, and the theory holds.",
        201,
    ),
    wrong={"a smaller network": 25},
    rests_on=("eq-34",),
    consequence="The simulated point at $m=5$ is about 10% too high. No conclusion rests on it.",
    harmless=True,
    exhibits=_spread_table,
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


def _overtaking(_: Settings) -> Iterator[Table]:
    alpha = np.geomspace(1, 1e4, 4000)
    rows = []
    for teacher in (1, 3, 5, 9):
        hebb, limit = (numeric.curve(teacher, student, alpha).error for student in ("hebb", "inf"))
        rows.append({"$m_B$": teacher, r"$\alpha$": round(alpha[hebb > limit][-1])})
    yield Table(r"When Hebb's rule overtakes $F^{(\infty)}$ for good, by the ODE.", rows)


@claim(
    id="hebb-beats-inf",
    title="Hebb's rule does better than the m → ∞ rule",
    section=Section.CONCLUSIONS,
    position=23.86,
    statement=r"In Figure 3, Hebb's rule does better than $F^{(\infty)}$.",
    assumptions=(
        "We read this as a remark on late times, which is its context. Through the first half "
        r"of the figure it is $F^{(\infty)}$ that leads."
    ),
    verdict=Verdict.HOLDS,
    evidence=Evidence.STATISTICAL,
    scope=(
        r"The means of the runs of Figure 3, and the ODE, at every checkpoint from $\alpha=50$ "
        f"on. {SAFE_MARGIN}"
    ),
    printed=("hebb", "inf", 50),
    wrong={"the reverse order": ("inf", "hebb", 50), "it leads from α = 1 on": ("hebb", "inf", 1)},
    rests_on=("fig-3", "hebb", "amplitude-limit"),
    exhibits=_overtaking,
)
def hebb_beats_inf(order: tuple[str, str, float], settings: Settings) -> Outcome:
    better, worse, since = order
    results = experiment(settings, DRAWN)[["error_mean", "ode_error"]]
    results = results.sel(examples=results.alpha >= since)
    lead = results.sel(student=worse) - results.sel(student=better)
    closest = results.isel(examples=lead.error_mean.values.argmin())
    error = {name: float(closest.error_mean.sel(student=name)) for name in ("hebb", "inf")}
    return Outcome(
        bool((lead.to_dataarray() > 0).all()),
        f"The least favourable checkpoint is α = {float(closest.alpha):.3g}, where Hebb's error "
        f"is {error['hebb']:.4f} and that of the m → ∞ rule {error['inf']:.4f}.",
    )
