"""The passes over a student's weights. One pass serves two examples, S and S'.

The weights W of `learning_step` are held as their votes W_i S_i, so that W·S is a plain sum and
the update by S is the addition of a constant. The pass applies the last pair's updates, turns the
votes to the new S, and sums W·S and W·S'. The update by S then adds c S·S' to the latter, and S·S'
is a count of bits. Examples are numbered from 0, so that S' has the odd numbers.
"""

import math
from typing import Any

import numpy as np

from simulation.kernel.background import add_background
from simulation.kernel.learning_step import (
    BACKGROUND,
    BASE,
    EARLIER,
    EXPONENT,
    HEBB_STEP,
    HIDDEN,
    HIGH,
    LOW,
    NEXT_FIELD,
    PARALLEL,
    PENDING,
    SPREAD,
    STUDENT_FIELD,
)
from simulation.kernel.memory import Group
from simulation.kernel.teaching import enter_labels, enter_teacher_fields
from simulation.simd.compiling import inlined
from simulation.simd.lanes import (
    Lanes,
    every_lane,
    load,
    load_words,
    pick,
    store,
    store_words,
    total,
)
from simulation.simd.random_bits import bits, next_words, project, resume, signed, suspend, vote

type _Pair = tuple[Lanes, Lanes]

_BYTE = np.uint64(8)

_REFRESH_FACTOR = 64
"""|P|² is recomputed once it has changed this much, before rounding errors can matter."""

_ROUNDING = 1e-14
"""What is left of W, relative to it, when rounding alone keeps it from lying along B."""

_FLOOR = -300
"""P is scaled up to keep |P|/|J| near 2^_FLOOR. So far down, steps are proportional to P."""


@inlined
def present(group: Group, example: int) -> None:
    """Enter the fields and the label of this example in the ledger. Examples must come in order."""
    ledger = group.ledger
    if example & 1:
        pending = load(ledger, PENDING)
        product = vote(group.coordinates, group.held, group.changes[2])
        store(ledger, STUDENT_FIELD, load(ledger, NEXT_FIELD) + pending * product)
        store(ledger, EARLIER, pending)
    else:
        _draw_pair(group)
        _recount(group)
        store(ledger, EARLIER, 0)
    enter_teacher_fields(group, group.inputs[example & 1], 0, 1)
    if group.background:
        add_background(group)
    enter_labels(group)


@inlined
def _draw_pair(group: Group) -> None:
    """Replace S and S', and note the `changes` between them."""
    first, second, changes = group.inputs[0], group.inputs[1], group.changes
    state = resume(group.streams)
    for j in range(len(first)):
        words, state = next_words(state)
        store_words(changes[0], j, load_words(changes[2], j))
        store_words(changes[1], j, load_words(first, j) ^ words)
        store_words(first, j, words)
    for j in range(len(first)):
        words, state = next_words(state)
        store_words(changes[2], j, load_words(first, j) ^ words)
        store_words(second, j, words)
    suspend(group.streams, state)


@inlined
def _recount(group: Group) -> None:
    """The pass. The last word has a loop of its own, which stays tight: small N has no other."""
    ledger, runs, last = group.ledger, len(group.votes), group.votes.shape[1] - 1
    unpadded = load(group.last_block, 0)
    for lane in range(runs):
        earlier, pending = pick(ledger, EARLIER, lane), pick(ledger, PENDING, lane)
        sums = _turn(
            group, lane, last, earlier * unpadded, pending * unpadded, _changes(group, lane, last)
        )
        sums = _sweep(group, lane, last & -8, last, sums)
        ledger[STUDENT_FIELD, lane], ledger[NEXT_FIELD, lane] = total(sums[0]), total(sums[1])
    for lane in range(runs if last >> 3 else 0):
        sums = zeros = every_lane(0), every_lane(0)
        for word in range(last >> 3):
            # Each word is summed from zero, so that it need not wait for the word before.
            part = _sweep(group, lane, 8 * word, 8 * word + 8, zeros)
            sums = sums[0] + part[0], sums[1] + part[1]
        ledger[STUDENT_FIELD, lane] += total(sums[0])
        ledger[NEXT_FIELD, lane] += total(sums[1])


