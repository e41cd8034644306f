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
    axes.vlines(x, columns[f"{name}_low"], columns[f"{name}_high"], color=colour, lw=1)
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
        for axes, band in ((top, 0.66), (bottom, 1)):
            for resonance in (1, 3, 5, 7):
                axes.axvline(resonance, ymax=band, color="0.92", lw=7, zorder=0)
            (printed,) = axes.plot(x, columns["eq23"], "s-", color=ESTIMATE_COLOUR, lw=1.2, ms=3.5)
            (exact,) = axes.plot(x, columns["root"], ".-", color="black", lw=1.2, ms=4)
            axes.set(ylabel=r"residual error $e_g^\star$")
        (cut_short,) = top.plot(x, columns["ode_tail"], ":", color="0.35", lw=1.2, zorder=1)
        settled, moving = _points(
            top, columns, "tail_mean", RUNS_COLOUR, marker="o", ms=7.5, zorder=1.9
        )
        legend = {
            "eq. (23), the paper's estimate": printed,
            "exact root of eq. (10)": exact,
            "simulation, converged": settled,
            "simulation, not converged": moving,
            r"$N\to\infty$, stopped as early as the runs": cut_short,
        }
        top.legend(legend.values(), legend, loc="upper right")
        for m, note, offset in ((5, "finite $N$", (9, 0)), (47, "short runs", (-30, 12))):
            place = (np.sqrt(m), columns["tail_mean"][FIGURE_4_STUDENTS.index(m)])
            style: dict[str, Any] = {"color": RUNS_COLOUR, "size": 9, "va": "center"}
            top.annotate(note, place, offset, textcoords="offset points", **style)
        top.set(ylim=(-0.005, 0.135))
        dilution = top.secondary_xaxis("top")
        marked = [1, 3, 5, 7, 9, 13, 17, 21, 25, 31, 37, 43, 49]
        dilution.set_xticks(np.sqrt(marked), list(map(str, marked)))
        dilution.set_xlabel("the student's dilution $m$")

        _points(
            bottom, columns, "bulirsch_stoer", EXTRAPOLATED_COLOUR, marker="D", ms=4.5, zorder=3
        )
        bottom.set(xlabel=r"$\sqrt{m}$", xlim=(0.85, 7.25), ylim=(-0.012, 0.18))
        bottom.set_title(
            "The same runs, extrapolated by Bulirsch–Stoer as in the paper", loc="left"
        )

    caption = (
        "Figure 4, redrawn: $m_B=1$, $N=51$, 50 runs of 16,000 examples. Above, the mean error "
        "over the last 8,000 examples. Where the runs have converged they sit on the exact root of "
        "(10), and not on the estimate (23). Below, the paper's extrapolation, which can run off "
        "the scale. Bars are 95% intervals, open symbols mark curves that still move, "
        "and grey bands the resonances (14)."
    )
    return Plot("figure-4", caption, rows_of(columns), draw, height=6.0)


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
        colours = (ESTIMATE_COLOUR, "0.6", RUNS_COLOUR)
        for (label, part), colour in zip(parts.items(), colours, strict=True):
            base = np.where(part >= 0, above, below)
            axes.bar(students, part, 1.5, base, color=colour, label=label)
            above, below = above + part.clip(min=0), below + part.clip(max=0)
        axes.axhline(0, color="black", lw=0.8)
        axes.set(xlabel="$m$", ylabel="simulation minus eq. (23)", xticks=students[::2])
        axes.legend(ncols=3, loc="upper left")
        axes.set_ylim(1.2 * below.min(), 1.12 * above.max())

    names = ("estimate", "short_runs", "finite_size")
    yield Plot(
        "discrepancy-causes",
        "The discrepancy of Figure 4, by cause. From (23) to the root of (10) is the estimate's "
        "own error. From there to the ODE, stopped at the paper's last example, is the effect of "
        "short runs. The rest, up to the simulation, is that of finite $N$.",
        rows_of({"student": students} | dict(zip(names, parts.values(), strict=True))),
        draw,
        height=3.2,
    )
    rows: list[Row] = []
    for label, chosen in {r"$m\le21$": students <= 21, r"$m\le51$": students <= 51}.items():
        sizes = {cause: np.abs(part[chosen]).mean() for cause, part in parts.items()}
        total = sum(sizes.values())
        shares = {cause: f"{size:.4f} ({size / total:.0%})" for cause, size in sizes.items()}
        rows.append({"students": label} | shares)
    yield Table("The mean size of each cause, and its share of the three.", rows)
