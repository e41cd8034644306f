"""One experiment: its checked parameters, its checkpoints, and the raw numbers of its runs."""

import math
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

import simulation
from numeric.floats import Floats
from numeric.students import Adaptive, Student, StudentLike, read_student
from simulation.kernel.memory import MAX_STUDENT, read_seed
from simulation.networks import read_network
from simulation.runs import MAX_EXAMPLES, MAX_TEST_INPUTS
from symbolic.inputs.arguments import Real, shown, whole
from symbolic.inputs.errors import InputError
from symbolic.teachers import Teacher, TeacherLike

PER_OCTAVE = 16

MAX_EXPERIMENTS = 100_000
MAX_VALUES = 50_000_000
"""Runs times checkpoints, over a whole sweep. Each takes 40 bytes of memory."""

Progress = Callable[[int], object]
"""Told the examples newly done, summed over runs. It may raise to stop the work."""

Measurements = dict[str, Floats]
"""Arrays [run, checkpoint], by name."""


@dataclass(frozen=True)
class Experiment:
    """Everything that fixes the numbers."""

    teacher: Teacher
    student: Student
    size: int
    examples: int
    runs: int
    test_inputs: int
    seed: int

    @property
    def checkpoints(self) -> NDArray[np.int64]:
        """Log-spaced back from the last example, so that every late octave is sampled alike."""
        ages = np.arange(PER_OCTAVE * self.examples.bit_length() + 1) / PER_OCTAVE
        return np.unique(np.ceil(self.examples / 2**ages).astype(np.int64))

    @property
    def quantities(self) -> tuple[str, ...]:
        """What is measured at each checkpoint."""
        always = ("error", "log10_error", "log_q", "participation", "disagreement")
        beliefs = ("recovered", "dilution", "rejected")
        return always + beliefs if self.student == Adaptive() else always

    def measure(
        self, runs: range, threads: int | None, progress: Progress | None = None
    ) -> Measurements:
        """Carry out the runs with these indices."""
        shared = (self.size, self.checkpoints, runs, self.seed)
        options: dict[str, Any] = {
            "threads": threads,
            "test_inputs": self.test_inputs,
            "progress": progress,
        }
        result: simulation.Runs
        if self.student == Adaptive():
            result = simulation.learn_adaptive(self.teacher, *shared, **options)
        else:
            result = simulation.learn(self.teacher, self.student, *shared, **options)
        return {name: np.asarray(getattr(result, name), np.float64) for name in self.quantities}


def read_experiments(
    teachers: Iterable[TeacherLike],
    students: Iterable[StudentLike],
    sizes: Iterable[Real],
    *,
    examples: Real,
    runs: Real,
    test_inputs: Real | None,
    seed: Real | None,
) -> list[Experiment]:
    """Every distinct combination, with the size varying fastest."""
    axes = _members("teacher", teachers), _members("student", students), _members("size", sizes)
    if math.prod(map(len, axes)) > MAX_EXPERIMENTS:
        raise InputError(
            f"teacher, student and size make more than {MAX_EXPERIMENTS:,} combinations; "
            "split the sweep"
        )
    count = whole("examples", examples, 1, MAX_EXAMPLES)
    if test_inputs is None:  # so that testing costs about as much as learning, or less
        test_inputs = min(max(count // 200, 10), 100)
    shared = {
        "examples": count,
        "runs": whole("runs", runs, 1, MAX_VALUES),
        "test_inputs": whole("test_inputs", test_inputs, 0, MAX_TEST_INPUTS),
        # 53 bits survive any JSON reader.
        "seed": secrets.randbits(53) if seed is None else read_seed(seed),
    }
    learners = [read_student(student, MAX_STUDENT, Adaptive()) for student in axes[1]]
    found = []
    for given, student, size in product(axes[0], learners, axes[2]):
        network = read_network(given, size)
        found.append(Experiment(network.teacher, student, network.size, **shared))
    found = list(dict.fromkeys(found))
    if len({each.student for each in found}) > len({each.student.label for each in found}):
        raise InputError("student has two rules of one name; give each Rule its own name")
    if (most := MAX_VALUES // (len(found) * len(found[0].checkpoints))) < found[0].runs:
        raise InputError(
            f"runs must be at most {most:,} for the results to fit in memory; ask for fewer runs "
            f"or combinations at a time; got {shown(runs)}"
        )
    return found


def _members(name: str, values: Iterable[Any]) -> list[Any]:
    if not (members := list(islice(values, MAX_EXPERIMENTS + 1))):
        raise InputError(f"{name} is an empty list; give at least one value")
    return members
