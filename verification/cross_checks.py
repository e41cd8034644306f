"""The theory against the simulation, for any rule."""

import math
import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
lazy from matplotlib.figure import Figure

import numeric
import simulation
from numeric.floats import Floats, numpy_defaults
from numeric.limits import MAX_ALPHA, MAX_STUDENT, MAX_TEACHER
from numeric.students import StudentLike, read_student
from simulation.statistics.student_t import t_quantile
from symbolic.inputs.arguments import Real, exact, shown, whole
from symbolic.inputs.errors import InputError
from symbolic.inputs.seeds import seed_or_drawn
from symbolic.teachers import TeacherLike, read_teacher
from verification.exhibits import Plot, Row
from verification.figures import plot_files

FALSE_ALARM = 1e-4
CHECKPOINTS = 6
LOOSEST = 1.5
"""A comparison that allows the error to be off by more than this factor confirms nothing."""

MIN_RUNS, MAX_RUNS = 20, 100_000
MAX_SIZE = 1_000_000

_SHRINK = 4
_SIZE_PER_WEIGHT = 8


@dataclass(frozen=True, repr=False)
class CrossCheck:
    """What `cross_check` found. `print` it for the verdict in words."""

    verdict: Literal["agrees", "disagrees", "inconclusive"]
    detail: str
    test: str
    """The test, its allowance for finite N and its false-alarm rate."""
    rows: list[Row]
    """For each `alpha`: `ode_error`, the simulated `error`, and its limits `lower` and `upper`."""
    plot: Plot
    seed: int

    def __repr__(self) -> str:
        return f"<CrossCheck: {self}>"

    def __str__(self) -> str:
        return f"{self.verdict}: {self.detail}"

    def save_plot(self, path: str | os.PathLike[str]) -> None:
        """Write the plot, in the format that the suffix names."""
        plot_files.check_plot_file(Path(path))
        plot_files.save_plot(self.plot, Path(path))


@numpy_defaults
def cross_check(
    rule: StudentLike,
    teacher: TeacherLike,
    *,
    size: Real = 800,
    alpha: Real = 10,
    runs: Real = 200,
    seed: Real | None = None,
    threads: Real | None = None,
    theory: StudentLike | None = None,
) -> CrossCheck:
    """Whether simulations of `rule` follow the ODE (3), at six times up to `alpha`.

    The rule is simulated at N = `size`, and with four times the `runs` at N/4. If the bias falls at
    least as fast as 1/√N, what remains of it at N is at most the change between the two. The ODE's
    log error must lie within that allowance of the runs' mean, plus a sampling margin.

    The verdict is "inconclusive" if nothing disagrees but the band is wider than a factor of 1.5 at
    most of the times. `theory` takes the ODE of another rule, which shows what the test rejects.

    >>> cross_check("adatron", "inf", size=400, runs=50, seed=0).verdict
    'agrees'
    >>> cross_check("adatron", "inf", size=400, runs=50, seed=0, theory="inf").verdict
    'disagrees'
    """
    student = read_student(rule, MAX_STUDENT)
    expected = student if theory is None else read_student(theory, MAX_STUDENT)
    teacher = read_teacher(teacher, MAX_TEACHER)
    least = _SIZE_PER_WEIGHT * (teacher.dilution or 1)
    small = whole("size", size, max(least, 40), MAX_SIZE) // _SHRINK
    count = whole("runs", runs, MIN_RUNS, MAX_RUNS)
    seed = seed_or_drawn(seed)
    if not 1 <= (last := exact("alpha", alpha)) <= MAX_ALPHA:
        raise InputError(f"alpha must lie from 1 to {MAX_ALPHA:,}; got {shown(alpha)}")

    examples = np.geomspace(float(last) / 2 ** (CHECKPOINTS - 1), float(last), CHECKPOINTS) * small
    examples = np.unique(np.ceil(examples).astype(np.int64))
    times = examples / small
    # The theory comes first: it is quick, and refuses a bad rule in the clearest words.
    smooth = np.geomspace(times[0], times[-1], 60)
    ode = numeric.curve(teacher, expected, np.concatenate([times, smooth])).log10_error

    def simulated(scale: int, repeats: int) -> tuple[Floats, Floats]:
        arguments = scale * small, scale * examples, range(repeats), seed
        logs = simulation.learn(teacher, student, *arguments, threads=threads).log10_error
        return logs.mean(axis=0), logs.var(axis=0, ddof=1) / repeats

    mean, variance = simulated(_SHRINK, count)
    small_mean, small_variance = simulated(1, _SHRINK * count)
    # An end of the band is 2·mean − small_mean, or small_mean, which scatters less than that.
    quantile = t_quantile(count, FALSE_ALARM, tests=len(times))
    band = abs(mean - small_mean) + quantile * np.sqrt(4 * variance + small_variance)
    gap = ode[: len(times)] - mean

    worst = int(np.argmax(abs(gap) / band))
    loose = np.median(band) > math.log10(LOOSEST)
    columns = {"ode_error": mean + gap, "error": mean, "lower": mean - band, "upper": mean + band}
    rows: list[Row] = [
        {"alpha": float(time)} | {name: float(10 ** logs[i]) for name, logs in columns.items()}
        for i, time in enumerate(times)
    ]
    test = (
        f"The mean log error of {count:,} runs at N = {_SHRINK * small:,} against the ODE, at "
        f"{len(times)} values of α up to {times[-1]:g}. The allowance for finite N is the change "
        f"from N = {small:,}; to it are added {quantile:.1f} standard errors, for a false-alarm "
        f"rate of {FALSE_ALARM:g} in all."
    )
    draw = partial(
        _draw,
        title=f"Student {shown(student)}, teacher {teacher}",
        curve=(smooth, ode[len(times) :]),
        runs={_SHRINK * small: mean, small: small_mean},
        comparison=(times, gap, band),
    )
    return CrossCheck(
        "disagrees" if (abs(gap) > band).any() else "inconclusive" if loose else "agrees",
        f"at worst, at α = {times[worst]:.3g}, the ODE and the runs differ by "
        f"{_factor(gap[worst])}, where {_factor(band[worst])} is allowed; "
        f"the median allowed is {_factor(np.median(band))}",
        test,
        rows,
        Plot("cross-check", test, rows, draw, height=2.6, width=5.5),
        seed,
    )


def _factor(decades: float) -> str:
    decades = abs(decades)
    return f"{10**decades - 1:.1%}" if decades < 1 else f"{decades:.1f} decades"


def _draw(
    figure: Figure,
    title: str,
    curve: tuple[Floats, Floats],
    runs: dict[int, Floats],
    comparison: tuple[Floats, Floats, Floats],
) -> None:
    times, gap, band = comparison
    left, right = figure.subplots(1, 2, sharex=True)
    left.plot(*curve, "k-", linewidth=1, label="ODE")
    for (size, logs), marker in zip(runs.items(), "ox", strict=True):
        left.plot(times, logs, marker, label=f"N = {size:,}")
    left.set(xscale="log", xlabel="α", ylabel="log₁₀ error")
    left.set_title(title, parse_math=False)
    right.fill_between(times, -band, band, color="0.88")
    right.plot(times, -gap, "o")
    right.axhline(0, color="black", linewidth=1)
    right.set(xlabel="α", ylabel="runs − ODE, in log₁₀ error", title="Allowed band")
    left.legend()
