"""A group: up to eight runs that advance together, with their teachers, streams and memory."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from numeric.floats import Floats
from numeric.students import Student
from simulation.kernel.amplitudes import amplitude_address, amplitude_constants
from simulation.kernel.learning_step import BACKGROUND, BASE, SPREAD, new_ledger
from simulation.networks import Network
from simulation.simd.lanes import LANES, Words, aligned_zeros
from simulation.simd.random_bits import SIGNS, leading_bits
from symbolic.inputs.errors import InputError

MAX_STUDENT = 1_000_001

_FIRST_ONES = np.tri(LANES)


class Group(NamedTuple):
    """Weights are arrays [run, block, LANES], eight coordinates to a block, padded with zeros."""

    size: int
    held: int
    """The coordinates that have weights of their own."""
    background: int
    """The other coordinates, which are Gaussian."""
    dilution: int
    """m_B, or 0 for teachers from the sphere."""
    unit: float
    """Turns a sum over `support`, `whole_weights` or `teachers` into the unit teacher's field."""
    random_labels: bool
    flip: float
    noise: float
    amplitude: int
    key: Words
    first_run: int
    coordinates: Words
    """The mask of the `held` coordinates."""
    support: Words
    """The mask of the teacher's m_B coordinates, if its weights are equal."""
    whole_weights: Floats
    """Its weights [block, LANES] if they are not. They are whole, so that a tie is exactly 0."""
    ledger: Floats
    teachers: Floats
    votes: Floats
    perpendicular: Floats
    """Room for one run's P."""
    streams: Words
    inputs: Words
    """The present pair of examples, S and S', as [2, word, LANES]."""
    changes: Words
    """Three masks of differences: old S to old S', old S to new S, and new S to new S'."""
    chance_streams: Words
    """For random labels and the background."""
    test_streams: Words
    test_inputs: Words
    signs: Floats
    last_block: Floats
    """Ones for the coordinates in the last block, zeros for its padding."""


def new_group(network: Network, student: Student, key: Words, runs: range) -> Group:
    """At most `LANES` runs at J = 0."""
    teacher, size, held = network.teacher, network.size, network.held
    count, blocks, words = len(runs), -(-held // LANES), -(-held // 64)
    weights = aligned_zeros(2 * count + 1, blocks)
    for row, run in zip(unblocked(weights[:count], held), runs, strict=True):
        row[:] = teacher.weight_vector(held, [*key, run])
        row /= math.sqrt(np.square(row).sum())
    unequal = teacher.weights or ()
    whole_weights = aligned_zeros(-(-len(unequal) // LANES))
    whole_weights.flat[: len(unequal)] = unequal
    streams, inputs = aligned_zeros(3, 4, dtype=np.uint64), aligned_zeros(6, words, dtype=np.uint64)
    return Group(
        size=size,
        held=held,
        background=size - held,
        dilution=teacher.dilution or 0,
        unit=1 / math.sqrt(teacher.squared_norm),
        random_labels=not teacher.in_the_paper,
        flip=float(teacher.flip),
        noise=float(teacher.noise),
        amplitude=amplitude_address(student),
        key=key,
        first_run=runs.start,
        coordinates=leading_bits(held),
        support=leading_bits(0 if unequal else teacher.dilution or 0),
        whole_weights=whole_weights,
        ledger=new_ledger(size, count, amplitude_constants(student)),
        teachers=weights[:count],
        votes=weights[count:-1],
        perpendicular=weights[-1],
        streams=streams[0],
        inputs=inputs[:2],
        changes=inputs[2:5],
        chance_streams=streams[2],
        test_streams=streams[1],
        test_inputs=inputs[5],
        signs=SIGNS,
        last_block=_FIRST_ONES[(held - 1) % LANES],
    )


def place(group: Group, overlap: Fraction) -> None:
    """Give the students this overlap and Q = 1.

    Their part perpendicular to B takes the direction that `votes` and the background now have.
    """
    teachers, weights = unblocked(group.teachers, group.held), unblocked(group.votes, group.held)
    if group.size == 1:
        raise InputError("size must be at least 2 for a student that is not along the teacher")
    weights -= teachers * (weights * teachers).sum(axis=1, keepdims=True)
    ledger, spread = group.ledger[:, : len(weights)], group.size * float(1 - overlap**2)
    scale = math.sqrt(spread) / np.hypot(np.linalg.norm(weights, axis=1), ledger[BACKGROUND])
    weights *= scale[:, None]
    ledger[BACKGROUND] *= scale
    ledger[BASE], ledger[SPREAD] = math.sqrt(group.size) * float(overlap), spread


def unblocked(weights: Floats, size: int) -> Floats:
    """A view [run, size] of weights [run, block, LANES]."""
    return weights.reshape(len(weights), -1)[:, :size]
