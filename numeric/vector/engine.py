"""The learning curve of a teacher with unequal weights."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NoReturn

import numpy as np
from scipy.special import ndtr

from numeric.courses import Course
from numeric.floats import Floats
from numeric.students import Student
from numeric.vector.patterns import groups_of, patterns_of
from numeric.vector.steps import step_of
from numeric.vector.trajectories import ACCURACY, trajectory
from symbolic.inputs.errors import InputError
from symbolic.teachers import Teacher


@dataclass(frozen=True)
class VectorEngine:
    teacher: Teacher
    student: Student

    def course(self, alpha: Floats, start: Fraction | None) -> Course:
        patterns = patterns_of(self.teacher, groups_of(self.teacher))
        times, places = np.unique(alpha, return_inverse=True)
        path = trajectory(patterns, step_of(self.student), times, start)
        mistakes = np.array([patterns.clean_chance @ ndtr(-patterns.fields @ x) for x in path.x])
        log_variance, along, disagreement = (
            column[places].reshape(alpha.shape)
            for column in (path.log_variance, path.x[:, 0], mistakes)
        )
        uncertainty = ACCURACY * np.maximum(abs(log_variance), 1)
        return Course(log_variance, uncertainty, np.copysign(1, along), disagreement)

    def drift(self, overlap: Fraction, digits: int) -> NoReturn:
        self._refuse()

    def float_drift(self, overlap: Floats) -> NoReturn:
        self._refuse()

    def root_variances(self, digits: int) -> NoReturn:
        self._refuse()

    def _refuse(self) -> NoReturn:
        raise InputError(
            "a teacher with unequal weights has no drift or roots in R alone, since its student "
            "does not stay parallel to it; use curve, with a large alpha for the fixed point"
        )
