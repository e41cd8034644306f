"""The passes over a student's weights.

The weights W of `simulation.ledger` are held as their votes W_i S_i on the last input. One pass,
vote ← (vote + c) × (−1 where S_i changes), then applies the last update and sums to the next field.
"""

import math

import numpy as np

from simulation.compiling import inlined
from simulation.groups import Group
from simulation.lanes import Floats, Lanes, Words, every_lane, load, store, total
from simulation.ledger import (
    BASE,
    EXPONENT,
    HEBB_STEP,
    HIDDEN,
    HIGH,
    LOW,
    PARALLEL,
    PENDING,
    SPREAD,
    STUDENT_FIELD,
    TEACHER_FIELD,
)
from simulation.random_bits import byte, draw, project, vote

_REFRESH_FACTOR = 64
"""|P|² is recomputed once it has changed this much, before rounding errors can matter."""

_FLOOR = -300
"""P is scaled up to keep |P|/|J| near 2^_FLOOR. So far down, steps are proportional to P."""


@inlined
def present(group: Group) -> None:
    """Show each run a fresh example, and enter its two fields in the ledger."""
    draw(group.streams, group.inputs, group.toggles)
    _recount(group)
    enter_teacher_fields(group, group.inputs, 0, 1)


@inlined
def enter_teacher_fields(group: Group, inputs: Words, first: int, step: int) -> None:
    """B·S for the input in each lane i, with the teacher of run `first` + i × `step`."""
    if group.dilution:
        fields = vote(group.support, group.dilution, inputs) * group.teachers[0, 0, 0]
        store(group.ledger, TEACHER_FIELD, fields)
    else:
        for lane in range(len(group.votes) if step else inputs.shape[1]):
            teacher = group.teachers[first + lane * step]
            group.ledger[TEACHER_FIELD, lane] = project(teacher, inputs, lane, group.signs)


@inlined
def _recount(group: Group) -> None:
    """Apply the pending updates, turn the votes to the new inputs, and enter their sums W·S.

    The last word has its own loop over the runs, which stays tight because small N has no other.
    """
    ledger, signs, last_block = group.ledger, group.signs, load(group.last_block, 0)
    runs, last = len(group.votes), group.votes.shape[1] - 1
    last_word = group.toggles[last >> 3]
    for lane in range(runs):
        votes, pending, toggles = group.votes[lane], ledger[PENDING, lane], last_word[lane]
        field = _turn(
            votes, last, pending * last_block, signs, toggles >> np.uint64(8 * (last & 7))
        )
        for block in range(last & -8, last):
            field += _turn(votes, block, pending, signs, toggles)
            toggles >>= np.uint64(8)
        ledger[STUDENT_FIELD, lane] = total(field)
    for lane in range(runs if last >> 3 else 0):
        votes, pending, field = group.votes[lane], ledger[PENDING, lane], every_lane(0)
        for word in range(last >> 3):
            toggles = group.toggles[word, lane]
            for block in range(8 * word, 8 * word + 8):
                field += _turn(votes, block, pending, signs, toggles)
                toggles >>= np.uint64(8)
        ledger[STUDENT_FIELD, lane] += total(field)


@inlined
def _turn(votes: Floats, block: int, pending: Lanes, signs: Floats, toggles: np.uint64) -> Lanes:
    turned = (load(votes, block) + pending) * load(signs, toggles & np.uint64(255))
    store(votes, block, turned)
    return turned


@inlined
def separate(group: Group, lane: int) -> tuple[float, float, int]:
    """Put P into `group.perpendicular`, leaving the run as it is. Returns along, spread, hidden."""
    votes, teacher, result = group.votes[lane], group.teachers[lane], group.perpendicular
    products, squares = every_lane(0), every_lane(0)
    for block in range(len(votes)):
        signs = load(group.signs, byte(group.inputs, lane, block))
        weights = (load(votes, block) + group.ledger[PENDING, lane]) * signs
        if block == len(votes) - 1:
            weights *= load(group.last_block, 0)
        store(result, block, weights)
        products += weights * load(teacher, block)
    parallel = total(products)
    for block in range(len(votes)):
        weights = load(result, block) - parallel * load(teacher, block)
        store(result, block, weights)
        squares += weights * weights
    along, spread = group.ledger[BASE, lane] + group.ledger[PARALLEL, lane], total(squares)
    if spread < 1e-28 * parallel * parallel:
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
        signs = load(group.signs, byte(group.inputs, lane, block))
        store(group.votes[lane], block, scale * load(group.perpendicular, block) * signs)
    entries, spread = group.ledger[:, lane], spread * scale * scale
    entries[BASE], entries[PARALLEL], entries[PENDING] = math.ldexp(along, -exponent), 0, 0
    entries[SPREAD], entries[HIDDEN] = spread, hidden - lift
    entries[LOW], entries[HIGH] = spread / _REFRESH_FACTOR, spread * _REFRESH_FACTOR
    entries[EXPONENT] += exponent
    entries[HEBB_STEP] = math.sqrt(group.size) * 2.0 ** -entries[EXPONENT]
