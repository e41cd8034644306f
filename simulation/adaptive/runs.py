"""Learning runs of the adaptive student. The teacher lives here, and hands over only examples."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from itertools import takewhile

import numpy as np
from numpy.typing import ArrayLike

from numeric.floats import Floats, numpy_defaults
from simulation.adaptive.repeats import Signs
from simulation.adaptive.student import AdaptiveStudent
from simulation.networks import read_network
from simulation.runs import MAX_TEST_INPUTS, Runs, check_runs, read_checkpoints
from simulation.simd.interrupts import safely_interruptible
from simulation.simd.random_bits import stream_key
from simulation.threads import DONE, STOP, Watch, read_threads, share_out
from symbolic.inputs.arguments import Real, whole
from symbolic.inputs.seeds import read_seed
from symbolic.teachers import Teacher, TeacherLike

_BLOCK_ENTRIES = 32_768
"""Examples are drawn in blocks of about this many entries, which fit the processor's cache."""

_TEACHING, _TESTING = range(2)
"""Labels that give each use its own random stream."""


@dataclass(frozen=True, repr=False)
class AdaptiveRuns(Runs):
    """`Runs` of `AdaptiveStudent`. It has no length, so `log_q` is NaN."""

    recovered: Floats
    """1 where the weights are exactly B's direction, and so `log10_error` is −∞; else 0."""
    dilution: Floats
    """The dilution that the student has confirmed; NaN where it has confirmed none."""
    rejected: Floats
    """1 where the student reports that no diluted teacher fits; else 0."""
    inferred_flip: Floats
    """`Belief.flip`, the share of labels that it takes to be wrong; NaN where it is `rejected`."""


_MEASURED = [field.name for field in fields(AdaptiveRuns) if field.name != "weights"]


@numpy_defaults
@safely_interruptible()
def learn_adaptive(
    teacher: TeacherLike,
    size: Real,
    checkpoints: ArrayLike,
    runs: range,
    seed: Real,
    *,
    threads: Real | None = None,
    test_inputs: Real = 0,
    progress: Callable[[int], object] | None = None,
) -> AdaptiveRuns:
    """`learn` for an `AdaptiveStudent`. Each run draws its teacher's support and signs at random.

    The student learns from the teacher's noisy labels, and is measured against the clean ones.

    >>> result = learn_adaptive(5, 200, [20, 500], range(3), seed=0)
    >>> result.recovered.mean(axis=0), result.dilution[:, -1]
    (array([0., 1.]), array([5., 5., 5.]))
    """
    network = read_network(teacher, size)
    teacher, size = network.teacher, network.size
    counts = read_checkpoints(checkpoints)
    check_runs(runs, len(_MEASURED) * len(counts) + size)
    tests = whole("test_inputs", test_inputs, 0, MAX_TEST_INPUTS)
    key = stream_key(read_seed(seed), teacher, "adaptive", size)
    records = {name: np.empty((len(runs), len(counts))) for name in _MEASURED}
    weights = np.empty((len(runs), size))

    def advance(rows: slice, watch: Watch) -> None:
        row, student = rows.start, AdaptiveStudent(size)
        rng = np.random.default_rng([*key, runs[row], _TEACHING])
        target = _draw_teacher(teacher, size, rng)
        # The blocks do not depend on the checkpoints, so neither do the examples.
        blocks = _examples(teacher, target, rng, math.inf)
        waiting = np.empty((0, size + 1), np.int8)
        for column, count in enumerate(counts):
            while wanted := count - student.examples:
                if watch[STOP]:
                    return
                waiting = waiting if len(waiting) else next(blocks)
                lesson, waiting = waiting[:wanted], waiting[wanted:]
                student.update(lesson[:, :-1], lesson[:, -1])
                watch[DONE] += len(lesson)
            measured = _measure(student, target, teacher)
            if tests:
                fresh = np.random.default_rng([*key, runs[row], _TESTING, count])
                questions = _examples(teacher.noiseless, target, fresh, tests)
                exam = takewhile(lambda _: not watch[STOP], questions)
                wrong = sum((student.predict(each[:, :-1]) != each[:, -1]).sum() for each in exam)
                measured["disagreement"] = wrong / tests
            for name, record in records.items():
                record[row, column] = measured.get(name, math.nan)
        weights[row] = student.weights

    share_out(advance, len(runs), 1, min(len(runs), read_threads(threads)), progress)
    return AdaptiveRuns(weights=weights, **records)


def _draw_teacher(teacher: Teacher, size: int, rng: np.random.Generator) -> Floats:
    """The teacher's weights, on inputs and with signs that the student cannot guess."""
    weights = teacher.weight_vector(size, rng)
    if not (m := teacher.dilution):
        return weights
    target = np.zeros(size)
    target[rng.choice(size, m, replace=False)] = rng.choice([-1, 1], m) * weights[:m]
    return target


def _examples(
    teacher: Teacher, target: Floats, rng: np.random.Generator, count: float
) -> Iterator[Signs]:
    """Blocks of random inputs, with the teacher's label as a last column."""
    support, noise = np.flatnonzero(target), float(teacher.noise) * np.linalg.norm(target)
    while count:
        rows = int(min(count, max(_BLOCK_ENTRIES // len(target), 1)))
        block = 2 * rng.integers(2, size=(rows, len(target) + 1), dtype=np.int8) - 1
        field = block[:, support] @ target[support]
        if noise:
            field += noise * rng.standard_normal(rows)
        if teacher.flip:
            field[rng.random(rows) < float(teacher.flip)] *= -1
        block[:, -1] = np.where(field, np.sign(field), block[:, -1])  # a tie keeps its random sign
        yield block
        count -= rows


def _measure(student: AdaptiveStudent, target: Floats, teacher: Teacher) -> dict[str, float]:
    """What `AdaptiveRuns` records at a checkpoint, except for `disagreement`."""
    weights, unit, belief = student.weights, target / np.linalg.norm(target), student.belief
    # The angle over π. Unlike the arccosine of the overlap, this keeps its digits when small.
    error = 2 / math.pi * math.atan2(np.linalg.norm(weights - unit), np.linalg.norm(weights + unit))
    # The stray part of the weights, squared, and scaled so that squaring again cannot underflow.
    off = np.square(weights - (weights @ unit) * unit if teacher.spherical else weights[unit == 0])
    off /= off.max(initial=0) or 1
    return {
        "error": error,
        "log10_error": math.log10(error) if error else -math.inf,
        "participation": off.sum() ** 2 / (off @ off) if off.any() else math.nan,
        "recovered": np.array_equal(weights, unit),
        "dilution": belief.dilution or math.nan,
        "rejected": belief.status == "no diluted teacher fits",
        "inferred_flip": math.nan if belief.flip is None else belief.flip,
    }
