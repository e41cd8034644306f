"""`twoteachers ref`: reference values."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from typer import Context, Option, Typer

import numeric
import symbolic
from symbolic.inputs.arguments import dilution, exact, significant_digits
from symbolic.inputs.errors import InputError
from symbolic.inputs.limits import MAX_DILUTION, MAX_LISTED_DILUTION
from symbolic.teachers import read_teacher
from verification.cli.lookups import Row, present, requested
from verification.cli.numerals import outward, polynomial, significant
from verification.cli.options import Format, FormatOption, PlotOption, Student, Teacher

MAX_PRINTED_DIGITS = 250_000_000

ref = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="""Look up exact and high-precision reference values.

    A LIST is a value, a list (1,3,5) or a range (1..51, or with a step 0..1:0.05).
    Numbers are read exactly, as 0.99, 99/100 or 9.9e-1.

    \b
    Example:
      twoteachers ref upsilon --m 9 --overlap 0.99 --phi 0.5
    """,
)

M = Annotated[str, Option("--m", metavar="LIST", help="The dilution (odd), or inf.")]
Overlap = Annotated[str, Option(metavar="LIST", help="R, from 0 to 1.")]
Phi = Annotated[str, Option(metavar="LIST", help="The stability.")]
Digits = Annotated[str, Option(metavar="D", help="Significant digits, from 1 to 1000.")]
Certify = Annotated[bool, Option("--certify", help="Add rigorous lower and upper bounds.")]


@ref.command()
def coefficient(
    context: Context,
    m: Annotated[str, Option("--m", metavar="LIST", help="The dilution (odd).")],
    n: Annotated[str | None, Option("--n", metavar="LIST", help="By default, every n.")] = None,
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The coefficient a_n^m of (32), exactly.

    \b
    Example:
      twoteachers ref coefficient --m 5
    """

    def lookup(m: str, n: str | None = None) -> list[Row]:
        if n is not None:
            return [{"value": str(symbolic.coefficient(m, n))}]
        return [{"n": n, "value": str(value)} for n, value in enumerate(symbolic.coefficients(m))]

    significant_digits(digits)
    requests = requested(m=m, n=n)
    limit, power = (MAX_LISTED_DILUTION, 2) if n is None else (MAX_DILUTION, 1)
    _refuse_a_flood(dilution("m", request["m"], limit) ** power for request in requests)
    present(lookup, requests, context.params)


