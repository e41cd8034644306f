"""The drift, its roots and the learning curve under any `Rule`."""

import math
from dataclasses import dataclass
from fractions import Fraction

import mpmath
import numpy as np
import sympy
from gmpy2 import mpq

from numeric.arithmetic import Number, fast_arithmetic
from numeric.courses import Course
from numeric.floats import Floats, numpy_defaults
from numeric.general.averages import averages, expected_seconds
from numeric.general.curve.limit import rule_course
from numeric.general.roots import rule_root_variances
from numeric.general.work import counted
from numeric.limits import refuse_if_slow
from numeric.precision import Exact, as_mpf, bits_for, size_in_bits, to_digits
from numeric.rules import PHI, Q, R, Rule, UpsilonAt, V
from symbolic.inputs.errors import AccuracyError
from symbolic.teachers import Teacher

_MAX_CANCELLED_BITS = 500
"""A drift whose two terms agree to more bits than this is probably zero, and is refused."""


class _Zero(Exception):
    """The rule vanishes wherever the teacher puts examples."""


@dataclass(frozen=True)
class GeneralEngine:
    teacher: Teacher
    rule: Rule

    def drift(self, overlap: Fraction, digits: int) -> mpmath.mpf:
        self.rule.refuse_schedule("drift")
        with counted(f"the drift of the rule {self.rule}") as work:
            work.place = f"R = {float(overlap):.6g}"
            return _drift(self.teacher, self.rule, overlap, digits)

    def float_drift(self, overlap: Floats) -> Floats:
        values = [float(self.drift(Fraction(r), 15)) for r in overlap.ravel().tolist()]
        return np.array(values).reshape(overlap.shape)

    @numpy_defaults
    def root_variances(self, digits: int) -> list[Exact]:
        self.rule.refuse_schedule("fixed point")
        return rule_root_variances(self.teacher, self.rule, digits)

    def course(self, alpha: Floats, start: Fraction | None) -> Course:
        return rule_course(self.teacher, self.rule, alpha, start)


def _drift(teacher: Teacher, rule: Rule, overlap: Fraction, digits: int) -> mpmath.mpf:
    """dR²/dα = 2⟨RFΥ⟩ − ⟨(RF)²⟩ at Q = 1, from eq. (3).

    It is formed from the product RF, so that a rule with a factor 1/R, like (6), has a value at 0.
    """
    product = Rule(_times_overlap(rule.expression.subs(Q, 1)), name=rule.name)
    if overlap == 1 and rule.expression.has(UpsilonAt):
        raise AccuracyError(f"Υ in the rule {rule} jumps at R = 1; ask for an overlap just below 1")
    if overlap == 1 and teacher.dilution:
        return _drift_at_one(teacher, product, digits)
    most_bits = bits_for(digits) + _MAX_CANCELLED_BITS + size_in_bits(1 / (1 - overlap or 1))

    def evaluate(bits: int) -> tuple[Number, Number]:
        if bits > most_bits:
            raise AccuracyError("the drift cannot be told from zero, so no digit of it is known")
        working = math.ceil(bits * math.log10(2))
        refuse_if_slow(expected_seconds(teacher, rule, working))
        gain, square, _, gain_size = averages(teacher, product, mpq(overlap), working)
        if not square:
            raise _Zero
        with fast_arithmetic(bits + 8):
            return 2 * gain - square, 2 * gain_size + square

    try:
        return to_digits(digits, evaluate, spare_bits=16)
    except _Zero:
        return mpmath.mpf(0)


def _times_overlap(amplitude: sympy.Expr) -> sympy.Expr:
    """RF, with R taken into a sum that has a term in 1/R. Expanding more would cause cancelling."""
    if amplitude.is_Add:
        return sympy.Add(*map(_times_overlap, amplitude.args))
    for factor in sympy.Mul.make_args(amplitude):
        if factor.is_Add and factor.has(1 / R):
            return amplitude / factor * _times_overlap(factor)
    return R * amplitude


def _drift_at_one(teacher: Teacher, rule: Rule, digits: int) -> mpmath.mpf:
    """At R = 1 the stability sits exactly on a level, and Υ vanishes there."""
    total = sympy.S.Zero
    for margin in teacher.margins:
        level = margin / sympy.sqrt(teacher.squared_norm)
        with fast_arithmetic(bits_for(digits + 20)) as ar:
            weight = sympy.Float(as_mpf(teacher.level_weight(ar, margin)), digits + 20)
        value = _value_at(rule.expression, {R: 1, V: 0, PHI: level})
        if value.free_symbols or not value.is_real:
            fault = "jumps" if value.free_symbols else "is not a finite real number"
            raise AccuracyError(
                f"the rule {rule} {fault} at φ = {level}, R = 1; ask for an overlap just below 1"
            )
        total -= weight * value**2 if value != 0 else 0
    try:
        return as_mpf(sympy.Float(total.evalf(digits + 10, strict=True), digits + 10))
    except sympy.PrecisionExhausted:
        raise AccuracyError("the drift at R = 1 cannot be told from zero") from None


def _value_at(amplitude: sympy.Expr, point: dict[sympy.Symbol, sympy.Expr]) -> sympy.Expr:
    """The value, with an unknown for each jump at `point`, whose side depends on the way there."""

    def at_point(expression: sympy.Expr) -> sympy.Expr:
        return expression.subs(point, simultaneous=True).expand()

    switches = {node: node.args[0] for node in amplitude.atoms(sympy.Heaviside, sympy.sign)}
    switches |= {node: node.lhs - node.rhs for node in amplitude.atoms(sympy.Rel)}
    try:
        unknown = {node: sympy.Dummy() for node, side in switches.items() if at_point(side) == 0}
        return at_point(amplitude.xreplace(unknown))
    except TypeError, ValueError:  # sympy will not compare what is not a real number
        return sympy.nan
