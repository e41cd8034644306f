"""The kernel's float64 Υ against mpmath's, across all magnitudes."""

import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import numeric
import simulation
from symbolic import InputError
from tests.numeric.drawing import magnitudes

EPSILON = 2.0**-52

dilutions = magnitudes(0, 5).map(lambda m: int(m) | 1)
overlaps = st.one_of(
    st.floats(0, 1), magnitudes(-30, 0), magnitudes(-16, 0).map(lambda gap: 1 - gap)
)
stabilities = st.one_of(
    st.floats(-6, 6), magnitudes(-30, 1.6), magnitudes(-30, 6).map(float.__neg__)
)


def assert_matches_mpmath(m, overlap, phi):
    """To 100 ulp of the terms of (7), plus the effect of moving φ by 8 ulp, as rounding may.

    The recurrence over levels adds an error that grows as the square of their number, m v.
    """
    value = simulation.upsilon(m, overlap, phi)
    nudged = [float(numeric.upsilon(m, overlap, phi * (1 + n * EPSILON))) for n in (-8, 0, 8)]
    allowance = (100 + m * (1 - overlap**2)) * EPSILON * (1 + abs(phi))
    assert min(nudged) - allowance <= value <= max(nudged) + allowance, (value, nudged)


@given(dilutions, overlaps, stabilities)
@example(1, 0.0, 0.0)
@example(9, 1.0, 0.7)
@example(3, 0.5, 1e6)
@example(100_001, 0.0, 1.0)
@example(100_001, 0.1, 400.0)
def test_upsilon_matches_mpmath(m, overlap, phi):
    assert_matches_mpmath(m, overlap, phi)


@given(st.integers(1, 70), magnitudes(-16, -1), st.floats(0, 1), st.floats(-40, 40))
def test_upsilon_matches_mpmath_between_two_levels(top, gap, place, offset):
    """Υ jumps within a width of order v there, which random stabilities would miss."""
    m, overlap = 2 * top + 1, 1 - gap
    assert_matches_mpmath(m, overlap, 2 * math.ceil(place * top) / math.sqrt(m) + offset * gap)


@given(overlaps, stabilities)
@example(1.0, -2.0)
@example(0.99, -40.0)
def test_the_limiting_upsilon_matches_mpmath_even_in_its_tail(overlap, phi):
    expected = float(numeric.upsilon("inf", overlap, phi))
    exponent = min((overlap * max(phi, 0)) ** 2 / max(1 - overlap**2, 1e-300), 1500)
    assert simulation.upsilon("inf", overlap, phi) == pytest.approx(
        expected, rel=20 * EPSILON * (1 + exponent), abs=1e-130
    )


@pytest.mark.parametrize("m", [3, 13, 127, 129, 1001, "inf"])
def test_a_value_does_not_depend_on_its_neighbours_in_the_array(m):
    generator = np.random.default_rng(0)
    overlap, phi = 1 - 10 ** generator.uniform(-5, 0, 203), generator.normal(1, 2, 203)
    alone = [simulation.upsilon(m, *point) for point in zip(overlap, phi, strict=True)]
    np.testing.assert_array_equal(simulation.upsilon(m, overlap, phi), alone)


def test_arguments_broadcast():
    assert simulation.upsilon(3, [[0.1], [0.2]], [0, 1, 2]).shape == (2, 3)
    assert simulation.upsilon(3, 0.5, []).shape == (0,)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ((4, 0.5, 0), "m"),
        ((3, 1.5, 0), "overlap"),
        ((3, 0.5, math.nan), "phi"),
        ((3, "x", 0), "overlap"),
    ],
)
def test_bad_arguments_are_named(arguments, name):
    with pytest.raises(InputError, match=f"^{name} must"):
        simulation.upsilon(*arguments)
