"""Printing rows as a table, JSON, CSV or LaTeX.

A cell is text (exact and high-precision numbers), an int, a float, None, or a list of texts.
"""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any
lazy import shlex
lazy import textwrap

lazy from pylatexenc.latexencode import unicode_to_latex

from verification import exhibits
from verification.cli.options import Format
lazy from symbolic.outputs.provenance import provenance

Rows = Sequence[Mapping[str, Any]]

command_line = ContextVar[Sequence[str]]("command_line", default=())
"""The words of the command that is running, as typed."""


def show(
    rows: Rows,
    format: Format,
    arguments: Mapping[str, Any],
    seed: int | None = None,
    *,
    complete: bool = True,
) -> None:
    """Write `rows` to standard output. JSON also says what made them, and if some are missing."""
    stream(exhibits.headings(rows), rows, format, arguments, seed, complete=complete)


def stream(
    headings: list[str],
    rows: Iterable[Mapping[str, Any]],
    format: Format,
    arguments: Mapping[str, Any],
    seed: int | None = None,
    *,
    complete: bool = True,
) -> None:
    """`show` for rows that are made one by one. JSON and CSV never hold more than one."""
    cells = ([_missing_as_none(row.get(key)) for key in headings] for row in rows)
    match format:
        case Format.JSON:
            made_by = provenance(arguments, seed)
            made_by["command"] = shlex.join(["twoteachers", *command_line.get()])
            listed = (dict(zip(headings, line, strict=True)) for line in cells)
            _json(listed, {"complete": complete, "provenance": made_by})
        case _ if not headings:
            pass
        case Format.CSV:
            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerow(headings)
            writer.writerows([_text(cell, "") for cell in line] for line in cells)
        case Format.TABLE:
            _table([headings, *([_text(cell, ".8g") or "-" for cell in line] for line in cells)])
        case Format.LATEX:
            _tabular(headings, [[_text(cell, ".8g") for cell in line] for line in cells])


def _json(rows: Iterable[Mapping[str, Any]], rest: Mapping[str, Any]) -> None:
    """The document {"rows": [...], **rest}."""
    print('{\n  "rows": [', end="")
    for index, row in enumerate(rows):
        text = textwrap.indent(json.dumps(row, indent=2, default=str), "    ")
        print("," if index else "", text, sep="\n", end="")
    print("\n  ],", json.dumps(rest, indent=2, default=str).removeprefix("{"), sep="")


def _missing_as_none(cell: Any) -> Any:
    """JSON has no NaN or infinity."""
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _text(cell: Any, float_format: str) -> str:
    if isinstance(cell, list):
        return " ".join(cell)
    if isinstance(cell, float):
        return format(cell, float_format)
    return "" if cell is None else str(cell)


def _table(lines: list[list[str]]) -> None:
    # Not Rich's table, which folds or cuts a long number to fit the terminal.
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join([*map(str.ljust, line[:-1], widths, strict=False), line[-1]]))


def _tabular(headings: list[str], lines: list[list[str]]) -> None:
    print(rf"\begin{{tabular}}{{{'l' * len(headings)}}}")
    print(" & ".join(map(_latex, headings)), r"\\ \hline")
    for line in lines:
        print(" & ".join(map(_latex, line)), r"\\")
    print(r"\end{tabular}")


def _latex(text: str) -> str:
    if re.fullmatch(r"-?\d[-+\d./e*p ]*|p", text):  # numbers, or a polynomial in p
        text = re.sub(r"(?<=\d) (?=\d)", r",\\ ", text)
        text = re.sub(r"e\+?(-?)0*(\d+)", r"\\times10^{\1\2}", text)
        text = re.sub(r"(?<!\d)(\d+)/(\d+)", r"\\frac{\1}{\2}", text)
        return "$" + re.sub(r"\*\*(\d+)", r"^{\1}", text).replace("*", "") + "$"
    return str(unicode_to_latex(text))
