"""Random ±1 inputs, packed 64 to a word, and the fields that they raise.

Bit i of word j is coordinate 64 j + i, and a set bit means −1. The generator is SFC64, as in
`numpy.random.SFC64`. Its counter keeps two streams from meeting within 2⁶⁴ words.
"""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from simulation.compiling import inlined
from simulation.lanes import LANES, Floats, aligned_zeros, call, every_lane, load, primitive, total

Words: TypeAlias = NDArray[np.uint64]

WARM_UP = 18
"""Words discarded after seeding, by which time streams with neighbouring seeds are unrelated."""

SIGNS = aligned_zeros(256)
"""The eight coordinates that each byte stands for."""
SIGNS[:] = 1 - 2 * (np.arange(256)[:, None] >> np.arange(LANES) & 1)


def stream_key(seed: int, *labels: object) -> Words:
    """Three words that stand for a seed and for what it is used on."""
    text = " ".join(map(str, (seed, *labels)))
    return np.random.SeedSequence(list(text.encode())).generate_state(3, np.uint64)


def leading_bits(count: int) -> Words:
    """The mask of the first `count` coordinates, in as few words as hold them."""
    return np.frombuffer(((1 << count) - 1).to_bytes(-(-count // 64) * 8, "little"), "u8").copy()


@primitive(types.int64, types.uint64)
def popcount(builder: Any, word: Any) -> Any:
    return call(builder, "llvm.ctpop.i64", word)


@inlined
def start_stream(stream: Words, key: Words, run: int, use: int) -> None:
    """Seed the four words of `stream`. Each (key, run, use) gives a different one."""
    state = (key[0], key[1] ^ np.uint64(run), key[2] ^ np.uint64(use), np.uint64(1))
    for _ in range(WARM_UP):
        _, state = _next_word(state)
    stream[0], stream[1], stream[2], stream[3] = state


@inlined
def draw(stream: Words, inputs: Words, toggles: Words) -> None:
    """Replace `inputs` by fresh ones, and mark in `toggles` the coordinates that changed."""
    state = (stream[0], stream[1], stream[2], stream[3])
    for j in range(len(inputs)):
        word, state = _next_word(state)
        toggles[j] = inputs[j] ^ word
        inputs[j] = word
    stream[0], stream[1], stream[2], stream[3] = state


@inlined
def _next_word(state: tuple[Any, Any, Any, Any]) -> tuple[Any, tuple[Any, Any, Any, Any]]:
    a, b, c, counter = state
    word = a + b + counter
    rotated = c << np.uint64(24) | c >> np.uint64(40)
    following = b ^ b >> np.uint64(11), c + (c << np.uint64(3)), rotated + word
    return word, (*following, counter + np.uint64(1))


@primitive(types.int64, types.Array, types.int64)
def byte(builder: Any, words: Any, index: Any) -> Any:
    """Byte `index` of an array of words, on a little-endian machine."""
    bytes_ = builder.bitcast(words, ir.IntType(8).as_pointer())
    return builder.zext(builder.load(builder.gep(bytes_, [index])), index.type)


@inlined
def vote(support: Words, dilution: int, inputs: Words) -> int:
    """The sum of the inputs over the `dilution` coordinates marked in `support`."""
    against = 0
    for j in range(len(support)):
        against += popcount(support[j] & inputs[j])
    return dilution - 2 * against


@inlined
def project(weights: Floats, inputs: Words, signs: Floats) -> float:
    """The scalar product of `weights` [block, LANES] with the inputs."""
    field = every_lane(0)
    for block in range(len(weights)):
        field += load(weights, block) * load(signs, byte(inputs, block))
    return float(total(field))
