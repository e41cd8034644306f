"""Figure 4 redrawn, and the parts of its discrepancy."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from verification.claim import Settings
from verification.exhibits import Plot, Row, Table, rows_of
from verification.routes.experiments import FIGURE_4_STUDENTS, experiment, tail
from verification.routes.survey import estimate, root

RUNS_COLOUR, ESTIMATE_COLOUR, EXTRAPOLATED_COLOUR = "C0", "C1", "C2"

Columns = dict[str, NDArray[Any]]


def _columns(settings: Settings) -> Columns:
    results = experiment(settings, FIGURE_4_STUDENTS)
    ends = ("", "_low", "_high")
    names = [name + end for name in ("tail_mean", "bulirsch_stoer") for end in ends]
    return {name: results[name].values for name in ("student", *names, "converged")} | {
        "ode_tail": tail(results.ode_error).values,
        "root": np.array([root(1, m) for m in FIGURE_4_STUDENTS]),
        "eq23": np.array([estimate(1, m) for m in FIGURE_4_STUDENTS]),
    }


def _points(axes: Axes, columns: Columns, name: str, colour: str, **style: Any) -> list[Any]:
    """Filled where the runs have converged and open where not; the two handles for a legend."""
    x, converged = np.sqrt(columns["student"]), columns["converged"]
    axes.vlines(x, columns[f"{name}_low"], columns[f"{name}_high"], color=colour, lw=0.7)
    style |= {"color": colour, "linestyle": "none"}
    return [
        *axes.plot(x[converged], columns[name][converged], **style),
        *axes.plot(x[~converged], columns[name][~converged], mfc="white", **style),
    ]


def draw_figure_4(settings: Settings) -> Plot:
    columns = _columns(settings)
    x = np.sqrt(columns["student"])

    def draw(figure: Figure) -> None:
        top, bottom = figure.subplots(2, sharex=True, height_ratios=[5, 2])
        for axes in (top, bottom):
            for resonance in (1, 3, 5, 7):
                axes.axvline(resonance, color="0.92", lw=4, zorder=0)
            (printed,) = axes.plot(x, columns["eq23"], "s--", color=ESTIMATE_COLOUR, lw=0.9, ms=2.2)
            (exact,) = axes.plot(x, columns["root"], ".-", color="black", lw=0.8, ms=2.5)
            axes.set(ylabel="residual error")
        (cut_short,) = top.plot(x, columns["ode_tail"], ":", color="0.35", lw=0.9, zorder=1)
        settled, moving = _points(
            top, columns, "tail_mean", RUNS_COLOUR, marker="o", ms=4.8, zorder=1.9
        )
        legend = {
            "the estimate (23)": printed,
            "root of (10)": exact,
            "runs, converged": settled,
            "runs, not converged": moving,
            r"$N\to\infty$, stopped early": cut_short,
        }
        figure.legend(legend.values(), legend, loc="outside upper center", ncols=2)
        for m, note, offset in ((5, "finite $N$", (5, 0)), (47, "short runs", (-32, 9))):
            place = (np.sqrt(m), columns["tail_mean"][FIGURE_4_STUDENTS.index(m)])
            style: dict[str, Any] = {"color": RUNS_COLOUR, "size": 7.5, "va": "center"}
            top.annotate(note, place, offset, textcoords="offset points", **style)
        top.set(ylim=(-0.005, 0.135))
        dilution = top.secondary_xaxis("top")
        marked = [1, 3, 5, 9, 13, 19, 25, 35, 49]
        dilution.set_xticks(np.sqrt(marked), list(map(str, marked)))
        dilution.set_xlabel("the student's dilution $m$")

        _points(
            bottom, columns, "bulirsch_stoer", EXTRAPOLATED_COLOUR, marker="D", ms=2.8, zorder=3
        )
        bottom.set(xlabel=r"$\sqrt{m}$", xlim=(0.85, 7.25), ylim=(-0.012, 0.18))
        bottom.set_title("The same runs, by Bulirsch–Stoer", loc="left")

    caption = (
        "Figure 4, redrawn: $m_B=1$, $N=51$, 50 runs of 16,000 examples. Above, the mean error "
        "over the last 8,000 examples. Where the runs have converged they sit on the exact root of "
        "(10), and not on the estimate (23). Below, the paper's extrapolation, which can run off "
        "the scale. Bars are 95% intervals, open symbols mark curves that move or may yet, "
        "and grey bands the resonances (14)."
    )
    return Plot("figure-4", caption, rows_of(columns), draw, height=4.3)


def causes(settings: Settings) -> Iterator[Plot | Table]:
    """The gap from (23) to the runs, in three steps that add up to it exactly."""
    columns = _columns(settings)
    parts = {
        "eq. (23) itself": columns["root"] - columns["eq23"],
        "short runs": columns["ode_tail"] - columns["root"],
        "finite $N$": columns["tail_mean"] - columns["ode_tail"],
    }
    students = columns["student"]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        above, below = np.zeros((2, len(students)))
        colours = (ESTIMATE_COLOUR, "0.78", "#003A5C")  # middling, light and dark in grey
        for (label, part), colour in zip(parts.items(), colours, strict=True):
            base = np.where(part >= 0, above, below)
            axes.bar(students, part, 1.5, base, color=colour, label=label)
            above, below = above + part.clip(min=0), below + part.clip(max=0)
        axes.axhline(0, color="black", lw=0.8)
        axes.set(xlabel="$m$", ylabel="simulation minus eq. (23)", xticks=students[::4])
        figure.legend(ncols=3, loc="outside upper center", handlelength=1)
        axes.set_ylim(1.2 * below.min(), 1.12 * above.max())

    names = ("estimate", "short_runs", "finite_size")
    yield Plot(
        "discrepancy-causes",
        "The discrepancy of Figure 4, by cause. From (23) to the root of (10) is the estimate's "
        "own error. From there to the ODE, stopped at the paper's last example, is the effect of "
        "short runs. The rest, up to the simulation, is that of finite $N$.",
        rows_of({"student": students} | dict(zip(names, parts.values(), strict=True))),
        draw,
        height=2.4,
    )
    rows: list[Row] = []
    for label, chosen in {r"$m\le21$": students <= 21, r"$m\le51$": students <= 51}.items():
        sizes = {cause: np.abs(part[chosen]).mean() for cause, part in parts.items()}
        total = sum(sizes.values())
        shares = {cause: f"{size:.4f} ({size / total:.0%})" for cause, size in sizes.items()}
        rows.append({"students": label} | shares)
    yield Table("The mean size of each cause, and its share of the three.", rows)
