"""The update (2), for a group of up to eight runs in step.

A student is J = 2^exponent (along · B + P), with B the unit teacher and P ⊥ B. P is kept apart so
that 1 − R² is a ratio of lengths and never a difference. It is stored as W = P + parallel · B,
because W takes the plain update W ← W + c S; and W is stored as its votes W_i S_i on the last input.
One pass, vote ← (vote + c) × (±1 as S_i changes), then applies the last update and sums to the
next field. The pass runs along one student's weights; all else runs across the group, a run a lane.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from simulation.amplitudes import FIELD, LENGTH, NOISE, OVERLAP, STEP, VARIANCE, call_amplitude
from simulation.compiling import compiled, inlined
from simulation.lanes import Floats, every_lane, load, primitive, sqrt, store, total, where, which
from simulation.random_bits import Words, byte, draw, project, start_stream, vote

# Rows of the ledger. SPREAD is |P|², and WEAR bounds its rounding error in units of 2⁻⁵³. PENDING
# is the c that the votes have yet to receive. UNIT is 2^EXPONENT. The true P is 2^HIDDEN times ours.
ALONG, PARALLEL, SPREAD, WEAR, PENDING, UNIT, EXPONENT, HIDDEN = range(8)
# B·S and W·S on the last input.
TEACHER_FIELD, STUDENT_FIELD = range(8, 10)
LEDGER_ROWS = 10

# What is recorded at a checkpoint.
ERROR, LOG10_ERROR, LOG_Q, PARTICIPATION, DISAGREEMENT = range(5)
MEASUREMENTS = 5

# Entries of the array through which the caller watches a running kernel.
DONE, STOP = range(2)

TIE = 1e-11
"""A smaller |φ| is a zero with rounding error. Zeros occur when the weights lie on a lattice."""

_MAX_WEAR = 4096
_FLOOR = -300
"""Below |P|/|J| = 2^_FLOOR, a step is proportional to P far beyond float64's accuracy."""


class Group(NamedTuple):
    """Runs that advance together. Weights are arrays [run, block, LANES], padded with zeros."""

    size: int
    dilution: int
    """m_B, or 0 for teachers from the sphere."""
    amplitude: int
    key: Words
    first_run: int
    run_step: int
    support: Words
    teachers: Floats
    votes: Floats
    streams: Words
    """[run, 4], and a spare row for test inputs. Likewise `inputs` and `toggles` [run, word]."""
    inputs: Words
    toggles: Words
    ledger: Floats
    situation: Floats
    perpendicular: Floats
    """Room for one run's P."""
    signs: Floats
    last_block: Floats
    """Ones for the weights in the last block, zeros for its padding."""


@compiled
def train(
    group: Group,
    checkpoints: NDArray[np.int64],
    test_inputs: int,
    records: Floats,
    watch: NDArray[np.int64],
) -> int:
    """Learn up to the last checkpoint, filling `records` [run, measurement, checkpoint].

    Leaves the direction of J in `group.votes`. Returns the lane of a run that went non-finite, or
    else −1. `watch[DONE]` counts the examples, and setting `watch[STOP]` ends the work early.
    """
    runs = len(group.votes)
    for lane in range(runs):
        start_stream(group.streams[lane], group.key, group.first_run + lane * group.run_step, 0)
    seen = 0
    for checkpoint in range(len(checkpoints)):
        while seen < checkpoints[checkpoint]:
            if _peek(watch, STOP):
                return -1
            worn = step(group)
            seen += 1
            watch[DONE] += runs
            lane = 0
            while worn >> lane:
                if worn >> lane & 1 and not _refresh(group, lane):
                    return lane
                lane += 1
        for lane in range(runs):
            spread = _separate(group, lane)
            record = records[lane, :, checkpoint]
            _measure(group, lane, spread, record)
            record[DISAGREEMENT] = _disagreement(group, lane, spread, seen, test_inputs, watch)
            if checkpoint == len(checkpoints) - 1:
                _assemble(group, lane, spread)
    return -1


