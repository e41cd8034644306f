"""The compiled loop over examples, and what it measures at a checkpoint."""

import math

import numpy as np
from numpy.typing import NDArray

from numeric.floats import Floats
from simulation.kernel.amplitudes import call_amplitude
from simulation.kernel.background import draw_background, step_background
from simulation.kernel.learning_step import (
    ALPHA,
    BACKGROUND,
    BACKGROUND_ALONG,
    EXPONENT,
    HEBB_STEP,
    SPREAD,
    TEACHER_FIELD,
    TIE,
    take_step,
)
from simulation.kernel.memory import Group
from simulation.kernel.teaching import enter_teacher_fields
from simulation.kernel.weight_passes import present, refresh, separate
from simulation.simd.compiling import compiled, inlined
from simulation.simd.lanes import LANES, every_lane, load, store, total, where, which
from simulation.simd.random_bits import draw, project, start_streams
from simulation.threads import DONE, Watch, told_to_stop

ERROR, LOG10_ERROR, LOG_Q, PARTICIPATION, DISAGREEMENT = range(5)
MEASUREMENTS = 5

_REFRESH_PERIOD = 1024
"""|P|² is recomputed from the weights at least this often, so that rounding cannot pile up."""


@compiled
def train(
    group: Group, checkpoints: NDArray[np.int64], tests: int, records: Floats, watch: Watch
) -> int:
    """Learn up to the last checkpoint, filling `records` [run, measurement, checkpoint].

    Leaves J/|J| in `group.votes`. Returns the lane of a run that went non-finite, or else −1.
    """
    runs, seen, checkpoint = len(group.votes), 0, 0
    start_streams(group.streams, group.key, (group.first_run, 1), (0, 0))
    start_streams(group.chance_streams, group.key, (group.first_run, 1), (1, 0))
    placed, inverse_size = which(load(group.ledger, SPREAD) > 0), 1 / group.size
    while checkpoint < len(checkpoints) and not told_to_stop(watch):
        present(group, seen)
        store(group.ledger, ALPHA, (seen + 1) * inverse_size)
        if seen or placed:
            due = call_amplitude(group.amplitude, group.ledger)
        else:  # no rule is defined at J = 0, so F = 1
            due = take_step(group.ledger, load(group.ledger, HEBB_STEP))
        if group.background:
            step_background(group)
        seen += 1
        watch[DONE] += runs
        due = (due if seen % _REFRESH_PERIOD else -1) & ((1 << runs) - 1)
        measuring = seen == checkpoints[checkpoint]
        if not (due or measuring):
            continue
        for lane in range(runs):
            if not (due >> lane & 1 or measuring):
                continue
            along, spread, hidden = separate(group, lane, seen - 1)
            if not along * along + spread < math.inf:
                return lane
            if measuring:
                record = records[lane, :, checkpoint]
                _measure(group, lane, along, spread, hidden, record)
                record[DISAGREEMENT] = _disagreement(group, lane, along, spread, seen, tests, watch)
            if seen == checkpoints[-1]:
                _assemble(group, lane, along, spread, hidden)
            elif due >> lane & 1:
                refresh(group, lane, along, spread, hidden)
        checkpoint += measuring
    return -1


@inlined
def _measure(
    group: Group, lane: int, along: float, spread: float, hidden: int, record: Floats
) -> None:
    square = along * along + spread
    error = math.atan2(math.sqrt(spread), along) / math.pi if square else 0.5
    record[ERROR] = error * 2.0 ** float(hidden)
    record[LOG10_ERROR] = math.log10(error) + hidden * math.log10(2)
    record[LOG_Q] = math.log(square / group.size) + group.ledger[EXPONENT, lane] * math.log(4)
    second, fourth = every_lane(0), every_lane(0)
    for block in range(len(group.perpendicular)):
        shares = load(group.perpendicular, block) * load(group.perpendicular, block) * (1 / spread)
        if group.dilution:
            shares = where(load(group.teachers[lane], block) == 0, shares, 0)
        second += shares
        fourth += shares * shares
    record[PARTICIPATION] = total(second) * total(second) / total(fourth)


@inlined
def _disagreement(
    group: Group, lane: int, along: float, spread: float, seen: int, tests: int, watch: Watch
) -> float:
    """The share of `tests` fresh inputs that the student labels wrongly. A tie counts half."""
    streams, inputs = group.test_streams, group.test_inputs
    start_streams(streams, group.key, (group.first_run + lane, 0), (LANES * seen, 1))
    tie, halves = TIE * math.sqrt(along * along + spread), 0
    for done in range(0, tests, LANES):
        if told_to_stop(watch):
            break
        draw(streams, inputs)
        enter_teacher_fields(group, inputs, lane, 0)
        if group.background:
            draw_background(group, streams)
        for test in range(min(LANES, tests - done)):
            b = group.ledger[TEACHER_FIELD, test]
            crosswise = project(group.perpendicular, inputs, test, group.signs)
            if group.background:
                crosswise += group.ledger[BACKGROUND, lane] * group.ledger[BACKGROUND_ALONG, test]
            stability = along * abs(b) + math.copysign(1, b) * crosswise
            halves += (stability <= tie) + (stability < -tie)
    return halves / (2 * tests)


@inlined
def _assemble(group: Group, lane: int, along: float, spread: float, hidden: int) -> None:
    """Replace the votes by J/|J|."""
    norm = math.sqrt(along * along + spread) if along or spread else 1.0
    scale = 2.0 ** float(hidden) / norm if spread else 0.0
    for block in range(len(group.perpendicular)):
        weights = along / norm * load(group.teachers[lane], block)
        store(group.votes[lane], block, weights + scale * load(group.perpendicular, block))
