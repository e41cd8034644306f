"""Learning runs: the update (2) on random ±1 inputs, measured at checkpoints."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from numeric.courses import read_start
from numeric.floats import Floats, numpy_defaults
from numeric.students import Hebb, Optimal, Student, StudentLike, read_student
from simulation.kernel import training
from simulation.kernel.learning_step import BACKGROUND, LAST_LENGTH, LAST_OVERLAP, LAST_PHI, PENDING
from simulation.kernel.memory import (
    MAX_STUDENT,
    Group,
    new_group,
    place,
    unblocked,
)
from simulation.networks import Background, Network, read_network
from simulation.simd.interrupts import safely_interruptible
from simulation.simd.lanes import LANES, Words
from simulation.simd.random_bits import stream_key
from simulation.threads import Watch, read_threads, share_out
from symbolic.inputs.arguments import Real, shown, whole
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.inputs.seeds import read_seed
from symbolic.teachers import Teacher, TeacherLike

MAX_EXAMPLES = 10**15
MAX_CHECKPOINTS = 10**6
MAX_RUN_INDEX = 10**15
MAX_TEST_INPUTS = 10**9
MAX_RESULT_VALUES = 500_000_000
"""The float64 numbers that one call returns."""

_STARTING = 1
"""Sets the random numbers of a run's start apart from those of its teacher."""


@dataclass(frozen=True, repr=False)
class Runs:
    """What was measured, as arrays [run, checkpoint]."""

    error: Floats
    """arccos(R)/π. It is 0 below float64's range, where `log10_error` goes on."""
    log10_error: Floats
    """−∞ only if J lies exactly along B, as it can when N = m_B."""
    log_q: Floats
    """ln Q."""
    participation: Floats
    """(Σ J_i²)²/Σ J_i⁴ over the n = N − m_B weights off the teacher's support: n if they are equal,
    about n/3 if Gaussian, 1 if one has it all, NaN if there are none or the background is
    Gaussian. For a teacher from the sphere, the sums run over the part of J perpendicular to B."""
    disagreement: Floats
    """The share of fresh inputs that student and noiseless teacher label differently; else NaN."""
    weights: Floats
    """J/|J| after the last example, [run, size]. With a Gaussian background, only its part on the
    teacher's support, or for the sphere along B."""

    def __repr__(self) -> str:
        runs, checkpoints = self.error.shape
        size, last = f"{runs:,} runs × {checkpoints:,} checkpoints", self.error[:, -1].mean()
        return f"<{type(self).__name__}: {size}; the last mean error is {last:.4g}>"


@numpy_defaults
@safely_interruptible()
def learn(
    teacher: TeacherLike,
    student: StudentLike,
    size: Real,
    checkpoints: ArrayLike,
    runs: range,
    seed: Real,
    *,
    start: Real | None = None,
    background: str = Background.BINARY,
    threads: Real | None = None,
    test_inputs: Real = 0,
    progress: Callable[[int], object] | None = None,
) -> Runs:
    """Learn by J ← J + F σ S/√N, eq. (2), and measure at the example counts in `checkpoints`.

    `teacher` is a `Teacher` or its dilution. Its weights lie on the first coordinates, or for the
    sphere are drawn for each run. `student` is an odd m for rule (6), a student's name or a `Rule`.
    A run starts from J = 0 with one step F = 1, or else from a random J with the overlap `start`
    and Q = 1. While R ≤ 0, rule (6) and its limit give way to F = √Q. With a "gaussian"
    `background` the inputs that the teacher ignores are normal, and a step costs O(m_B).

    `runs` holds run indices. The numbers of run i depend only on (seed, teacher, student, size, i):
    not on `threads` (by default, all cores), the other runs or the checkpoints. `progress` is told
    the examples newly done, summed over runs, ten times a second; it may raise to stop the work.

    >>> result = learn(1, 1, 51, [100, 100_000], range(2), seed=0)
    >>> result.error.shape, bool((result.log10_error[:, -1] < -400).all())
    ((2, 2), True)
    """
    network, overlap = read_network(teacher, size, background), read_start(start)
    rule = read_student(student, MAX_STUDENT).facing(network.teacher)
    counts = read_checkpoints(checkpoints)
    check_runs(runs, training.MEASUREMENTS * len(counts) + network.held)
    tests = whole("test_inputs", test_inputs, 0, MAX_TEST_INPUTS)
    workers = min(len(runs), read_threads(threads))
    key = run_key(network, rule, read_seed(seed))
    _compile(rule)

    records = np.empty((len(runs), training.MEASUREMENTS, len(counts)))
    weights = np.empty((len(runs), network.held))

    def advance(rows: slice, watch: Watch) -> None:
        group = new_group(network, rule, key, runs[rows])
        if overlap is not None:
            _place_at_random(group, overlap)
        failed = training.train(group, counts, tests, records[rows], watch)
        if failed >= 0:
            raise _breakdown(rule, runs[rows][failed], group.ledger[:, failed])
        weights[rows] = unblocked(group.votes, group.held)

    share_out(advance, len(runs), LANES, workers, progress)
    return Runs(
        error=records[:, training.ERROR],
        log10_error=records[:, training.LOG10_ERROR],
        log_q=records[:, training.LOG_Q],
        participation=records[:, training.PARTICIPATION],
        disagreement=records[:, training.DISAGREEMENT],
        weights=weights,
    )


