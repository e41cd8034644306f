"""Pairing points with the centres near them, so that sums of narrow Gaussians stay cheap."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from numeric.floats import Floats
from numeric.lattice.float_posterior import Indices


class Neighbours(NamedTuple):
    """Each pair of a point and a centre within its reach, point by point."""

    point: Indices
    centre: Indices
    offset: Floats
    """The point less the centre."""
    bounds: Indices
    """Point i has the pairs from bounds[i] up to bounds[i + 1]."""

    @classmethod
    def within(cls, reach: Floats | float, points: Floats, centres: Floats) -> Neighbours:
        """The `centres` must be sorted."""
        first = np.searchsorted(centres, points - reach)
        counts = np.searchsorted(centres, points + reach, side="right") - first
        bounds = np.append(0, np.cumsum(counts))
        point = np.repeat(np.arange(points.size), counts)
        centre = np.arange(bounds[-1]) + (first - bounds[:-1])[point]
        return cls(point, centre, points[point] - centres[centre], bounds)

    def sums(self, terms: Floats, factors: Floats) -> Floats:
        """For each point, Σ terms[pair] · factors[centre, ...] over its pairs."""
        shape = self.bounds.size - 1, len(factors)
        return np.asarray(csr_array((terms, self.centre, self.bounds), shape=shape) @ factors)
