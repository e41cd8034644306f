"""What the commands of `ref` share: rows of values, bounds and estimates."""

from collections.abc import Callable
from typing import Any

from typer import Context
lazy import mpmath

import numeric
from symbolic.inputs.arguments import significant_digits
from symbolic.inputs.errors import AccuracyError
from symbolic.teachers import Teacher
from verification.cli.lookups import Row, present, requested
from verification.cli.numerals import outward, significant


def values(
    context: Context, function: str, *inputs: str, beside: Callable[..., Row] = lambda **_: {}
) -> None:
    """The command for `numeric.<function>`, whose arguments are the options named `inputs`."""
    options = context.params
    places = significant_digits(options["digits"])

    def lookup(**request: Any) -> list[Row]:
        enclosure = options.get("certify") and getattr(numeric.certified, function)(
            **request, digits=places
        )
        value = getattr(numeric, function)(**request, digits=places)
        ends = bounds(enclosure, value, places) if enclosure else {}
        return [{"value": significant(value, places)} | beside(**request) | ends]

    present(lookup, requested(options, *inputs), options)


def bounds(enclosure: numeric.Enclosure, value: mpmath.mpf, places: int) -> Row:
    """The columns of certified bounds, which must hold the `value` that is printed beside them."""
    unit = abs(value) / 10**places
    if enclosure.lower - value > unit or value - enclosure.upper > unit:
        raise AccuracyError("the value and its certified bounds disagree, so neither is given")
    return outward(enclosure, places)


def estimable(teacher: Teacher, **students: str) -> bool:
    """Whether the paper's estimates apply: they know only odd majorities."""
    odd = teacher.in_the_paper and not teacher.spherical
    return odd and all(any(map(str.isdecimal, text)) for text in students.values())