def run_key(network: Network, student: Student, seed: int) -> Words:
    """What the streams of these runs grow from. A rule counts by its formula, not by its name."""
    return stream_key(seed, network.teacher, student.identity, network.size)


def _place_at_random(group: Group, overlap: Fraction) -> None:
    for lane, weights in enumerate(unblocked(group.votes, group.held)):
        generator = np.random.default_rng([*group.key, group.first_run + lane, _STARTING])
        generator.standard_normal(out=weights)
        if group.background:
            group.ledger[BACKGROUND, lane] = math.sqrt(generator.chisquare(group.background))
    place(group, overlap)


@lru_cache
def _compile(student: Student) -> None:
    """A run of no examples. Compiling takes seconds, and only the calling thread hears Ctrl-C."""
    group, nothing = (
        new_group(Network(Teacher(1), 1), student, stream_key(0), range(1)),
        np.zeros(0, np.int64),
    )
    training.train(group, nothing, 0, np.empty((0, 0, 0)), np.zeros(2, np.int64))


def read_checkpoints(checkpoints: ArrayLike) -> NDArray[np.int64]:
    given: Any = (
        checkpoints
        if np.iterable(checkpoints) and not isinstance(checkpoints, str)
        else [checkpoints]
    )
    if not 1 <= len(given) <= MAX_CHECKPOINTS:
        raise InputError(
            f"checkpoints must number from 1 to {MAX_CHECKPOINTS:,}; got {len(given):,}"
        )
    counts = np.array([whole("checkpoints", count, 1, MAX_EXAMPLES) for count in given], np.int64)
    if (np.diff(counts) <= 0).any():
        raise InputError(f"checkpoints must increase, as in [100, 1000]; got {shown(checkpoints)}")
    return counts


def check_runs(runs: range, values_each: int) -> None:
    consecutive = isinstance(runs, range) and runs.step == 1
    if not (consecutive and 0 <= runs.start < runs.stop <= MAX_RUN_INDEX):
        raise InputError(
            f"runs must be a range of consecutive indices, such as range(50); got {shown(runs)}"
        )
    if len(runs) * values_each > MAX_RESULT_VALUES:
        raise InputError(
            f"runs, size and checkpoints ask for more than {MAX_RESULT_VALUES:,} numbers at once; "
            "take fewer runs in each call"
        )


def _breakdown(student: Student, run: int, ledger: Floats) -> AccuracyError:
    place = ""
    if not isinstance(student, Optimal | Hebb):
        phi, overlap, length = ledger[[LAST_PHI, LAST_OVERLAP, LAST_LENGTH]].tolist()
        cause = "is undefined" if math.isnan(ledger[PENDING]) else "overflows"
        place = (
            f": F {cause} at φ = {phi:.6g}, R = {overlap:.6g}, Q = {length * length:.3g}; "
            "make the rule real and finite there"
        )
    return AccuracyError(f"run {run} of student {shown(student)} went non-finite{place}")
