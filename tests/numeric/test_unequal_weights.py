"""The ODE with several order parameters, against (8), closed forms and a plain second route."""

import json
import math
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import ndtr, softmax

import numeric
from numeric import ALPHA, PHI, Q, R, Rule, Teacher, V
from numeric.students import read_student
from numeric.vector.engine import VectorEngine
from numeric.vector.irregular_levels import IrregularLevels
from symbolic.inputs.errors import AccuracyError, InputError
from verification.routes import few_inputs

VALUES = json.loads((Path(__file__).parents[1] / "data" / "general-values.json").read_text())
STATED_ACCURACY = 1e-6

teachers = st.builds(
    Teacher,
    weights=st.lists(st.integers(1, 5), min_size=2, max_size=5).filter(lambda w: len(set(w)) > 1),
    flip=st.sampled_from([0, 0.03]),
    noise=st.sampled_from([0, 0.4]),
)


def label_chance(teacher):
    def plus(field):
        clean = ndtr(field / float(teacher.noise)) if teacher.noise else (1 + np.sign(field)) / 2
        return float(teacher.flip) + float(1 - 2 * teacher.flip) * clean

    return plus


def cube(teacher):
    """Every input, its field, and its chance once it is aligned with its label."""
    corners = np.array([*product((-1, 1), repeat=teacher.dilution)])
    field = corners @ teacher.weights / math.hypot(*teacher.weights)
    return corners, field, 2 * label_chance(teacher)(field) / len(corners)


def plain_upsilon(teacher, overlap, phi):
    _, field, chance = cube(teacher)
    field, chance = field[chance > 0], chance[chance > 0]
    exponents = np.log(chance) - (phi[..., None] - overlap * field) ** 2 / (2 - 2 * overlap**2)
    return softmax(exponents, axis=-1) @ field - overlap * phi


def plain_disagreement(teacher, a):
    corners, _, chance = cube(teacher.noiseless)
    return chance @ ndtr(-corners @ a / math.sqrt(1 - a @ a))


def log_variance(teacher, student, alpha, start=None):
    """By the engine with several order parameters, whatever the teacher."""
    student = read_student(student, 10_001).facing(teacher)
    return VectorEngine(teacher, student).course(np.array(alpha, float), start).log_variance


@pytest.mark.parametrize("row", VALUES["curve"], ids=str)
def test_check_values(row):
    teacher = Teacher(weights=row["weights"], flip=row["flip"], noise=row["noise"])
    [found] = log_variance(teacher, row["student"], [row["alpha"]])
    assert math.asin(math.exp(found / 2)) / math.pi == pytest.approx(row["error"], abs=1e-8)


@pytest.mark.parametrize(
    ("teacher", "student"),
    [
        *[(1, 1), (1, 9), (3, 7), (1, 45), (5, 45), (15, 333), (1, 10_001), (3, "inf")],
        *[(7, "hebb"), (3, "perceptron"), (1, "adatron")],
    ],
)
def test_for_the_teachers_of_the_paper_it_is_eq_8(teacher, student):
    alpha = [0, 1e-6, 0.1, 1, 10, 100, 1e4] + [1e9] * isinstance(student, int)
    found = log_variance(Teacher(teacher), student, alpha)
    curve = numeric.curve(teacher, student, alpha)
    with np.errstate(divide="ignore"):
        expected = np.where(
            curve.error > 1e-9,
            np.log(np.sin(np.pi * curve.error) ** 2),
            2 * (math.log(10) * curve.log10_error + math.log(math.pi)),
        )
    assert found == pytest.approx(expected, rel=STATED_ACCURACY, abs=STATED_ACCURACY)


@settings(max_examples=10)
@given(teachers, st.sampled_from([3, 7, "matched"]), st.sampled_from(["0.3", "0.8"]))
def test_it_agrees_with_a_plain_sum_over_the_cube(teacher, student, start):
    def matched(overlap, phi):
        return plain_upsilon(teacher, overlap, phi) / overlap

    step = matched if student == "matched" else few_inputs.rule_6(student)
    first = float(start) * np.array(teacher.weights) / math.hypot(*teacher.weights)
    a = few_inputs.follow(teacher.weights, step, first, 2, label_chance(teacher))
    curve = numeric.curve(teacher, student, 2, start=start)
    assert curve.error[0] == pytest.approx(few_inputs.error_of(teacher.weights, a), rel=1e-7)
    assert curve.disagreement[0] == pytest.approx(plain_disagreement(teacher, a), rel=1e-6)


@settings(max_examples=6)
@given(teachers, st.sampled_from([None, 0, Fraction(9, 10)]))
def test_hebb_heads_for_the_chow_parameters(teacher, start):
    corners, _, chance = cube(teacher)
    unit = np.array(teacher.weights) / math.hypot(*teacher.weights)
    alphas = [1e-3, 1, 30, 1e9]
    curve = numeric.curve(teacher, "hebb", alphas, start=start)
    for alpha, overlap, disagreement in zip(alphas, curve.overlap, curve.disagreement, strict=True):
        support = float(start or 0) * unit + alpha * chance @ corners
        background = alpha + (0 if start is None else float(1 - start**2))
        a = support / math.sqrt(support @ support + background)
        assert overlap == pytest.approx(a @ unit, rel=1e-7)
        if alpha < 100:
            assert disagreement == pytest.approx(plain_disagreement(teacher, a), rel=1e-6)


