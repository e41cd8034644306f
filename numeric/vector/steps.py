"""A student's step f = F/√Q in float64, on arrays of stabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from numeric.arithmetic import FLOAT
from numeric.floats import Floats
from numeric.lattice.float_posterior import Pair, posterior
from numeric.students import Hebb, Optimal, Student
from numeric.vector.irregular_levels import IrregularLevels
from symbolic.teachers import Teacher
lazy from numeric.general.evaluation import Values, evaluator
lazy from numeric.general.features.in_phi import edges_in_phi
lazy from numeric.general.features.in_state import Watch, state_features
lazy from numeric.rules import ALPHA, PHI, Q, R, Rule, V


class Moment(NamedTuple):
    """What a rule may know besides the stability."""

    overlap: float
    variance: float
    """1 − R²."""
    q: float
    alpha: float


type OfStability = Callable[[Floats, Moment], Floats]
type _Watch = Watch  # an alias, since a dataclass would import what a field names


@dataclass(frozen=True)
class Step:
    student: Student
    value: OfStability
    scale_free: bool = True
    """Whether f is free of Q."""
    edges: Callable[[float, float, Moment], Floats] | None = None
    """From a range of φ, the points that mark the kinks, jumps and narrow features of f."""
    watch: _Watch | None = None
    """Finds those in R, Q and α."""
    scheduled: bool = False
    """Whether f depends on α."""

    def __call__(self, phi: Floats, moment: Moment) -> Floats:
        return self.value(phi, moment)


def step_of(student: Student) -> Step:
    match student:
        case Optimal(prior):
            upsilon: Callable[[Floats, float], Floats] = partial(_on_a_lattice, prior)
            if prior.weights:
                upsilon = IrregularLevels(prior).upsilon
            return Step(
                student, lambda phi, now: upsilon(now.overlap * phi, now.variance) / now.overlap
            )
        case Hebb():
            return Step(student, lambda phi, now: np.full_like(phi, now.q**-0.5), scale_free=False)
    assert isinstance(student, Rule)
    f = student.relative_step
    return Step(
        student,
        lambda phi, now: evaluator(f, FLOAT)({**_symbols(now), PHI: phi}),
        student.scale_free,
        lambda low, high, now: edges_in_phi(f, _symbols(now), low, high, FLOAT),
        state_features(f).watch,
        student.scheduled,
    )


def _on_a_lattice(prior: Teacher, field: Floats, variance: float) -> Floats:
    return posterior(prior, Pair(field, 0 * field), 1, np.full_like(field, variance))[0]


def _symbols(now: Moment) -> Values:
    return dict(zip((R, V, Q, ALPHA), np.array(now), strict=True))
