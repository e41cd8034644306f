"""`twoteachers simulate`."""

import math
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product, takewhile
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Context, Option
lazy import numpy as np
lazy from matplotlib.figure import Figure
lazy from xarray import Dataset

import simulation
from symbolic.inputs.arguments import exact, spelled
from symbolic.inputs.lists import combinations
from symbolic.inputs.seeds import for_spreadsheet
from symbolic.teachers import INFINITE, Teacher
from verification.cli.lists import members
from verification.cli.options import (
    Flip,
    Format,
    FormatOption,
    Noise,
    PlotOption,
    Seed,
    TeacherUnlessWeights,
    Weights,
)
from verification.cli.output import show, stream
from verification.cli.plotting import MAX_LEGEND, SIZE
from verification.cli.progress import progress
from verification.cli.teachers import TEACHER_OPTIONS, teacher_lists, teachers
from verification.exhibits import Plot
from verification.figures.plot_files import check_plot_file, save_plot
lazy from simulation.statistics.summaries import target_level

Row = dict[str, Any]

AXES = ("teacher", "student", "size")
BRIEF = ("examples", "alpha", "error", "error_se", "ode_error", "disagreement")

LOWEST_SHARED, LOWEST_ALONE = 1e-6, 1e-300
"""Where the plot's axis ends. Beside other curves, one that falls further would flatten them."""


class Inputs(NamedTuple):
    """The cells in which a row repeats what it was made from, besides its student and size."""

    teachers: dict[int | str, Row]
    """By the teacher's label."""
    shared: Row


