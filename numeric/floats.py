"""Arrays of float64, and reading real arguments into them."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbolic.inputs.arguments import Real, exact, shown
from symbolic.inputs.errors import InputError

type Floats = NDArray[np.float64]

numpy_defaults = np.errstate(all="warn", under="ignore")
"""Decorates a public function. Tails underflow by design, whatever the caller's `np.seterr`."""

_LARGEST = float(np.finfo(np.float64).max)


def floats_within(
    name: str, values: ArrayLike | Real, low: float = -_LARGEST, high: float = _LARGEST
) -> Floats:
    """`values` as float64, if all lie from `low` to `high`. Text and fractions are rounded once."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be a number or a rectangular array of numbers") from None
    if array.dtype.kind not in "iuf":
        array = np.asarray(values, dtype=object)
        numbers = [exact(name, value) for value in array.flat]
        rounded = [float(number) if low <= number <= high else math.nan for number in numbers]
        floats = np.array(rounded, dtype=np.float64).reshape(array.shape)
    else:
        floats = array.astype(np.float64)
    outside = ~((low <= floats) & (floats <= high))
    if outside.any():
        rule = "be finite in float64" if high == _LARGEST else f"lie between {low:,} and {high:,}"
        raise InputError(f"{name} must {rule}; got {shown(array[outside][0])}")
    return floats


def broadcast(**arrays: Floats) -> tuple[Floats, ...]:
    try:
        return np.broadcast_arrays(*arrays.values())
    except ValueError:
        shapes = " and ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise InputError(f"the shapes of {shapes} do not broadcast; give them one shape") from None


def variance_at(overlap: Floats) -> Floats:
    """1 − R², without cancellation."""
    return (1 - overlap) * (1 + overlap)