@inlined
def step(group: Group) -> int:
    """Show each run a fresh example. Returns a bit for each run that now needs `_refresh`."""
    ledger, situation, size, runs = group.ledger, group.situation, group.size, len(group.votes)
    for lane in range(runs):
        draw(group.streams[lane], group.inputs[lane], group.toggles[lane])
        ledger[TEACHER_FIELD, lane] = _teacher_field(group, lane, group.inputs[lane])
    for lane in range(runs):
        ledger[STUDENT_FIELD, lane] = _recount(group, lane)

    along, parallel, spread = load(ledger, ALONG), load(ledger, PARALLEL), load(ledger, SPREAD)
    b, unit = load(ledger, TEACHER_FIELD), load(ledger, UNIT)
    label = where(b < 0, -1, 1)
    crosswise = load(ledger, STUDENT_FIELD) - parallel * b
    square = along * along + spread
    norm, inverse_square = sqrt(square), 1 / square
    inverse = norm * inverse_square
    store(situation, OVERLAP, along * inverse)
    store(situation, VARIANCE, spread * inverse_square)
    store(situation, FIELD, abs(b))
    store(situation, NOISE, label * crosswise * inverse)
    store(situation, LENGTH, norm * unit * (1 / math.sqrt(size)))
    call_amplitude(group.amplitude, situation)

    # Eq. (2) is J ← J + c S with c = σF/√N. From J = 0, where no rule is defined, F = 1.
    c = label * where(square == 0, 1 / math.sqrt(size), load(situation, STEP) * (norm * (1 / size)))
    along += c * b
    parallel += c * b
    wear = load(ledger, WEAR) + spread + parallel * parallel
    spread += c * (2 * crosswise + c * (size - b * b))
    store(ledger, PENDING, c)
    store(ledger, ALONG, along)
    store(ledger, PARALLEL, parallel)
    store(ledger, SPREAD, spread)
    store(ledger, WEAR, wear)
    square = along * along + spread
    sound = (wear <= _MAX_WEAR * spread) & (square > 1e-20) & (square < 1e20)
    return int(which(~sound)) & ((1 << runs) - 1)


@inlined
def _teacher_field(group: Group, lane: int, inputs: Words) -> float:
    if group.dilution:
        return vote(group.support, group.dilution, inputs) * float(group.teachers[0, 0, 0])
    return project(group.teachers[lane], inputs, group.signs)


@inlined
def _recount(group: Group, lane: int) -> float:
    """Apply the pending update, turn the votes to the new input, and return their sum W·S."""
    votes, toggles, pending = group.votes[lane], group.toggles[lane], group.ledger[PENDING, lane]
    last = len(votes) - 1
    field = load(votes, last) + pending * load(group.last_block, 0)
    field *= load(group.signs, byte(toggles, last))
    store(votes, last, field)
    for block in range(last):
        turned = (load(votes, block) + pending) * load(group.signs, byte(toggles, block))
        store(votes, block, turned)
        field += turned
    return float(total(field))


@inlined
def _separate(group: Group, lane: int) -> float:
    """Put P into `group.perpendicular` and return |P|², leaving the run as it is."""
    votes, teacher, result = group.votes[lane], group.teachers[lane], group.perpendicular
    inputs, pending = group.inputs[lane], group.ledger[PENDING, lane]
    products, squares = every_lane(0), every_lane(0)
    for block in range(len(votes)):
        weights = (load(votes, block) + pending) * load(group.signs, byte(inputs, block))
        if block == len(votes) - 1:
            weights *= load(group.last_block, 0)
        store(result, block, weights)
        products += weights * load(teacher, block)
    parallel = total(products)
    for block in range(len(votes)):
        weights = load(result, block) - parallel * load(teacher, block)
        store(result, block, weights)
        squares += weights * weights
    spread = float(total(squares))
    # If W lies along B, as it can when N = m_B, what the projection leaves is rounding error.
    return 0.0 if spread < 1e-28 * parallel * parallel else spread


