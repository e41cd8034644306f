"""Turning a function and lists of its arguments into printed rows."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from symbolic.inputs.arguments import dilution_or, exact
from symbolic.inputs.errors import InputError
from verification.cli.lists import combinations, members, spelled
from verification.cli.options import Format
from verification.cli.output import show
from verification.cli.plotting import line_plot
from verification.cli.progress import progress
from verification.exhibits import Plot
from verification.plot_files import check_plot_file, save_plot

Row = dict[str, Any]

_DILUTIONS = {"m", "m1", "m2", "teacher", "student"}
_COUNTS = {"n", "size", "flips"}


def requested(**lists: str | None) -> list[Row]:
    """The keyword arguments of each lookup, from the options that were given."""
    return combinations(
        {
            name: members(name, text, odd=name in _DILUTIONS)
            for name, text in lists.items()
            if text is not None
        }
    )


def computed(lookup: Callable[..., Sequence[Row]], requests: Sequence[Row]) -> list[Row]:
    """The rows that `lookup` gives for each request, each headed by its inputs."""
    answers = []
    with progress("computing", len(requests)) as advance:
        # Last first: a range that runs past a limit is then refused before any work is done.
        for request in reversed(requests):
            rows = lookup(**request)
            inputs = {name: _tidied(name, text) for name, text in request.items()}
            answers.append([inputs | row for row in rows])
            advance(1)
    return [row for rows in reversed(answers) for row in rows]


def present(
    lookup: Callable[..., Sequence[Row]],
    requests: Sequence[Row],
    arguments: Mapping[str, Any],
    *,
    plotted: str = "value",
) -> None:
    """Compute and print; `arguments` are the command's own, with its format and plot."""
    plot: Path | None = arguments["plot"] and Path(arguments["plot"])
    check_plot_file(plot)
    rows = computed(lookup, requests)
    if plot:
        save_plot(_against_the_most_varied(rows, [*requests[0], "n"], plotted), plot)
    show(rows, Format(arguments["format"]), arguments)


def _against_the_most_varied(rows: Sequence[Row], inputs: Sequence[str], plotted: str) -> Plot:
    spread = {name: len({row.get(name) for row in rows}) for name in inputs}
    varied = sorted((name for name in spread if spread[name] > 1), key=spread.__getitem__)
    if not varied:
        raise InputError("plot needs several points; give one option a list or a range")
    return line_plot(rows, varied[-1], plotted, by=varied[:-1])


def _tidied(name: str, text: str) -> int | str:
    """An argument that was accepted, in its plain spelling."""
    if name in _DILUTIONS:
        return dilution_or(name, text, 10**9, "inf", "hebb", "perceptron", "adatron")
    number = exact(name, text)
    return int(number) if name in _COUNTS else spelled(number, as_ratio="/" in text)
