import math
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
import sympy
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from symbolic import (
    InputError,
    coefficients,
    finite_sensitivity,
    sensitivity,
    sensitivity_coefficients,
    sensitivity_polynomial,
)


def odd(largest):
    return st.integers(0, largest // 2).map(lambda half: 2 * half + 1)


shares = st.fractions(0, 1, max_denominator=10**6) | st.floats(1e-30, 1).map(Fraction)


@cache
def changes_by_distance(m, size):
    """Over all ordered pairs of inputs: how many at each Hamming distance differ in label."""
    inputs = np.arange(2**size)
    labels = 2 * np.bitwise_count(inputs % 2**m) > m
    distances = np.bitwise_count(inputs[:, None] ^ inputs)
    return np.bincount(distances[labels[:, None] != labels], minlength=size + 1).tolist()


@given(odd(9), st.data())
def test_finite_size_against_the_cube(m, data):
    size = data.draw(st.integers(m, 10))
    for flips, changes in enumerate(changes_by_distance(m, size)):
        pairs = 2**size * math.comb(size, flips)
        assert finite_sensitivity(m, size, flips) == mpq(changes, pairs)


@given(odd(9))
def test_polynomial_against_the_cube(m):
    p = sympy.Symbol("p")
    counted = sum(
        changes * p**flips * (1 - p) ** (m - flips)
        for flips, changes in enumerate(changes_by_distance(m, m))
    )
    assert sensitivity_polynomial(m) == sympy.Poly(counted / 2**m, p, domain="QQ")


@given(odd(301), shares)
def test_value_against_the_plain_sum_and_the_polynomial(m, p):
    p = mpq(p)
    plain = (1 - sum(a * (1 - 2 * p) ** (2 * n + 1) for n, a in enumerate(coefficients(m)))) / 2
    assert sensitivity(m, p) == plain
    assert sum(c * p**j for j, c in enumerate(sensitivity_coefficients(m))) == plain


@given(odd(41), st.integers(0, 20), shares)
def test_a_binomial_number_of_flips_gives_the_limit(m, spare, p):
    size, p = m + spare, mpq(p)
    assert sensitivity(m, p) == sum(
        math.comb(size, flips)
        * p**flips
        * (1 - p) ** (size - flips)
        * finite_sensitivity(m, size, flips)
        for flips in range(size + 1)
    )


@given(odd(2001), st.integers(0, 10**12), st.data())
def test_finite_size_identities(m, spare, data):
    size = m + spare
    flips = data.draw(st.integers(0, size))
    assert finite_sensitivity(m, size, flips) + finite_sensitivity(m, size, size - flips) == 1
    pivotal = mpq(math.comb(m - 1, m // 2), 2 ** (m - 1))
    assert finite_sensitivity(m, size, 1) == pivotal * m / size


@given(odd(2001))
def test_the_ends_and_the_middle(m):
    assert [sensitivity(m, p) for p in ("0", "1/2", "1")] == [0, mpq(1, 2), 1]


def test_the_largest_polynomial_matches_the_value():
    at_a_third = sensitivity_polynomial(10_001).eval(sympy.Rational(1, 3))
    assert mpq(at_a_third.p, at_a_third.q) == sensitivity(10_001, "1/3")


def test_the_largest_dilution_lies_just_below_the_arccos():
    gap = math.acos(0.8) / math.pi - sensitivity(100_001, "0.1")
    assert 0 < gap < 1e-5


def test_a_tiny_p_is_exact():
    p = mpq(1, 10**9999)
    assert sensitivity(3, "1e-9999") == p**3 - 3 * p**2 / 2 + 3 * p / 2


@pytest.mark.parametrize(
    ("function", "arguments", "name"),
    [
        (sensitivity, (100_001, "1e-9999"), "p"),
        (sensitivity, (3, "1.5"), "p"),
        (sensitivity, (3, math.nan), "p"),
        (sensitivity, (0, "0.5"), "m"),
        (finite_sensitivity, (5, 3, 1), "size"),
        (finite_sensitivity, (5, "1e19", 1), "size"),
        (finite_sensitivity, (5, 7, 8), "flips"),
        (sensitivity_polynomial, (10_003,), "m"),
    ],
)
def test_refusals_name_the_argument(function, arguments, name):
    with pytest.raises(InputError, match=f"^{name} "):
        function(*arguments)
