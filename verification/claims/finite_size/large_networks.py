"""Where networks settle as N grows, and how long they take."""

from collections.abc import Callable, Iterator
from functools import cache

lazy from xarray import Dataset

import numeric
import simulation
from verification.claim import Evidence, Outcome, Preset, Settings, claim
from verification.comparing import close, grid
from verification.exhibits import Row, Table
from verification.figures.finite_size import against_inverse_size
from verification.routes.experiments import (
    EXAMPLES,
    SAFE_MARGIN,
    SIZE,
    Prediction,
    experiment,
    tail_se,
)
from verification.routes.scaling import BACKGROUNDS, PAIRS, SIZES, runs_at, scaling
from verification.routes.survey import estimate, ode_arrival, root


@claim(
    id="finite-size",
    title="Large networks settle on the exact root",
    statement=(
        r"Our finding: extrapolated to $N\to\infty$, the simulated residual error is the first "
        "root of (10). So it is with a Gaussian background, the control that keeps $N$ finite but "
        "has no ±1 inputs off the teacher's support. How the gap in Figure 4 divides among its "
        "causes is shown under `discrepancy-causes`."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        r"Three students each for $m_B=1,3,7$; runs to $\alpha=160$ at $N$ from 51 to 401 (with "
        r"`--full`, to $\alpha=320$ and $N=3201$), on each background. "
        r"A line in $1/N$ through $N\ge101$ must meet the prediction within five standard errors, "
        "plus 0.5% for terms of higher order. The false-alarm rate is below $10^{-4}$."
    ),
    rests_on=("eq-10",),
    exhibits=against_inverse_size,
    printed=root,
    wrong={"the estimate (23)": estimate, "3% above the root": lambda *pair: 1.03 * root(*pair)},
)
def finite_size(predicted: Prediction, settings: Settings) -> Outcome:
    def excess(teacher: int, student: int, background: str) -> float:
        fit = scaling(settings, teacher, student, background)
        return abs(predicted(teacher, student) - fit.limit) / (5 * fit.limit_se + 0.005 * fit.limit)

    cases = [(*pair, background) for pair in PAIRS for background in BACKGROUNDS]
    teacher, student, background = worst = max(cases, key=lambda case: excess(*case))
    fit = scaling(settings, *worst)
    return Outcome(
        excess(*worst) < 1,
        f"The worst of {len(cases)} cases is m_B = {teacher}, m = {student} on the {background} "
        "background: the runs extrapolate "
        f"to {fit.limit:.5f} ± {fit.limit_se:.5f}, against {predicted(teacher, student):.5f}.",
    )


SLOW_SIZES = Preset(SIZES.quick[:3], SIZES.full)
"""The sizes for the studies that need long runs."""


def _arrivals(settings: Settings, student: int, size: int) -> Dataset:
    alpha = {25: 400, 49: 1600}[student]
    results = experiment(
        settings, (student,), size=size, examples=alpha * size, runs=min(8, runs_at(size))
    )
    return simulation.time_to_reach(results, "1e-3").squeeze()


def _arrival_table(settings: Settings) -> Iterator[Table]:
    def cell(student: int, size: int) -> str:
        arrivals = _arrivals(settings, student, size)
        late = f" ({int(arrivals.never)} had not arrived)" if arrivals.never else ""
        return f"{float(arrivals.time_median):.0f}{late}"

    rows: list[Row] = [
        {"$N$": size} | {f"$m={m}$": cell(m, size) for m in (25, 49)}
        for size in SLOW_SIZES[settings]
    ]
    rows.append({"$N$": "ODE"} | {f"$m={m}$": f"{ode_arrival(m):.0f}" for m in (25, 49)})
    yield Table(
        r"The median $\alpha$ of 4 to 8 runs at the first checkpoint with an error below "
        r"$10^{-3}$. Checkpoints are 4% apart. The paper stops at $\alpha=314$.",
        rows,
    )


@claim(
    id="slow-resonances",
    title="The higher resonances are slow at any size",
    statement=(
        "Our finding: with $m_B=1$, the students $m=25$ and $49$ linger on a plateau before their "
        "error falls to zero. The delay is that of the ODE, whose drift nearly vanishes there, so "
        "no larger network removes it."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        "The median time to an error of $10^{-3}$, at $N=201$ (with `--full`, 3201), "
        f"must be within 30% of the ODE's. {SAFE_MARGIN}"
    ),
    rests_on=("resonance-reached",),
    exhibits=_arrival_table,
    printed=ode_arrival,
    wrong={
        "they are as quick as m = 9": lambda student: ode_arrival(9),
        "both arrive within the paper's runs": lambda student: min(
            ode_arrival(student), EXAMPLES / SIZE
        ),
    },
)
def slow_resonances(predicted: Callable[[int], float], settings: Settings) -> Outcome:
    return close(
        lambda student, size: predicted(student),
        lambda student, size: float(_arrivals(settings, student, size).time_median),
        grid(student=(25, 49), size=SLOW_SIZES[settings][-1:]),
        relative=0.3,
        of="the α of arrival",
        by="simulation",
    )


@cache
def _later_errors() -> list[float]:
    """At the unstable root of (10) for m = 45, and at the stable one behind it."""
    later = numeric.fixed_point(1, 45, digits=10).later_fixed_points
    return [float(numeric.error(overlap, digits=6)) for overlap in later]


LEAST_EXAMPLES = Preset(200_000, 4_000_000)


def _trapped(settings: Settings) -> dict[int, Dataset]:
    return {
        size: experiment(
            settings,
            (45,),
            size=size,
            examples=max(1600 * size, LEAST_EXAMPLES[settings]),
            runs=32 if size <= SIZE else min(8, runs_at(size)),
        )
        for size in (25, *SLOW_SIZES[settings])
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
    statement=(
        "Our finding: for $m_B=1$ and $m=45$, where (10) has a second stable root with a smaller "
        "error, finite networks stay at the first. If noise carries a small one over the barrier "
        "between the two, it does not stay there."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        r"Runs of at least 200,000 examples and $\alpha=1600$, at $N$ from 25 to 201 (with "
        "`--full`, 4 million examples and $N$ to 3201). At each size the late error must be within "
        f"4% of the prediction, and a relative $2/N$ for the finite size. {SAFE_MARGIN}"
    ),
    rests_on=("unique-fixed-point",),
    exhibits=_escapes,
    printed=lambda: root(1, 45),
    wrong={
        "they reach the second stable root": lambda: _later_errors()[1],
        "they reach the estimate (23)": lambda: estimate(1, 45),
    },
)
def first_root_holds(predicted: Callable[[], float], settings: Settings) -> Outcome:
    by_size = _trapped(settings)
    return close(
        lambda size: predicted(),
        lambda size: by_size[size].tail_mean.item(),
        grid(size=by_size),
        absolute=lambda size: (0.04 + 2 / size) * by_size[size].tail_mean.item(),
        of="the late error",
        by="simulation",
    )
