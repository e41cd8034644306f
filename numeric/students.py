"""What a student is: the learning amplitude F of (2) that it uses."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from symbolic.inputs.arguments import Real, dilution_or, unwrapped
from symbolic.inputs.errors import InputError
from symbolic.teachers import SPHERE, Teacher, read_teacher
lazy from numeric.rules import ADATRON, PERCEPTRON, Rule  # these load sympy

type StudentLike = Student | Teacher | Real
"""An odd m, a student's name, a `Student` such as a `Rule`, a rule's sympy expression, or the
`Teacher` that rule (6) is to be made for."""


class Student(ABC):
    @property
    @abstractmethod
    def label(self) -> int | str:
        """Its name in tables."""

    @property
    def identity(self) -> str:
        """What fixes its numbers. Random streams are keyed by it."""
        return str(self.label)

    @property
    def description(self) -> int | str:
        """How a stored sweep records it."""
        return self.label

    def facing(self, teacher: Teacher) -> Student:
        """The student that it is when it learns from `teacher`."""
        return self

    def refuse_schedule(self, quantity: str) -> None:
        """Raise an error if its steps depend on α, since `quantity` then does too."""
        return

    def __str__(self) -> str:
        return str(self.label)


@dataclass(frozen=True)
class Optimal(Student):
    """Rule (6), F = √Q Υ/R, with the Υ that is optimal if the teacher is `prior`."""

    prior: Teacher

    @property
    def label(self) -> int | str:
        return self.prior.label


@dataclass(frozen=True)
class Matched(Student):
    """Rule (6) made for the very teacher that it meets, noise included."""

    label = "matched"

    def facing(self, teacher: Teacher) -> Student:
        return Optimal(teacher)


@dataclass(frozen=True)
class Hebb(Student):
    """F = 1."""

    label = "hebb"


@dataclass(frozen=True)
class Adaptive(Student):
    """`simulation.AdaptiveStudent`. It is no rule of the form (2), so it has no ODE."""

    label = "adaptive"


def read_student(value: StudentLike, limit: int, *more: Student) -> Student:
    """The student that a user means: one of the usual ones, with m up to `limit`, or of `more`.

    A sympy expression is an amplitude F, unless it is a bare number: that is a dilution, as any
    other number is. A constant amplitude is written `Rule(1)`.

    >>> read_student("Hebb", 99), read_student("1.3e1", 99).label
    (Hebb(), 13)
    >>> read_student("perceptron", 99).expression
    Heaviside(-phi)
    """
    value = unwrapped(value)
    if isinstance(value, str) and "=" in value:
        value = read_teacher(value, limit)
    if isinstance(value, Student):
        return value
    if isinstance(value, Teacher):
        return Optimal(_read_guess(value, limit))
    if getattr(value, "free_symbols", None):
        return Rule(value)
    named = {str(student): student for student in (Optimal(SPHERE), Matched(), Hebb(), *more)}
    match dilution_or("student", value, limit, *named, "perceptron", "adatron"):
        case "perceptron":
            return PERCEPTRON
        case "adatron":
            return ADATRON
        case str(name):
            return named[name]
        case m:
            return Optimal(Teacher(m))


def _read_guess(guess: Teacher, limit: int) -> Teacher:
    if guess.noise or guess.weights or (guess.spherical and guess.flip):
        raise InputError(
            "student can be made for a majority with flips, or be matched to the teacher; "
            f"got {guess}"
        )
    return read_teacher(guess, limit)
