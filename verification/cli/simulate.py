"""`twoteachers simulate`."""

import math
import sys
import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Option
lazy import numpy as np
lazy from matplotlib.figure import Figure
lazy from xarray import Dataset

import simulation
from symbolic.inputs.arguments import exact
from verification.cli.lists import combinations, members
from verification.cli.options import Format, FormatOption, PlotOption, Seed, Teacher
from verification.cli.output import show
from verification.cli.plotting import MAX_LEGEND
from verification.cli.progress import progress
from verification.exhibits import Plot
from verification.figures.plot_files import check_plot_file, save_plot
lazy from simulation.statistics.summaries import target_level

Row = dict[str, Any]

AXES = ("teacher", "student", "size")
BRIEF = ("examples", "alpha", "error", "error_se", "ode_error", "disagreement")


def simulate(
    teacher: Teacher,
    student: Annotated[
        str,
        Option(
            metavar="LIST",
            help="m, the dilution that rule (6) is made for (odd); or inf, hebb, perceptron, "
            "adatron, adaptive.",
        ),
    ],
    size: Annotated[str, Option(metavar="LIST", help="N, the number of weights.")],
    examples: Annotated[str, Option(metavar="COUNT", help="Examples in each run.")],
    runs: Annotated[str, Option(metavar="COUNT", help="Independent runs.")] = "50",
    seed: Seed = None,
    threads: Annotated[str | None, Option(metavar="T", help="By default, all cores.")] = None,
    test_inputs: Annotated[
        str | None,
        Option(metavar="COUNT", help="Fresh inputs per checkpoint, to measure disagreement."),
    ] = None,
    target: Annotated[str, Option(metavar="ERROR", help="Time the runs to this error.")] = "1e-3",
    ode: Annotated[bool, Option(help="Put the infinite-N curve beside the runs.")] = True,
    summary: Annotated[
        bool, Option("--summary", help="Print only the late-time row of each combination.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Keep finished parts here, and resume from them.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    ] = None,
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """Learning runs at finite N, for every combination of teacher, student and size.

    The table shows one checkpoint for each doubling of the examples; json and csv hold every
    checkpoint and every column.

    \b
    Examples:
      twoteachers simulate --teacher 1 --student 13 --size 51 --examples 16000 --runs 50
      twoteachers simulate --teacher 1 --student 1..9,hebb --size 51 --examples 16000 --summary
    """
    check_plot_file(plot)
    lists = {
        "teacher": members("teacher", teacher, odd=True),
        "student": members("student", student, odd=True),
        "size": members("size", size),
    }
    options = {"examples": examples, "runs": runs, "seed": seed, "threads": threads}
    options |= {"test_inputs": test_inputs, "scheduler": scheduler}
    arguments: Row = lists | options | {"ode": ode, "out": out}
    target_level(target)  # refused now, and not after the runs
    work = len(combinations(lists)) * exact("examples", examples) * exact("runs", runs)
    with (
        progress("simulate", min(max(int(work), 1), 10**30)) as advance,
        warnings.catch_warnings(record=True) as notes,
    ):
        results = simulation.sweep(**arguments, progress=advance)
    for note in notes:
        print(f"twoteachers: {note.message}", file=sys.stderr)

    curves, endings = _rows(results.merge(simulation.time_to_reach(results, target)))
    if format in (Format.JSON, Format.CSV):
        for curve, ending in zip(curves, endings, strict=True):
            curve[-1] |= ending
        rows = [row for curve in curves for row in (curve[-1:] if summary else curve)]
        show(rows, format, arguments | results.attrs | {"target": target}, results.seed)
    else:
        _show_briefly(results, curves, endings, target, format, summary)
    if plot:
        save_plot(_curves_plot(curves), plot)


def _rows(results: Dataset) -> tuple[list[list[Row]], list[Row]]:
    """For each combination, a row per checkpoint and a row of late-time estimates."""
    statistics = results.drop_dims("run")
    flat = statistics.stack(combination=AXES).transpose("combination", ...)
    columns = {
        str(name).removesuffix("_mean"): flat[name].values.tolist()
        for name in ["alpha", *flat.data_vars]
        if "examples" in flat[name].dims
    }
    late = flat.drop_dims("examples")
    late_columns = {str(name): values.values.tolist() for name, values in late.items()}
    curves, endings = [], []
    for index, values in enumerate(flat.indexes["combination"].tolist()):
        inputs = dict(zip(AXES, values, strict=True))
        inputs |= {"runs": results.sizes["run"], "seed": results.seed}
        own = {"examples": results.examples.values.tolist()}
        own |= {name: column[index] for name, column in columns.items()}
        lines = zip(*own.values(), strict=True)
        curves.append([inputs | dict(zip(own, line, strict=True)) for line in lines])
        endings.append(inputs | {name: column[index] for name, column in late_columns.items()})
    return curves, endings


def _show_briefly(
    results: Dataset,
    curves: list[list[Row]],
    endings: list[Row],
    target: str,
    format: Format,
    summary: bool,
) -> None:
    """Few rows, few columns and few digits, for a terminal or a page."""
    varied = [axis for axis in AXES if results.sizes[axis] > 1]
    fixed = [f"{axis} {endings[0][axis]}" for axis in (*AXES, "runs", "seed") if axis not in varied]
    print("% " * (format == Format.LATEX) + ", ".join(fixed), end="\n\n")
    if not summary:
        last = curves[0][-1]["examples"]
        doublings = {math.ceil(last / 2**age) for age in range(last.bit_length())}
        rows = [row for curve in curves for row in curve if row["examples"] in doublings]
        names = [*varied, *BRIEF, "participation_median", "recovered"]
        if any(row["error"] == 0 and math.isfinite(row["log10_error_median"]) for row in rows):
            names.append("log10_error_median")  # the error lies below the range of float64
        names = [name for name in names if any(_cell(row.get(name)) for row in rows)]
        show([{name: _cell(row[name]) for name in names} for row in rows], format, {})
        print()
    late = [
        {axis: ending[axis] for axis in varied}
        | {name: _with_interval(ending, name) for name in ("tail_mean", "bulirsch_stoer")}
        | {"status": "converged" if ending["converged"] else "not converged"}
        | {f"alpha to {target.strip()}": _arrival(ending)}
        | ({"belief": _belief(curve[-1])} if ending["student"] == "adaptive" else {})
        for curve, ending in zip(curves, endings, strict=True)
    ]
    show(late, format, {})


def _cell(value: Any, digits: int = 4) -> str | None:
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.{digits}g}"
    return None if value is None else str(value)


def _with_interval(ending: Row, name: str) -> str | None:
    digits = 4 if ending[name] > 1e-3 else 2
    value, low, high = (_cell(ending[name + end], digits) for end in ("", "_low", "_high"))
    return f"{value} [{low}, {high}]" if value and low else value


def _arrival(ending: Row) -> str:
    median, never = ending["time_median"], ending["never"]
    if never == ending["runs"]:
        return "no run"
    missed = f" ({never} never)" if never else ""
    return f"{_cell(median)}{missed}"


def _belief(row: Row) -> str:
    """What the adaptive student itself reports, and in how many of the runs."""
    runs = row["runs"]
    confirmed, rejected = (round(row[name] * runs) for name in ("confirmed", "rejected"))
    counts = {
        f"dilution {row['dilution_median']:.0f}": confirmed,
        "no diluted teacher fits": rejected,
        "learning": runs - confirmed - rejected,
    }
    return ", ".join(f"{words} ({count}/{runs})" for words, count in counts.items() if count)


def _curves_plot(curves: list[list[Row]]) -> Plot:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for curve in curves:
            alpha, error, se, ode = (
                np.array([row.get(name, np.nan) for row in curve])
                for name in ("alpha", "error", "error_se", "ode_error")
            )
            label = "$m_B$ = {teacher}, student {student}, $N$ = {size}".format(**curve[0])
            (line,) = axes.plot(alpha, error, label=label)
            colour = line.get_color()
            axes.fill_between(alpha, error - se, error + se, color=colour, alpha=0.25, linewidth=0)
            axes.plot(alpha, ode, "--", color=colour, linewidth=0.9)
        axes.set(xscale="log", xlabel=r"$\alpha$", ylabel=r"error, $\arccos(R)/\pi$")
        axes.set_title("Mean of the runs with its standard error; dashed, the ODE")
        if positive := [row["error"] for curve in curves for row in curve if row["error"] > 0]:
            # One curve that falls to 1e-60 would flatten all the others.
            floor = max(min(positive), 1e-6 if len(curves) > 1 else 1e-300)
            axes.set(yscale="log", ylim=(0.7 * floor, 1))
        if len(curves) <= MAX_LEGEND:
            axes.legend()

    return Plot("error", "", [], draw)
