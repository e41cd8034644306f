"""`twoteachers curve`."""

from functools import partial
from typing import Annotated

from typer import Context, Option

import numeric
from verification.cli.lists import limit_rows, members
from verification.cli.lookups import Row, present, requested
from verification.cli.options import Format, FormatOption, PlotOption, Student, Teacher
from verification.cli.plotting import line_plot


def curve(
    context: Context,
    teacher: Teacher,
    student: Student,
    alpha: Annotated[str, Option(metavar="LIST", help="Examples per weight.")],
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The learning curve at infinite N, from the equation of motion (3).

    \b
    Example:
      twoteachers curve --teacher 1 --student 9 --alpha 1,4,16
    """
    times = members("alpha", alpha)
    pairs = requested(teacher=teacher, student=student)
    limit_rows("teacher × student × alpha", len(pairs) * len(times))

    def lookup(**pair: str) -> list[Row]:
        columns = vars(numeric.curve(**pair, alpha=times))
        lines = zip(*(column.tolist() for column in columns.values()), strict=True)
        return [dict(zip(columns, line, strict=True)) for line in lines]

    plotted = partial(line_plot, x="alpha", y="error", by=["teacher", "student"], log=True)
    present(lookup, pairs, context.params, plotted=plotted)
