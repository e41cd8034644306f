"""The distance sensitivity of a diluted teacher: (1) at finite N, and its limit (31).

Both equal ½ − ½ Σ a_n^m κ_(2n+1), where κ_j is the mean change of sign of a product of j inputs.
"""

import math
from collections.abc import Callable, Sequence
from operator import mul

from gmpy2 import comb, divexact, mpq, mpz
lazy import sympy

from symbolic.fourier_weights import coefficient, successive_ratio
from symbolic.inputs.arguments import Real, dilution, unit_interval, whole
from symbolic.inputs.errors import InputError
from symbolic.inputs.limits import MAX_ANSWER_DIGITS, MAX_DILUTION, MAX_LISTED_DILUTION, MAX_SIZE
from symbolic.outputs.rows import over_lists

_Matrix = tuple[Sequence[Sequence[int]], int]
"""A rational matrix, as rows of integers and their common denominator."""


@over_lists
def sensitivity(m: Real, p: Real) -> mpq:
    """d^(m)(p) = ½ − ½ Σ a_n^m (1−2p)^(2n+1), eq. (31).

    It is the probability that the label changes when a share p of the inputs is flipped, as N → ∞.

    >>> print(sensitivity(3, "1/10"))
    17/125
    """
    m = dilution("m", m, MAX_DILUTION)
    rho = 1 - 2 * mpq(unit_interval("p", p))
    digits = m * math.log10(4 * int(rho.denominator))
    if digits > MAX_ANSWER_DIGITS:
        raise InputError(
            f"p is too long for m = {m:,}: the exact answer would have about {digits:,.0f} digits, "
            f"and the limit is {MAX_ANSWER_DIGITS:,}; give p fewer decimal places, or lower m"
        )
    square = rho**2
    step = [[square.numerator]], square.denominator
    return _from_correlations(m, [rho], lambda n: step)


@over_lists
def finite_sensitivity(m: Real, size: Real, flips: Real) -> mpq:
    """Eq. (1): the probability that the label changes when `flips` of the `size` inputs flip.

    Here κ_j is a Krawtchouk polynomial: (N−j) κ_(j+1) = (N−2P) κ_j − j κ_(j−1), with κ_0 = 1.

    >>> print(finite_sensitivity(3, 10, 1))
    3/20
    """
    m = dilution("m", m, MAX_DILUTION)
    size = whole("size", size, m, MAX_SIZE)
    balance = size - 2 * whole("flips", flips, 0, size)

    def two_degrees_up(n: int) -> _Matrix:
        j = 2 * n + 1
        odd_row = [balance**2 - (j + 1) * (size - j), -j * balance]
        even_row = [balance * (size - j - 1), -j * (size - j - 1)]
        return [odd_row, even_row], (size - j) * (size - j - 1)

    return _from_correlations(m, [mpq(balance, size), mpq(1)], two_degrees_up)


def sensitivity_coefficients(m: Real) -> list[mpq]:
    """The coefficients of d^(m)(p) in powers of p, from p⁰ to p^m.

    The slope of (31) is a multiple of ₂F₁(−M, ½; 1; 4p(1−p)), with M = (m−1)/2. The hypergeometric
    equation gives its coefficients one from the last two, so no power of 1−2p is ever expanded.

    >>> print(*sensitivity_coefficients(3))
    0 3/2 -3/2 1
    """
    m = dilution("m", m, MAX_LISTED_DILUTION)
    scale = mpz(1) << (m - 1)
    previous, slope = mpz(0), m * comb(m - 1, m // 2)
    powers = [mpq(0)]
    for j in range(m):
        powers.append(mpq(slope, scale) / (j + 1))
        following = (3 * j * j + j - (m - 1) * (2 * j + 1)) * slope + 2 * j * (m - j) * previous
        previous, slope = slope, divexact(following, (j + 1) ** 2)
    return powers


def sensitivity_polynomial(m: Real) -> sympy.Poly:
    """d^(m) of (31), as a polynomial in the symbol p.

    Python refuses to print sympy's integers past 4300 digits, which these reach at m of a few
    thousand. The rationals of `sensitivity_coefficients` print at any length.

    >>> sensitivity_polynomial(3).as_expr()
    p**3 - 3*p**2/2 + 3*p/2
    """
    powers = sensitivity_coefficients(m)
    rationals = [sympy.QQ(int(power.numerator), int(power.denominator)) for power in powers]
    return sympy.Poly.from_list(rationals[::-1], sympy.Symbol("p"), domain=sympy.QQ)


def _from_correlations(m: int, start: list[mpq], step: Callable[[int], _Matrix]) -> mpq:
    """½ − ½ Σ a_n^m κ_(2n+1), where κ_(2n+1) heads a vector that `step(n)` takes from n to n+1."""

    def term_and_sum(n: int) -> _Matrix:
        """Advance the vector, scaled by a_n^m, and in one more row add its head to the sum."""
        rows, denominator = step(n)
        above, below = successive_ratio(m, n)
        advance = [[mpz(above) * entry for entry in row] for row in rows]
        denominator *= mpz(below)
        return [*([*row, 0] for row in advance), [*advance[0], denominator]], denominator

    total = start[0]
    if m > 1:
        rows, denominator = _product(term_and_sum, 0, m // 2)
        total = sum(map(mul, rows[-1], [*start, total], strict=True)) / denominator
    return (1 - coefficient(m, 0) * total) / 2


def _product(factor: Callable[[int], _Matrix], first: int, stop: int) -> _Matrix:
    """factor(stop−1) ⋯ factor(first), split in halves so that the cost is nearly linear."""
    if stop - first == 1:
        return factor(first)
    middle = (first + stop) // 2
    late, late_denominator = _product(factor, middle, stop)
    early, early_denominator = _product(factor, first, middle)
    columns = list(zip(*early, strict=True))
    rows = [[sum(map(mul, row, column, strict=True)) for column in columns] for row in late]
    return rows, late_denominator * early_denominator
