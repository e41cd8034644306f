"""Setting up the kernel's groups of runs: their teachers, random streams and memory."""

import math
from typing import Literal, TypeAlias

import numpy as np

from numeric.students import Student
from simulation import kernel
from simulation.amplitudes import amplitude_address, blank_situation
from simulation.lanes import LANES, Floats, aligned_zeros
from simulation.random_bits import SIGNS, Words, leading_bits
from symbolic.arguments import Real, dilution_or, whole
from symbolic.errors import InputError

Teacher: TypeAlias = int | Literal["inf"]

MAX_SIZE = 10_000_000
MAX_STUDENT = 1_000_001
MAX_SEED = 2**128 - 1


def read_network(teacher: Real, size: Real) -> tuple[Teacher, int]:
    """A teacher, and a number of inputs that has room for it."""
    inputs = whole("size", size, 1, MAX_SIZE)
    dilution: Teacher = dilution_or("teacher", teacher, MAX_SIZE, "inf")
    if dilution != "inf" and dilution > inputs:
        raise InputError(
            f"teacher must not exceed size; lower teacher ({dilution}) or raise size ({inputs})"
        )
    return dilution, inputs


def read_seed(seed: Real) -> int:
    return whole("seed", seed, 0, MAX_SEED)


def new_group(
    teacher: Teacher, student: Student, size: int, key: Words, runs: range
) -> kernel.Group:
    """At most `LANES` runs at J = 0. A diluted teacher is +1 on the first m_B coordinates."""
    blocks, words = -(-size // LANES), -(-size // 64)
    dilution = 0 if teacher == "inf" else teacher
    teachers = aligned_zeros(len(runs), blocks)
    for weights, run in zip(unblocked(teachers, size), runs, strict=True):
        if dilution:
            weights[:dilution] = 1 / math.sqrt(dilution)
        else:
            np.random.default_rng([*key, run]).standard_normal(out=weights)
            weights /= math.sqrt(np.square(weights).sum())
    ledger = aligned_zeros(kernel.LEDGER_ROWS)
    ledger[kernel.UNIT] = 1
    ledger[:, len(runs) :] = np.nan  # idle lanes, which NaN keeps from prolonging any loop
    return kernel.Group(
        size=size,
        dilution=dilution,
        amplitude=amplitude_address(student),
        key=key,
        first_run=runs.start,
        run_step=runs.step,
        support=leading_bits(dilution),
        teachers=teachers,
        votes=aligned_zeros(len(runs), blocks),
        streams=np.zeros((len(runs) + 1, 4), np.uint64),
        inputs=np.zeros((len(runs) + 1, words), np.uint64),
        toggles=np.zeros((len(runs) + 1, words), np.uint64),
        ledger=ledger,
        situation=blank_situation(student),
        perpendicular=aligned_zeros(blocks),
        signs=SIGNS,
        last_block=(np.arange(LANES) <= (size - 1) % LANES).astype(np.float64),
    )


def unblocked(weights: Floats, size: int) -> Floats:
    """A view [run, size] of weights [run, block, LANES]."""
    return weights.reshape(len(weights), -1)[:, :size]
