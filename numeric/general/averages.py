"""The three averages over the stability φ that drive the overlap and the length under a rule."""

import math
from functools import cache
from typing import NamedTuple

import gmpy2
import numpy as np
import sympy
from numpy.typing import NDArray

import symbolic
from numeric.arithmetic import FLOAT, Arithmetic, Number, array_arithmetic
from numeric.general.evaluation import evaluator, switches
from numeric.general.quadrature import Integrand, Panels, Unresolved, integrate, zeros
from numeric.precision import size_in_bits
from numeric.rules import PHI, Q, R, Rule, V
from symbolic.inputs.errors import AccuracyError
from symbolic.teachers import Teacher

DIGITS_IN_FLOAT = 10
"""Up to here float64 is tried first."""

MAX_DEPTH = 1e7
"""Tails are followed down to a probability of exp(−MAX_DEPTH)."""

_FLOAT_VARIANCE = 1e-8
_FLOAT_DEPTH = 650
_LARGEST_FIELD = 100  # a rule that is zero for all |φ| below this is zero


class Averages(NamedTuple):
    """Of f = F/√Q, as gmpy2 numbers."""

    gain: Number
    """⟨f Υ⟩, with the teacher's Υ of (7)."""
    square: Number
    """⟨f²⟩."""
    stability: Number
    """⟨f φ⟩."""
    gain_size: Number
    """⟨|f Υ|⟩, to which the error of `gain` is relative."""


def averages(
    teacher: Teacher, rule: Rule, overlap: gmpy2.mpq, digits: int, log_q: float = 0.0
) -> Averages:
    """Each to 10^−digits of the average of its integrand's absolute value.

    Only for the sphere may |`overlap`| be 1.
    """
    variance = 1 - overlap**2
    narrowness = _bits_below_one(variance)
    precise = 64 * math.ceil((3.33 * digits + narrowness + 80) / 64)
    # A rule may cancel within itself, which looks like roughness until there are enough bits.
    choices = [precise, 2 * precise + 2 * _bits_below_one(overlap)]
    if digits <= DIGITS_IN_FLOAT and _float_resolves(teacher, rule, variance, log_q):
        choices.insert(0, FLOAT.bits)
    for bits in choices:
        with array_arithmetic(bits) as ar:
            fields = (_Sphere if teacher.spherical else _Levels)(teacher, overlap, ar)
            try:
                return _with_tails(fields, rule, digits, log_q, narrowness)
            except Unresolved as failure:
                phi = fields.phi(failure.label, failure.point)
                problem = f"{failure.problem} near φ = {round(float(phi), 6) + 0:g}"
    length = f", Q = {float(gmpy2.exp(log_q)):.3g}" if rule.expression.has(Q) else ""
    raise AccuracyError(f"the rule {rule} {problem}, at R = {float(overlap):.6g}{length}")


def expected_seconds(teacher: Teacher, rule: Rule, digits: int) -> float:
    """A rough cost of `averages` on a modest core, from a count of its operations."""
    visible = math.sqrt(teacher.squared_norm * (digits + 10))
    terms = 8 if teacher.spherical else min(len(teacher.margins), visible)
    operations = 1 + sympy.count_ops(rule.expression) / 10
    return float(terms * operations * (0.01 + 2.5 * (digits / 1000) ** 2.3))


def _float_resolves(teacher: Teacher, rule: Rule, variance: gmpy2.mpq, log_q: float) -> bool:
    """Near R = 1 float64 blurs the peaks of (4), and any rule that subtracts R from 1 itself."""
    if variance > _FLOAT_VARIANCE or not teacher.spherical:
        return bool(variance > _FLOAT_VARIANCE)
    with np.errstate(all="ignore"):
        v = FLOAT.number(variance)
        phi = np.append(np.sqrt(v) * np.array([-1.3, 0.4, 2.1]), [0.4, 2.1])
        f, nudged = (
            evaluator(rule.relative_step, FLOAT)({PHI: phi, R: overlap, V: v, Q: np.exp(log_q)})
            for overlap in np.sqrt(1 - v) - np.array([0, 1e-15])
        )
        return bool(np.all(abs(f - nudged) <= 1e-11 * abs(f)))


class _Fields:
    """The joint law of φ and the teacher's field, as a sum of terms in a variable x."""

    centres: Number
    spread: Number

    def __init__(self, teacher: Teacher, overlap: gmpy2.mpq, ar: Arithmetic) -> None:
        self.ar = ar
        self.overlap, self.variance = ar.number(overlap), ar.number(1 - overlap**2)
        self.deviation = self.variance**0.5

    def phi(self, term: NDArray[np.intp] | int, x: Number) -> Number:
        return self.centres[term] + self.spread * x

    def normal(self, x: Number) -> Number:
        peak = 1 / self.ar.sqrt(2 * self.ar.pi)
        return peak * self.ar.exp(-x * x / 2)

    def edges(self, depth: float) -> tuple[list[list[Number]], Number]:
        """Panel edges for each term, out to a probability exp(−depth); and the rounding of x."""
        raise NotImplementedError

    def densities(self, term: NDArray[np.intp], x: Number) -> tuple[Number, Number]:
        """The density of x, and the same times the mean of |b| − Rφ."""
        raise NotImplementedError


