"""The float64 path against the reference values, on each function's own scale."""

import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import norm

import numeric
import symbolic
from numeric import arrays
from symbolic import InputError
from tests.numeric.drawing import dilutions, dilutions_or_sphere, overlaps, stabilities


def float_overlaps(closest):
    return overlaps(closest).map(float) | st.sampled_from([0.0, 1.0])


def assert_close(value, reference, scale=0.0):
    assert value == pytest.approx(float(reference), rel=1e-12, abs=max(1e-12 * scale, 1e-300))


@given(dilutions_or_sphere(100_001), float_overlaps(16), stabilities(300).map(float))
@example(9, 1 - 1e-12, 2 / 3)
@example(9, 1.0, 2.0)
@example(3, 1e-300, 1e300)
@example("inf", 1.0, -1e-60)
def test_upsilon(m, overlap, phi):
    scale = 0 if m == "inf" else m**-0.5
    assert_close(arrays.upsilon(m, overlap, phi), numeric.upsilon(m, overlap, phi), scale)


@given(dilutions(100_001), st.integers(1, 300), st.floats(0, 15), st.floats(-5, 5))
def test_upsilon_on_a_steep_step(m, k, closeness, distance):
    gap = 10**-closeness
    phi = 2 * k / math.sqrt(m) + distance * gap * math.sqrt(m)
    assert_close(arrays.upsilon(m, 1 - gap, phi), numeric.upsilon(m, 1 - gap, phi), m**-0.5)


@given(dilutions_or_sphere(100_001), overlaps(15).map(float), stabilities(300).map(float))
@example(9, 1 - 1e-14, 1 / 3 + 1e-7)
@example("inf", 1.0, -1e-60)
@example("inf", 1.0, 0.0)
@example("inf", 1.0, 1e-60)
def test_density(m, overlap, phi):
    assert_close(arrays.density(m, overlap, phi), numeric.density(m, overlap, phi))


@given(dilutions(51), dilutions_or_sphere(10_001), float_overlaps(16))
@example(1001, 10_001, 0.99995)
@example(1, 401, 1 - 1e-8)
@example(3, 27, 1 - 1e-15)
def test_drift(teacher, student, overlap):
    expected = numeric.drift(teacher, student, overlap, digits=14)
    assert_close(arrays.drift(teacher, student, overlap), expected, 1 - overlap**2)


@given(dilutions_or_sphere(9), float_overlaps(16))
@example(1, 1 - 1e-15)
def test_drift_for_the_sphere(student, overlap):
    expected = numeric.drift("inf", student, overlap, digits=14)
    assert_close(arrays.drift("inf", student, overlap), expected, 1 - overlap**2)


@given(dilutions(15), dilutions_or_sphere(301), dilutions(301), float_overlaps(16))
def test_integral(teacher, m1, m2, overlap):
    scale = math.sqrt(math.prod(arrays.integral(teacher, m, m, overlap) for m in (m1, m2)))
    expected = numeric.integral(teacher, m1, m2, overlap, digits=14)
    assert_close(arrays.integral(teacher, m1, m2, overlap), expected, scale)


@given(dilutions(1001), float_overlaps(16))
def test_sensitivity(m, p):
    assert_close(arrays.sensitivity(m, p), symbolic.sensitivity(m, p))
    assert_close(arrays.sensitivity("inf", p), numeric.sensitivity_limit(p))


def test_sensitivity_at_the_largest_dilution():
    assert_close(arrays.sensitivity(100_001, 0.125), symbolic.sensitivity(100_001, "1/8"))


def test_other_students():
    """Against averages done by hand over the levels 1/√3 and √3, which have odds of 3 to 1."""
    r, v = 0.5, 0.75
    level, weight = np.array([1, 3]) / math.sqrt(3), np.array([0.75, 0.25])
    assert_close(arrays.drift(3, "hebb", [r])[0], (weight @ level * v) ** 2)
    wrong, edge = norm.sf(r * level / math.sqrt(v)), norm.pdf(r * level / math.sqrt(v))
    gain = v * level * wrong + r * math.sqrt(v) * edge
    assert_close(arrays.drift(3, "perceptron", [r])[0], weight @ (2 * r * gain - r * r * wrong))


@pytest.mark.parametrize("m", [1, 9, 1001, "inf"])
def test_an_array_gives_what_its_elements_give(m):
    overlap, phi = np.array([0, 0.3, 0.9, 0.9999, 1])[:, None], np.linspace(-3, 3, 7)
    for function in (arrays.upsilon, arrays.density):
        singly = [[function(m, r, x) for x in phi] for r in overlap[:, 0]]
        np.testing.assert_allclose(function(m, overlap, phi), singly, rtol=1e-13, atol=1e-16)
    many = np.linspace(0, 1, 1201)
    singly = [arrays.drift(3, m, r) for r in many[::100]]
    np.testing.assert_allclose(arrays.drift(3, m, many)[::100], singly, rtol=1e-12, atol=1e-16)


def test_empty_arrays():
    assert arrays.upsilon(9, 0.5, []).shape == arrays.drift(1, 3, []).shape == (0,)
    assert arrays.sensitivity(9, np.zeros((0, 2))).shape == (0, 2)


def test_the_density_at_overlap_one():
    assert arrays.density(9, 1, [1, 0.5, 2]).tolist() == [math.inf, 0, 0]


@pytest.mark.parametrize(
    ("overlap", "phi", "words"),
    [
        ([0.5, 1.5], 0, "overlap must lie between 0 and 1; got 1.5"),
        (0.5, [0, math.nan], "phi must be finite"),
        (0.5, "1e400", "phi must be finite"),
        (0.5, [1j], "phi must be a finite number"),
        (0.5, [[1], [1, 2]], "phi must be a number or a rectangular"),
        ([0.1, 0.2], [1, 2, 3], "do not broadcast"),
    ],
)
def test_bad_input(overlap, phi, words):
    with pytest.raises(InputError, match=words):
        arrays.upsilon(9, overlap, phi)
