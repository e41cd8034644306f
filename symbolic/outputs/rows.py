"""Lookups on lists: a row for each combination, which prints briefly and goes into pandas."""

from collections.abc import Callable, Iterator
from functools import wraps
from itertools import islice
from numbers import Integral, Real
from typing import Any, Protocol, cast, overload
lazy import dataclasses
lazy import inspect

lazy import pandas

from symbolic.inputs.arguments import unwrapped
from symbolic.inputs.lists import MAX_ROWS, combinations, is_list

type Row = dict[str, Any]

_SHOWN_ROWS, _SHOWN_WIDTH = 12, 30


class Rows(list[Row]):
    """A list of dicts, each with the inputs of one lookup and then its results."""

    def to_pandas(self, *, floats: bool = False) -> pandas.DataFrame:
        """A table. Its numbers keep all their digits, unless `floats` rounds them to float64."""
        table = pandas.DataFrame(self)
        return table.map(_as_float) if floats else table

    def __repr__(self) -> str:
        return str(self._brief().to_string(max_rows=_SHOWN_ROWS, max_colwidth=_SHOWN_WIDTH))

    def _repr_html_(self) -> str:
        return str(self._brief().to_html(max_rows=_SHOWN_ROWS))

    def _brief(self) -> pandas.DataFrame:
        return pandas.DataFrame([{name: _brief(x) for name, x in row.items()} for row in self])


class Lookup[**Arguments, Result](Protocol):
    @overload
    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result: ...
    @overload
    def __call__(self, *args: Any, **kwargs: Any) -> Rows: ...


def over_lists[**Arguments, Result](
    lookup: Callable[Arguments, Result],
) -> Lookup[Arguments, Result]:
    """Let any argument of `lookup` be a list. A list of `alpha` is a curve's own business."""

    @wraps(lookup)
    def call(*args: Any, **kwargs: Any) -> Result | Rows:
        if not any(map(is_list, (*args, *kwargs.values()))):
            return lookup(*args, **kwargs)
        given = inspect.signature(lookup).bind(*args, **kwargs).arguments
        if not (lists := {name for name in given if name != "alpha" and is_list(given[name])}):
            return lookup(*args, **kwargs)
        requests = combinations(
            {
                name: [*islice(x, MAX_ROWS + 1)] if name in lists else [x]
                for name, x in given.items()
            }
        )
        # Last first: a range that runs past a limit is then refused before any work is done.
        results = [cast(Any, lookup)(**request) for request in reversed(requests)]
        inputs = [name for name in given if name in lists or name not in ("digits", "alpha")]
        return Rows(
            {name: _label(request[name]) for name in inputs} | row
            for request, result in zip(requests, reversed(results), strict=True)
            for row in rows_in(result)
        )

    return cast(Lookup[Arguments, Result], call)


def rows_in(result: Any) -> Iterator[Row]:
    """The rows of a number, of a result with named fields, or of a list of such results."""
    if hasattr(result, "rows"):
        yield from result.rows
    elif dataclasses.is_dataclass(result):
        yield dict(vars(result))
    elif hasattr(result, "_asdict"):
        yield result._asdict()
    elif isinstance(result, list | tuple):
        yield from (*rows_in(each) for each in result)
    else:
        yield {} if result is None else {"value": result}


def _label(argument: Any) -> Any:
    return getattr(argument := unwrapped(argument), "label", argument)


def _as_float(cell: Any) -> Any:
    return float(cell) if isinstance(cell, Real) and not isinstance(cell, Integral) else cell


def _brief(cell: Any) -> str:
    if isinstance(cell, tuple):
        return " ".join(map(_brief, cell))
    if hasattr(cell, "_mpf_"):
        return str(cell.context.nstr(cell, 10))
    return f"{cell:.10g}" if isinstance(cell, float) else str(cell)
