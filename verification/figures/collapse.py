"""Runs that leave their plateau, and how long they take."""

from collections.abc import Iterator

import numpy as np
lazy from matplotlib.figure import Figure

import numeric
from verification.claim import Settings
from verification.exhibits import Plot, Row, Table
from verification.routes.long_runs import SMALL, STUDENTS, TIMED, TIMED_RUNS, lifetime, long_runs
from verification.routes.survey import final_error, root

_STUDENT, _SHOWN = 21, 3


def leaving_runs(settings: Settings) -> Iterator[Plot | Table]:
    binary, gaussian = (
        long_runs(settings, 1, _STUDENT, background=each) for each in ("binary", "gaussian")
    )
    levels = {"root of (10)": root(1, _STUDENT), "collapsed state": final_error(1, _STUDENT)}

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for run, error in enumerate(binary.error[:_SHOWN]):
            label = None if run else "single runs, ±1"
            axes.plot(binary.alpha, error, "-", color="0.7", lw=0.4, label=label)
        axes.plot(binary.alpha, binary.error.mean(axis=0), "-", c="C1", label="mean, ±1")
        axes.plot(binary.alpha, gaussian.error.mean(axis=0), "-", c="C0", label="mean, Gaussian")
        for (name, level), dashes in zip(levels.items(), (":", "--"), strict=True):
            axes.axhline(level, color="black", lw=0.8, ls=dashes, label=name)
        axes.set(xscale="log", xlabel=r"$\alpha$", ylabel="error")
        axes.set(xlim=(20, binary.alpha[-1]), ylim=(0.057, 0.08))
        figure.legend(loc="outside upper center", ncols=2)

    rows: list[Row] = [
        {"alpha": alpha, "binary": one, "gaussian": other}
        for alpha, one, other in zip(
            binary.alpha, binary.error.mean(axis=0), gaussian.error.mean(axis=0), strict=True
        )
    ]
    caption = (
        f"The student $m={_STUDENT}$ with $m_B=1$ and $N={SMALL}$. With ±1 inputs each run leaves "
        "the plateau at a time of its own. With a Gaussian background none does."
    )
    yield Plot("collapse", caption, rows, draw, height=2.9)
    yield Table(
        f"The median late error at $N={SMALL}$, beside the two states.",
        [
            {
                "$m$": m,
                "root of (10)": root(1, m),
                "Gaussian background": _median(settings, m, "gaussian"),
                "collapsed state": None if final_error(1, m) == root(1, m) else final_error(1, m),
                "±1 inputs": _median(settings, m, "binary"),
            }
            for m in STUDENTS[settings]
        ],
    )


def _median(settings: Settings, student: int, background: str) -> float:
    return float(np.median(long_runs(settings, 1, student, background=background).late_errors))


def lifetimes(settings: Settings) -> Iterator[Plot]:
    rows = [
        {"student": student, "size": size, "lifetime": mean, "collapsed_runs": count}
        | {"estimate": numeric.plateau_exits(1, student, size)[0].lifetime}
        for student, sizes in TIMED[settings].items()
        for size in sizes
        for mean, count in [lifetime(settings, student, size)]
    ]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for i, student in enumerate(TIMED[settings]):
            size, mean, count, estimate = np.array(
                [[*row.values()][1:] for row in rows if row["student"] == student]
            ).T
            bars = 2 * mean / np.sqrt(count)
            axes.errorbar(size, mean, bars, fmt="osD"[i], c=f"C{i}", label=f"$m={student}$")
            axes.plot(size, estimate, "--", color=f"C{i}")
        axes.plot([], [], "k--", label="estimate")
        axes.set(yscale="log", xlabel="$N$", ylabel=r"mean $\alpha$ to collapse")
        axes.legend()

    caption = (
        f"The lifetime of the plateau with $m_B=1$, from {TIMED_RUNS} runs at each size, with two "
        "standard errors. The dashed lines are Kramers' estimate, which has no fitted parameter."
    )
    yield Plot("plateau-lifetime", caption, rows, draw)
