"""Random ±1 inputs from eight streams at once, and the fields that they raise.

Inputs are arrays [word, LANES]: bit i of word j is coordinate 64 j + i, and a set bit means −1.
The generator is SFC64, as in `numpy.random.SFC64`, whose counter keeps any two streams from
merging and gives each a period of at least 2⁶⁴ words.
"""

from typing import Any

import numpy as np
from llvmlite.binding import get_host_cpu_features

from numeric.floats import Floats
from simulation.simd.compiling import inlined
from simulation.simd.lanes import (
    LANES,
    Lanes,
    Words,
    aligned_zeros,
    count_ones,
    every_lane,
    lanes_of,
    load,
    load_words,
    pick_word,
    store_words,
    total,
    where,
)

type State = tuple[Lanes, Lanes, Lanes, Lanes]

WARM_UP = 18
"""Words discarded after seeding, by which time streams with neighbouring seeds are unrelated."""

_HAS_MASKS = bool(get_host_cpu_features().get("avx512dq"))
"""With mask registers a byte flips signs by itself. Without, a table is faster. Both are exact."""

SIGNS = aligned_zeros(256)
"""The eight coordinates that each byte stands for."""
SIGNS[:] = 1 - 2 * (np.arange(256)[:, None] >> np.arange(LANES) & 1)


def stream_key(seed: int, *labels: object) -> Words:
    """Three words that stand for a seed and for what it is used on."""
    text = " ".join(map(str, (seed, *labels)))
    return (
        np.random.SeedSequence(list(text.encode())).generate_state(3, np.uint64).astype(np.uint64)
    )


def leading_bits(count: int) -> Words:
    """The mask of the first `count` coordinates, in as few words as hold them."""
    packed = ((1 << count) - 1).to_bytes(-(-count // 64) * 8, "little")
    return np.frombuffer(packed, "<u8").astype(np.uint64)


@inlined
def start_streams(streams: Words, key: Words, runs: tuple[int, int], uses: tuple[int, int]) -> None:
    """Seed `streams` [4, LANES], each with its own run and use. Both come as (first, step)."""
    for lane in range(LANES):
        streams[0, lane] = key[0]
        streams[1, lane] = key[1] ^ np.uint64(runs[0] + lane * runs[1])
        streams[2, lane] = key[2] ^ np.uint64(uses[0] + lane * uses[1])
        streams[3, lane] = 1
    state = resume(streams)
    for _ in range(WARM_UP):
        _, state = next_words(state)
    suspend(streams, state)


@inlined
def draw(streams: Words, inputs: Words) -> None:
    """Fill `inputs` afresh."""
    state = resume(streams)
    for j in range(len(inputs)):
        words, state = next_words(state)
        store_words(inputs, j, words)
    suspend(streams, state)


@inlined
def resume(streams: Words) -> State:
    """The generators' state, to be held in registers until `suspend`."""
    return (
        load_words(streams, 0),
        load_words(streams, 1),
        load_words(streams, 2),
        load_words(streams, 3),
    )


@inlined
def suspend(streams: Words, state: State) -> None:
    for row in range(4):
        store_words(streams, row, state[row])


@inlined
def next_words(state: State) -> tuple[Lanes, State]:
    a, b, c, counter = state
    words = a + b + counter
    return words, (b ^ b >> 11, c + (c << 3), (c << 24 | c >> 40) + words, counter + 1)


@inlined
def vote(support: Words, dilution: int, inputs: Words) -> Lanes:
    """The sum of each input over the `dilution` coordinates marked in `support`."""
    against = every_lane(0)
    for j in range(len(support)):
        against += count_ones(load_words(inputs, j) & support[j])
    return dilution - 2 * against


@inlined
def bits(inputs: Words, lane: int, block: int) -> Any:
    """A word whose lowest byte holds the coordinates from 8 × block on."""
    return pick_word(inputs, block >> 3, lane) >> np.uint64(8 * (block & 7))


@inlined
def signed(x: Lanes, table: Floats, word: Any) -> Lanes:
    """x times the lowest byte as ±1. The `table` is `SIGNS`, which as a global would not align."""
    if _HAS_MASKS:
        return where(lanes_of(word), -x, x)
    return x * load(table, word & np.uint64(255))


@inlined
def project(weights: Floats, inputs: Words, lane: int, table: Floats) -> float:
    """The scalar product of `weights` [block, LANES] with one lane's input."""
    field = _project_blocks(weights, inputs, lane, table, len(weights) & -8, len(weights))
    for word in range(len(weights) >> 3):
        field += _project_blocks(weights, inputs, lane, table, 8 * word, 8 * word + 8)
    return float(total(field))


@inlined
def _project_blocks(
    weights: Floats, inputs: Words, lane: int, table: Floats, start: int, stop: int
) -> Lanes:
    """The blocks must lie within one word."""
    field, word = every_lane(0), bits(inputs, lane, start) if start < stop else np.uint64(0)
    for block in range(start, stop):
        field += signed(load(weights, block), table, word)
        word >>= np.uint64(8)
    return field
