"""The paper's Υ inside a user's rule: its values, which `numeric.lattice` computes, and bounds.

Υ = M − y, where y = Rφ is the *field* and M is the posterior mean of the teacher's |b|. M rises
with y, with the slope Var(|b|)/v, where v = 1 − R².
"""

import math
from functools import lru_cache

import gmpy2
import numpy as np

from numeric.arithmetic import FLOAT, Arithmetic, Number
from numeric.lattice import float_posterior
from numeric.lattice.posterior import Diluted, Spherical, posterior
from symbolic.teachers import Teacher

OPERATIONS = 150
"""What a value of Υ costs, counted like the nodes of a rule."""


def values(prior: Teacher, ar: Arithmetic, field: Number, variance: Number) -> Number:
    """Υ at each field and variance. It is NaN unless the variance is above 0 and at most 1."""
    field, variance = np.broadcast_arrays(field, variance)
    result = np.full(field.shape, ar.number(math.nan))
    valid = (variance > 0) & (variance <= 1) & (abs(field) < math.inf)
    field, variance = field[valid], variance[valid]
    if ar is FLOAT:
        pair = float_posterior.Pair(field, 0 * field)
        result[valid] = float_posterior.posterior(prior, pair, 1, variance)[0]
    else:
        result[valid] = [
            _law(prior, v, ar.bits).upsilon(gmpy2.mpq(y))[0]
            for y, v in zip(field, variance, strict=True)
        ]
    return result[()]


@lru_cache(maxsize=16)
def _law(prior: Teacher, variance: Number, bits: int) -> Diluted | Spherical:
    return posterior(Arithmetic(bits), prior, gmpy2.mpq(variance), bits)


def value_bounds(prior: Teacher, ar: Arithmetic, field: Number, variance: Number) -> Number:
    """From intervals, an interval. Υ has no narrow feature in v, so the ends of v stand for it."""
    corners = values(prior, ar, field[:, None], variance)
    if not prior.spherical:  # for the sphere Υ falls with y, so its extremes are at the ends
        corners = corners + (field - field[::-1])[:, None]
    return np.array([corners.min(axis=(0, 1)), corners.max(axis=(0, 1))])


def slope_bounds(prior: Teacher, ar: Arithmetic, field: Number, variance: Number) -> Number:
    """The same for ∂Υ/∂y, at the lower end of v.

    ln M′ has the slope κ₃/(vκ₂) in the posterior's cumulants, and on a lattice with the spacing
    2/√m, κ₃/κ₂ is within two spacings and three deviations. So M′ stays near its mean over y.
    """
    if not prior.dilution:
        return ar.number(np.array([-1, 0])).reshape(2, 1, 1)
    ends, width = values(prior, ar, field, variance[0]), field[1] - field[0]
    mean = np.maximum((ends[1] - ends[0]) / width + 1, 0)
    change = width * (4 / math.sqrt(prior.dilution) + 3 * variance[0] ** 0.5) / variance[0]
    return np.array([mean * ar.exp(-change), mean * (1 + change)]) - 1
