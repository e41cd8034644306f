"""The symbols that the theorems share, and (31) and (32) built from a candidate."""

from functools import cache
from typing import NamedTuple

from symbolic.proofs.kernel.axioms import u
from symbolic.proofs.language import (
    Formula,
    Term,
    binomial,
    define,
    partial_sums,
    read,
    reals,
    wholes,
)

__all__ = ["u"]

J, K, M, i, j, k, n, q, ell = wholes(r"J K M i j k n q \ell")
p, rho, x, y = reals(r"p \rho x y")

dilution = Term("whole", "m")
"""The parameter m of a function. A statement uses `m` below, which is odd by construction."""
odd = define("m", [M], 2 * M + 1)
m = odd(M)

IN_RANGE = n >= 0, n <= M

weight = define(
    "w_{<0>}^{<1>}",
    [k, dilution],
    binomial(dilution, (dilution - 1) / 2 - k) / 2 ** (dilution - 1),
)
level = define(r"\mu_{<0>}^{<1>}", [k, dilution], (2 * k + 1) / Term("sqrt", dilution))


class Series(NamedTuple):
    a: Term
    """a(m, n), the coefficient of (32)."""
    S: Term
    """S(J, m, ρ), the first J terms of the sum in (31)."""
    d: Term
    """d(m, p), the sensitivity (31)."""


@cache
def series(
    coefficient: Formula,
    power: Formula = lambda n: 2 * n + 1,
    base: Formula = lambda p: 1 - 2 * p,
) -> Series:
    a = define("a_{<1>}^{<0>}", [dilution, n], read(coefficient, dilution, n))
    S = partial_sums(
        "S_{<0>}^{<1>}(<2>)", [n, dilution, rho], a(dilution, n) * rho ** read(power, n)
    )
    whole_sum = S((dilution + 1) / 2, dilution, read(base, p))
    return Series(a, S, define("d^{(<0>)}(<1>)", [dilution, p], (1 - whole_sum) / 2))
