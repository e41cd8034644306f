"""The theory for teachers with flips, field noise or ties, and for the matched student."""

import json
import math
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import integrate, special

import numeric
from symbolic import AccuracyError, InputError, Teacher
from symbolic.teachers import read_teacher
from tests.numeric.drawing import assert_digits, dilutions, overlaps, teachers_beyond

VALUES = json.loads((Path(__file__).parents[1] / "data" / "general-values.json").read_bytes())

guesses = st.builds(Teacher, st.integers(1, 20), flip=st.sampled_from([0, 1e-9, 0.1]))
students = dilutions(101) | st.sampled_from(["inf", "matched"]) | guesses


def log_law(teacher):
    """Values of the aligned field and their log weights; for the sphere, a fine quadrature."""
    if m := teacher.dilution:
        x = np.arange(-m, m + 1, 2) / math.sqrt(m)
        weight = special.comb(m, np.arange(m + 1)) / 2.0 ** (m - 1)
    else:
        nodes, weights = np.polynomial.legendre.leggauss(12)
        x = (np.arange(-11.9, 12, 0.2)[:, None] + 0.1 * nodes).ravel()
        weight = 0.2 * np.tile(weights, 120) * np.exp(-(x**2) / 2) / math.sqrt(2 * math.pi)
    flip, noise = float(teacher.flip), float(teacher.noise)
    unflipped = special.ndtr(x / noise) if noise else np.heaviside(x, 0.5)
    weight *= flip + (1 - 2 * flip) * unflipped
    return x[weight > 0], np.log(weight[weight > 0])


def plain_drift(teacher, student, r):
    """⟨2Υ(x − Rφ) − Υ²⟩ by sums over every level, on one fine grid of φ."""
    phi, v = np.arange(-10, 12, 0.01)[:, None], 1 - r * r
    y, prior = log_law(teacher if student == "matched" else read_teacher(student, 999))
    upsilon = special.softmax(prior - (phi - r * y) ** 2 / (2 * v), axis=1) @ y[:, None] - r * phi
    x, log_weight = log_law(teacher)
    joint = np.exp(log_weight - (phi - r * x) ** 2 / (2 * v)) / math.sqrt(2 * math.pi * v)
    return 0.01 * (joint * upsilon * (2 * (x - r * phi) - upsilon)).sum()


@given(
    teachers_beyond(20, least_noise=0.1) | dilutions(9).map(Teacher), students, st.floats(0, 0.95)
)
def test_the_drift_against_plain_sums(teacher, student, overlap):
    expected = plain_drift(teacher, student, overlap)
    value = float(numeric.drift(teacher, student, overlap, digits=12))
    assert value == pytest.approx(expected, abs=1e-10)


def test_plain_sums_tell_a_slightly_wrong_noise():
    value = float(numeric.drift(Teacher(3, flip=0.05, noise=0.3), 5, 0.8))
    for wrong in (Teacher(3, flip=0.0501, noise=0.3), Teacher(3, flip=0.05, noise=0.301)):
        assert value != pytest.approx(plain_drift(wrong, 5, 0.8), abs=1e-6)


@given(teachers_beyond(40), students, overlaps(12), st.integers(1, 30))
def test_two_precisions_agree(teacher, student, overlap, digits):
    finer = numeric.drift(teacher, student, overlap, digits=digits + 10)
    assert_digits(numeric.drift(teacher, student, overlap, digits=digits), finer, digits)


@example(Teacher("inf"), Teacher(4, flip=1e-9), 1 - 1e-9)
@example(Teacher("inf"), Teacher(4), 1.0)
@example(Teacher(1, noise=0.0081), 1, 1.0)
@given(teachers_beyond(100), students, overlaps(12).map(float) | st.just(1.0))
def test_float64_agrees(teacher, student, overlap):
    expected = float(numeric.drift(teacher, student, overlap, digits=14))
    allowed = 1e-12 * max(abs(expected), 1 - overlap**2)
    assert numeric.arrays.drift(teacher, student, overlap) == pytest.approx(expected, abs=allowed)


@given(teachers_beyond(20), dilutions(31), overlaps(2))
def test_the_drift_is_linear_in_the_flips(teacher, student, overlap):
    drifts = [
        numeric.drift(
            Teacher(teacher.noiseless, noise=teacher.noise, flip=flip), student, overlap, digits=40
        )
        for flip in (0, "0.1", "0.2")
    ]
    with mpmath.workdps(50):
        assert abs(drifts[0] - 2 * drifts[1] + drifts[2]) < 1e-38


@pytest.mark.parametrize("case", VALUES["fixed_point"], ids=str)
def test_known_fixed_points(case):
    teacher = Teacher(case["teacher"], flip=case["flip"], noise=case["noise"])
    error = numeric.fixed_point(teacher, case["student"], digits=12).error
    assert float(error) == pytest.approx(case["error"], abs=1e-8)


