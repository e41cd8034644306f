"""Rows as lines, for the --plot option."""

import math
from collections.abc import Sequence
from typing import Any

lazy from gmpy2 import mpq
lazy from matplotlib.figure import Figure

from verification.cli.output import Rows
from verification.exhibits import Plot

MAX_LEGEND = 14
SIZE = frozendict(width=5.0, height=3.2)
"""In inches. Wider than the report's figures, to leave room for a long legend."""


def line_plot(
    rows: Rows, x: str, y: str, *, by: Sequence[str], label: str = "", log: bool = False
) -> Plot:
    """Column `y` against column `x`, with a line for each combination of the columns `by`."""
    lines: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        name = ", ".join(f"{key} = {row[key]}" for key in by)
        lines.setdefault(name, []).append((_number(row[x]), _number(row[y])))

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for name, points in lines.items():
            marker = "o" if len(points) <= 60 else ""
            axes.plot(*zip(*sorted(points), strict=True), marker=marker, markersize=3, label=name)
        axes.set(xlabel=x, ylabel=label or y)
        if log and any(min(point) > 0 for points in lines.values() for point in points):
            axes.set_xscale("log", nonpositive="mask")
            axes.set_yscale("log", nonpositive="mask")
        if by and len(lines) <= MAX_LEGEND:
            axes.legend()

    return Plot(y, label, rows, draw, **SIZE)


def _number(cell: Any) -> float:
    """Empty cells, words such as 'hebb', and numbers beyond float64, have no place on an axis."""
    try:
        number = float(mpq(cell) if "/" in str(cell) else cell)
    except TypeError, ValueError, OverflowError:
        return math.nan
    return number if math.isfinite(number) else math.nan
