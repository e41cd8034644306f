"""The network that a run takes place in, read from a user's arguments."""

from dataclasses import dataclass
from enum import StrEnum

from symbolic.inputs.arguments import Real, shown, unwrapped, whole
from symbolic.inputs.errors import InputError
from symbolic.inputs.limits import MAX_INPUTS
from symbolic.teachers import Teacher, TeacherLike, read_teacher

MAX_GAUSSIAN_SIZE = 10**9

_LEAST_BACKGROUND = 3
"""So that χ² has the two degrees of freedom that its sampler needs."""


class Background(StrEnum):
    """The law of the inputs that the teacher ignores; for the sphere, of all inputs."""

    BINARY = "binary"
    GAUSSIAN = "gaussian"


@dataclass(frozen=True)
class Network:
    teacher: Teacher
    size: int
    background: Background = Background.BINARY

    @property
    def held(self) -> int:
        """How many of the student's weights are kept one by one. Memory and time follow this."""
        return self.size if self.background == Background.BINARY else self.teacher.dilution or 1


def read_background(background: str) -> Background:
    if (word := str(unwrapped(background)).strip().lower()) not in Background:
        raise InputError(f"background must be binary or gaussian; got {shown(background)}")
    return Background(word)


def read_network(teacher: TeacherLike, size: Real, background: str = Background.BINARY) -> Network:
    """A teacher, and a number of inputs that has room for it."""
    background = read_background(background)
    gaussian = background == Background.GAUSSIAN
    size = whole("size", size, 1, MAX_GAUSSIAN_SIZE if gaussian else MAX_INPUTS)
    teacher = read_teacher(teacher, MAX_INPUTS)
    if (used := teacher.dilution or 1) > size:
        raise InputError(
            f"teacher must not exceed size; lower teacher ({used}) or raise size ({size})"
        )
    if gaussian and size < (least := used + _LEAST_BACKGROUND):
        raise InputError(f"size must be at least {least} for a Gaussian background; got {size}")
    return Network(teacher, size, background)
