import numpy as np
import pytest
import sympy
from hypothesis import assume, example, given
from hypothesis import strategies as st

from simulation import bulirsch_stoer
from symbolic.inputs.errors import AccuracyError, InputError


@given(st.lists(st.integers(1, 999), min_size=2, max_size=6, unique=True))
@example([1, 2, 3])  # in the first three, a lower-order interpolant has a pole at 0
@example([1, 5, 4, 2])
@example([5, 4, 3, 1])
@example([3, 0, 1])
def test_it_is_the_rational_interpolant_at_zero(values):
    steps = [sympy.Rational(1, 2**k) for k in range(len(values))]
    h = sympy.Symbol("h")
    interpolant = sympy.rational_interpolate(
        list(zip(steps, values, strict=True)), (len(values) - 1) // 2, X=h
    )
    exact = interpolant.subs(h, 0)
    assume(exact.is_finite and abs(exact) < 10**5)  # not at or beside a pole
    limit = bulirsch_stoer([float(step) for step in steps], values).limit
    assert limit == pytest.approx(float(exact), rel=1e-8)


@pytest.mark.parametrize("omega", [0.5, 1, 2])
def test_a_rational_function_of_a_power_is_extrapolated_exactly(omega):
    steps = 1 / np.array([1, 2, 3, 5, 8])
    x = steps**omega
    values = (0.25 + x + 2 * x**2) / (1 + 3 * x + x**2)
    assert bulirsch_stoer(steps, values, omega=omega).limit == pytest.approx(0.25, rel=1e-10)
    assert bulirsch_stoer(steps, values, omega=1.5 * omega).limit != pytest.approx(0.25, rel=1e-3)


def test_the_uncertainty_covers_the_error_on_a_smooth_sequence():
    n = np.arange(4.0, 11.0)
    limit, uncertainty = bulirsch_stoer(1 / n, (1 + 1 / n) ** n)
    assert abs(limit - np.e) < uncertainty < 1e-6


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_scale_of_the_values_does_not_matter(scale):
    steps, values = [1, 0.5, 0.25, 0.125], np.array([5, 3.5, 3, 2.8])
    expected = scale * bulirsch_stoer(steps, values).limit
    assert bulirsch_stoer(steps, scale * values).limit == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("value", [0.0, 0.3])
def test_a_constant_is_its_own_limit(value):
    assert bulirsch_stoer([3, 2, 1], [value] * 3) == pytest.approx((value, 0), abs=1e-50)


def test_a_pole_at_zero_is_refused():
    with pytest.raises(AccuracyError, match="pole"):
        bulirsch_stoer([1, 0.5], [1, 2])


@pytest.mark.parametrize(
    ("steps", "values", "omega", "culprit"),
    [
        ([1], [1], 1, "steps"),
        ([1, 2], [1, 2], 1, "steps"),
        ([1, 0], [1, 2], 1, "steps"),
        ("steps", [1, 2], 1, "steps"),
        ([2, 1], [1, np.nan], 1, "values"),
        ([2, 1], [1, 2, 3], 1, "values"),
        ([2, 1], [1, 3], 0, "omega"),
        ([2, 1], [1, 3], np.nan, "omega"),
    ],
)
def test_bad_input_is_named(steps, values, omega, culprit):
    with pytest.raises(InputError, match=f"^{culprit} "):
        bulirsch_stoer(steps, values, omega=omega)
