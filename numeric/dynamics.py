"""The one place that picks an engine for a teacher and a student."""

from fractions import Fraction
from typing import Protocol

import mpmath

from numeric.precision import Exact
from numeric.students import Adaptive, Hebb, Optimal, Student
from symbolic.inputs.errors import InputError
from symbolic.teachers import Teacher
lazy from numeric.courses import Course
lazy from numeric.floats import Floats
lazy from numeric.general.engine import GeneralEngine
lazy from numeric.hebb import HebbEngine
lazy from numeric.lattice.engine import LatticeEngine
lazy from numeric.rules import Rule
lazy from numeric.vector.engine import VectorEngine


class Engine(Protocol):
    """The theory at N → ∞ of one pair."""

    def drift(self, overlap: Fraction, digits: int) -> mpmath.mpf:
        """dR²/dα."""

    def float_drift(self, overlap: Floats) -> Floats:
        """dR²/dα in float64, at each overlap."""

    def root_variances(self, digits: int) -> list[Exact]:
        """1 − R² at each root of the drift below R = 1, in order of rising overlap.

        If the overlap cannot grow from R = 0, that is where learning stops, and 1 comes first.
        """

    def course(self, alpha: Floats, start: Fraction | None) -> Course:
        """The learning curve from J = 0, or else from the overlap `start` with Q = 1."""


def engine_for(teacher: Teacher, student: Student) -> Engine:
    if teacher.weights and student != Adaptive():
        return VectorEngine(teacher, student.facing(teacher))
    match student := student.facing(teacher):
        case Optimal(prior):
            return LatticeEngine(teacher, prior)
        case Hebb():
            return HebbEngine(teacher)
        case Rule():
            return GeneralEngine(teacher, student)
    raise InputError(f"student {student} has no equation of motion; simulate it instead")
