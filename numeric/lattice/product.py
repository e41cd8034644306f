"""What is averaged, and how fine a grid it needs. Both precisions plan their quadrature by this."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from numeric.arithmetic import Number
from numeric.lattice.level_weights import slack
from symbolic.teachers import Teacher

type Choice = Callable[[Number, Number], Number]
"""`min` or `max`, or numpy's for arrays."""

_EDGE_POLE = 2.6
"""Poles of Υ lie no farther from the real axis than this, in units of √v/R: H(−x) vanishes at
x = 1.92 ± 2.82i, and the sum (4) close to there."""


@dataclass(frozen=True)
class Product:
    """Υ_first Υ_second under `teacher`, eq. (20); without `second`, the drift's (8).

    Each Υ is named by the teacher that it is optimal for.
    """

    teacher: Teacher
    first: Teacher
    second: Teacher | None = None

    @property
    def students(self) -> tuple[Teacher, ...]:
        """The factors that bring poles. The teacher's Υ in the drift does not: PΥ is entire."""
        return (self.first,) if self.second is None else (self.first, self.second)

    @property
    def matched(self) -> bool:
        """Whether it is the drift of the teacher's own rule. That is ⟨Υ²⟩, and has no root."""
        return self.second is None and self.first == self.teacher

    @property
    def spherical_factors(self) -> int:
        return sum(student.spherical for student in self.students)

    @property
    def pulling_factors(self) -> int:
        """The factors Υ(m = ∞), if the teacher's examples all lie where they are small."""
        return self.spherical_factors if self.teacher.in_the_paper else 0

    @property
    def stepped(self) -> list[Teacher]:
        """The students whose Υ steps from one level to the next."""
        return [student for student in dict.fromkeys(self.students) if len(student.margins) > 1]

    @property
    def vanishes_without_noise(self) -> bool:
        """Whether, at R = 1, a student's Υ is 0 wherever the noiseless teacher puts examples."""
        return any(
            student.spherical or self.teacher.shares_levels_with(student)
            for student in self.students
        )

    @property
    def vanishes_at_one(self) -> bool:
        """The same for the teacher with its noise, which a student must then allow for."""
        teacher = self.teacher
        return any(
            (student.spherical or teacher.shares_levels_with(student))
            and (student.noisy or not teacher.noisy)
            for student in self.students
        )

    @property
    def leaks(self) -> bool:
        """Whether it is a majority's drift, which only wrong labels keep from 0 at R = 1."""
        majority = self.second is None and not self.teacher.spherical
        return majority and self.vanishes_without_noise and not self.vanishes_at_one

    @property
    def attracts_to_one(self) -> bool:
        """Whether the drift is positive just below R = 1. Ties give Υ(m = ∞) one of order −v²."""
        return self.vanishes_at_one and not (self.first.spherical and 0 in self.teacher.margins)

    def pole(self, softness: Number = math.inf, smaller: Choice = min) -> Number:
        """How near the real axis Υ has poles, in units of √v/R, at a step of this √(v m).

        Flips let the likeliest level jump by a further √(2 v slack), which steepens the step.
        """
        height = smaller(math.pi / 2 * softness, _EDGE_POLE)
        jump = math.sqrt(2 * max(map(slack, self.students)))
        return height / (1 + height * jump / math.pi)

    def frequency(
        self,
        overlap: Number,
        depth: Number,
        steps: Iterable[tuple[Number, Number]],
        smaller: Choice = min,
        larger: Choice = max,
    ) -> Number:
        """2π√v over the step at which the trapezoid rule errs by exp(−`depth`).

        Moving the path to the height a leaves an error exp(−2πa/step), times the growth of the
        Gaussian up there. A pole caps the height. Each of the `steps` of Υ is given as its
        √(v m) and the depth to which it shows.
        """
        curvature = 1 + self.spherical_factors * overlap**2

        def needed(pole: Number, depth: Number) -> Number:
            height = smaller(pole / overlap, (2 * depth / curvature) ** 0.5)
            return depth / height + curvature * height / 2

        frequency = needed(self.pole() if self.spherical_factors else math.inf, depth)
        for softness, exposed in steps:
            pole = self.pole(softness, smaller)
            frequency = larger(frequency, (exposed > 0) * needed(pole, larger(exposed, 0) + 1e-9))
        return frequency