def simulate(
    context: Context,
    *,
    teacher: TeacherUnlessWeights = None,
    weights: Weights = None,
    flip: Flip = None,
    noise: Noise = None,
    student: Annotated[
        str,
        Option(
            metavar="LIST",
            help="m, the dilution that rule (6) is made for (odd); or inf, matched, hebb, "
            "perceptron, adatron, adaptive.",
        ),
    ],
    size: Annotated[str, Option(metavar="LIST", help="N, the number of weights.")],
    examples: Annotated[str, Option(metavar="COUNT", help="Examples in each run.")],
    runs: Annotated[str, Option(metavar="COUNT", help="Independent runs.")] = "50",
    start: Annotated[
        str | None, Option(metavar="R", help="Begin at this overlap with Q = 1, not at J = 0.")
    ] = None,
    background: Annotated[
        str | None,
        Option(
            metavar="LAW",
            help="Of the inputs that the teacher ignores: binary (the default), or gaussian, "
            "which allows a size of up to 1e9.",
        ),
    ] = None,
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
        Path | None,
        Option(metavar="DIR", help="Keep the runs here; compute only those that it lacks."),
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
    lists: Row = {
        "teacher": teachers(context.params),
        "student": members("student", student, odd=True),
        "size": members("size", size),
    }
    options = {"examples": examples, "runs": runs, "seed": seed, "threads": threads}
    options |= {"test_inputs": test_inputs, "scheduler": scheduler, "start": start}
    options["background"] = "binary" if background is None else background
    arguments: Row = lists | options | {"ode": ode, "out": out}
    target_level(target)  # refused now, and not after the runs
    work = len(combinations(lists)) * exact("examples", examples) * exact("runs", runs)
    with progress("simulate", min(max(int(work), 1), 10**30)) as advance, warnings.catch_warnings():
        warnings.showwarning = _show_note
        results = simulation.sweep(**arguments, progress=advance)
    arrivals = simulation.time_to_reach(results, target)
    results = results.assign(time_median=arrivals.time_median, never=arrivals.never)

    used = int(results.seed)
    shared: Row = {} if start is None else {"start": spelled(exact("start", start))}
    shared |= {} if background is None else {"background": results.background}
    shared["runs"] = results.sizes["run"]
    shared["seed"] = for_spreadsheet(used) if format == Format.CSV else used
    named = {each.label: _teacher_cells(each, context.params) for each in lists["teacher"]}
    inputs = Inputs(named, shared)
    if format in (Format.JSON, Format.CSV):
        headings = list(next(_curves(results, inputs))[-1])
        rows = (*(curve[-1:] if summary else curve) for curve in _curves(results, inputs))
        made_by = arguments | teacher_lists(context.params) | results.attrs
        stream(headings, rows, format, made_by | {"seed": used, "target": target}, used)
    else:
        _show_briefly(results, inputs, target, format, summary)
    if plot:
        save_plot(_curves_plot(results), plot)


def _teacher_cells(teacher: Teacher, options: Mapping[str, Any]) -> Row:
    """A column for each option that was given to name the teachers."""
    if all(options[name] is None for name in TEACHER_OPTIONS[1:]):
        return {"teacher": teacher.label}  # which may have been given in full
    cells = {
        "teacher": teacher.dilution or INFINITE,
        "weights": " ".join((options["weights"] or "").replace(",", " ").split()),
        "flip": spelled(teacher.flip),
        "noise": spelled(teacher.noise),
    }
    return {name: cells[name] for name in TEACHER_OPTIONS if options[name] is not None}


def _show_note(message: Warning | str, *_: object, **__: object) -> None:
    print(f"twoteachers: {message}", file=sys.stderr)


def _curves(results: Dataset, inputs: Inputs) -> Iterator[list[Row]]:
    """For each combination a row per checkpoint. The last row adds the late-time estimates."""
    statistics = results.drop_dims("run")
    by_checkpoint, late = {}, {}
    for name, values in statistics.items():
        if "examples" in values.dims:
            by_checkpoint[str(name).removesuffix("_mean")] = values.values
        else:
            late[str(name)] = values.transpose(*AXES).values
    examples, alpha = results.examples.values.tolist(), results.alpha.values
    for members_at in product(*(enumerate(results[axis].values.tolist()) for axis in AXES)):
        at, (teacher, student, size) = zip(*members_at, strict=True)
        given = inputs.teachers[teacher] | {"student": student, "size": size} | inputs.shared
        own = {"examples": examples, "alpha": alpha[at[-1]].tolist()}
        own |= {name: values[at].tolist() for name, values in by_checkpoint.items()}
        lines = zip(*own.values(), strict=True)
        curve = [given | dict(zip(own, line, strict=True)) for line in lines]
        curve[-1] |= {name: values[at].item() for name, values in late.items()}
        yield curve


def _show_briefly(
    results: Dataset, inputs: Inputs, target: str, format: Format, summary: bool
) -> None:
    """Few rows, few columns and few digits, for a terminal or a page."""
    endings = [ending for (ending,) in _curves(results.isel(examples=[-1]), inputs)]
    given = list(takewhile(lambda name: name != "examples", endings[0]))
    varied = [name for name in given if len({ending[name] for ending in endings}) > 1]
    fixed = [f"{name} {endings[0][name]}" for name in given if name not in varied]
    print("% " * (format == Format.LATEX) + ", ".join(fixed), end="\n\n")
    if not summary:
        _show_doublings(results, inputs, varied, format)
        print()
    late = []
    for at, ending in zip(np.ndindex(results.tail_mean.shape), endings, strict=True):
        row = {name: ending[name] for name in varied}
        row |= {name: _with_interval(ending, name) for name in ("tail_mean", "bulirsch_stoer")}
        later = _cell(ending["later_error"])
        row["status"] = ending["status"] + (f": ends near {later}" if later else "")
        row[f"alpha to {target.strip()}"] = _arrival(ending)
        if ending["student"] == "adaptive":
            row["belief"] = _belief(results.isel(dict(zip(AXES, at, strict=True))))
        late.append(row)
    show(late, format, {})


def _show_doublings(results: Dataset, inputs: Inputs, varied: list[str], format: Format) -> None:
    last = int(results.examples[-1])
    doublings = [math.ceil(last / 2**age) for age in range(last.bit_length())]
    statistics = results.drop_vars([name for name in results if "run" in results[name].dims])
    shown = statistics.isel(examples=np.isin(results.examples, doublings))
    names = [*BRIEF, "participation_median", "recovered", "inferred_flip_median"]
    if ((shown.error_mean == 0) & np.isfinite(shown.log10_error_median)).any():
        names.append("log10_error_median")  # the error lies below the range of float64
    filled = {str(name).removesuffix("_mean") for name in shown if shown[name].notnull().any()}
    names = [*varied, *(name for name in names if name in filled or name in shown.coords)]
    rows = (_brief(row, names) for curve in _curves(shown, inputs) for row in curve)
    stream(names, rows, format, {})


def _brief(row: Row, names: list[str]) -> Row:
    cells = {name: _cell(row[name]) for name in names}
    if row["disagreement"] == 0:  # none was seen, which does not mean that there is none
        cells["disagreement"] = f"0 (<{_cell(row['disagreement_high'], 2)})"
    return cells


def _cell(value: Any, digits: int = 4) -> str | None:
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.{digits}g}"
    return None if value is None else str(value)


