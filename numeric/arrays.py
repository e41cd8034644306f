"""The lookups in float64, for NumPy arrays. The real arguments broadcast against each other.

Each value is within 1e-12 of the reference value at the same floats, on the function's own scale.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from numeric.dynamics import engine_for
from numeric.floats import Floats, broadcast, floats_within, numpy_defaults, variance_at
from numeric.lattice.float_averages import LIMIT_VARIANCE, float_average
from numeric.lattice.float_posterior import Pair, posterior
from numeric.limits import MAX_POINT_DILUTION, MAX_STUDENT
from numeric.lookups import integrals
from numeric.students import StudentLike, read_student
from symbolic.inputs.arguments import Real
from symbolic.teachers import TeacherLike, read_prior, read_teacher

_FAR = 1e30
"""Beyond this Rφ, Υ is a straight line and the density is 0."""


@numpy_defaults
def upsilon(m: Real, overlap: ArrayLike, phi: ArrayLike) -> Floats:
    """Υ(φ | R, m) of eq. (7); m may be 'inf'.

    >>> upsilon(9, 0.99, [0.5, 1.0]).round(8)
    array([-0.15946989,  0.00999436])
    """
    return _upsilon_and_density(m, overlap, phi)[0]


@numpy_defaults
def density(m: Real, overlap: ArrayLike, phi: ArrayLike) -> Floats:
    """P(φ | m) of eq. (4); m may be 'inf'. At R = 1 it is infinite on a level.

    >>> density(1, [0.0, 0.6], 0.6).round(8)
    array([0.3332246 , 0.49867785])
    """
    return _upsilon_and_density(m, overlap, phi)[1]


@numpy_defaults
def integral(teacher: TeacherLike, m1: Real, m2: Real, overlap: ArrayLike) -> Floats:
    """The integral (20). Any of the three dilutions may be 'inf'.

    >>> integral(1, 3, 3, [0.9, 1.0]).round(8)
    array([0.03283467, 0.17863279])
    """
    product = integrals.read_product(teacher, m1, m2)
    return float_average(product, floats_within("overlap", overlap, 0, 1))


@numpy_defaults
def drift(teacher: TeacherLike, student: StudentLike, overlap: ArrayLike) -> Floats:
    """dR²/dα of eq. (8), for the teachers and students that `numeric.drift` takes.

    >>> drift(1, 3, [0.9, 0.95]).round(8)
    array([ 0.0641118 , -0.06195257])
    """
    engine = engine_for(read_teacher(teacher, MAX_STUDENT), read_student(student, MAX_STUDENT))
    return engine.float_drift(floats_within("overlap", overlap, 0, 1))


@numpy_defaults
def sensitivity(m: Real, p: ArrayLike) -> Floats:
    """d^(m)(p) of eq. (31); m may be 'inf'.

    By (33) it is ½ Σ a_n (1 − (1−2p)^(2n+1)), in which nothing cancels as p → 0.

    >>> sensitivity(3, [0.1, 0.5])
    array([0.136, 0.5  ])
    """
    teacher, p = read_prior("m", m, MAX_POINT_DILUTION), floats_within("p", p, 0, 1)
    if not teacher.dilution:
        return np.asarray(np.arctan2(np.sqrt(p), np.sqrt(1 - p)) / (np.pi / 2))
    degrees = np.arange(1.0, teacher.dilution + 1, 2)
    central = np.cumprod(np.append(1, degrees[:-1] / (degrees[:-1] + 1)))  # C(2n, n)/4ⁿ
    weights = central * central[::-1] / degrees
    weights /= weights.sum()
    with np.errstate(divide="ignore"):
        log_correlation = np.log1p(-2 * np.minimum(p, 1 - p).ravel())
    blocks = np.array_split(log_correlation, 1 + p.size * degrees.size // 2**18)
    sums = [np.expm1(np.outer(block, degrees)) @ weights for block in blocks]
    lower = abs(np.concatenate(sums)).reshape(p.shape) / 2
    return np.where(p <= 0.5, lower, 1 - lower)


def _upsilon_and_density(m: Real, overlap: ArrayLike, phi: ArrayLike) -> tuple[Floats, Floats]:
    teacher = read_prior("m", m, MAX_POINT_DILUTION)
    overlap, phi = broadcast(
        overlap=floats_within("overlap", overlap, 0, 1), phi=floats_within("phi", phi)
    )
    shape, overlap, phi = overlap.shape, overlap.ravel(), phi.ravel()
    at_one, field = overlap == 1, overlap * phi
    variance = np.maximum(variance_at(overlap), LIMIT_VARIANCE)
    near = np.clip(field, -_FAR, _FAR)
    rounding = Pair(np.clip(phi, -1e290, 1e290), np.zeros_like(phi)).times(overlap).low
    # R = 1 − v/2 decides the limit of Υ midway between two levels.
    low = np.where(at_one, -near * variance / 2, np.where(abs(phi) < _FAR, rounding, 0))
    values, tilted = posterior(teacher, Pair(near, low), 1, variance)
    values += np.maximum(near - field, 0) if teacher.spherical else near - field
    gaussian = np.exp(-(np.clip(phi, -_FAR, _FAR) ** 2) / 2)
    densities = tilted * gaussian
    if teacher.spherical:
        values[at_one] = abs(np.minimum(phi[at_one], 0))
        densities[at_one] = np.heaviside(phi[at_one], 0.5) * gaussian[at_one] * (2 / np.pi) ** 0.5
    else:
        on_level = at_one & (abs(values) < math.sqrt(LIMIT_VARIANCE))
        values[on_level], densities[at_one] = 0, np.where(on_level[at_one], np.inf, 0)
    return values.reshape(shape), densities.reshape(shape)
