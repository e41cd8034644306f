"""Eight float64 as one number, so that compiled formulas read as scalar ones and run as SIMD.

The type is LLVM's generic vector, which LLVM maps to whatever the processor has. Plain numbers
mix freely with it. Every lane gets the same instructions, so none can tell which lane it is.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model
from numpy.typing import NDArray

LANES = 8

Lanes: TypeAlias = Any
"""In annotations, a value of `VECTOR` or `MASK`. It exists only in compiled code."""

Floats: TypeAlias = NDArray[np.float64]

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(64), LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"lanes{bits}")


@register_model(_VectorType)  # type: ignore[untyped-decorator]
def _model(manager: Any, kind: _VectorType) -> Any:
    element = ir.IntType(1) if kind.bits == 1 else ir.DoubleType()
    return models.PrimitiveModel(manager, kind, ir.VectorType(element, LANES))


VECTOR, MASK = _VectorType(64), _VectorType(1)


def aligned_zeros(*shape: int) -> Floats:
    """An array [*shape, LANES] in which no row of lanes straddles two cache lines."""
    count = int(np.prod(shape)) * LANES
    space = np.zeros(count + LANES)
    start = -space.ctypes.data % (8 * LANES) // 8
    return space[start : start + count].reshape(*shape, LANES)


def primitive(result: Any, *kinds: Any, name: Any = None) -> Callable[[Any], Callable[..., Any]]:
    """Make `emit(builder, *values)`, which writes LLVM instructions, callable in compiled code.

    A number given for a `VECTOR` goes to every lane, and an array arrives as its data pointer.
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
            lower_builtin(name, _VectorType, *[types.Any] * (len(kinds) - 1))(lower)
            lower_builtin(name, types.Number, _VectorType)(lower)
        else:
            lower_builtin(emit, types.VarArg(types.Any))(lower)
        return emit

    return register


def _converted(context: Any, builder: Any, value: Any, given: Any, kind: Any) -> Any:
    if isinstance(given, types.Array):
        return context.make_array(given)(context, builder, value).data
    if isinstance(given, types.Number) and kind is VECTOR:
        number = context.cast(builder, value, given, types.float64)
        first = builder.insert_element(_DOUBLES(ir.Undefined), number, ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
    return context.cast(builder, value, given, kind) if isinstance(given, types.Number) else value


def call(builder: Any, name: str, *values: Any) -> Any:
    """Emit a call of the LLVM intrinsic or C function `name`, whose types are all alike."""
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _arithmetic(instruction: str) -> Any:
    # "contract" allows fused multiply-adds, and nothing else.
    return lambda builder, *values: getattr(builder, instruction)(*values, flags=["contract"])


def _comparison(symbol: str) -> Any:
    return lambda builder, x, y: builder.fcmp_ordered(symbol, x, y)


def _intrinsic(name: str) -> Any:
    return lambda builder, x: call(builder, f"llvm.{name}.v{LANES}f64", x)


for _name, _code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        primitive(VECTOR, VECTOR, VECTOR, name=_operator)(_arithmetic(_code))
for _name, _code in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    primitive(MASK, VECTOR, VECTOR, name=getattr(operator, _name))(_comparison(_code))
primitive(MASK, MASK, MASK, name=operator.and_)(ir.IRBuilder.and_)
primitive(MASK, MASK, MASK, name=operator.or_)(ir.IRBuilder.or_)
primitive(MASK, MASK, name=operator.invert)(ir.IRBuilder.not_)
primitive(VECTOR, VECTOR, name=operator.neg)(_arithmetic("fneg"))
primitive(VECTOR, VECTOR, name=abs)(_intrinsic("fabs"))
sqrt = primitive(VECTOR, VECTOR)(_intrinsic("sqrt"))
rint = primitive(VECTOR, VECTOR)(_intrinsic("rint"))


@primitive(VECTOR, VECTOR)
def every_lane(builder: Any, number: Any) -> Any:
    return number


@primitive(VECTOR, MASK, VECTOR, VECTOR)
def where(builder: Any, condition: Any, x: Any, otherwise: Any) -> Any:
    return builder.select(condition, x, otherwise)


@primitive(VECTOR, VECTOR, VECTOR)
def at_least(builder: Any, x: Any, low: Any) -> Any:
    """max(x, low). A NaN in x is kept."""
    return builder.select(builder.fcmp_ordered("<", x, low), low, x)


@primitive(VECTOR, VECTOR, VECTOR)
def at_most(builder: Any, x: Any, high: Any) -> Any:
    """min(x, high). A NaN in x is kept."""
    return builder.select(builder.fcmp_ordered(">", x, high), high, x)


@primitive(VECTOR, VECTOR)
def power_of_two(builder: Any, n: Any) -> Any:
    """2ⁿ for whole n from −1022 to 1023. Adding 2⁵² leaves an integer in the lowest bits."""
    biased = builder.bitcast(builder.fadd(n, _DOUBLES(2.0**52 + 1023)), _INTEGERS)
    return builder.bitcast(builder.shl(biased, _INTEGERS(52)), _DOUBLES)


@primitive(types.int64, MASK)
def which(builder: Any, condition: Any) -> Any:
    """The integer whose bit i says whether the condition holds in lane i."""
    return builder.zext(builder.bitcast(condition, ir.IntType(LANES)), ir.IntType(64))


@primitive(types.float64, VECTOR)
def total(builder: Any, x: Any) -> Any:
    """The sum of the lanes, pairwise."""
    for half in (4, 2, 1):
        order = ir.VectorType(ir.IntType(32), LANES)([lane ^ half for lane in range(LANES)])
        x = builder.fadd(x, builder.shuffle_vector(x, x, order))
    return builder.extract_element(x, ir.IntType(32)(0))


@primitive(VECTOR, types.Array, types.int64)
def load(builder: Any, rows: Any, row: Any) -> Any:
    """rows[row], of a contiguous array [row, LANES] or a pointer to one."""
    return builder.load(_address(builder, rows, row), align=8)


@primitive(types.void, types.Array, types.int64, VECTOR)
def store(builder: Any, rows: Any, row: Any, x: Any) -> None:
    builder.store(x, _address(builder, rows, row), align=8)


def _address(builder: Any, rows: Any, row: Any) -> Any:
    return builder.gep(builder.bitcast(rows, _DOUBLES.as_pointer()), [row])
