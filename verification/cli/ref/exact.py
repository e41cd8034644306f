"""`ref coefficient` and `ref sensitivity`: exact rational values."""

from collections.abc import Iterable
from typing import Annotated

from typer import Context, Option

import numeric
import symbolic
from symbolic.inputs.arguments import dilution, exact, significant_digits
from symbolic.inputs.errors import InputError
from symbolic.inputs.limits import MAX_DILUTION, MAX_LISTED_DILUTION
from symbolic.teachers import read_prior
from verification.cli.lookups import Row, present, requested
from verification.cli.numerals import polynomial, significant
from verification.cli.options import Format, FormatOption, PlotOption
from verification.cli.ref.options import Digits, M

MAX_PRINTED_DIGITS = 250_000_000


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
    requests = requested(context.params, "m", "n")
    limit, power = (MAX_LISTED_DILUTION, 2) if n is None else (MAX_DILUTION, 1)
    _refuse_a_flood(dilution("m", request["m"], limit) ** power for request in requests)
    present(lookup, requests, context.params)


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
        elif read_prior("m", m, MAX_DILUTION).spherical:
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
        degree = read_prior("m", m, MAX_LISTED_DILUTION if listed else MAX_DILUTION).dilution
        if degree is None:
            return 0
        if listed:
            return degree**2
        base = exact("size", size) if size is not None else exact("p", p or "").denominator
        return degree * (int(base).bit_length() + 2) // 2

    if plot and p is None and size is None:
        raise InputError("plot needs values of p, such as --p 0..1:0.01")
    requests = requested(context.params, "m", "p", "size", "flips")
    _refuse_a_flood(length(**request) for request in requests)
    present(lookup, requests, context.params)


def _refuse_a_flood(lengths: Iterable[int]) -> None:
    if sum(lengths) > MAX_PRINTED_DIGITS:
        raise InputError(
            f"m asks for more than about {MAX_PRINTED_DIGITS:,} digits in all; "
            "ask for fewer values at a time"
        )
