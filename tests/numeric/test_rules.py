"""Reading a rule: what is accepted, what is refused, and how it is evaluated."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from numeric import ADATRON, PERCEPTRON, PHI, Q, R, Rule, V
from numeric.arithmetic import FLOAT, array_arithmetic
from numeric.general.evaluation import evaluator
from numeric.rules import FUNCTIONS
from numeric.students import Optimal, read_student
from symbolic import Teacher
from symbolic.inputs.errors import InputError

ROOT = sp.sqrt(Q)


@pytest.mark.parametrize(
    ("expression", "named"),
    [
        ("exp(-phi)", "sympy expression"),
        (PHI > 0, "sympy expression"),
        (sp.Symbol("eta") * PHI, "unknown symbol eta"),
        (sp.gamma(PHI), "gamma"),
        (sp.Function("f")(PHI), "uses f"),
        (sp.Integral(PHI, (PHI, 0, R)), "Integral"),
        (sp.I * PHI, "contains I"),
        (float("nan"), "contains nan"),
        (sp.oo * PHI, "contains oo"),
        (sp.Piecewise((1, PHI < 0)), "cover every case"),
    ],
)
def test_refusals_name_the_cause(expression, named):
    with pytest.raises(InputError, match=named):
        Rule(expression)


def test_text_is_not_a_formula():
    with pytest.raises(InputError, match="student must be"):
        read_student("Heaviside(-phi)", 99)


def test_own_symbols_and_decimals_are_adopted():
    phi, overlap = sp.symbols("phi R")
    assert Rule(0.1 * phi * sp.sqrt(1 - overlap**2)).expression == PHI * sp.sqrt(V) / 10


def test_rules_hash_and_pickle():
    copy = pickle.loads(pickle.dumps(ADATRON))
    assert {copy: 1}[ADATRON] == 1
    assert str(copy) == "adatron"


@pytest.mark.parametrize(
    ("value", "student"),
    [
        (" Perceptron ", PERCEPTRON),
        ("ADATRON", ADATRON),
        (sp.exp(-PHI), Rule(sp.exp(-PHI))),
        (Rule(3), Rule(3)),
        (sp.Integer(3), Optimal(Teacher(3))),
        (sp.oo, Optimal(Teacher("inf"))),
    ],
)
def test_read_student(value, student):
    assert read_student(value, 99) == student


def test_built_in_students_need_no_sympy():
    script = (
        "import sys; from numeric.students import read_student as read;"
        "read(3, 9), read('hebb', 9); sys.exit('sympy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("expression", "scale_free"),
    [
        (ROOT * PHI + ROOT, True),
        (sp.Max(0, -ROOT * PHI), True),
        (sp.Piecewise((ROOT, ROOT * PHI < 0), (0, True)), True),
        (ROOT * sp.Heaviside(-Q * PHI), True),
        (sp.sqrt(Q * PHI**2 + Q), True),
        (sp.Heaviside(-PHI), False),
        (sp.Max(0, 1 - ROOT * PHI), False),
        (ROOT * sp.Heaviside(1 - ROOT * PHI), False),
        (sp.Piecewise((ROOT, Q < 1), (0, True)), False),
        (ROOT * sp.exp(-Q), False),
    ],
)
def test_scale_freedom(expression, scale_free):
    rule = Rule(expression)
    assert rule.scale_free == scale_free
    point = {PHI: sp.Rational(-1, 3), Q: 7}
    assert (rule.relative_step * ROOT - rule.expression).subs(point).equals(0)


EXPRESSIONS = [
    *(f(PHI / 2 + R) for f in FUNCTIONS if f not in (sp.Piecewise, sp.Max, sp.Min)),
    sp.Max(PHI, R, V) - sp.Min(PHI, Q - 2),
    sp.Piecewise((PHI, (PHI < 0) & (R >= 0)), (sp.pi, (PHI > R) | (Q <= 1)), (Q**PHI, True)),
]


@pytest.mark.parametrize("expression", EXPRESSIONS, ids=str)
@given(phi=st.integers(-63, 63))
def test_evaluation_agrees_with_sympy(expression, phi):
    point = {PHI: phi / 64, R: 0.5, V: 0.75, Q: 2.0}
    true = expression.subs({symbol: sp.Rational(value) for symbol, value in point.items()}).n(60)
    for bits, tolerance in ((53, 1e-14), (192, 1e-55)):
        with array_arithmetic(bits) as precision:
            values = {symbol: precision.number(value) for symbol, value in point.items()}
            values[PHI] = np.array([values[PHI]])
            (got,) = evaluator(expression, precision)(values)
        assert abs(sp.Rational(*map(int, got.as_integer_ratio())) - true) <= tolerance


@pytest.mark.parametrize("tail", [sp.erfc(-PHI), 1 + sp.erf(PHI), 1 - sp.erf(-PHI)])
def test_normal_tails_do_not_cancel(tail):
    got = evaluator(Rule(ROOT * tail).relative_step, FLOAT)({PHI: np.float64(-10)})
    assert got == pytest.approx(float(sp.erfc(10)), rel=1e-13, abs=0)


@pytest.mark.parametrize("outer", [sp.sign, sp.Heaviside, lambda x: sp.Max(0, x)])
def test_what_is_not_real_is_not_hidden(outer):
    with np.errstate(all="ignore"):
        assert np.isnan(evaluator(outer(sp.log(PHI)), FLOAT)({PHI: np.float64(-1)}))