@given(teachers, st.sampled_from([1e-6, 0.3, 0.9, 0.9999]))
def test_upsilon_for_irregular_levels(teacher, overlap):
    phi = np.linspace(-6, 6, 41) + 0.01
    found = IrregularLevels(teacher).upsilon(overlap * phi, 1 - overlap**2)
    assert found == pytest.approx(plain_upsilon(teacher, overlap, phi), abs=1e-9)


def test_a_rule_that_spells_out_rule_6_has_its_curve():
    teacher, alpha = Teacher(weights=[3, 2, 2], flip=0.02), [0.5, 5, 500]
    spelled = Rule(sympy.sqrt(Q) * (V + R**2 - R * PHI) / R)
    assert numeric.curve(teacher, spelled, alpha).error == pytest.approx(
        numeric.curve(teacher, 1, alpha).error, rel=1e-7
    )


@pytest.mark.parametrize(
    "schedule",
    [
        1 / (1 + ALPHA),
        100 * sympy.Heaviside(ALPHA - 5) * sympy.Heaviside(5.01 - ALPHA),
        100 * sympy.exp(-((100 * (ALPHA - 5)) ** 2)),
    ],
    ids=["decay", "pulse", "bump"],
)
def test_a_schedule_is_followed_through_its_narrowest_features(schedule):
    """Under F(α), the support grows by ∫F times the Chow parameters, the background by ∫F²."""
    teacher, points = Teacher(weights=[2, 1, 1, 1]), [0, 4.9, 5, 5.01, 5.1, 9]
    corners, _, chance = cube(teacher)
    amplitude = sympy.lambdify(ALPHA, schedule)
    mean, square = (
        quad(lambda alpha, n=n: amplitude(alpha) ** n, 0, 9, points=points)[0] for n in (1, 2)
    )
    support = 0.5 * np.array(teacher.weights) / math.sqrt(7) + mean * chance @ corners
    a = support / math.sqrt(support @ support + 0.75 + square)
    [error] = numeric.curve(teacher, Rule(schedule), 9, start=0.5).error
    assert error == pytest.approx(few_inputs.error_of(teacher.weights, a), rel=STATED_ACCURACY)


def test_a_rule_that_works_against_the_teacher_has_the_mirror_image():
    teacher = Teacher(weights=[3, 2, 2, 2])
    hebb, against = (numeric.curve(teacher, rule, 4) for rule in ("hebb", Rule(-1)))
    assert against.error == pytest.approx(1 - hebb.error)
    assert against.disagreement == pytest.approx(1 - hebb.disagreement)


def test_ten_distinct_weights_are_learnt_by_the_matched_student_at_rate_one():
    curve = numeric.curve(Teacher(weights=range(1, 11)), "matched", [1e3, 1e9])
    assert np.diff(curve.log10_error) == pytest.approx(-(1e9 - 1e3) / 2 / math.log(10), rel=1e-6)


def test_ties_keep_the_disagreement_at_half_their_share():
    curve = numeric.curve(Teacher(weights=[2, 1, 1]), "matched", 1e6)
    assert (curve.error, curve.disagreement) == (0, pytest.approx(1 / 8))


@pytest.mark.parametrize("start", [None, 0.9])
def test_with_too_many_flips_rule_6_stays_at_zero_overlap(start):
    curve = numeric.curve(Teacher(weights=[2, 1, 1], flip=0.4), 1, [10, 1e9], start=start)
    assert curve.error.tolist() == [0.5, 0.5]


def test_alpha_keeps_its_shape_and_order():
    teacher = Teacher(weights=[2, 1, 1, 1])
    flat = numeric.curve(teacher, 7, [0, 2, 8]).disagreement
    assert numeric.curve(teacher, 7, [[8, 0], [2, 8]]).disagreement == pytest.approx(
        flat[np.array([[2, 0], [1, 2]])]
    )


@pytest.mark.parametrize(
    "lookup",
    [
        lambda teacher: numeric.drift(teacher, 3, "0.5"),
        lambda teacher: numeric.arrays.drift(teacher, 3, [0.5]),
        lambda teacher: numeric.fixed_point(teacher, "hebb"),
        lambda teacher: numeric.roots(teacher, 3),
    ],
)
def test_lookups_in_the_overlap_alone_refuse(lookup):
    with pytest.raises(InputError, match="unequal weights"):
        lookup(Teacher(weights=[2, 1, 1, 1]))


@pytest.mark.parametrize("count", [13, 1000])
@pytest.mark.parametrize("student", [3, "matched"])
def test_too_many_distinct_weights_are_refused(count, student):
    with pytest.raises(InputError, match="12 distinct weights"):
        numeric.curve(Teacher(weights=range(1, count + 1)), student, 1)


@pytest.mark.parametrize(
    ("amplitude", "reason"),
    [
        (Q, "depends on N"),
        (1 / PHI, "singular"),
        (sympy.exp(PHI**2), "grows too fast|not a finite"),
        (sympy.sqrt(Q) * (1 - PHI), "more digits than float64"),
    ],
    ids=str,
)
def test_a_curve_that_cannot_be_had_is_refused(amplitude, reason):
    with pytest.raises(AccuracyError, match=reason):
        numeric.curve(Teacher(weights=[3, 1, 1]), Rule(amplitude), 100)