@pytest.mark.parametrize("case", [c for c in VALUES["curve"] if max(c["weights"]) == 1], ids=str)
def test_known_curves(case):
    teacher = Teacher(weights=case["weights"], flip=case["flip"], noise=case["noise"])
    error = numeric.curve(teacher, case["student"], case["alpha"]).error
    assert error == pytest.approx(case["error"], abs=1e-8)


@given(teachers_beyond(20, least_noise=0.1) | dilutions(9).map(Teacher), students)
@example(Teacher(2), "inf")
@example(Teacher(2, noise=0.1), "inf")
@example(Teacher(1, noise=0.1), "inf")
def test_no_root_is_missed_and_the_curve_ends_on_the_first(teacher, student):
    point = numeric.fixed_point(teacher, student, digits=12)
    grid = 1 - np.geomspace(0.999, 1e-10, 150)
    passed = np.searchsorted(np.array([point.overlap, *point.later_fixed_points], float), grid)
    drift = numeric.arrays.drift(teacher, student, grid)
    assert np.array_equal((drift < 0)[drift != 0], passed[drift != 0] % 2 == 1)
    curve = numeric.curve(teacher, student, [1e3, 1e9]).error
    assert curve[0] >= curve[1] * (1 - 1e-9) >= point.error * (1 - 1e-8)


@given(st.integers(1, 9), st.integers(0, 499), st.sampled_from([0, "0.013", "0.07", 2]))
@example(1, 0, "0.013")
@example(1, 250, 0)
def test_the_one_bit_student_has_a_closed_form(m, per_mille, noise):
    """Its drift is 2⟨x⟩ − 1 − R², so with ⟨x⟩ ≤ ½ it never leaves R = 0."""
    teacher = Teacher(m, flip=Fraction(per_mille, 1000), noise=noise)
    with mpmath.workdps(1400):
        fields = [(2 * k - m) / mpmath.sqrt(m) for k in range(m + 1)]
        signs = [
            mpmath.erf(b / mpmath.mpf(noise) / 2 ** mpmath.mpf(0.5)) if noise else mpmath.sign(b)
            for b in fields
        ]
        mean = sum(math.comb(m, k) * fields[k] * signs[k] for k in range(m + 1)) / 2**m
        square = max(2 * mean * (1 - mpmath.mpf(per_mille) / 500) - 1, 0)
        expected = mpmath.acos(mpmath.sqrt(square)) / mpmath.pi
    assert_digits(numeric.fixed_point(teacher, 1).error, expected, 30)


@pytest.mark.parametrize("noise", [0.06, 0.12])
def test_slight_noise_ends_a_resonance(noise):
    teacher = Teacher(3, noise=noise)
    point = numeric.fixed_point(teacher, 27)
    with mpmath.workdps(90):
        below, above = (mpmath.cos(mpmath.pi * point.error * (1 + k * 1e-9)) for k in (1, -1))
    assert (
        numeric.drift(teacher, 27, below, digits=3)
        > 0
        > numeric.drift(teacher, 27, above, digits=3)
    )
    assert numeric.curve(teacher, 27, 1e9).error == pytest.approx(float(point.error), rel=1e-9)


def test_a_root_out_of_reach_is_refused_and_its_curve_is_not():
    teacher = Teacher(1, noise=0.001)
    for student in (1, "inf"):
        with pytest.raises(AccuracyError, match="too close to overlap 1"):
            numeric.fixed_point(teacher, student)
        clean = numeric.curve(1, student, 50).error
        assert numeric.curve(teacher, student, 50).error == pytest.approx(clean, rel=1e-9)


def test_a_student_that_hears_half_of_its_signal_stays_at_zero():
    teacher = Teacher(3, flip=0.25)
    assert numeric.drift(teacher, 3, 0) == 0
    assert numeric.fixed_point(Teacher(3, flip=0.4), 3).overlap == 0
    for start in (None, 0.9):
        assert numeric.curve(Teacher(3, flip=0.4), 3, 1000, start=start).error == 0.5


@pytest.mark.parametrize(
    ("teacher", "student"),
    [
        (Teacher(4, flip="1/6"), 1),
        (Teacher(1, flip=0.3), Teacher(1, flip=0.1)),
        (Teacher("inf", flip="3/16", noise=0.75), "inf"),
    ],
)
def test_a_drift_that_is_exactly_zero_at_the_outset(teacher, student):
    assert plain_drift(teacher, student, 0) == pytest.approx(0, abs=1e-12)
    assert numeric.drift(teacher, student, 0) == 0
    assert numeric.certified.drift(teacher, student, 0) == (0, 0)


def test_a_root_next_to_zero_overlap_keeps_its_digits_or_is_refused():
    """For m = m_B = 1 the drift is 1 − 4·flip − R²."""
    for digits in (8, 30):
        point = numeric.fixed_point(Teacher(1, flip="0.2499999999"), 1, digits=digits)
        assert_digits(point.overlap, "2e-5", digits)
    nearer = Teacher(1, flip=Fraction(1, 4) - Fraction(1, 10**22))
    with pytest.raises(AccuracyError, match="too close to overlap 0"):
        numeric.fixed_point(nearer, 1)
    assert numeric.curve(nearer, 1, 100).overlap == pytest.approx(2e-11, rel=1e-6)


