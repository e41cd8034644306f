"""`twoteachers curve`."""

from functools import partial
from typing import Annotated, Any

from typer import Context, Option

import numeric
from symbolic.inputs.lists import limit_rows
from verification.cli.lists import members
from verification.cli.lookups import Row, present, requested
from verification.cli.options import (
    Flip,
    Format,
    FormatOption,
    Noise,
    PlotOption,
    Start,
    Student,
    TeacherUnlessWeights,
    Weights,
)
from verification.cli.plotting import line_plot


def curve(
    context: Context,
    *,
    teacher: TeacherUnlessWeights = None,
    weights: Weights = None,
    flip: Flip = None,
    noise: Noise = None,
    student: Student,
    alpha: Annotated[str, Option(metavar="LIST", help="Examples per weight.")],
    start: Start = None,
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The learning curve at infinite N, from the equation of motion (3).

    \b
    Example:
      twoteachers curve --teacher 1 --student 9 --alpha 1,4,16
    """
    times = members("alpha", alpha)
    pairs = requested(context.params, "teacher", "student", "start")
    limit_rows("teacher × student × alpha", len(pairs) * len(times))

    def lookup(**pair: Any) -> list[Row]:
        return list(numeric.curve(**pair, alpha=times).rows)

    plotted = partial(line_plot, x="alpha", y="error", by=list(pairs[0]), log=True)
    present(lookup, pairs, context.params, plotted=plotted)
