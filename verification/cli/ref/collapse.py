"""`twoteachers ref collapsed-state`."""

from typing import Any

from typer import Context

import numeric
from symbolic.inputs.arguments import significant_digits
from verification.cli.lookups import Row, present, requested
from verification.cli.numerals import significant
from verification.cli.options import Flip, Format, FormatOption, Noise, PlotOption, Student, Teacher
from verification.cli.ref.options import Digits


def collapsed_state(
    context: Context,
    teacher: Teacher,
    student: Student,
    flip: Flip = None,
    noise: Noise = None,
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The fixed point in which one ignored input holds the stray weight.

    Long runs of small networks leave the root of (10) for it. The row is empty if there is none.

    \b
    Example:
      twoteachers ref collapsed-state --teacher 1 --student 21
    """
    places = significant_digits(digits)

    def lookup(**pair: Any) -> list[Row]:
        if not (state := numeric.collapsed_state(**pair, digits=places)):
            return [{"error": None, "share": None}]
        return [{name: significant(value, places) for name, value in vars(state).items()}]

    present(
        lookup, requested(context.params, "teacher", "student"), context.params, plotted="error"
    )
