"""Our own study: the same experiments in larger networks and over longer runs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib.figure import Figure
lazy from xarray import Dataset

import numeric
import simulation
from verification.claim import Evidence, Outcome, Section, Settings, Verdict, claim
from verification.claims.experiments.setting import (
    EXAMPLES,
    SAFE_MARGIN,
    SIZE,
    Prediction,
    estimate,
    experiment,
    root,
    tail_se,
)
from verification.comparing import close, grid
from verification.exhibits import Plot, Row, Table

STUDENTS = {1: (3, 7, 13), 3: (1, 11, 19), 7: (1, 3, 27)}
"""By teacher."""
PAIRS = [(teacher, student) for teacher, students in STUDENTS.items() for student in students]
SIZES = (51, 101, 201, 401, 801, 1601, 3201)


def _runs(size: int) -> int:
    """Large networks need few, since their runs differ little."""
    return 16 if size <= 401 else 8 if size <= 801 else 4


@dataclass(frozen=True)
class Scaling:
    """Late errors by size, and the line in 1/N through them."""

    sizes: NDArray[np.int64]
    error: NDArray[np.float64]
    error_se: NDArray[np.float64]
    limit: float
    limit_se: float
    slope: float


@cache
def _scaling(settings: Settings, teacher: int, student: int) -> Scaling:
    sizes, alpha = (SIZES, 320) if settings.full else (SIZES[:4], 160)
    by_size = [
        experiment(settings, (student,), teacher=teacher, size=n, examples=alpha * n, runs=_runs(n))
        for n in sizes
    ]
    error = np.array([results.tail_mean.item() for results in by_size])
    error_se = np.array([tail_se(results).item() for results in by_size])
    # Variances fall as 1/N, and weights fixed in advance keep the fit linear in the data. N = 51
    # has no weight: there some students' weights collapse, which no power of 1/N describes.
    inverse = 1 / np.array(sizes)
    slope, limit = np.polyfit(inverse, np.eye(len(sizes)), 1, w=(inverse < 1 / SIZE) / inverse**0.5)
    limit_se = float(np.linalg.norm(limit * error_se))
    return Scaling(np.array(sizes), error, error_se, limit @ error, limit_se, slope @ error)


def _against_inverse_size(settings: Settings) -> Iterator[Plot | Table]:
    fits = {pair: _scaling(settings, *pair) for pair in PAIRS}

    def draw(figure: Figure) -> None:
        panels = dict(zip(STUDENTS, figure.subplots(1, 3, sharey=True), strict=True))
        ends = np.array([0, 1 / SIZE])
        for (teacher, student), fit in fits.items():
            axes, colour = panels[teacher], f"C{STUDENTS[teacher].index(student)}"
            axes.errorbar(1 / fit.sizes, fit.error, 2 * fit.error_se, fmt="o", ms=3.5, c=colour)
            axes.plot(ends, fit.limit + fit.slope * ends, color=colour, lw=0.9)
            exact, printed = root(teacher, student), estimate(teacher, student)
            axes.plot(0, exact, "*", color=colour, ms=10, mec="black", mew=0.4, zorder=3)
            beside = -0.0015 * (1 + STUDENTS[teacher].index(student))
            axes.plot([0, beside], [exact, printed], ":", color=colour, lw=0.8)
            axes.plot(beside, printed, "s", color=colour, ms=5, mfc="white")
            place = (0.0148, fit.limit + 0.0148 * fit.slope + 0.0035)
            axes.annotate(f"$m={student}$", place, color=colour, ha="center", size=9)
        for teacher, axes in panels.items():
            axes.set(title=f"$m_B={teacher}$", xlabel="$1/N$", xticks=[0, 0.01, 0.02])
        panels[1].set(ylabel="residual error", ylim=(0, None))
        for label, style in {"root of (10)": "k*", "eq. (23)": "ks", "simulation": "ko"}.items():
            panels[1].plot([], [], style, mfc="white" if "23" in label else "k", ms=5, label=label)
        panels[1].legend(loc="upper left")

    points: list[Row] = [
        {"teacher": teacher, "student": student, "size": int(size), "error": error, "error_se": se}
        | {"limit": fit.limit, "root": root(teacher, student), "eq23": estimate(teacher, student)}
        for (teacher, student), fit in fits.items()
        for size, error, se in zip(fit.sizes, fit.error, fit.error_se, strict=True)
    ]
    largest = fits[PAIRS[0]].sizes[-1]
    caption = (
        f"The late error against $1/N$, for $N$ from 51 to {largest:,}, with two standard errors. "
        r"The lines are fitted to $N\ge101$, and end on the roots of (10). The estimates (23) are "
        "drawn beside them."
    )
    yield Plot("finite-size", caption, points, draw, height=3.8)
    yield Table(
        "The extrapolated errors, with what finite size adds at $N=51$ and what (23) is off by.",
        [
            {
                "$m_B$": pair[0],
                "$m$": pair[1],
                r"$N\to\infty$": f"{fit.limit:.5f} ± {fit.limit_se:.5f}",
                "root of (10)": f"{root(*pair):.5f}",
                "eq. (23)": f"{estimate(*pair):.5f}",
                "$N=51$ minus root": f"{fit.error[0] - root(*pair):+.4f}",
                "(23) minus root": f"{estimate(*pair) - root(*pair):+.4f}",
            }
            for pair, fit in fits.items()
        ],
    )


@claim(
    id="finite-size",
    title="Large networks settle on the exact root",
    section=Section.FINITE_SIZE,
    position=1,
    statement=(
        r"Our finding: extrapolated to $N\to\infty$, the simulated residual error is the first "
        "root of (10). How the gap in Figure 4 divides among its causes is shown under "
        "`discrepancy-causes`."
    ),
    verdict=Verdict.HOLDS,
    evidence=Evidence.STATISTICAL,
    scope=(
        r"Three students each for $m_B=1,3,7$; runs to $\alpha=160$ at $N$ from 51 to 401 (with "
        r"`--full`, to $\alpha=320$ and $N=3201$). A line in $1/N$ through "
        r"$N\ge101$ must meet the prediction within five standard errors, plus 0.5% for terms of "
        "higher order. The false-alarm rate is below $10^{-4}$."
    ),
    printed=root,
    wrong={"the estimate (23)": estimate, "3% above the root": lambda *pair: 1.03 * root(*pair)},
    rests_on=("eq-10",),
    exhibits=_against_inverse_size,
)
def finite_size(predicted: Prediction, settings: Settings) -> Outcome:
    def excess(pair: tuple[int, int]) -> float:
        fit = _scaling(settings, *pair)
        return abs(predicted(*pair) - fit.limit) / (5 * fit.limit_se + 0.005 * fit.limit)

    pair = max(PAIRS, key=excess)
    fit = _scaling(settings, *pair)
    return Outcome(
        excess(pair) < 1,
        f"The worst of {len(PAIRS)} pairs is m_B = {pair[0]}, m = {pair[1]}: the runs extrapolate "
        f"to {fit.limit:.5f} ± {fit.limit_se:.5f}, against {predicted(*pair):.5f}.",
    )


def _slow_sizes(settings: Settings) -> tuple[int, ...]:
    return SIZES if settings.full else SIZES[:3]


def _arrivals(settings: Settings, student: int, size: int) -> Dataset:
    alpha = {25: 400, 49: 1600}[student]
    results = experiment(
        settings, (student,), size=size, examples=alpha * size, runs=min(8, _runs(size))
    )
    return simulation.time_to_reach(results, "1e-3").squeeze()


@cache
def _ode_arrival(student: int) -> float:
    alpha = np.geomspace(1, 1e4, 4000)
    return float(alpha[numeric.curve(1, student, alpha).error < 1e-3][0])


def _arrival_table(settings: Settings) -> Iterator[Table]:
    def cell(student: int, size: int) -> str:
        arrivals = _arrivals(settings, student, size)
        late = f" ({int(arrivals.never)} had not arrived)" if arrivals.never else ""
        return f"{float(arrivals.time_median):.0f}{late}"

    rows: list[Row] = [
        {"$N$": size} | {f"$m={m}$": cell(m, size) for m in (25, 49)}
        for size in _slow_sizes(settings)
    ]
    rows.append({"$N$": "ODE"} | {f"$m={m}$": f"{_ode_arrival(m):.0f}" for m in (25, 49)})
    yield Table(
        r"The median $\alpha$ of 4 to 8 runs at the first checkpoint with an error below "
        r"$10^{-3}$. Checkpoints are 4% apart. The paper stops at $\alpha=314$.",
        rows,
    )


@claim(
    id="slow-resonances",
    title="The higher resonances are slow at any size",
    section=Section.FINITE_SIZE,
    position=2,
    statement=(
        "Our finding: with $m_B=1$, the students $m=25$ and $49$ linger on a plateau before their "
        "error falls to zero. The delay is that of the ODE, whose drift nearly vanishes there, so "
        "no larger network removes it."
    ),
    verdict=Verdict.HOLDS,
    evidence=Evidence.STATISTICAL,
    scope=(
        "The median time to an error of $10^{-3}$, at $N=201$ (with `--full`, 3201), "
        f"must be within 30% of the ODE's. {SAFE_MARGIN}"
    ),
    printed=_ode_arrival,
    wrong={
        "they are as quick as m = 9": lambda student: _ode_arrival(9),
        "both arrive within the paper's runs": lambda student: min(
            _ode_arrival(student), EXAMPLES / SIZE
        ),
    },
    rests_on=("resonance-reached",),
    exhibits=_arrival_table,
)
def slow_resonances(predicted: Callable[[int], float], settings: Settings) -> Outcome:
    return close(
        lambda student, size: predicted(student),
        lambda student, size: float(_arrivals(settings, student, size).time_median),
        grid(student=(25, 49), size=_slow_sizes(settings)[-1:]),
        relative=0.3,
        of="the α of arrival",
        by="simulation",
    )


@cache
def _later_errors() -> list[float]:
    """At the unstable root of (10) for m = 45, and at the stable one behind it."""
    later = numeric.fixed_point(1, 45, digits=10).later_fixed_points
    return [float(numeric.error(overlap, digits=6)) for overlap in later]


def _trapped(settings: Settings) -> dict[int, Dataset]:
    least = 4_000_000 if settings.full else 200_000
    return {
        size: experiment(
            settings,
            (45,),
            size=size,
            examples=max(1600 * size, least),
            runs=32 if size <= SIZE else min(8, _runs(size)),
        )
        for size in (25, *_slow_sizes(settings))
    }


def _escapes(settings: Settings) -> Iterator[Table]:
    barrier, second = _later_errors()
    rows: list[Row] = [
        {"$N$": size, "runs": results.sizes["run"], r"$\alpha$": round(float(results.alpha[-1]))}
        | {"late error": f"{results.tail_mean.item():.4f} ± {tail_se(results).item():.4f}"}
        | {"runs seen past the barrier": int((results.error < barrier).any("examples").sum())}
        | {"runs that end there": int((results.error.isel(examples=-1) < barrier).sum())}
        for size, results in _trapped(settings).items()
    ]
    yield Table(
        f"The student $m=45$. The stable roots have errors {root(1, 45):.4f} and "
        f"{second:.4f}, and the unstable one between them, the barrier, {barrier:.4f}. A crossing "
        "that falls between two checkpoints is not seen.",
        rows,
    )


@claim(
    id="first-root-holds",
    title="Noise does not carry a network on to the later fixed point",
    section=Section.FINITE_SIZE,
    position=3,
    statement=(
        "Our finding: for $m_B=1$ and $m=45$, where (10) has a second stable root with a smaller "
        "error, finite networks stay at the first. If noise carries a small one over the barrier "
        "between the two, it does not stay there."
    ),
    verdict=Verdict.HOLDS,
    evidence=Evidence.STATISTICAL,
    scope=(
        r"Runs of at least 200,000 examples and $\alpha=1600$, at $N$ from 25 to 201 (with "
        "`--full`, 4 million examples and $N$ to 3201). At each size the late error must be within "
        f"20% of the prediction. {SAFE_MARGIN}"
    ),
    printed=lambda: root(1, 45),
    wrong={
        "they reach the second stable root": lambda: _later_errors()[1],
        "they reach the estimate (23)": lambda: estimate(1, 45),
    },
    rests_on=("unique-fixed-point",),
    exhibits=_escapes,
)
def first_root_holds(predicted: Callable[[], float], settings: Settings) -> Outcome:
    by_size = _trapped(settings)
    return close(
        lambda size: predicted(),
        lambda size: by_size[size].tail_mean.item(),
        grid(size=by_size),
        relative=0.2,
        of="the late error",
        by="simulation",
    )
