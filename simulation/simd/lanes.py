"""Eight numbers as one, so that compiled formulas read as scalar ones and run as SIMD.

The types are LLVM's generic vectors, which it maps to whatever the processor has. Plain numbers
mix freely with them. Every lane gets the same instructions, so none can tell which lane it is.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model
from numpy.typing import DTypeLike, NDArray

LANES = 8

type Lanes = Any
"""In annotations, a value of type `REALS`, `WORDS` or `MASK`. It exists only in compiled code."""

type Words = NDArray[np.uint64]

_REALS, _WORDS, _MASK, _INDICES = (
    ir.VectorType(element, LANES) for element in (ir.DoubleType(), *map(ir.IntType, (64, 1, 32)))
)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"lanes({element})")


REALS, WORDS, MASK = map(_Vector, (types.float64, types.uint64, types.boolean))

_LLVM_TYPES = {REALS: _REALS, WORDS: _WORDS, MASK: _MASK}
register_model(_Vector)(lambda owner, kind: models.PrimitiveModel(owner, kind, _LLVM_TYPES[kind]))


def aligned_zeros(*shape: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """An array [*shape, LANES] in which no row of lanes straddles two cache lines."""
    count = math.prod(shape) * LANES
    space = np.zeros(count + LANES, dtype)
    start = -space.ctypes.data % (8 * LANES) // 8
    return space[start : start + count].reshape(*shape, LANES)


def primitive(result: Any, *kinds: Any, name: Any = None) -> Callable[[Any], Callable[..., Any]]:
    """Make `emit(builder, *values)`, which writes LLVM instructions, callable in compiled code.

    A number given for a vector goes to every lane, and an array arrives as its data pointer.
    With a `name`, it extends that operator to lanes and leaves its other uses alone.
    """

    def register(emit: Any) -> Any:
        class Typing(AbstractTemplate):  # type: ignore[misc]
            key = name or emit

            def generic(self, given: tuple[Any, ...], _keywords: object) -> Any:
                fits = len(given) == len(kinds) and (not name or kinds[0] in given)
                return result(*map(types.unliteral, given)) if fits else None

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = zip(values, signature.args, kinds, strict=True)
            value = emit(builder, *(_converted(context, builder, *each) for each in arguments))
            return context.get_dummy_value() if result is types.void else value

        infer_global(Typing.key, types.Function(Typing))
        if name:
            lower_builtin(name, kinds[0], *[types.Any] * (len(kinds) - 1))(lower)
            lower_builtin(name, types.Number, kinds[0])(lower)
        else:
            lower_builtin(emit, types.VarArg(types.Any))(lower)
        return emit

    return register


def _converted(context: Any, builder: Any, value: Any, given: Any, kind: Any) -> Any:
    if isinstance(given, types.Array):
        return context.make_array(given)(context, builder, value).data
    if not isinstance(given, types.Number):
        return value
    if not isinstance(kind, _Vector):
        return context.cast(builder, value, given, kind)
    scalar = context.cast(builder, value, given, kind.element)
    first = builder.insert_element(_LLVM_TYPES[kind](ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INDICES(None))


def call(builder: Any, name: str, *values: Any) -> Any:
    """Emit a call of the LLVM intrinsic or C function `name`, whose types are all alike."""
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _intrinsic(name: str) -> Any:
    return lambda builder, x: call(builder, f"llvm.{name}.v{LANES}f64", x)


def _comparison(symbol: str) -> Any:
    return lambda builder, x, y: builder.fcmp_ordered(symbol, x, y)


def _define_operators() -> None:
    emit = ir.IRBuilder
    reals = {"add": emit.fadd, "sub": emit.fsub, "mul": emit.fmul, "truediv": emit.fdiv}
    for name, instruction in reals.items():
        fusable = partial(instruction, flags=["contract"])  # into a multiply-add; nothing else
        for spelling in (name, f"i{name}"):
            primitive(REALS, REALS, REALS, name=getattr(operator, spelling))(fusable)
    for name, symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
        primitive(MASK, REALS, REALS, name=getattr(operator, name))(_comparison(symbol))
    logic = {"and_": emit.and_, "or_": emit.or_, "xor": emit.xor}
    integers = {"add": emit.add, "lshift": emit.shl, "rshift": emit.lshr}
    for kind, instructions in ((MASK, logic), (WORDS, logic | integers)):
        for name, instruction in instructions.items():
            primitive(kind, kind, kind, name=getattr(operator, name))(instruction)
    primitive(MASK, MASK, name=operator.invert)(emit.not_)
    primitive(REALS, REALS, name=operator.neg)(emit.fneg)
    primitive(REALS, REALS, name=abs)(_intrinsic("fabs"))


_define_operators()
sqrt = primitive(REALS, REALS)(_intrinsic("sqrt"))
rint = primitive(REALS, REALS)(_intrinsic("rint"))


@primitive(REALS, REALS)
def every_lane(builder: Any, x: Any) -> Any:
    return x


@primitive(REALS, MASK, REALS, REALS)
def where(builder: Any, condition: Any, x: Any, otherwise: Any) -> Any:
    return builder.select(condition, x, otherwise)


@primitive(REALS, REALS, REALS)
def at_least(builder: Any, x: Any, low: Any) -> Any:
    """max(x, low). A NaN in x is kept."""
    return builder.select(builder.fcmp_ordered("<", x, low), low, x)


@primitive(REALS, REALS, REALS)
def at_most(builder: Any, x: Any, high: Any) -> Any:
    """min(x, high). A NaN in x is kept."""
    return builder.select(builder.fcmp_ordered(">", x, high), high, x)


@primitive(REALS, REALS)
def power_of_two(builder: Any, n: Any) -> Any:
    """2ⁿ for whole n from −1022 to 1023. Adding 2⁵² leaves an integer in the lowest bits."""
    biased = builder.bitcast(builder.fadd(n, _REALS(2.0**52 + 1023)), _WORDS)
    return builder.bitcast(builder.shl(biased, _WORDS(52)), _REALS)


@primitive(REALS, REALS)
def binary_exponent(builder: Any, x: Any) -> Any:
    """⌊log₂ x⌋ for a positive x that is not subnormal."""
    biased = builder.lshr(builder.bitcast(x, _WORDS), _WORDS(52))
    return builder.fsub(as_reals(builder, biased), _REALS(1023))


@primitive(REALS, WORDS)
def count_ones(builder: Any, words: Any) -> Any:
    return as_reals(builder, call(builder, f"llvm.ctpop.v{LANES}i64", words))


@primitive(REALS, WORDS)
def as_reals(builder: Any, words: Any) -> Any:
    """Integers below 2⁵², by way of the lowest bits of 2⁵². AVX2 has no instruction for this."""
    shifted = builder.bitcast(builder.or_(words, _WORDS(1023 + 52 << 52)), _REALS)
    return builder.fsub(shifted, _REALS(2.0**52))


@primitive(types.int64, MASK)
def which(builder: Any, condition: Any) -> Any:
    """The integer whose bit i says whether the condition holds in lane i."""
    return builder.zext(builder.bitcast(condition, ir.IntType(LANES)), ir.IntType(64))


@primitive(MASK, types.uint64)
def lanes_of(builder: Any, word: Any) -> Any:
    """The inverse of `which`: lane i holds if bit i is set."""
    return builder.bitcast(builder.trunc(word, ir.IntType(LANES)), _MASK)


@primitive(types.float64, REALS)
def total(builder: Any, x: Any) -> Any:
    """The sum of the lanes, pairwise."""
    for half in (4, 2, 1):
        partners = _INDICES([lane ^ half for lane in range(LANES)])
        x = builder.fadd(x, builder.shuffle_vector(x, x, partners))
    return builder.extract_element(x, ir.IntType(32)(0))


@primitive(REALS, types.Array, types.int64)
def load(builder: Any, rows: Any, row: Any) -> Any:
    """rows[row], of a contiguous array [row, LANES] or a pointer to one."""
    return builder.load(_address(builder, rows, row), align=8)


@primitive(types.void, types.Array, types.int64, REALS)
def store(builder: Any, rows: Any, row: Any, x: Any) -> None:
    builder.store(x, _address(builder, rows, row), align=8)


@primitive(types.float64, types.Array, types.int64, types.int64)
def pick(builder: Any, rows: Any, row: Any, lane: Any) -> Any:
    """rows[row, lane], with a stride known in advance and so one register fewer."""
    return builder.load(builder.gep(rows, [builder.add(builder.mul(row, row.type(LANES)), lane)]))


load_words = primitive(WORDS, types.Array, types.int64)(partial(load))
store_words = primitive(types.void, types.Array, types.int64, WORDS)(partial(store))
pick_word = primitive(types.uint64, types.Array, types.int64, types.int64)(partial(pick))


@primitive(types.void)
def forget(builder: Any) -> None:
    """Make later loads read memory again, which is cheaper than running out of registers."""
    builder.fence("acq_rel", "singlethread")


def _address(builder: Any, rows: Any, row: Any) -> Any:
    vector = ir.VectorType(rows.type.pointee, LANES)
    return builder.gep(builder.bitcast(rows, vector.as_pointer()), [row])
