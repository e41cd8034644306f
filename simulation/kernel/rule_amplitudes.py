"""Compiling a user's `Rule` into an amplitude, by walking its expression tree."""

import math
import operator
from collections.abc import Callable
from functools import cache, reduce
from typing import Any, NamedTuple

import sympy
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from numeric.floats import Floats
from numeric.rules import ALPHA, PHI, Q, R, Rule, UpsilonAt, V
from numeric.students import Optimal
from simulation.kernel.amplitudes import amplitude_address, amplitude_constants, upsilon_by
from simulation.kernel.learning_step import ALPHA as ALPHA_ROW
from simulation.kernel.learning_step import (
    CONSTANTS,
    HEBB_STEP,
    LAST_LENGTH,
    LAST_OVERLAP,
    LAST_PHI,
    TIE,
    geometry,
    new_ledger,
    take_step,
)
from simulation.simd.compiling import callback, inlined
from simulation.simd.lanes import LANES, REALS, Lanes, at_least, call, load, sqrt, store, where
from simulation.simd.special_functions import (
    acos,
    asin,
    atan,
    cosh,
    erf,
    erfc,
    exp,
    log,
    sinh,
    tanh,
)
from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError
from symbolic.teachers import Teacher

_LENGTH = sympy.Dummy("length", positive=True)
_LEDGER = sympy.Dummy("ledger")

_MAX_MULTIPLIED_POWER = 64
"""Up to here a power is repeated multiplication, which is faster than exp(y ln x)."""

_LEAST_SQUARE = 1e-100
"""Stands for R² = 0 where Υ's argument Rφ is divided by R."""


class _Spare(NamedTuple):
    address: int
    """Of the built-in amplitude."""
    row: int
    """Where its spare ledger begins, within the rule's own."""


@cache
def _spare_ledgers(rule: Rule) -> dict[Optimal, Floats]:
    """One for each Υ in the rule, on which the built-in amplitude computes it."""
    priors = sorted({node.prior for node in rule.relative_step.atoms(UpsilonAt)}, key=str)
    return {each: new_ledger(1, LANES, amplitude_constants(each)) for each in map(Optimal, priors)}


def rule_constants(rule: Rule) -> tuple[float, ...]:
    """The constants in a rule's ledger: its spare ledgers, one after the other."""
    return tuple(*ledger.flat for ledger in _spare_ledgers(rule).values())


@cache
def compile_rule(rule: Rule) -> Any:
    """The rule as the kernel calls it: see `simulation.kernel.amplitudes`."""
    expression = rule.relative_step.xreplace({Q: _LENGTH**2})
    spares, row = {}, CONSTANTS
    for student, spare in _spare_ledgers(rule).items():
        spares[student.prior], row = _Spare(amplitude_address(student), row), row + len(spare)

    @intrinsic  # type: ignore[untyped-decorator]
    def relative_step(
        typing: Any, ledger: Any, phi: Any, overlap: Any, variance: Any, length: Any, alpha: Any
    ) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            symbols = dict(zip((_LEDGER, PHI, R, V, _LENGTH, ALPHA), values, strict=True))
            return _Translator(context, builder, symbols, spares).value(expression)

        return REALS(ledger, phi, overlap, variance, length, alpha), emit

    def amplitude(ledger: Floats) -> int:
        phi, overlap, variance, norm = geometry(ledger)
        phi, length = where(abs(phi) < TIE, 0, phi), norm / load(ledger, HEBB_STEP)
        step = relative_step(ledger, phi, overlap, variance, length, load(ledger, ALPHA_ROW))
        due = take_step(ledger, norm * step)
        store(ledger, LAST_PHI, phi)
        store(ledger, LAST_OVERLAP, overlap)
        store(ledger, LAST_LENGTH, length)
        return due

    return callback(amplitude, cache=False)


@inlined
def _upsilon(address: int, ledger: Floats, field: Lanes, variance: Lanes) -> Lanes:
    overlap = sqrt(at_least(1 - variance, _LEAST_SQUARE))
    return upsilon_by(address, ledger, overlap, variance, field / overlap)


# Truth is 1 or 0, and NaN where it is undefined. All of these pass a NaN on, so that a rule that is
# undefined somewhere does not silently become 0 there.
@inlined
def _compare(x: Lanes, y: Lanes, below: Lanes, equal: Lanes, above: Lanes) -> Lanes:
    return where(x < y, below, where(x > y, above, where(x == y, equal, math.nan)))


@inlined
def _both(x: Lanes, y: Lanes) -> Lanes:
    return where((x == 0) | (y == 0), 0, x * y)


@inlined
def _either(x: Lanes, y: Lanes) -> Lanes:
    return where((x == 1) | (y == 1), 1, x + y)