def test_a_curve_falls_to_a_root_at_zero_overlap():
    overlap = numeric.curve(Teacher(1, flip=0.25), 1, [1, 30, 1e9], start=0.9).overlap
    assert overlap == pytest.approx(0.9 * np.exp(-np.array([1, 30, 1e9]) / 2), rel=1e-9, abs=1e-14)


@pytest.mark.parametrize("flip", ["0.499999", "0.499999999999"])
def test_the_matched_student_learns_from_the_faintest_signal(flip):
    teacher = Teacher(3, flip=flip)
    rate = 0.75 * float(1 - 2 * teacher.flip) ** 2
    assert numeric.curve(teacher, "matched", [1, 1e9]).overlap[0] ** 2 == pytest.approx(
        rate, rel=1e-9, abs=0
    )
    assert numeric.roots(teacher, "matched") == []


def test_a_curve_from_a_start_takes_the_shortest_times():
    curve = numeric.curve(1, 1, [1e-300, 1.0000000000000002e-13], start=1e-170)
    assert curve.overlap**2 == pytest.approx(curve.alpha, rel=1e-9, abs=0)


@pytest.mark.parametrize("teacher", [Teacher(5, noise=1e-9), Teacher("inf", noise=1e-9)])
def test_the_slightest_noise_leaves_a_root_where_it_was(teacher):
    clean = numeric.fixed_point(teacher.noiseless, 3).error
    assert_digits(numeric.fixed_point(teacher, 3).error, clean, 16)


def test_the_root_of_a_very_rare_leak_has_its_rate():
    [root] = numeric.roots(Teacher(1, noise=0.01), 1, digits=10)
    assert_digits(root.rate, 1, 10)
    with mpmath.workdps(20):
        leak = 2 * mpmath.erfc(100 / mpmath.sqrt(2))
        assert_digits(root.error, mpmath.sqrt(leak) / mpmath.pi, 10)


@pytest.mark.parametrize(
    ("teacher", "student", "start"),
    [
        (1, 45, 0.997),
        (1, 3, 1 - 1e-12),
        (1, 9, 0.9999),
        (Teacher(2), "inf", 0.9999),
        (Teacher(1, flip=0.001), "inf", 0.9999),
        (Teacher("inf", flip=0.1), "matched", 0.3),
    ],
)
def test_from_a_start_alpha_is_the_integral_of_one_over_the_drift(teacher, student, start):
    curve = numeric.curve(teacher, student, [0, 2], start=start)
    assert curve.overlap[0] == pytest.approx(start, abs=1e-15)
    squares = curve.overlap**2
    time, _ = integrate.quad(
        lambda square: 1 / float(numeric.arrays.drift(teacher, student, square**0.5)), *squares
    )
    assert time == pytest.approx(2, rel=1e-6)


def test_the_third_root_has_a_basin():
    first, unstable, third = (
        (point := numeric.fixed_point(1, 45)).overlap,
        *point.later_fixed_points,
    )
    for shift, end in ((-1e-6, first), (1e-6, third)):
        curve = numeric.curve(1, 45, 1e7, start=float(unstable) + shift)
        assert curve.overlap == pytest.approx(float(end), abs=1e-10)


@given(teachers_beyond(40), overlaps(3) | st.just(1))
def test_the_disagreement_leaves_the_noise_out_and_counts_a_tie_half(teacher, overlap):
    m, r = teacher.dilution, float(overlap)
    expected = math.acos(r) / math.pi
    if m:
        margin = abs(np.arange(-m, m + 1, 2)) * r / math.sqrt(m * max(1 - r * r, 1e-300))
        expected = special.comb(m, np.arange(m + 1)) @ special.ndtr(-margin) / 2.0**m
    assert float(numeric.disagreement(teacher, overlap)) == pytest.approx(expected, rel=1e-9)
    curve = numeric.curve(teacher, "hebb", 0, start=min(r, 0.999))
    assert curve.disagreement == pytest.approx(float(numeric.disagreement(teacher, min(r, 0.999))))


@pytest.mark.parametrize("lookup", [numeric.disagreement, numeric.fixed_point])
def test_unequal_weights_have_no_value_at_an_overlap(lookup):
    with pytest.raises(InputError, match="teacher"):
        lookup(Teacher(weights=[2, 1, 1, 1]), 1)


def test_a_rule_with_tiny_steps_has_a_curve_for_unequal_weights():
    """While R is small it grows by the mean aligned field."""
    curve = numeric.curve(Teacher(weights=[2, 1, 1, 1]), numeric.Rule(numeric.Q**0.5 / 10**5), 1)
    fields = [abs(2 + a + b + c) for a in (1, -1) for b in (1, -1) for c in (1, -1)]
    assert curve.overlap == pytest.approx(1e-5 * np.mean(fields) / 7**0.5, rel=1e-4)