def _with_interval(ending: Row, name: str) -> str | None:
    digits = 4 if ending[name] > 1e-3 else 2
    if (width := ending[f"{name}_high"] - ending[f"{name}_low"]) > 0 and ending[name]:
        digits = max(digits, math.ceil(math.log10(ending[name] / width)) + 1)  # or the ends merge
    value, low, high = (_cell(ending[name + end], digits) for end in ("", "_low", "_high"))
    return f"{value} [{low}, {high}]" if value and low else value


def _arrival(ending: Row) -> str:
    median, never = ending["time_median"], ending["never"]
    if never == ending["runs"]:
        return "no run"
    missed = f" ({never} never)" if never else ""
    return f"{_cell(median)}{missed}"


def _belief(runs: Dataset) -> str:
    """What the adaptive student itself reports at the end, and in how many of the runs."""
    dilutions, rejected = runs.dilution.values[:, -1], runs.rejected.values[:, -1]
    confirmed = np.sort(dilutions[np.isfinite(dilutions)])
    counts = dict(Counter(f"dilution {dilution:.0f}" for dilution in confirmed).most_common())
    counts["no diluted teacher fits"] = int(rejected.sum())
    counts["learning"] = len(dilutions) - sum(counts.values())
    return ", ".join(f"{words} ({n}/{len(dilutions)})" for words, n in counts.items() if n)


def _curves_plot(results: Dataset) -> Plot:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for at in np.ndindex(results.tail_mean.shape):
            curve = results.isel(dict(zip(AXES, at, strict=True)))
            alpha, error, se = curve.alpha.values, curve.error_mean.values, curve.error_se.values
            ode = curve.ode_error.values if "ode_error" in curve else np.full_like(alpha, np.nan)
            label = "teacher {}, student {}, $N$ = {}".format(*(curve[x].item() for x in AXES))
            (line,) = axes.plot(alpha, error, "-", label=label)
            colour = line.get_color()
            axes.fill_between(alpha, error - se, error + se, color=colour, alpha=0.25, linewidth=0)
            axes.plot(alpha, ode, "--", color=colour, linewidth=0.9)
        axes.set(xscale="log", xlabel=r"$\alpha$", ylabel=r"error, $\arccos(R)/\pi$")
        axes.set_title("Mean of the runs with its standard error; dashed, the ODE")
        errors, count = results.error_mean.values, results.tail_mean.size
        if errors.any():
            floor = max(errors[errors > 0].min(), LOWEST_SHARED if count > 1 else LOWEST_ALONE)
            axes.set(yscale="log", ylim=(0.7 * floor, 1))
        if count <= MAX_LEGEND:
            axes.legend()

    return Plot("error", "", [], draw, **SIZE)
