import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from gmpy2 import comb
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import hadamard

from symbolic import InputError, coefficient, coefficients

halves = st.integers(0, 40) | st.integers(0, 5000)


@pytest.mark.parametrize("m", range(1, 12, 2))
def test_they_are_the_fourier_weights_of_the_truth_table(m):
    ones = np.bitwise_count(np.arange(2**m))
    spectrum = hadamard(2**m) @ np.where(2 * ones < m, 1, -1)
    weights = [Fraction(int((spectrum[ones == d] ** 2).sum()), 4**m) for d in range(1, m + 1, 2)]
    assert coefficients(m) == weights


@given(st.integers(0, 40) | st.integers(0, 50_000), st.data())
def test_one_coefficient_equals_eq_32(half, data):
    m, n = 2 * half + 1, data.draw(st.integers(0, half))
    bracket, remainder = divmod(comb(2 * n, n) * comb(m - 1 - 2 * n, half - n), comb(half, n))
    assert remainder == 0
    assert coefficient(m, n) * 4 ** (m - 1) == comb(m, 2 * n + 1) * bracket**2


@given(halves, st.data())
def test_the_list_sums_to_one_and_matches_single_lookups(half, data):
    listed, n = coefficients(2 * half + 1), data.draw(st.integers(0, half))
    assert len(listed) == half + 1
    assert sum(listed) == 1
    assert listed[n] == coefficient(2 * half + 1, n)


def test_the_weights_in_odonnell():
    assert list(map(str, coefficients(3))) == ["3/4", "1/4"]
    assert list(map(str, coefficients(5))) == ["45/64", "5/32", "9/64"]


@pytest.mark.parametrize("k", [1, 3, 5, 11])
def test_the_limit_in_odonnell(k):
    limit = 4 / (math.pi * k * 2**k) * comb(k - 1, k // 2)
    assert 1 < coefficient(100_001, k // 2) / limit < 1 + k / 100_001


def test_oeis_a002457_and_a038534():
    influences = [
        4**half * sum((2 * n + 1) * a for n, a in enumerate(coefficients(2 * half + 1)))
        for half in range(6)
    ]
    assert influences == [1, 6, 30, 140, 630, 2772]
    tops = [coefficient(2 * half + 1, half).numerator for half in range(6)]
    assert tops == [1, 1, 9, 25, 1225, 3969]


def test_a_huge_coefficient_prints_in_full():
    numerator, denominator = str(coefficient("100_001", "0")).split("/")
    assert min(len(numerator), len(denominator)) > 60_000


@pytest.mark.parametrize(
    ("function", "arguments", "name"),
    [
        (coefficient, (4, 0), "m"),
        (coefficient, (100_003, 0), "m"),
        (coefficient, (5, 3), "n"),
        (coefficient, (5, -1), "n"),
        (coefficients, (10_003,), "m"),
        (coefficients, ("1e999999999",), "m"),
    ],
)
def test_refusals_name_the_argument(function, arguments, name):
    with pytest.raises(InputError, match=f"^{name} "):
        function(*arguments)


def test_rational_lookups_do_not_import_sympy():
    script = (
        "import sys, symbolic as s; s.coefficients(5); s.level_weights(5); s.is_resonant(1, 9); "
        "s.sensitivity(5, '0.1'); s.finite_sensitivity(5, 9, 2); s.sensitivity_coefficients(5); "
        "print('sympy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
