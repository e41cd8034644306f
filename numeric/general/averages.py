"""The three averages over the stability φ that drive the overlap and the length under a rule."""

import math
from functools import lru_cache
from typing import NamedTuple

import gmpy2
import numpy as np
import sympy
from numpy.typing import NDArray

from numeric.arithmetic import FLOAT, Number, array_arithmetic
from numeric.general.evaluation import Values, evaluator, operations
from numeric.general.features.in_phi import (
    TOO_NARROW,
    Breaks,
    Line,
    blurred,
    calm_panels,
    largest_near,
    rounding,
)
from numeric.general.fields import Fields, fields_of
from numeric.general.quadrature import Unresolved, integrate
from numeric.general.work import spend
from numeric.precision import size_in_bits
from numeric.rules import ALPHA, PHI, Q, R, Rule, UpsilonAt, V
from symbolic.inputs.errors import AccuracyError
from symbolic.teachers import Teacher

DIGITS_IN_FLOAT = 10
"""Up to here float64 is tried first."""

MAX_DEPTH = 1e7
"""Tails are followed down to a probability of exp(−MAX_DEPTH). MPFR underflows not far beyond."""

_FLOAT_DEPTH = 650
"""The same in float64, which underflows at exp(−708)."""

_FLOAT_VARIANCE = 1e-8
"""Below this 1 − R², a peak of (4) is narrower than 1e-4, and float64 has only 12 digits in it."""

_SPARE_BITS = 80
"""For what a rule's own arithmetic may lose."""

_CAUTION = 300
"""The stretch that rounding may hide is drawn about this much wider than rounding typically is."""

_LARGEST_FIELD = 100
"""A rule that is zero for all |φ| below this counts as zero."""

_DENSITY_OPERATIONS = 100
"""What the densities and the quadrature's own sums cost, counted like the nodes of a rule."""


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
    teacher: Teacher,
    rule: Rule,
    overlap: gmpy2.mpq,
    digits: int,
    log_q: float = 0.0,
    log_alpha: float = 0.0,
) -> Averages:
    """Each to 10^−digits of the average of its integrand's absolute value.

    Only for the sphere may |`overlap`| be 1.
    """
    variance = 1 - overlap**2
    narrowness = _bits_below_one(variance)
    # Whole words, so that few precisions occur and their quadrature rules are reused.
    precise = 64 * math.ceil((digits * math.log2(10) + narrowness + _SPARE_BITS) / 64)
    # A rule may cancel within itself, which looks like roughness until there are enough bits.
    choices = [precise, 2 * precise + 2 * _bits_below_one(overlap)]
    if digits <= DIGITS_IN_FLOAT and _float_resolves(teacher, rule, variance, log_q, log_alpha):
        choices.insert(0, FLOAT.bits)
    for bits in choices:
        with array_arithmetic(bits) as ar:
            fields = fields_of(teacher, overlap, ar)
            q, alpha = ar.exp(ar.number(np.array([log_q, log_alpha])))
            given = {R: fields.overlap, V: fields.variance, Q: q, ALPHA: alpha}
            try:
                return _with_tails(fields, rule, given, digits, narrowness)
            except Unresolved as failure:
                phi = fields.centres[failure.label] + fields.spread * failure.point
                problem = f"{failure.problem} near φ = {round(float(phi), 6) + 0:g}"
    place = f"R = {float(overlap):.6g}"
    place += f", Q = {float(q):.3g}" if rule.expression.has(Q) else ""
    place += f", α = {float(alpha):.6g}" if rule.scheduled else ""
    raise AccuracyError(f"the rule {rule} {problem}, at {place}")


def expected_seconds(teacher: Teacher, rule: Rule, digits: int) -> float:
    """A rough cost of `averages` on a modest core, fitted to smooth rules, to refuse in advance."""
    visible = math.sqrt(teacher.squared_norm * (digits + 10))  # levels with a weight that shows
    terms = 8 if teacher.spherical else min(len(teacher.margins), visible)
    length = (
        1 + (sympy.count_ops(rule.expression) + 20 * len(rule.expression.atoms(UpsilonAt))) / 10
    )
    return float(terms * length * (0.01 + 2.5 * (digits / 1000) ** 2.3))


def _float_resolves(
    teacher: Teacher, rule: Rule, variance: gmpy2.mpq, log_q: float, log_alpha: float
) -> bool:
    """Near R = 1 float64 blurs the peaks of (4), and any rule that subtracts R from 1 itself.

    The sphere has no peaks, so there it is enough that the rule does not feel the last bits of R.
    """
    if variance > _FLOAT_VARIANCE or not teacher.spherical:
        return bool(variance > _FLOAT_VARIANCE)
    if _subtracts_overlap(rule.relative_step):
        return False
    with np.errstate(all="ignore"):
        v = FLOAT.number(variance)
        phi = np.append(np.sqrt(v) * np.array([-1.3, 0.4, 2.1]), [0.4, 2.1])  # arbitrary probes
        given = {PHI: phi, V: v, Q: np.exp(log_q), ALPHA: np.exp(log_alpha)}
        f, nudged = (
            evaluator(rule.relative_step, FLOAT)(given | {R: overlap})
            for overlap in np.sqrt(1 - v) - np.array([0, rounding(1 / 8, FLOAT)])
        )
        return bool(np.all(abs(f - nudged) <= 10.0 ** -(DIGITS_IN_FLOAT + 1) * abs(f)))


