"""The collapsed state, and the other exits from a plateau."""

import json
from pathlib import Path

import mpmath
import pytest
import sympy
from mpmath import mp

import numeric
from numeric import Q, R, Rule, Teacher
from numeric.arithmetic import FLOAT
from symbolic.inputs.errors import AccuracyError, InputError
from tests.numeric import plain_formulas
from verification.routes import few_inputs

VALUES = json.loads((Path(__file__).parents[1] / "data" / "general-values.json").read_text())


@pytest.mark.parametrize("row", VALUES["collapsed_state"], ids=str)
def test_check_values(row):
    state = numeric.collapsed_state(row["teacher"], row["student"], digits=8)
    assert (state and round(float(state.error), 6)) == row["error"]


def rates(student, error, share):
    """dR/dα and da/dα for the teacher 1, by mpmath's own quadrature."""
    overlap, stray = mp.cos(mp.pi * error), mp.sin(mp.pi * error)
    held, width = stray * mp.sqrt(share), stray * mp.sqrt(1 - share)

    def both(z):
        total = 0
        for side in (-1, 1):
            phi = overlap + side * held + width * z
            f = plain_formulas.density_and_upsilon(student, overlap, phi)[1] / overlap
            total += f * mp.mpc(1, side) - mp.mpc(overlap, held) * (f * phi + f**2 / 2)
        return mp.npdf(z) * total / 2

    return mp.quad(both, mp.linspace(-14, 14, 8), method="gauss-legendre")


def test_the_state_is_a_fixed_point_to_all_its_digits():
    state = numeric.collapsed_state(1, 5, digits=30)
    with mp.workdps(36):
        assert abs(rates(5, state.error, state.share)) < 1e-32
        assert abs(rates(5, state.error * (1 + mp.mpf(1e-29)), state.share)) > 1e-32


@pytest.mark.parametrize(("teacher", "student"), [(1, 19), (3, 11), (1, 333)])
@pytest.mark.parametrize("digits", [1, 12, 40])
def test_more_digits_change_none_of_the_first(teacher, student, digits):
    rough, fine = (numeric.collapsed_state(teacher, student, digits=d) for d in (digits, 60))
    with mp.workdps(70):
        for name in ("error", "share"):
            assert abs(getattr(rough, name) / getattr(fine, name) - 1) < mp.mpf(10) ** -digits / 10


@pytest.mark.parametrize("student", [1, 3, 9, 13, 25, "inf", "hebb", "matched"])
def test_some_students_have_none(student):
    assert numeric.collapsed_state(1, student) is None


@pytest.mark.parametrize(
    ("teacher", "student"), [("inf", 5), (Teacher(weights=[2, 1]), 5), (1, "perceptron")], ids=str
)
def test_other_pairs_are_refused(teacher, student):
    with pytest.raises(InputError, match="majority teacher and rule"):
        numeric.collapsed_state(teacher, student)


@pytest.mark.parametrize(
    ("teacher", "student"), [(Teacher(1, flip=0.001), 5), (Teacher(1, noise=0.25), 7)], ids=str
)
def test_a_noisy_teacher_has_the_state_of_the_plain_ode(teacher, student):
    def plus(field):
        return teacher.label_probability(FLOAT, field)

    state = numeric.collapsed_state(teacher, student, digits=12)
    a = few_inputs.follow([1, 0], few_inputs.rule_6(student), [0.93, 0.35], 1e4, plus)
    assert float(state.error) == pytest.approx(few_inputs.error_of([1, 0], a), rel=1e-8)


def test_limits():
    with pytest.raises(InputError, match="student"):
        numeric.collapsed_state(1, 10_003)
    with pytest.raises(InputError, match="digits"):
        numeric.collapsed_state(1, 5, digits=1001)


def test_the_callers_precision_is_left_alone():
    with mp.workdps(5):
        low = numeric.collapsed_state(1, 7).error
        assert mp.dps == 5
    assert mpmath.nstr(low, 30) == mpmath.nstr(numeric.collapsed_state(1, 7).error, 30)


def test_an_exit_ends_in_the_collapsed_state_and_takes_longer_in_a_larger_network():
    [small], [large] = (numeric.plateau_exits(1, 21, size) for size in (51, 401))
    assert small.error == pytest.approx(float(numeric.collapsed_state(1, 21).error), rel=1e-4)
    assert small.lifetime < 1e4 < 1e12 < large.lifetime
    assert numeric.plateau_exits(1, 21, 51, gaussian_background=True) == []
    assert numeric.plateau_exits(1, 21, 1) == []


def test_equal_weights_part_into_a_fixed_point_of_the_plain_ode():
    [way] = numeric.plateau_exits(3, 11, 51, gaussian_background=True)
    a = few_inputs.follow([1, 1, 1], few_inputs.rule_6(11), [0.65, 0.64, 0.35], 1e4)
    assert a[0] == pytest.approx(a[1])
    assert way.error == pytest.approx(few_inputs.error_of([1, 1, 1], a), rel=1e-4)


def test_a_rule_has_the_exit_of_the_student_that_it_spells_out():
    rule = Rule(sympy.sqrt(Q) * numeric.Upsilon(5) / R)
    [spelled] = numeric.plateau_exits(1, rule, 51, alpha=100)
    [way] = numeric.plateau_exits(1, 5, 51)
    assert (spelled.error, spelled.barrier) == pytest.approx((way.error, way.barrier), rel=1e-3)


@pytest.mark.parametrize("student", ["inf", "perceptron"])
def test_a_student_that_never_rests_has_no_exits_to_follow(student):
    with pytest.raises(AccuracyError, match="does not come to rest"):
        numeric.plateau_exits(1, student, 51, alpha=100)
