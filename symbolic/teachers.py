"""What a teacher is: its weights, and the law of its field.

Every engine learns what it needs about a teacher from here. The field that matters is the
*aligned* one, x = τ B·S/|B| for an input S with the label τ.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

lazy import numpy as np
lazy from numpy.typing import NDArray

from symbolic.inputs.arguments import Real, dilution_or, unwrapped
from symbolic.inputs.limits import MAX_INPUTS

type TeacherLike = Teacher | Real
"""A `Teacher`, or its dilution."""

_SPHERE = "inf"


@dataclass(frozen=True, init=False)
class Teacher:
    """The perceptron that labels the examples. Pass it wherever a `teacher` goes.

    It is the majority of `dilution` inputs or, for 'inf', has weights drawn from the sphere.

    >>> Teacher(5).margins, Teacher("∞").spherical
    (range(1, 6, 2), True)
    """

    dilution: int | None
    """m_B; None for the sphere."""

    def __init__(self, dilution: Real) -> None:
        m = dilution_or("teacher", dilution, MAX_INPUTS, _SPHERE)
        object.__setattr__(self, "dilution", m if isinstance(m, int) else None)

    def __str__(self) -> str:
        return str(self.label)

    @property
    def label(self) -> int | str:
        """Its name in tables and stored sweeps. Random streams are keyed by it, so it is fixed."""
        return self.dilution or _SPHERE

    @property
    def spherical(self) -> bool:
        """Whether the field is normal. Otherwise it has levels."""
        return self.dilution is None

    @property
    def squared_norm(self) -> int:
        """|B|² when the weights are whole numbers; 1 for the sphere."""
        return self.dilution or 1

    @property
    def margins(self) -> range:
        """The values of τ B·S. Divided by |B|, they are the levels μ_k of (4)."""
        return range(1, (self.dilution or 0) + 1, 2)

    def shares_levels_with(self, other: Teacher) -> bool:
        """Whether each of its levels is one of `other`'s: the resonance (14)."""
        ratio, remainder = divmod(other.squared_norm, self.squared_norm)
        return (
            not (self.spherical or other.spherical or remainder) and math.isqrt(ratio) ** 2 == ratio
        )

    def weight_vector(
        self, size: int, seed: Sequence[int] | np.random.Generator
    ) -> NDArray[np.float64]:
        """B for a network of `size` inputs, not normalised. A diluted one uses the first inputs."""
        if self.dilution is None:
            return np.random.default_rng(seed).standard_normal(size)
        weights = np.zeros(size)
        weights[: self.dilution] = 1
        return weights


SPHERE = Teacher(_SPHERE)


def read_teacher(value: TeacherLike, limit: int, name: str = "teacher") -> Teacher:
    """The teacher that a user means, if its dilution is at most `limit`."""
    value = unwrapped(value)
    given = value.label if isinstance(value, Teacher) else value
    return Teacher(dilution_or(name, given, limit, _SPHERE))
