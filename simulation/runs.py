"""Learning runs: the update (2) on random ±1 inputs, measured at checkpoints."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from numeric.students import Student, StudentLike, read_student
from simulation import amplitudes, kernel
from simulation.groups import MAX_STUDENT, new_group, read_network, read_seed, unblocked
from simulation.lanes import LANES, Floats
from simulation.random_bits import stream_key
from symbolic.arguments import Real, shown, whole
from symbolic.errors import AccuracyError, InputError

MAX_EXAMPLES = 10**15
MAX_RUN_INDEX = 10**15
MAX_TEST_INPUTS = 10**9
MAX_THREADS = 1024
MAX_RESULT_VALUES = 500_000_000
"""The float64 numbers that one call returns."""

_GROUP_WEIGHTS = 32_768
"""A group's weights should stay in the processor's second-level cache."""

_POLL_SECONDS = 0.1


@dataclass(frozen=True)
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
    about n/3 if Gaussian, 1 if one has it all, NaN if there are none. For a teacher from the
    sphere, the sums run over the part of J perpendicular to B."""
    disagreement: Floats
    """The share of fresh inputs that student and teacher label differently; NaN without any."""
    weights: Floats
    """J/|J| after the last example, [run, size]."""


def learn(
    teacher: Real,
    student: StudentLike,
    size: Real,
    checkpoints: ArrayLike,
    runs: range,
    seed: Real,
    *,
    threads: Real | None = None,
    test_inputs: Real = 0,
    progress: Callable[[int], object] | None = None,
) -> Runs:
    """Learn by J ← J + F σ S/√N, eq. (2), and measure after each count of examples in `checkpoints`.

    `teacher` is an odd m_B, with equal weights on the first m_B coordinates, or "inf", drawn from
    the sphere for each run. `student` is an odd m for rule (6), "inf", "hebb", "perceptron",
    "adatron" or a `Rule`. A run starts from J = 0 with one step F = 1. While R ≤ 0, rule (6) and
    its limit give way to F = √Q.

    `runs` holds run indices. The numbers of run i depend only on (seed, teacher, student, size, i):
    not on `threads` (by default, all cores), the other runs or the checkpoints. `progress` is told
    the examples newly done, summed over runs, ten times a second; it may raise to stop the work.

    >>> result = learn(1, 1, 51, [100, 100_000], range(2), seed=0)
    >>> result.error.shape, bool((result.log10_error[:, -1] < -400).all())
    ((2, 2), True)
    """
    teacher, size = read_network(teacher, size)
    rule = read_student(student, MAX_STUDENT)
    counts = _read_checkpoints(checkpoints)
    _check_runs(runs, kernel.MEASUREMENTS * len(counts) + size)
    tests = whole("test_inputs", test_inputs, 0, MAX_TEST_INPUTS)
    workers = min(len(runs), _read_threads(threads))
    key = stream_key(read_seed(seed), teacher, getattr(rule, "expression", rule), size)
    amplitudes.amplitude_address(rule)  # compiled here, once, and not by each thread

    records = np.empty((len(runs), kernel.MEASUREMENTS, len(counts)))
    weights = np.empty((len(runs), size))

    def advance(rows: slice, watch: NDArray[np.int64]) -> None:
        group = new_group(teacher, rule, size, key, runs[rows])
        failed = kernel.train(group, counts, tests, records[rows], watch)
        if failed >= 0:
            raise _breakdown(rule, runs[rows][failed], group.situation[:, failed])
        weights[rows] = unblocked(group.votes, size)

    width = min(max(_GROUP_WEIGHTS // size, 1), LANES)
    _share_out(advance, len(runs), width, workers, progress)
    return Runs(
        error=records[:, kernel.ERROR],
        log10_error=records[:, kernel.LOG10_ERROR],
        log_q=records[:, kernel.LOG_Q],
        participation=records[:, kernel.PARTICIPATION],
        disagreement=records[:, kernel.DISAGREEMENT],
        weights=weights,
    )


def _share_out(
    advance: Callable[[slice, NDArray[np.int64]], None],
    runs: int,
    width: int,
    threads: int,
    progress: Callable[[int], object] | None,
) -> None:
    """Give each thread an equal share of the runs, to advance `width` at a time.

    The calling thread only watches, so it answers Ctrl-C at once, and then stops the others.
    """
    watches = np.zeros((threads, 32), np.int64)  # far enough apart to share no cache line

    def work(thread: int) -> None:
        share = range(runs * thread // threads, runs * (thread + 1) // threads)
        for start in share[::width]:
            if not watches[thread, kernel.STOP]:
                advance(slice(start, min(start + width, share.stop)), watches[thread])

    with ThreadPoolExecutor(threads) as pool:
        try:
            pending = {pool.submit(work, thread) for thread in range(threads)}
            reported = 0
            while pending:
                finished, pending = wait(pending, _POLL_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                done = int(watches[:, kernel.DONE].sum())
                if progress:
                    progress(done - reported)
                reported = done
        finally:
            watches[:, kernel.STOP] = 1


def _read_checkpoints(checkpoints: ArrayLike) -> NDArray[np.int64]:
    given = np.atleast_1d(np.asarray(checkpoints))
    if given.dtype.kind not in "iu":
        given = np.array([whole("checkpoints", count, 1, MAX_EXAMPLES) for count in given.tolist()])
    in_range = given.ndim == 1 and len(given) and given[0] >= 1 and given[-1] <= MAX_EXAMPLES
    if not in_range or (given[1:] <= given[:-1]).any():
        raise InputError(
            f"checkpoints must be increasing counts of examples from 1 to {MAX_EXAMPLES:,}, "
            f"such as [100, 1000]; got {shown(checkpoints)}"
        )
    return given.astype(np.int64)


def _check_runs(runs: Sequence[int], values_each: int) -> None:
    if not (isinstance(runs, range) and runs and 0 <= runs.start < runs.stop <= MAX_RUN_INDEX):
        raise InputError(f"runs must be a range of indices, such as range(50); got {shown(runs)}")
    if len(runs) * values_each > MAX_RESULT_VALUES:
        raise InputError(
            f"runs, size and checkpoints ask for more than {MAX_RESULT_VALUES:,} numbers at once; "
            "take fewer runs in each call"
        )


def _read_threads(threads: Real | None) -> int:
    if threads is not None:
        return whole("threads", threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _breakdown(student: Student, run: int, situation: Floats) -> AccuracyError:
    overlap, length = float(situation[amplitudes.OVERLAP]), float(situation[amplitudes.LENGTH])
    phi = overlap * float(situation[amplitudes.FIELD]) + float(situation[amplitudes.NOISE])
    return AccuracyError(
        f"run {run} of student {shown(student)} went non-finite: F/√Q is "
        f"{situation[amplitudes.STEP]:.3g} at φ = {phi:.6g}, R = {overlap:.6g}, "
        f"Q = {length * length:.3g}; make the rule real and finite there"
    )
