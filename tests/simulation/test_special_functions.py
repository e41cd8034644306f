"""The functions on lanes against mpmath's, across all magnitudes."""

import math
from functools import cache

import mpmath
import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulation.simd import special_functions
from simulation.simd.lanes import LANES, load, store
from tests.numeric.drawing import magnitudes

EPSILON = 2.0**-52

sizes = magnitudes(-300, 2.8)
moderate = st.one_of(st.floats(-3, 3), sizes, sizes.map(float.__neg__))
DOMAINS = dict.fromkeys(("exp", "erf", "sinh", "cosh", "tanh", "atan"), moderate)
DOMAINS |= dict.fromkeys(("asin", "acos"), st.floats(-1, 1))
DOMAINS["log"] = st.one_of(st.floats(0.5, 2), st.floats(5e-324, allow_infinity=False))


@cache
def on_numbers(name):
    function = getattr(special_functions, name)
    fill = numba.njit(lambda row: store(row, 0, function(load(row, 0))))

    def evaluate(x):
        row = np.full(LANES, x)
        fill(row)
        return row[-1]

    return evaluate


@pytest.mark.parametrize("name", DOMAINS)
@given(data=st.data())
def test_a_function_is_within_a_few_units_of_the_last_place(name, data):
    x = data.draw(DOMAINS[name])
    with mpmath.workdps(30):
        expected = float(getattr(mpmath, name)(x))
    assert on_numbers(name)(x) == pytest.approx(expected, rel=8 * EPSILON, abs=5e-324)


@pytest.mark.parametrize(
    ("name", "at_minus_infinity", "at_zero", "at_infinity"),
    [
        ("exp", 0, 1, math.inf),
        ("log", math.nan, -math.inf, math.inf),
        ("erf", -1, 0, 1),
        ("erfc", 2, 1, 0),
        ("sinh", -math.inf, 0, math.inf),
        ("cosh", math.inf, 1, math.inf),
        ("tanh", -1, 0, 1),
        ("atan", -math.pi / 2, 0, math.pi / 2),
        ("asin", math.nan, 0, math.nan),
        ("acos", math.nan, math.pi / 2, math.nan),
    ],
)
def test_the_ends_of_the_range_and_nan(name, at_minus_infinity, at_zero, at_infinity):
    values = [on_numbers(name)(x) for x in (-math.inf, 0.0, math.inf, math.nan)]
    expected = [at_minus_infinity, at_zero, at_infinity, math.nan]
    np.testing.assert_allclose(values, expected, rtol=8 * EPSILON)
