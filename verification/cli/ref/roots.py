"""The commands of `ref` on the roots of (10)."""

import sys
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

    With --certify it is proved that no root comes before it.

    \b
    Example:
      twoteachers ref fixed-point --teacher 1 --student 13 --certify
    """
    places = significant_digits(digits)

    def lookup(**pair: Any) -> list[Row]:
        enclosure = certify and numeric.certified.fixed_point(**pair, digits=places)
        point = numeric.fixed_point(**pair, digits=places)
        names = ("overlap", "error", "disagreement")
        row: Row = {name: significant(getattr(point, name), places) for name in names}
        row["later_fixed_points"] = [significant(root, places) for root in point.later_fixed_points]
        row["eq23_error"] = None
        if estimable(**pair):
            row["eq23_error"] = significant(numeric.estimated_error(**pair, digits=places), places)
        return [row | (bounds(enclosure, point.overlap, places) if enclosure else {})]

    present(
        lookup, requested(context.params, "teacher", "student"), context.params, plotted="error"
    )


def roots(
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
    """Every root of (10) below R = 1, with its stability and rate.

    With --certify it is proved that none is missing.

    \b
    Example:
      twoteachers ref roots --teacher 1 --student 45 --digits 8 --certify
    """
    places = significant_digits(digits)
    rootless: list[str] = []

    def lookup(**pair: Any) -> list[Row]:
        proved = numeric.certified.roots(**pair, digits=places) if certify else []
        found = numeric.roots(**pair, digits=places)
        rows: list[Row] = [
            {
                "overlap": significant(root.overlap, places),
                "error": significant(root.error, places),
                "stable": root.stable,
                "rate": significant(root.rate, places),
            }
            for root in found
        ]
        if not rows:
            rootless.append(f"teacher {pair['teacher']}, student {pair['student']}")
        if not certify:
            return rows
        return [
            row | bounds(ends, root.overlap, places)
            for row, root, ends in zip(rows, found, proved, strict=True)
        ]

    present(
        lookup, requested(context.params, "teacher", "student"), context.params, plotted="error"
    )
    if rootless and format == Format.TABLE:  # a pair with no row would look forgotten
        verdict = "proved: no root" if certify else "no root"
        print(f"{verdict} below overlap 1 for {'; '.join(rootless)}", file=sys.stderr)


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
