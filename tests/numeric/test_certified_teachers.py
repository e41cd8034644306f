"""Noisy and even teachers: Arb against the uncertified digits, with which it shares no formula."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import numeric
from numeric import Teacher, certified
from symbolic import AccuracyError, InputError
from tests.numeric.drawing import assert_encloses, dilutions_or_sphere

teachers = st.builds(
    Teacher,
    st.integers(1, 12) | st.just("inf"),
    flip=st.sampled_from([0, 0, "1e-6", "0.01", "0.1", "0.3", "0.45"]),
    noise=st.sampled_from([0, 0, "0.2", "0.5", "3"]),
).filter(lambda teacher: not teacher.in_the_paper)
students = dilutions_or_sphere(61) | st.just("matched")
overlaps = st.integers(1, 40).map(lambda n: 1 - Fraction(3, 4) ** n) | st.just(0)


@given(teachers, students, overlaps, st.integers(1, 20))
def test_the_drift(teacher, student, overlap, digits):
    value = numeric.drift(teacher, student, overlap, digits=digits + 10)
    assert_encloses(certified.drift(teacher, student, overlap, digits=digits), value, digits)


@given(teachers, students)
def test_the_roots(teacher, student):
    point = numeric.fixed_point(teacher, student, digits=25)
    inside = [root for root in (point.overlap, *point.later_fixed_points) if 0 < root < 1]
    for root, bounds in zip(inside, certified.roots(teacher, student, digits=15), strict=True):
        assert_encloses(bounds, root, 15)


def test_an_integral():
    arguments = Teacher(4, flip=0.1, noise=0.3), 3, "inf", "0.9"
    value = numeric.integral(*arguments, digits=25)
    assert_encloses(certified.integral(*arguments, digits=15), value, 15)


def test_wrong_labels_as_rare_as_1e_minus_23_stop_the_student_inf():
    teacher = Teacher(1, noise=0.1)
    overlap = numeric.fixed_point(teacher, "inf", digits=15).overlap
    assert_encloses(certified.fixed_point(teacher, "inf", digits=8), overlap, 8)


@pytest.mark.parametrize("digits", [1, 12, 30])
@pytest.mark.parametrize("overlap", [Fraction(1, 500), Fraction(1, 50_000)])
def test_a_root_next_to_overlap_zero(overlap, digits):
    """The drift of the teacher and student 1 is 1 − 4 · flip − R²."""
    (bounds,) = certified.roots(Teacher(1, flip=(1 - overlap**2) / 4), 1, digits=digits)
    lower, upper = (int(end.man) * Fraction(2) ** end.exp for end in bounds)
    assert lower < overlap < upper < lower + overlap / 10**digits


def test_ties_stop_the_student_inf_however_rare_the_wrong_labels():
    teacher = Teacher(2, noise=0.05)
    overlap = numeric.fixed_point(teacher, "inf", digits=15).overlap
    assert_encloses(certified.fixed_point(teacher, "inf", digits=8), overlap, 8)


def test_a_student_that_cannot_start_stops_at_zero():
    assert certified.fixed_point(Teacher(3, flip=0.4), 3) == (0, 0)


@pytest.mark.parametrize(
    ("teacher", "student", "end"),
    [(Teacher("inf", flip=0.25), "inf", "overlap 0"), (Teacher(1, noise=0.05), 9, "overlap 1")],
)
def test_a_proof_that_does_not_go_through_says_so(teacher, student, end):
    with pytest.raises(AccuracyError, match=f"could not prove the sign of the drift next to {end}"):
        certified.roots(teacher, student)


@pytest.mark.parametrize(
    ("teacher", "overlap", "words"),
    [
        (Teacher(4), 1, "overlap must be below 1"),
        (Teacher(weights=[2, 1, 1]), 0.5, "equal weights"),
    ],
)
def test_refusals(teacher, overlap, words):
    with pytest.raises(InputError, match=words):
        certified.drift(teacher, 3, overlap)
