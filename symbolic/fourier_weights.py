"""The coefficients a_n^m of (32): the Fourier weight of the majority of m bits at degree 2n+1."""

from itertools import accumulate
from operator import mul

from gmpy2 import comb, mpq

from symbolic.inputs.arguments import Real, dilution, whole
from symbolic.inputs.limits import MAX_DILUTION, MAX_LISTED_DILUTION
from symbolic.outputs.rows import over_lists


@over_lists
def coefficient(m: Real, n: Real) -> mpq:
    """The coefficient a_n^m of (32), for n = 0 … M, where M = (m−1)/2.

    With u_j = C(2j, j)/4^j it equals m u_M u_n u_(M−n) / (2n+1).

    >>> print(coefficient(5, 1))
    5/32
    """
    m = dilution("m", m, MAX_DILUTION)
    half = m // 2
    n = whole("n", n, 0, half)
    return mpq(m, 2 * n + 1) * _tie(half) * _tie(n) * _tie(half - n)


def coefficients(m: Real) -> list[mpq]:
    """Every a_n^m of (32), for n = 0 … (m−1)/2. By (33) they sum to 1.

    >>> print(*coefficients(5))
    45/64 5/32 9/64
    """
    m = dilution("m", m, MAX_LISTED_DILUTION)
    ratios = (mpq(*successive_ratio(m, n)) for n in range(m // 2))
    return list(accumulate(ratios, mul, initial=coefficient(m, 0)))


def successive_ratio(m: int, n: int) -> tuple[int, int]:
    """a_(n+1)^m / a_n^m, as a numerator and a denominator."""
    rest = m // 2 - n
    return (2 * n + 1) ** 2 * rest, (n + 1) * (2 * n + 3) * (2 * rest - 1)


def _tie(j: int) -> mpq:
    """u_j, the probability that 2j fair signs sum to zero."""
    return mpq(comb(2 * j, j), 1 << 2 * j)
