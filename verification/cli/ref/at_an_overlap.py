"""The commands of `ref` that give one value at a given overlap."""

from typing import Annotated, Any

from typer import Context, Option

import numeric
from symbolic.inputs.arguments import significant_digits
from verification.cli.lookups import Row
from verification.cli.numerals import significant
from verification.cli.options import Flip, Format, FormatOption, Noise, PlotOption, Student, Teacher
from verification.cli.ref.options import Certify, Digits, M, Overlap, Phi
from verification.cli.ref.values import estimable, values


def density(
    context: Context,
    m: M,
    overlap: Overlap,
    phi: Phi,
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The density (4) of the stability.

    \b
    Example:
      twoteachers ref density --m 9 --overlap 0.99 --phi 0.5
    """
    values(context, "density", "m", "overlap", "phi")


def upsilon(
    context: Context,
    m: M,
    overlap: Overlap,
    phi: Phi,
    certify: Certify = False,
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The function Upsilon of (7).

    \b
    Example:
      twoteachers ref upsilon --m 9 --overlap 0.99 --phi -2,0.5 --digits 50
    """
    values(context, "upsilon", "m", "overlap", "phi")


def amplitude(
    context: Context,
    m: M,
    overlap: Overlap,
    phi: Phi,
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The learning amplitude F of (6), at Q = 1.

    \b
    Example:
      twoteachers ref amplitude --m 9,inf --overlap 0.99 --phi 0.5
    """
    values(context, "amplitude", "m", "overlap", "phi")


def integral(
    context: Context,
    teacher: Teacher,
    m1: Annotated[str, Option(metavar="LIST", help="The dilution in the first Upsilon.")],
    m2: Annotated[str, Option(metavar="LIST", help="The dilution in the second.")],
    overlap: Overlap,
    flip: Flip = None,
    noise: Noise = None,
    certify: Certify = False,
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The integral (20), beside the estimate (21) as printed.

    \b
    Example:
      twoteachers ref integral --teacher 1 --m1 3 --m2 3 --overlap 0.9
    """

    def estimate(overlap: str, **dilutions: Any) -> Row:
        places = significant_digits(digits)
        if not estimable(**dilutions):
            return {"eq21": None}
        value = numeric.estimated_integral(**dilutions, overlap=overlap, digits=places)
        return {"eq21": significant(value, places)}

    values(context, "integral", "teacher", "m1", "m2", "overlap", beside=estimate)


def drift(
    context: Context,
    teacher: Teacher,
    student: Student,
    overlap: Overlap,
    flip: Flip = None,
    noise: Noise = None,
    certify: Certify = False,
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The drift dR^2/dalpha of (8).

    \b
    Example:
      twoteachers ref drift --teacher 1 --student 3 --overlap 0.9 --certify
    """
    values(context, "drift", "teacher", "student", "overlap")


def disagreement(
    context: Context,
    teacher: Teacher,
    overlap: Overlap,
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The probability that student and teacher label an input differently.

    \b
    Example:
      twoteachers ref disagreement --teacher 1,3,inf --overlap 0.99
    """
    values(context, "disagreement", "teacher", "overlap")