@lru_cache(maxsize=256)
def _subtracts_overlap(expression: sympy.Expr) -> bool:
    """Whether a sum or a comparison in it is of R and constants alone, and nearly 0 at R = 1."""
    sums = [*expression.atoms(sympy.Add), *(x.lhs - x.rhs for x in expression.atoms(sympy.Rel))]
    at_one = [abs(total.subs(R, 1)) for total in sums if total.free_symbols == {R}]
    return any(size.is_finite and size < _FLOAT_VARIANCE for size in at_one)


def _with_tails(
    fields: Fields, rule: Rule, given: Values, digits: int, narrowness: int
) -> Averages:
    """Widen the range until what lies beyond it cannot matter.

    Accuracy is relative, and a rule may act only in a far tail, or grow there. The *depth* of a
    range is minus the logarithm of the probability at its ends.
    """
    ar, step = fields.ar, rule.relative_step
    if not 0 < given[Q] < math.inf:
        raise Unresolved("has driven Q out of range", 0, 0)
    largest = ar.number(1)

    def integrand(term: NDArray[np.intp], x: Number) -> Number:
        nonlocal largest
        spend(operations(step) + _DENSITY_OPERATIONS, x.size, ar)
        f, (density, pull) = line.values(step)(term, x), fields.densities(term, x)
        largest = max(largest, abs(f).max())
        return np.array([f * pull, f * f * density, f * line.phi(term, x) * density])

    # The spare e-folds cover the powers of x in the integrands, and mostly save a second round.
    least_depth = digits * math.log(10) + 5
    # A rule with a huge constant, or a tiny one to divide by, may be that large in a far tail.
    tallest = log_of_extreme_constant(step) if step.has(PHI) else 0
    depth = least_depth + 10 + 1.5 * narrowness + 2 * tallest
    largest_before = math.inf
    while depth < (_FLOAT_DEPTH if ar is FLOAT else MAX_DEPTH):
        edges, magnitude = fields.edges(depth)
        line = Line(given, fields.centres, fields.spread, rounding(magnitude, ar), ar)
        line = blurred(step, line)
        panels, breaks = calm_panels(step, line, edges)
        values, sizes = integrate(integrand, panels, digits, line.blur, ar)
        _check_what_rounding_hides(fields, step, line, breaks, sizes[1] / ar.number(10) ** digits)
        if sizes[1]:
            needed = least_depth + float(gmpy2.log(largest**2 / sizes[1]))
        elif step.xreplace({key: _exactly(x) for key, x in given.items()}) == 0:
            needed = 0
        else:
            needed = float(_LARGEST_FIELD / fields.spread) ** 2 / 2
        if needed <= depth:
            return Averages(*map(gmpy2.mpfr, (*values, sizes[0])))
        # f² then rises by more than two thirds of what the density has fallen.
        if gmpy2.log(largest / largest_before) > depth / 3:
            raise Unresolved("grows too fast to be averaged", 0, max(edges[0], key=abs))
        # Where much more seems needed, the rule's main part is not in view yet: widen by stages.
        depth, largest_before = needed + 10 if needed < 1.5 * depth else 4 * depth, largest
    if ar is FLOAT:
        raise Unresolved("underflows", 0, 0)
    raise AccuracyError(
        f"at 1 − R² = {float(fields.variance):.3g} the rule {rule} acts only on examples rarer "
        f"than exp(−{MAX_DEPTH:g}), which cannot be resolved; take a smaller overlap"
    )


def _check_what_rounding_hides(
    fields: Fields, step: sympy.Expr, line: Line, breaks: Breaks, allowed: Number
) -> None:
    """A window may be so narrow that the rounding of its ends changes ⟨f²⟩, or closes it."""
    if len(breaks) == len({term for term, _ in breaks}):
        return
    (term, low, high), largest = largest_near(step, line, breaks)
    hidden = (largest**2 * fields.densities(term, low)[0] * (high - low))[:, 0]
    if hidden[worst := np.argmax(hidden)] > _CAUTION * allowed:
        raise Unresolved(TOO_NARROW, term[worst, 0], low[worst, 0])


@lru_cache(maxsize=256)
def log_of_extreme_constant(step: sympy.Expr) -> float:
    """|ln| of the constant in it that is furthest from 1 in size."""
    parts = sympy.preorder_traversal(step)
    sizes = [abs(part.evalf()) for part in parts if isinstance(part, sympy.Expr) and part.is_number]
    return float(max((abs(sympy.log(size)) for size in sizes if size), default=0))


def _exactly(x: Number) -> sympy.Rational:
    return sympy.Rational(*map(int, x.as_integer_ratio()))


def _bits_below_one(x: gmpy2.mpq) -> int:
    return size_in_bits(1 / x) if x else 0
