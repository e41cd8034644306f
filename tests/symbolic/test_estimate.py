import math

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symbolic import (
    InputError,
    estimated_integral,
    estimated_overlap,
    is_resonant,
    level_weights,
    offsets,
)

small = st.integers(0, 25).map(lambda half: 2 * half + 1)
large = st.integers(0, 500).map(lambda half: 2 * half + 1)


def plain_offsets(teacher, student, capped):
    """Eq. (22) in floats; with the cap, a search over the student's levels."""
    for odd in range(1, teacher + 1, 2):
        level = odd / math.sqrt(teacher)
        if capped:
            yield min((j / math.sqrt(student) - level for j in range(1, student + 1, 2)), key=abs)
        else:
            nearest = round(math.sqrt(student / teacher) * odd / 2 - 1 / 2)
            yield (2 * nearest + 1) / math.sqrt(student) - level


@given(small, small | large, st.booleans())
def test_offsets_against_eq_22(teacher, student, capped):
    exact = [float(offset) for offset in offsets(teacher, student, capped=capped)]
    assert exact == pytest.approx(list(plain_offsets(teacher, student, capped)), abs=1e-13)


@given(small, small, small, st.fractions(0, 1, max_denominator=1000), st.booleans())
def test_integral_against_eq_21_term_by_term(teacher, m1, m2, overlap, capped):
    first, second = (offsets(teacher, m, capped=capped) for m in (m1, m2))
    terms = zip(level_weights(teacher), first, second, strict=True)
    mean = sum(sympy.Rational(str(weight)) * a * b for weight, a, b in terms)
    integral = estimated_integral(teacher, m1, m2, overlap, capped=capped)
    assert sympy.expand(integral - (1 - sympy.Rational(overlap) ** 2 * (1 - mean))) == 0


@given(large, large, st.booleans())
def test_overlap_against_eq_23(teacher, student, capped):
    terms = zip(level_weights(teacher), plain_offsets(teacher, student, capped), strict=True)
    mean = math.fsum(float(weight) * offset**2 for weight, offset in terms)
    overlap = estimated_overlap(teacher, student, capped=capped)
    assert float(overlap) == pytest.approx((1 + mean) ** -0.5, rel=1e-13)
    assert (overlap == 1) == is_resonant(teacher, student)


def test_the_largest_cases():
    assert estimated_overlap(1001, 9009) == 1
    assert 1 - 1 / 10_001 < estimated_overlap(1001, 10_001) ** 2 < 1


@pytest.mark.parametrize(
    ("function", "arguments", "name"),
    [
        (offsets, (2, 3), "teacher"),
        (estimated_overlap, (1, "inf"), "student"),
        (estimated_integral, (1, 3, 4, "0.5"), "m2"),
        (estimated_integral, (1, 3, 3, "1.5"), "overlap"),
    ],
)
def test_refusals_name_the_argument(function, arguments, name):
    with pytest.raises(InputError, match=f"^{name} "):
        function(*arguments)
