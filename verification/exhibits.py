"""Tables and plots that stand beside a claim."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

lazy from matplotlib.figure import Figure

COLUMN = 3.4
"""The width of a journal's column, in inches."""

Row = Mapping[str, str | int | float | None]

type Draw = Callable[[Figure], None]  # an alias, since a dataclass would import what a field names


@dataclass(frozen=True)
class Table:
    caption: str
    rows: Sequence[Row]
    """Keys are the headings; they and text cells may hold $LaTeX$. Floats show 4 digits."""

    @property
    def headings(self) -> list[str]:
        return headings(self.rows)

    @property
    def cells(self) -> list[list[str]]:
        return [[_cell(row.get(heading)) for heading in self.headings] for row in self.rows]


@dataclass(frozen=True)
class Plot:
    name: str
    """The stem of its .png, .pdf and .csv files, such as 'figure-1'."""
    caption: str
    rows: Sequence[Row]
    """The plotted data, for the .csv file."""
    draw: Draw
    """Draws on an empty figure, which has the house style and constrained layout."""
    height: float = 2.6
    """In inches."""
    width: float = COLUMN
    """The report's figures keep to one column, so panels go one above the other."""


def rows_of(columns: Mapping[str, Any]) -> list[Row]:
    """One row for each index of some equally long numpy arrays."""
    lines = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, line, strict=True)) for line in lines]


def headings(rows: Sequence[Row]) -> list[str]:
    """Every key, in order of first appearance."""
    return list(dict.fromkeys(key for row in rows for key in row))


def _cell(value: str | int | float | None) -> str:
    if value is None or value != value:  # missing, or NaN
        return "–"
    return f"{value:.4g}" if isinstance(value, float) else str(value)
