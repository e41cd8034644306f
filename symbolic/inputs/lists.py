"""Lists as arguments: telling them from single values, and forming their combinations."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from symbolic.inputs.errors import InputError

MAX_ROWS = 100_000


def is_list(value: object) -> bool:
    """Whether `value` holds several values. Text and 0-d arrays are single ones."""
    single = isinstance(value, str | bytes) or getattr(value, "shape", None) == ()
    return isinstance(value, Iterable) and not single


def combinations(axes: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """One set of keyword arguments for each choice of a member from every axis."""
    varied = [name for name, values in axes.items() if len(values) > 1]
    limit_rows(" × ".join(varied), math.prod(map(len, axes.values())))
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def limit_rows(name: str, count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} members; ask for fewer at a time")