@ref.command()
def sensitivity(
    context: Context,
    m: M,
    p: Annotated[
        str | None, Option("--p", metavar="LIST", help="The share of inputs flipped.")
    ] = None,
    size: Annotated[str | None, Option(metavar="LIST", help="N, for eq. (1).")] = None,
    flips: Annotated[str | None, Option(metavar="LIST", help="P, for eq. (1).")] = None,
    digits: Digits = "30",
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The sensitivity (31), or (1) at finite N, exactly.

    Without --p it is the polynomial; --m inf is the limit arccos(1 - 2p)/pi.

    \b
    Examples:
      twoteachers ref sensitivity --m 5 --p 1/10
      twoteachers ref sensitivity --m 5 --size 51 --flips 3
    """
    places = significant_digits(digits)
    if (size is None) != (flips is None) or (size is not None and p is not None):
        raise InputError("size and flips go together, in place of p; give both or neither")

    def lookup(m: str, p: str | None = None, **finite: str) -> list[Row]:
        if finite:
            value = str(symbolic.finite_sensitivity(m, **finite))
        elif read_teacher(m, MAX_DILUTION, "m").spherical:
            value = "acos(1 - 2*p)/pi"
            if p is not None:
                value = significant(numeric.sensitivity_limit(p, digits=places), places)
        elif p is None:
            value = polynomial(symbolic.sensitivity_coefficients(m))
        else:
            value = str(symbolic.sensitivity(m, p))
        return [{"value": value}]

    def length(m: str, p: str | None = None, size: str | None = None, **_: str) -> int:
        listed = p is None and size is None
        degree = read_teacher(m, MAX_LISTED_DILUTION if listed else MAX_DILUTION, "m").dilution
        if degree is None:
            return 0
        if listed:
            return degree**2
        base = exact("size", size) if size is not None else exact("p", p or "").denominator
        return degree * (int(base).bit_length() + 2) // 2

    if plot and p is None and size is None:
        raise InputError("plot needs values of p, such as --p 0..1:0.01")
    requests = requested(m=m, p=p, size=size, flips=flips)
    _refuse_a_flood(length(**request) for request in requests)
    present(lookup, requests, context.params)


@ref.command()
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
    _values(context, "density", "m", "overlap", "phi")


@ref.command()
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
    _values(context, "upsilon", "m", "overlap", "phi")


@ref.command()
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
    _values(context, "amplitude", "m", "overlap", "phi")


@ref.command()
def integral(
    context: Context,
    teacher: Teacher,
    m1: Annotated[str, Option(metavar="LIST", help="The dilution in the first Upsilon.")],
    m2: Annotated[str, Option(metavar="LIST", help="The dilution in the second.")],
    overlap: Overlap,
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

    def estimate(overlap: str, **dilutions: str) -> Row:
        places = significant_digits(digits)
        if not _all_odd(**dilutions):
            return {"eq21": None}
        value = numeric.estimated_integral(**dilutions, overlap=overlap, digits=places)
        return {"eq21": significant(value, places)}

    _values(context, "integral", "teacher", "m1", "m2", "overlap", beside=estimate)


@ref.command()
def drift(
    context: Context,
    teacher: Teacher,
    student: Student,
    overlap: Overlap,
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
    _values(context, "drift", "teacher", "student", "overlap")


@ref.command()
def fixed_point(
    context: Context,
    teacher: Teacher,
    student: Student,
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

    def lookup(**pair: str) -> list[Row]:
        bounds = _bounds("fixed_point", pair, places) if certify else {}
        point = numeric.fixed_point(**pair, digits=places)
        names = ("overlap", "error", "disagreement")
        row: Row = {name: significant(getattr(point, name), places) for name in names}
        row["later_fixed_points"] = [significant(root, places) for root in point.later_fixed_points]
        row["eq23_error"] = None
        if _all_odd(**pair):
            row["eq23_error"] = significant(numeric.estimated_error(**pair, digits=places), places)
        return [row | bounds]

    present(lookup, requested(teacher=teacher, student=student), context.params, plotted="error")


@ref.command()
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
    _values(context, "disagreement", "teacher", "overlap")


def _values(
    context: Context, function: str, *inputs: str, beside: Callable[..., Row] = lambda **_: {}
) -> None:
    """The command for `numeric.<function>`, whose arguments are the options named `inputs`."""
    options = context.params
    places = significant_digits(options["digits"])

    def lookup(**request: str) -> list[Row]:
        bounds = _bounds(function, request, places) if options.get("certify") else {}
        value = getattr(numeric, function)(**request, digits=places)
        return [{"value": significant(value, places)} | beside(**request) | bounds]

    present(lookup, requested(**{name: options[name] for name in inputs}), options)


def _bounds(function: str, request: dict[str, Any], places: int) -> Row:
    return outward(getattr(numeric.certified, function)(**request, digits=places), places)


def _all_odd(**dilutions: str) -> bool:
    """Whether the paper's estimates apply: they know neither inf nor other rules."""
    return all(any(map(str.isdecimal, text)) for text in dilutions.values())


def _refuse_a_flood(lengths: Iterable[int]) -> None:
    if sum(lengths) > MAX_PRINTED_DIGITS:
        raise InputError(
            f"m asks for more than about {MAX_PRINTED_DIGITS:,} digits in all; "
            "ask for fewer values at a time"
        )
