"""What a sweep asks for: a grid of experiments, one for each teacher, student and size."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

import simulation
from numeric.courses import read_start
from numeric.floats import Floats
from numeric.students import Adaptive, Student, StudentLike, read_student
from simulation.kernel.memory import MAX_STUDENT
from simulation.networks import Background, Network, read_background, read_network
from simulation.runs import MAX_EXAMPLES, MAX_TEST_INPUTS
from symbolic.inputs.arguments import Real, shown, spelled, whole
from symbolic.inputs.errors import InputError
from symbolic.inputs.seeds import seed_or_drawn
from symbolic.teachers import Teacher, TeacherLike

AXES = ("teacher", "student", "size")

PER_OCTAVE = 16
"""Checkpoints in each doubling of the examples. They are 4% apart, so a plot looks smooth."""

MAX_EXPERIMENTS = 100_000
"""Each costs at least a few milliseconds, and a file if the sweep is stored."""

MAX_VALUES = 2**28
"""The float64 numbers in the results of a sweep: 2 GiB, which a laptop can hold."""

CURVES = 16
"""At most this many statistics stand beside the runs of an experiment, at each checkpoint."""

EXAMPLES_PER_TEST, FEWEST_TESTS, MOST_TESTS = 200, 10, 100
"""By default a checkpoint gets a test input for every 200 examples of the run, within these
bounds. There are about 200 checkpoints, so testing costs about as much as learning, or less."""

Progress = Callable[[int], object]
"""Told the examples newly done, summed over runs. It may raise to stop the work."""

Measurements = dict[str, Floats]
"""Arrays [run, checkpoint], by name."""


@dataclass(frozen=True)
class StoredRule(Student):
    """A user's rule as a stored sweep records it. Its formula is text, which is never parsed."""

    text: str
    """'name: F = formula'."""

    SEPARATOR = ": F = "

    @property
    def label(self) -> str:
        return self.text.rpartition(self.SEPARATOR)[0]

    @property
    def description(self) -> str:
        return self.text


@dataclass(frozen=True)
class Conditions:
    """What all runs of a sweep share."""

    examples: int
    test_inputs: int
    seed: int
    start: Fraction | None = None
    background: Background = Background.BINARY

    @property
    def described(self) -> dict[str, Any]:
        """In JSON's types, as a stored sweep records them and `read_conditions` reads them."""
        return {
            "examples": self.examples,
            "test_inputs": self.test_inputs,
            "seed": self.seed,
            "start": None if self.start is None else spelled(self.start),
            "background": self.background.value,
        }

    @cached_property
    def checkpoints(self) -> NDArray[np.int64]:
        """Log-spaced back from the last example, so that every late octave is sampled alike."""
        ages = np.arange(PER_OCTAVE * self.examples.bit_length() + 1) / PER_OCTAVE
        return np.unique(np.ceil(self.examples / 2**ages).astype(np.int64))


@dataclass(frozen=True)
class Experiment:
    """Everything that fixes the numbers of a run, besides its index."""

    teacher: Teacher
    student: Student
    size: int
    conditions: Conditions

    @property
    def place(self) -> tuple[int | str, int | str, int]:
        """Its teacher, student and size, as a stored sweep records them."""
        return self.teacher.label, self.student.description, self.size

    @property
    def network(self) -> Network:
        return Network(self.teacher, self.size, self.conditions.background)

    def measure(
        self, runs: range, threads: int | None, progress: Progress | None = None
    ) -> Measurements:
        """Carry out the runs with these indices."""
        conditions = self.conditions
        shared = (self.size, conditions.checkpoints, runs, conditions.seed)
        options: dict[str, Any] = {
            "threads": threads,
            "test_inputs": conditions.test_inputs,
            "progress": progress,
        }
        result: simulation.Runs
        if self.student == Adaptive():
            result = simulation.learn_adaptive(self.teacher, *shared, **options)
        else:
            options |= {"start": conditions.start, "background": conditions.background}
            result = simulation.learn(self.teacher, self.student, *shared, **options)
        names = quantities(self.student)
        return {name: np.asarray(getattr(result, name), np.float64) for name in names}


