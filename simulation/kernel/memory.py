"""A group: up to eight runs that advance together, with their teachers, streams and memory."""

import math
from typing import NamedTuple

import numpy as np

from numeric.floats import Floats
from numeric.students import Student
from simulation.kernel.amplitudes import amplitude_address, amplitude_constants
from simulation.kernel.learning_step import new_ledger
from simulation.simd.lanes import LANES, Words, aligned_zeros
from simulation.simd.random_bits import SIGNS, leading_bits
from symbolic.inputs.arguments import Real, whole
from symbolic.inputs.errors import InputError
from symbolic.inputs.limits import MAX_INPUTS
from symbolic.teachers import Teacher, TeacherLike, read_teacher

MAX_SIZE = MAX_INPUTS
MAX_STUDENT = 1_000_001
MAX_SEED = 2**128 - 1

_FIRST_ONES = np.tri(LANES)


class Group(NamedTuple):
    """Weights are arrays [run, block, LANES], eight coordinates to a block, padded with zeros."""

    size: int
    dilution: int
    """m_B, or 0 for teachers from the sphere."""
    amplitude: int
    key: Words
    first_run: int
    coordinates: Words
    """The mask of all N coordinates."""
    support: Words
    """The mask of the teacher's m_B coordinates."""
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
    test_streams: Words
    test_inputs: Words
    signs: Floats
    last_block: Floats
    """Ones for the coordinates in the last block, zeros for its padding."""


def new_group(teacher: Teacher, student: Student, size: int, key: Words, runs: range) -> Group:
    """At most `LANES` runs at J = 0."""
    count, blocks, words = len(runs), -(-size // LANES), -(-size // 64)
    dilution = teacher.dilution or 0
    weights = aligned_zeros(2 * count + 1, blocks)
    teachers = unblocked(weights[:count], size)
    for row, run in zip(teachers, runs, strict=True):
        row[:] = teacher.weight_vector(size, [*key, run])
        row /= math.sqrt(np.square(row).sum())
    streams, inputs = aligned_zeros(2, 4, dtype=np.uint64), aligned_zeros(6, words, dtype=np.uint64)
    return Group(
        size=size,
        dilution=dilution,
        amplitude=amplitude_address(student),
        key=key,
        first_run=runs.start,
        coordinates=leading_bits(size),
        support=leading_bits(dilution),
        ledger=new_ledger(size, count, amplitude_constants(student)),
        teachers=weights[:count],
        votes=weights[count:-1],
        perpendicular=weights[-1],
        streams=streams[0],
        inputs=inputs[:2],
        changes=inputs[2:5],
        test_streams=streams[1],
        test_inputs=inputs[5],
        signs=SIGNS,
        last_block=_FIRST_ONES[(size - 1) % LANES],
    )


def unblocked(weights: Floats, size: int) -> Floats:
    """A view [run, size] of weights [run, block, LANES]."""
    return weights.reshape(len(weights), -1)[:, :size]


def read_network(teacher: TeacherLike, size: Real) -> tuple[Teacher, int]:
    """A teacher, and a number of inputs that has room for it."""
    inputs = whole("size", size, 1, MAX_SIZE)
    teacher = read_teacher(teacher, MAX_SIZE)
    if not teacher.in_the_paper:
        raise InputError(f"teacher {teacher} cannot be simulated")
    if (teacher.dilution or 0) > inputs:
        raise InputError(
            f"teacher must not exceed size; lower teacher ({teacher}) or raise size ({inputs})"
        )
    return teacher, inputs


def read_seed(seed: Real) -> int:
    return whole("seed", seed, 0, MAX_SEED)
