from collections import Counter
from itertools import product

import pytest
import sympy
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from symbolic import InputError, is_resonant, level_weight, level_weights, levels


@pytest.mark.parametrize("m", range(1, 12, 2))
def test_levels_and_weights_against_the_cube(m):
    counts = Counter(abs(sum(bits)) for bits in product((-1, 1), repeat=m))
    counted = {total / sympy.sqrt(m): mpq(count, 2**m) for total, count in counts.items()}
    assert dict(zip(levels(m), level_weights(m), strict=True)) == counted


@given(st.integers(0, 5000), st.data())
def test_the_field_has_unit_mass_and_variance(half, data):
    m, k = 2 * half + 1, data.draw(st.integers(0, half))
    weights = level_weights(m)
    assert sum(weights) == 1
    assert sum(weight * (2 * j + 1) ** 2 for j, weight in enumerate(weights)) == m
    assert weights[k] == level_weight(m, k)


@pytest.mark.parametrize("teacher", [1, 3, 5, 9, 15])
def test_resonance_is_containment_of_levels(teacher):
    for student in range(1, 137, 2):
        assert is_resonant(teacher, student) == (set(levels(teacher)) <= set(levels(student)))


def test_refusals_name_the_argument():
    with pytest.raises(InputError, match=r"^k "):
        level_weight(5, 3)
    with pytest.raises(InputError, match=r"^student "):
        is_resonant(1, "hebb")
