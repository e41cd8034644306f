"""Which ways lead off a plateau, and how long a network of N weights takes to find one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logsumexp

from numeric.floats import Floats
from numeric.students import Student
from numeric.vector.patterns import Group, Patterns, groups_of, patterns_of, sphere_patterns
from numeric.vector.steps import step_of
from numeric.vector.valleys import Valley, valley
from symbolic.teachers import Teacher

STRAY = "one ignored input takes the stray weight"

_FEW = 3
"""Up to this many equal inputs may part from the others. The sum of more is nearly normal, and
only its graininess draws a student to it."""

_SPACING = 0.12
"""Between the points of a valley. Halving it moves barriers by about 1%."""

_LONGEST = 700
"""e-folds of a lifetime: more would overflow."""


@dataclass(frozen=True)
class Exit:
    """A way in which a finite network can leave its plateau."""

    event: str
    """What happens, in words."""
    error: float
    """Of the state that it ends in."""
    barrier: float
    """The lifetime grows with N as exp(N · barrier)."""
    lifetime: float
    """An estimate of the mean α that passes on the plateau before a run leaves it this way."""
    final_share: float
    """Of the runs that are in that state in the end. It is below 1 if some come back."""


class _Way(NamedTuple):
    event: str
    copies: int
    """Among the teacher's inputs. Those of `STRAY` depend on N."""
    patterns: Patterns
    x: Floats
    """The plateau, on the axes of `patterns`."""


def exits_from(
    teacher: Teacher, student: Student, x: Floats, size: int, ignored: int
) -> list[Exit]:
    """From the plateau near `x`, in a network with `ignored` ±1 inputs of no weight."""
    # Rounded, so that one search serves all sizes and lengths of run.
    near = tuple(np.sinh(np.arcsinh(x).round(2)))
    found = [*_valleys(teacher, student, near, stray=False)]
    if ignored:
        found += _valleys(teacher, student, near, stray=True)
    return [
        _exit(way.event, path, size, 2 * ignored if way.event == STRAY else way.copies)
        for way, path in found
    ]


@lru_cache(maxsize=1024)
def _valleys(
    teacher: Teacher, student: Student, near: tuple[float, ...], *, stray: bool
) -> list[tuple[_Way, Valley]]:
    x, step = np.array(near), step_of(student)
    ways = [stray_way(teacher, x)] if stray else _splits(teacher, x)
    return [(way, path) for way in ways if (path := valley(way.patterns, step, way.x, _SPACING))]


def stray_way(teacher: Teacher, x: Floats) -> _Way:
    if teacher.spherical:
        patterns = sphere_patterns(teacher, width=1 / math.hypot(1, x[0]))
        return _Way(STRAY, 0, patterns, np.append(x, 0))
    groups = groups_of(teacher)
    return _way(STRAY, 0, teacher, x, [*groups, Group(1, 0)], [0.0] * len(groups) + [1.0])


def _splits(teacher: Teacher, x: Floats) -> Iterator[_Way]:
    groups = groups_of(teacher)
    for group in groups:
        (n, weight), others = group, [other for other in groups if other != group]
        for k in (k for k in range(1, n) if min(k, n - k) <= _FEW):
            yield _way(
                f"the weights on {n} equal inputs part, {k} up and {n - k} down",
                math.comb(n, k),
                teacher,
                x,
                [Group(k, weight), Group(n - k, weight), *others],
                [math.sqrt(n - k), -math.sqrt(k)] + [0] * len(others),
            )


def _way(
    event: str, copies: int, teacher: Teacher, x: Floats, groups: list[Group], axis: list[float]
) -> _Way:
    """The plateau `x` carried over to finer `groups`, with each input's weight unchanged."""
    coarse = groups_of(teacher)
    components = patterns_of(teacher, coarse).axes @ x
    learnt = {w: c / math.sqrt(n) for (n, w), c in zip(coarse, components, strict=True)}
    patterns = patterns_of(teacher, groups, axis)
    finer = np.array([learnt.get(weight, 0) * math.sqrt(n) for n, weight in groups])
    return _Way(event, copies, patterns, finer @ patterns.axes)


def _exit(event: str, path: Valley, size: int, copies: int) -> Exit:
    """θ diffuses in the potential NΦ. Kramers' mean time to cross is the weight of the well, times
    the resistance ∫ exp(NΦ) 2N/noise dθ of the way out."""
    height, top = size * path.potential, path.potential.argmax()
    angle = np.gradient(path.t) / np.cosh(path.t)
    # A well has two sides, of which the valley samples one.
    well, end = (
        logsumexp(-height[side], b=2 * angle[side]) for side in (np.s_[: top + 1], np.s_[top:])
    )
    resistance = logsumexp(height, b=2 * size * angle / path.noise)
    return Exit(
        event,
        error=math.asin(math.sqrt(path.variance[-1])) / math.pi,
        barrier=float(path.potential[top]),
        lifetime=math.exp(min(well + resistance - math.log(copies), _LONGEST)),
        final_share=float(expit(end - well + math.log(copies))),
    )