class _Levels(_Fields):
    """Eq. (4): with probability w_k, |b| = μ_k and φ = Rμ_k + x √(1−R²) for a standard normal x."""

    def __init__(self, teacher: Teacher, overlap: gmpy2.mpq, ar: Arithmetic) -> None:
        super().__init__(teacher, overlap, ar)
        self.levels, self.weights, self.log_weights = _levels(teacher, ar)
        self.centres, self.spread = self.overlap * self.levels, self.deviation

    def edges(self, depth: float) -> tuple[list[list[Number]], Number]:
        reach = np.sqrt(2 * (depth + self.log_weights[self.log_weights > -depth]))
        edges = self.ar.number(np.outer(reach, np.linspace(-1, 1, 9)))
        return [list(row) for row in edges], abs(self.centres) / self.spread + reach[0]

    def densities(self, term: NDArray[np.intp], x: Number) -> tuple[Number, Number]:
        density = self.weights[term] * self.normal(x)
        upsilon = self.variance * self.levels[term] - self.overlap * self.deviation * x
        return density, density * upsilon


class _Sphere(_Fields):
    """A normal b, for which x = φ has the density 2 N(φ) H(−Rφ/√(1−R²))."""

    def __init__(self, teacher: Teacher, overlap: gmpy2.mpq, ar: Arithmetic) -> None:
        super().__init__(teacher, overlap, ar)
        self.centres, self.spread = ar.number(np.zeros(1)), 1

    def edges(self, depth: float) -> tuple[list[list[Number]], Number]:
        reach = self.ar.number(math.copysign(math.sqrt(2 * depth), self.overlap))
        unit = reach * (self.deviation or 1) / 4
        edges = [unit * step for step in range(-4 if self.deviation else 0, 4)]
        while abs(3 * edges[-1]) < abs(reach):
            edges.append(3 * edges[-1])
        return [[*edges, reach]], np.array([abs(unit)])

    def densities(self, term: NDArray[np.intp], x: Number) -> tuple[Number, Number]:
        normal, scaled = self.normal(x), self.overlap * x / self.deviation
        tail = self.ar.erfc(-scaled * self.ar.sqrt(self.ar.number(0.5)))
        return normal * tail, 2 * self.deviation * normal * self.normal(scaled)


def _with_tails(
    fields: _Fields, rule: Rule, digits: int, log_q: float, narrowness: int
) -> Averages:
    """Widen the range until what lies beyond it cannot matter.

    Accuracy is relative, and a rule may act only in a far tail, or grow there.
    """
    ar = fields.ar
    q = ar.exp(ar.number(log_q))
    if not 0 < q < math.inf:
        raise Unresolved("has driven Q out of range", 0, 0)
    given, largest = {R: fields.overlap, V: fields.variance, Q: q}, ar.number(1)

    def on_fields(expression: sympy.Expr) -> Integrand:
        evaluate = evaluator(expression, ar)
        return lambda term, x: evaluate(given | {PHI: fields.phi(term, x)})

    def integrand(term: NDArray[np.intp], x: Number) -> Number:
        nonlocal largest
        f, (density, pull) = on_fields(rule.relative_step)(term, x), fields.densities(term, x)
        largest = max(largest, abs(f).max())
        return np.array([f * pull, f * f * density, f * fields.phi(term, x) * density])

    least_depth = digits * math.log(10) + 5
    depth, largest_before = least_depth + 10 + 1.5 * narrowness, math.inf
    while depth < (_FLOAT_DEPTH if ar is FLOAT else MAX_DEPTH):
        edges, magnitude = fields.edges(depth)
        blur = magnitude * ar.number(2) ** (5 - ar.bits)
        for switch in switches(rule.relative_step):
            for term, x in zeros(on_fields(switch), Panels.between(edges), blur, ar):
                edges[term].append(x)
        values, sizes = integrate(integrand, Panels.between(edges), digits, blur, ar)
        if sizes[1]:
            needed = least_depth + float(gmpy2.log(largest**2 / sizes[1]))
        elif rule.relative_step.xreplace({key: _exactly(x) for key, x in given.items()}) == 0:
            needed = 0
        else:
            needed = float(_LARGEST_FIELD / fields.spread) ** 2 / 2
        if needed <= depth:
            return Averages(*map(gmpy2.mpfr, (*values, sizes[0])))
        if gmpy2.log(largest / largest_before) > depth / 3:
            raise Unresolved("grows too fast to be averaged", 0, max(edges[0], key=abs))
        depth, largest_before = needed + 10 if needed < 1.5 * depth else 4 * depth, largest
    if ar is FLOAT:
        raise Unresolved("underflows", 0, 0)
    raise AccuracyError(
        f"at 1 − R² = {float(fields.variance):.3g} the rule {rule} acts only on examples rarer "
        f"than exp(−{MAX_DEPTH:g}), which cannot be resolved; take a smaller overlap"
    )


@cache
def _levels(teacher: Teacher, ar: Arithmetic) -> tuple[Number, Number, NDArray[np.float64]]:
    weights = symbolic.level_weights(teacher.squared_norm)
    levels = ar.number(np.array(teacher.margins, float)) / ar.number(teacher.squared_norm) ** 0.5
    logs = np.array([float(gmpy2.log(weight)) for weight in weights])
    return levels, ar.number(np.array(weights)), logs


def _exactly(x: Number) -> sympy.Rational:
    return sympy.Rational(*map(int, x.as_integer_ratio()))


def _bits_below_one(x: gmpy2.mpq) -> int:
    return size_in_bits(1 / x) if x else 0