@inlined
def _sweep(group: Group, lane: int, start: int, stop: int, sums: _Pair) -> _Pair:
    """Turn these blocks, which lie within one word, and add their votes to `sums`."""
    earlier = every_lane(pick(group.ledger, EARLIER, lane))
    pending = every_lane(pick(group.ledger, PENDING, lane))
    changes = _changes(group, lane, start)
    for block in range(start, stop):
        turned = _turn(group, lane, block, earlier, pending, changes)
        sums = sums[0] + turned[0], sums[1] + turned[1]
        changes = changes[0] >> _BYTE, changes[1] >> _BYTE, changes[2] >> _BYTE
    return sums


@inlined
def _changes(group: Group, lane: int, block: int) -> tuple[Any, ...]:
    changes = group.changes
    return (
        bits(changes[0], lane, block),
        bits(changes[1], lane, block),
        bits(changes[2], lane, block),
    )


@inlined
def _turn(
    group: Group, lane: int, block: int, earlier: Lanes, pending: Lanes, changes: tuple[Any, ...]
) -> _Pair:
    """Update one block. Returns its votes on the new S, which it stores, and on the new S'."""
    votes, table = group.votes[lane], group.signs
    updated = load(votes, block) + earlier + signed(pending, table, changes[0])
    turned = signed(updated, table, changes[1])
    store(votes, block, turned)
    return turned, signed(turned, table, changes[2])


@inlined
def separate(group: Group, lane: int, example: int) -> tuple[float, float, int]:
    """Put P after this example into `group.perpendicular`, and return along, spread and hidden."""
    votes, teacher, result = group.votes[lane], group.teachers[lane], group.perpendicular
    earlier, pending = group.ledger[EARLIER, lane], group.ledger[PENDING, lane]
    products, squares = every_lane(0), every_lane(0)
    for block in range(len(votes)):
        first, latest = (
            bits(group.inputs[0], lane, block),
            bits(group.inputs[example & 1], lane, block),
        )
        weights = signed(load(votes, block) + earlier, group.signs, first)
        weights += signed(every_lane(pending), group.signs, latest)
        if block == len(votes) - 1:
            weights *= load(group.last_block, 0)
        store(result, block, weights)
        products += weights * load(teacher, block)
    parallel = total(products)
    for block in range(len(votes)):
        weights = load(result, block) - parallel * load(teacher, block)
        store(result, block, weights)
        squares += weights * weights
    along = group.ledger[BASE, lane] + group.ledger[PARALLEL, lane]
    spread = total(squares) + group.ledger[BACKGROUND, lane] ** 2
    if spread < _ROUNDING**2 * parallel * parallel:
        spread = 0.0  # W lies along B, as it can when N = m_B, and the rest is rounding error
    # A step far longer than the scaled-up P makes its true length irrelevant.
    swamped = spread > 2.0**_FLOOR * along * along
    return along, spread, 0 if swamped else int(group.ledger[HIDDEN, lane])


@inlined
def refresh(group: Group, lane: int, along: float, spread: float, hidden: int) -> None:
    """Restart the run's ledger from what `separate` found, rescaled exactly to |J| ≈ 1."""
    norm = math.sqrt(along * along + spread)
    exponent = math.frexp(norm)[1]
    lift = max(hidden, _FLOOR - math.frexp(math.sqrt(spread) / norm)[1]) if spread else 0
    scale = math.ldexp(1.0, lift - exponent) if spread else 0.0
    for block in range(len(group.perpendicular)):
        weights, first = (
            scale * load(group.perpendicular, block),
            bits(group.inputs[0], lane, block),
        )
        store(group.votes[lane], block, signed(weights, group.signs, first))
    entries, spread = group.ledger[:, lane], spread * scale * scale
    entries[BASE] = math.ldexp(along, -exponent)
    entries[PARALLEL] = entries[EARLIER] = entries[PENDING] = 0
    entries[NEXT_FIELD] = scale * project(group.perpendicular, group.inputs[1], lane, group.signs)
    entries[SPREAD], entries[HIDDEN] = spread, hidden - lift
    entries[LOW], entries[HIGH] = spread / _REFRESH_FACTOR, spread * _REFRESH_FACTOR
    entries[BACKGROUND] *= scale
    entries[EXPONENT] += exponent
    entries[HEBB_STEP] = math.sqrt(group.size) * 2.0 ** -entries[EXPONENT]
