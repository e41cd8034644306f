"""`Teacher`: reading it, naming it, and the law of its field."""

import itertools
import math
import pickle
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from numeric.arithmetic import FLOAT, wide_arithmetic
from symbolic import InputError, Teacher
from symbolic.teachers import read_teacher

weight_lists = st.lists(st.integers(-5, 5), min_size=1, max_size=7).filter(any)
flips, noises = st.sampled_from([0, 0.01, 0.3]), st.sampled_from([0, 0.2, 3])


@given(weight_lists, flips, noises)
def test_the_law_of_the_field_against_the_whole_cube(weights, flip, noise):
    length, expected = math.hypot(*weights), Counter()
    for signs in itertools.product([-1, 1], repeat=len(weights)):
        b = np.dot(weights, signs) / length
        unflipped = norm.cdf(b / noise) if noise else np.heaviside(b, 0.5)
        plus = unflipped * (1 - flip) + (1 - unflipped) * flip
        expected[round(b, 9)] += plus / 2 ** len(weights)
        expected[round(-b, 9)] += (1 - plus) / 2 ** len(weights)
    teacher = Teacher(weights=weights, flip=flip, noise=noise)
    with wide_arithmetic(53) as wide:
        for ar in (FLOAT, wide):
            law = Counter()
            for n in teacher.margins:
                law[round(n / teacher.squared_norm**0.5, 9)] = float(teacher.level_weight(ar, n))
            assert all(abs(law[x] - expected[x]) < 1e-14 for x in {*law, *expected})


@given(weight_lists | st.lists(st.floats(0.01, 9), min_size=1), flips, noises)
def test_a_label_names_its_teacher(weights, flip, noise):
    teacher = Teacher(weights=weights, flip=flip, noise=noise)
    assert read_teacher(teacher.label, 999) == teacher == pickle.loads(pickle.dumps(teacher))


def test_the_labels_that_key_random_streams():
    teachers = Teacher("∞"), Teacher("3e0"), Teacher(3, noise="1/3", flip=0.1)
    assert list(map(str, teachers)) == ["inf", "3", "3 flip=0.1 noise=1/3"]


@pytest.mark.parametrize(
    "weights", [[0.1, 0.3, 0.2], "1, 2, 3", "[3 2 −1 0]", np.array([6.0, 2, 4]), "1/3,2/3,1"]
)
def test_weights_as_people_write_them(weights):
    assert Teacher(weights=weights).weights == (3, 2, 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "exactly one"),
        ({"dilution": 3, "weights": [1, 2]}, "exactly one"),
        ({"dilution": 0}, "teacher must be a whole number"),
        ({"dilution": 3, "flip": 0.5}, "flip must be"),
        ({"dilution": 3, "flip": Fraction(1, 10**13)}, "flip must be"),
        ({"dilution": 3, "flip": "5%"}, "flip must be"),
        ({"dilution": 3, "noise": -1}, "noise must be"),
        ({"dilution": 3, "noise": math.nan}, "noise must be"),
        ({"weights": [0, 0]}, "not all 0"),
        ({"weights": itertools.count()}, "weights must be 1 to"),
        ({"weights": 3}, "weights must be a list"),
        ({"weights": [[1, 2]]}, "weights must be"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(InputError, match=words):
        Teacher(**arguments)


def test_the_smallest_weight_still_breaks_ties():
    assert 0 not in Teacher(weights=[1, 1, 1e-20]).margins


def test_a_float32_is_the_decimal_that_it_prints_as():
    """Or else 0.1 + 0.2 would not tie with 0.3."""
    assert Teacher(weights=np.array([0.1, 0.2, 0.3], np.float32)).weights == (3, 2, 1)
    assert Teacher(3, flip=np.array(0.1, np.float32)) == Teacher(3, flip="0.1")


@pytest.mark.parametrize("weights", ["0,5 1,5", "2; 1,5", b"21", {0: 2, 1: 1}])
def test_weights_that_would_be_misread_are_refused(weights):
    with pytest.raises(InputError, match=r"^weights "):
        Teacher(weights=weights)