def quantities(*students: Student) -> tuple[str, ...]:
    """What is measured at each checkpoint, for any of these students."""
    always = ("error", "log10_error", "log_q", "participation", "disagreement")
    beliefs = ("recovered", "dilution", "rejected", "inferred_flip")
    return always + beliefs if Adaptive() in students else always


@dataclass(frozen=True)
class Grid:
    """`runs` runs of every combination. It yields the experiments, the size varying fastest."""

    teachers: tuple[Teacher, ...]
    students: tuple[Student, ...]
    sizes: tuple[int, ...]
    runs: int
    conditions: Conditions

    def __post_init__(self) -> None:
        _limit_combinations(len(self))
        if len({student.label for student in self.students}) < len(self.students):
            raise InputError("student has two rules of one name; give each Rule its own name")
        curves = MAX_VALUES // (len(self) * len(self.conditions.checkpoints))
        if (most := (curves - CURVES) // len(quantities(*self.students))) < self.runs:
            raise InputError(
                f"runs must be at most {max(most, 0):,} for the results to fit in memory; ask for "
                f"fewer runs or combinations at a time; got {shown(self.runs)}"
            )

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.teachers), len(self.students), len(self.sizes)

    def __len__(self) -> int:
        return math.prod(self.shape)

    def __iter__(self) -> Iterator[Experiment]:
        for combination in product(self.teachers, self.students, self.sizes):
            yield Experiment(*combination, self.conditions)

    def extended(self, other: Grid) -> Grid:
        """The smallest grid that holds both. Their conditions are the same."""
        students = {student.description: student for student in self.students + other.students}
        return Grid(
            _distinct(self.teachers + other.teachers),
            tuple(students.values()),
            _distinct(self.sizes + other.sizes),
            max(self.runs, other.runs),
            self.conditions,
        )


def read_conditions(
    examples: Real, test_inputs: Real | None, seed: Real | None, start: Real | None, background: str
) -> Conditions:
    count = whole("examples", examples, 1, MAX_EXAMPLES)
    if test_inputs is None:
        test_inputs = min(max(count // EXAMPLES_PER_TEST, FEWEST_TESTS), MOST_TESTS)
    tests = whole("test_inputs", test_inputs, 0, MAX_TEST_INPUTS)
    return Conditions(
        count, tests, seed_or_drawn(seed), read_start(start), read_background(background)
    )


def read_grid(
    teachers: Iterable[TeacherLike],
    students: Iterable[StudentLike],
    sizes: Iterable[Real],
    runs: Real,
    conditions: Conditions,
) -> Grid:
    """The grid that a user means, with repeated members dropped."""
    axes = _members("teacher", teachers), _members("student", students), _members("size", sizes)
    _limit_combinations(math.prod(map(len, axes)))
    networks = [read_network(*pair, conditions.background) for pair in product(axes[0], axes[2])]
    grid = Grid(
        _distinct(network.teacher for network in networks),
        _distinct(read_student(student, MAX_STUDENT, Adaptive()) for student in axes[1]),
        _distinct(network.size for network in networks),
        whole("runs", runs, 1, MAX_VALUES),
        conditions,
    )
    started = conditions.start is not None
    if started and 1 in grid.sizes:
        raise InputError("size must be at least 2 for a run that has a start; got 1")
    if Adaptive() in grid.students and (started or conditions.background != Background.BINARY):
        raise InputError(
            f"{'start' if started else 'background'} does not apply to the adaptive student, "
            "which begins with no knowledge and takes ±1 inputs; simulate it apart"
        )
    return grid


def _members(name: str, values: Iterable[Any]) -> list[Any]:
    if not (members := list(islice(values, MAX_EXPERIMENTS + 1))):
        raise InputError(f"{name} is an empty list; give at least one value")
    return members


def _distinct[Member](members: Iterable[Member]) -> tuple[Member, ...]:
    return tuple(dict.fromkeys(members))


def _limit_combinations(count: int) -> None:
    if count > MAX_EXPERIMENTS:
        raise InputError(
            f"teacher, student and size make more than {MAX_EXPERIMENTS:,} combinations; "
            "split the sweep"
        )
