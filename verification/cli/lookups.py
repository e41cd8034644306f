"""Turning a function and lists of its arguments into printed rows."""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

from numeric.students import read_student
from symbolic.inputs.arguments import exact, spelled
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.inputs.limits import MAX_INPUTS
from symbolic.inputs.lists import combinations
from symbolic.teachers import read_teacher
from verification.cli.lists import members
from verification.cli.options import Format
from verification.cli.output import show
from verification.cli.plotting import line_plot
from verification.cli.progress import PATIENCE, progress
from verification.cli.teachers import teacher_lists, with_teacher
from verification.exhibits import Plot
from verification.figures.plot_files import check_plot_file, save_plot

Row = dict[str, Any]
type Lookup = Callable[..., Sequence[Row]]

_DILUTIONS = {"m", "m1", "m2", "teacher", "student"}
_COUNTS = {"n", "size", "flips"}


def requested(options: Mapping[str, Any], *names: str) -> list[Row]:
    """The arguments of each lookup, from those of the named `options` that were given.

    The name "teacher" stands for all the options that describe one.
    """
    lists = teacher_lists(options) if "teacher" in names else {}
    for name in names:
        if name not in lists and options[name] is not None:
            lists[name] = members(name, options[name], odd=name in _DILUTIONS)
    return combinations(lists)


def present(
    lookup: Lookup,
    requests: Sequence[Row],
    arguments: Mapping[str, Any],
    *,
    plotted: str | Callable[[Sequence[Row]], Plot] = "value",
) -> None:
    """Compute, print and draw. The rows already computed are printed whatever goes wrong.

    `arguments` are the command's own, with its format and plot. `plotted` is the column to draw,
    or a function that makes the plot from the rows.
    """
    path: Path | None = arguments["plot"] and Path(arguments["plot"])
    check_plot_file(path)
    answers: dict[int, list[Row]] = {}
    began = time.monotonic()

    def rows() -> list[Row]:
        return [*answers[index] for index in sorted(answers)]

    def print_rows() -> None:
        complete = len(answers) == len(requests)
        show(rows(), Format(arguments["format"]), arguments, complete=complete)
        if not complete:
            print(f"twoteachers: {len(answers)} of {len(requests)} lookups done", file=sys.stderr)

    try:
        _compute(lookup, requests, answers)
        if isinstance(plotted, str):
            plotted = partial(_against_the_most_varied, inputs=[*requests[0], "n"], plotted=plotted)
        plot = path and plotted(rows())
    except BaseException as failure:
        # Bad input that is found at once has cost nothing, and gets its one line alone.
        is_quick_refusal = isinstance(failure, InputError) and time.monotonic() - began < PATIENCE
        if isinstance(failure, KeyboardInterrupt) or (answers and not is_quick_refusal):
            print_rows()
        raise
    print_rows()
    if path and plot:
        save_plot(plot, path)


def _compute(lookup: Lookup, requests: Sequence[Row], answers: dict[int, list[Row]]) -> None:
    """Fill `answers` with the rows of each request, by its index, each headed by its inputs."""
    inaccurate: list[str] = []
    with progress("computing", len(requests)) as advance:
        for index in _riskiest_first(requests):
            request = requests[index]
            try:
                rows = lookup(**with_teacher(request))
            except AccuracyError as failure:  # the other rows may well succeed
                place = ", ".join(f"{name} {text}" for name, text in request.items())
                inaccurate.append(f"{failure} ({place})" if len(requests) > 1 else str(failure))
            else:
                inputs = {name: _tidied(name, text) for name, text in request.items()}
                answers[index] = [inputs | row for row in rows]
            advance(1)
    if inaccurate:
        raise AccuracyError(inaccurate[0])


def _riskiest_first(requests: Sequence[Row]) -> list[int]:
    """The largest request, the last, then the rest: a range past a limit is refused at once."""
    indices = range(len(requests))
    if len(requests) == 1:
        return [0]
    size = cache(_size)
    largest = max(indices, key=lambda index: [*map(size, requests[index].values())])
    return list(dict.fromkeys([largest, indices[-1], *indices]))


def _size(text: str) -> Fraction:
    try:
        return abs(exact("", text))
    except InputError:  # a word, such as 'hebb'
        return Fraction(0)


def _against_the_most_varied(rows: Sequence[Row], inputs: Sequence[str], plotted: str) -> Plot:
    spread = {name: len({row.get(name) for row in rows}) for name in inputs}
    varied = sorted((name for name in spread if spread[name] > 1), key=spread.__getitem__)
    if not varied:
        raise InputError("plot needs several points; give one option a list or a range")
    return line_plot(rows, varied[-1], plotted, by=varied[:-1])


def _tidied(name: str, text: str) -> int | str:
    """An argument that was accepted, in its plain spelling."""
    if name == "weights":
        return " ".join(text.replace(",", " ").split())
    if name in _DILUTIONS:
        return (read_student if name == "student" else read_teacher)(text, MAX_INPUTS).label
    number = exact(name, text)
    return int(number) if name in _COUNTS else spelled(number, as_ratio="/" in text)
