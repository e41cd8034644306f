"""Showing that linear inequalities contradict each other, by Fourier–Motzkin elimination."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

type Monomial = tuple[tuple[int, int], ...]
"""The numbers of its unknowns, each with its power. The constant is ()."""

_MOST_ROWS = 2000
"""Elimination can take exponential time. Our proofs stay below a tenth of this."""


class Row(NamedTuple):
    """Σ coefficient · monomial ≥ 0, or > 0 if strict. Each monomial counts as one unknown."""

    terms: frozendict[Monomial, fmpq]
    strict: bool


@lru_cache(maxsize=10_000)
def contradictory(given: frozenset[Row]) -> bool:
    """True only if a positive combination of the rows says that 0 > 0, or something worse."""
    rows = list(given)
    while 0 < len(rows) < _MOST_ROWS:
        for terms, strict in rows:
            constant = terms.get((), 0)
            if not any(terms) and (constant < 0 or (strict and constant == 0)):
                return True
        count = Counter((key, c > 0) for row in rows for key, c in row.terms.items() if key)
        pairs = {key: count[key, True] * count[key, False] for key, _ in count}
        # An unknown that appears with one sign only can satisfy all of its rows.
        binding = [r for r in rows if any(r.terms) and all(pairs[key] for key in r.terms if key)]
        if len(binding) == len(rows):
            binding = _without(min(pairs, key=lambda key: (pairs[key], key)), rows)
        rows = binding
    return False


def _without(unknown: Monomial, rows: Iterable[Row]) -> list[Row]:
    above = [row for row in rows if row.terms.get(unknown, 0) > 0]
    below = [row for row in rows if row.terms.get(unknown, 0) < 0]
    result = [row for row in rows if unknown not in row.terms]
    for a, a_strict in above:
        for b, b_strict in below:
            weight = -a[unknown] / b[unknown]
            total = {key: a.get(key, 0) + weight * b.get(key, 0) for key in a | b}
            result.append(
                Row(frozendict({k: c for k, c in total.items() if c}), a_strict | b_strict)
            )
    return result
