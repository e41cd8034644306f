"""The commands of `ref` on the roots of (10)."""

from typing import Annotated, Any

from typer import Context, Option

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


def estimates(
    context: Context,
    teacher: Teacher,
    student: Annotated[str, Option(metavar="LIST", help="The student's dilution (odd).")],
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The residual error, beside (23) and the two laws that replace it.

    The theta form is good to 5% for m >= 11 and teachers up to 7. Trust the
    closed form only for m > 2001 and closed_k > 0.3.

    \b
    Example:
      twoteachers ref estimates --teacher 1 --student 333 --digits 6
    """
    places = significant_digits(digits)

    def lookup(**pair: Any) -> list[Row]:
        found = vars(numeric.estimates(**pair, digits=places)).items()
        return [{name: None if x is None else significant(x, places) for name, x in found}]

    present(
        lookup, requested(context.params, "teacher", "student"), context.params, plotted="error"
    )