def _as_comparison(node: sympy.Basic) -> tuple[Any, ...] | None:
    """The arguments of `_compare` for a function with a kink or a jump."""
    match node, node.args:
        case sympy.sign(), (x,):
            return x, 0, -1, 0, 1
        case sympy.Heaviside(), (x, at_zero):
            return x, 0, 0, at_zero, 1
        case sympy.Not(), (x,):
            return x, 0, 0, 1, 0
        case sympy.Lt() | sympy.Gt(), _:
            return node.lts, node.gts, 1, 0, 0
        case sympy.Le() | sympy.Ge(), _:
            return node.lts, node.gts, 1, 1, 0
    return None


@inlined
def _max(x: Lanes, y: Lanes) -> Lanes:
    return _compare(x, y, y, x, x)


@inlined
def _min(x: Lanes, y: Lanes) -> Lanes:
    return _compare(x, y, x, x, y)


_UNARY = {sympy.exp: exp, sympy.log: log, sympy.erf: erf, sympy.erfc: erfc, sympy.Abs: abs}
_UNARY |= {sympy.sinh: sinh, sympy.cosh: cosh, sympy.tanh: tanh}
_UNARY |= {sympy.asin: asin, sympy.acos: acos, sympy.atan: atan}
_FOLDED = {sympy.Add: operator.add, sympy.Mul: operator.mul, sympy.Max: _max, sympy.Min: _min}
_FOLDED |= {sympy.And: _both, sympy.Or: _either}
_C_LIBRARY = {"sin", "cos"}


class _Translator:
    """Writes the instructions for an expression, each distinct subexpression once."""

    def __init__(
        self,
        context: Any,
        builder: Any,
        symbols: dict[sympy.Basic, Any],
        spares: dict[Teacher, _Spare],
    ) -> None:
        self._spares = spares
        self._context, self._builder, self._symbols = context, builder, symbols
        self.value = cache(self._translate)

    def _translate(self, node: sympy.Basic) -> Any:
        if node.is_Symbol:
            return self._symbols[node]
        if isinstance(node, UpsilonAt):
            return self._upsilon(node)
        if node.is_number and not node.has(UpsilonAt):
            return self._context.get_value_type(REALS)(_real_constant(node))
        if node.is_Pow:
            return self._power(*node.args)
        if node.is_Piecewise:
            result = self.value(node.args[-1].expr)
            for case, condition in reversed(node.args[:-1]):
                truth, half, value = map(self.value, (condition, sympy.S.Half, case))
                result = self._apply(_compare, truth, half, result, result, value)
            return result
        if comparison := _as_comparison(node):
            return self._apply(_compare, *map(self.value, sympy.Tuple(*comparison)))
        values = [self.value(argument) for argument in node.args]
        if node.func in _UNARY:
            return self._apply(_UNARY[node.func], *values)
        if node.func in _FOLDED:
            return reduce(lambda x, y: self._apply(_FOLDED[node.func], x, y), values)
        if node.func.__name__ in _C_LIBRARY:
            return self._lane_by_lane(node.func.__name__, *values)
        raise InputError(f"the rule's {shown(node)} cannot be compiled; write it more simply")

    def _power(self, base: sympy.Expr, exponent: sympy.Expr) -> Any:
        x = self.value(base)
        if not ((2 * exponent).is_Integer and abs(exponent) <= _MAX_MULTIPLIED_POWER):
            y = self.value(exponent)
            # exp(y ln x) is NaN for x < 0, which is wrong only where y is whole.
            if base.is_positive or exponent.is_integer is False:
                return self._apply(exp, self._apply(operator.mul, y, self._apply(log, x)))
            return self._lane_by_lane("pow", x, y)
        factors = [x] * int(abs(exponent)) + [self._apply(sqrt, x)] * (exponent.q - 1)
        power = reduce(lambda x, y: self._apply(operator.mul, x, y), factors)
        return power if exponent > 0 else self._apply(operator.truediv, x.type(1.0), power)

    def _upsilon(self, node: UpsilonAt) -> Any:
        (address, row), whole = self._spares[node.prior], ir.IntType(64)
        ledger = self._builder.gep(self._symbols[_LEDGER], [whole(row * LANES)])
        kinds = types.int64, types.CPointer(types.float64), REALS, REALS
        values = map(self.value, node.args[1:])
        return self._apply(_upsilon, whole(address), ledger, *values, kinds=kinds)

    def _apply(self, function: Callable[..., Any], *values: Any, kinds: Any = None) -> Any:
        typing = self._context.typing_context
        callee = typing.resolve_value_type(function)
        signature = typing.resolve_function_type(callee, kinds or (REALS,) * len(values), {})
        return self._context.get_function(callee, signature)(self._builder, values)

    def _lane_by_lane(self, name: str, *values: Any) -> Any:
        builder, result = self._builder, values[0]
        for lane in map(ir.IntType(32), range(LANES)):
            number = call(builder, name, *(builder.extract_element(x, lane) for x in values))
            result = builder.insert_element(result, number, lane)
        return result


def _real_constant(node: sympy.Expr) -> float:
    number = node.evalf(20)
    if not (number.is_real and math.isfinite(number)):
        raise InputError(
            f"the rule's constant {shown(node)} cannot be compiled; it must be real and below 1e308"
        )
    return float(number)
