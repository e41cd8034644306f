"""What the commands of `ref` share: rows of values, bounds and estimates."""

from collections.abc import Callable
from typing import Any

from typer import Context

import numeric
from symbolic.inputs.arguments import significant_digits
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
        ends = bounds(function, request, places) if options.get("certify") else {}
        value = getattr(numeric, function)(**request, digits=places)
        return [{"value": significant(value, places)} | beside(**request) | ends]

    present(lookup, requested(options, *inputs), options)


def bounds(function: str, request: dict[str, Any], places: int) -> Row:
    return outward(getattr(numeric.certified, function)(**request, digits=places), places)


def estimable(teacher: Teacher, **students: str) -> bool:
    """Whether the paper's estimates apply: they know only odd majorities."""
    odd = teacher.in_the_paper and not teacher.spherical
    return odd and all(any(map(str.isdecimal, text)) for text in students.values())
