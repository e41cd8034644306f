"""The commands of `ref` on the roots of (10)."""

from typing import Any

from typer import Context

import numeric
from symbolic.inputs.arguments import significant_digits
from verification.cli.lookups import Row, present, requested
from verification.cli.numerals import significant
from verification.cli.options import Flip, Format, FormatOption, Noise, PlotOption, Student, Teacher
from verification.cli.ref.options import Certify, Digits
from verification.cli.ref.values import bounds, estimable


def fixed_point(
    context: Context,
    teacher: Teacher,
    student: Student,
    flip: Flip = None,
    noise: Noise = None,
    certify: Certify = False,
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The root of (10) that learning reaches, beside the estimate (23).

    \b
    Example:
      twoteachers ref fixed-point --teacher 1 --student 13 --certify
    """
    places = significant_digits(digits)

    def lookup(**pair: Any) -> list[Row]:
        ends = bounds("fixed_point", pair, places) if certify else {}
        point = numeric.fixed_point(**pair, digits=places)
        names = ("overlap", "error", "disagreement")
        row: Row = {name: significant(getattr(point, name), places) for name in names}
        row["later_fixed_points"] = [significant(root, places) for root in point.later_fixed_points]
        row["eq23_error"] = None
        if estimable(**pair):
            row["eq23_error"] = significant(numeric.estimated_error(**pair, digits=places), places)
        return [row | ends]

    present(
        lookup, requested(context.params, "teacher", "student"), context.params, plotted="error"
    )