@inlined
def _refresh(group: Group, lane: int) -> bool:
    """Restart the ledger from the weights, rescaled exactly. False if they are not finite."""
    ledger, votes, inputs = group.ledger, group.votes[lane], group.inputs[lane]
    spread = _separate(group, lane)
    norm = math.sqrt(ledger[ALONG, lane] ** 2 + spread)
    if not norm < math.inf:
        return False
    exponent = math.frexp(norm)[1]
    hidden = _hidden(group, lane, spread)
    lift = max(hidden, _FLOOR - math.frexp(math.sqrt(spread) / norm)[1]) if spread else 0
    scale = math.ldexp(1.0, lift - exponent) if spread else 0.0
    for block in range(len(votes)):
        weights = scale * load(group.perpendicular, block)
        store(votes, block, weights * load(group.signs, byte(inputs, block)))
    ledger[ALONG, lane] = math.ldexp(ledger[ALONG, lane], -exponent)
    ledger[SPREAD, lane] = spread * scale * scale
    ledger[PARALLEL, lane] = ledger[WEAR, lane] = ledger[PENDING, lane] = 0
    ledger[HIDDEN, lane] = hidden - lift
    ledger[EXPONENT, lane] = ledger[EXPONENT, lane] + exponent if norm else 0
    ledger[UNIT, lane] = 2.0 ** ledger[EXPONENT, lane]
    return True


@inlined
def _hidden(group: Group, lane: int, spread: float) -> int:
    """The run's HIDDEN, which lapses once a large step has swamped the P that it applied to."""
    swamped = spread > 2.0**_FLOOR * group.ledger[ALONG, lane] ** 2
    return 0 if swamped else int(group.ledger[HIDDEN, lane])


@inlined
def _measure(group: Group, lane: int, spread: float, record: Floats) -> None:
    along, hidden = group.ledger[ALONG, lane], _hidden(group, lane, spread)
    square = along * along + spread
    error = math.atan2(math.sqrt(spread), along) / math.pi if square else 0.5
    record[ERROR] = math.ldexp(error, max(hidden, -2000))
    record[LOG10_ERROR] = math.log10(error) + hidden * math.log10(2)
    record[LOG_Q] = math.log(square / group.size) + group.ledger[EXPONENT, lane] * math.log(4)
    second, fourth, inverse = every_lane(0), every_lane(0), 1 / spread
    for block in range(len(group.perpendicular)):
        shares = load(group.perpendicular, block) * load(group.perpendicular, block) * inverse
        if group.dilution:
            shares = where(load(group.teachers[lane], block) == 0, shares, 0)
        second += shares
        fourth += shares * shares
    record[PARTICIPATION] = total(second) ** 2 / total(fourth)


@inlined
def _disagreement(
    group: Group, lane: int, spread: float, seen: int, count: int, watch: NDArray[np.int64]
) -> float:
    """The share of `count` fresh inputs that the student labels wrongly. A tie counts half."""
    stream, inputs, toggles = group.streams[-1], group.inputs[-1], group.toggles[-1]
    start_stream(stream, group.key, group.first_run + lane * group.run_step, seen)
    along = group.ledger[ALONG, lane]
    tie = TIE * math.sqrt(along * along + spread)
    halves = 0
    for _ in range(count):
        if _peek(watch, STOP):
            break
        draw(stream, inputs, toggles)
        b = _teacher_field(group, lane, inputs)
        crosswise = project(group.perpendicular, inputs, group.signs)
        stability = along * abs(b) + math.copysign(1, b) * crosswise
        halves += (stability <= tie) + (stability < -tie)
    return halves / (2 * count)


@inlined
def _assemble(group: Group, lane: int, spread: float) -> None:
    """Replace the votes by J/|J|."""
    along = group.ledger[ALONG, lane]
    norm = math.sqrt(along * along + spread) if along or spread else 1.0
    scale = math.ldexp(1 / norm, max(_hidden(group, lane, spread), -2000))
    for block in range(len(group.perpendicular)):
        weights = along / norm * load(group.teachers[lane], block)
        store(group.votes[lane], block, weights + scale * load(group.perpendicular, block))


@primitive(types.int64, types.Array, types.int64)
def _peek(builder: Any, array: Any, index: Any) -> Any:
    """array[index], read anew each time, since another thread writes it."""
    return builder.load_atomic(builder.gep(array, [index]), "monotonic", 8)
