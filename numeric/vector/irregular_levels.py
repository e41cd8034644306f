"""Υ of (7) for a teacher with unequal weights, whose levels are not evenly spaced."""

import math

import numpy as np

from numeric.arithmetic import FLOAT
from numeric.floats import Floats
from numeric.vector.neighbours import Neighbours
from symbolic.teachers import Teacher

_DEPTH = 37.0
"""A term this many e-folds below the largest is lost in its rounding: ln 2⁵³ = 36.7."""


class IrregularLevels:
    """The levels μ_k of a teacher's aligned field, with their chances w_k.

    With y = Rφ and v = 1 − R², term k of (4) is proportional to exp(g_k − (μ_k − y)²/2v), where
    g_k = ln w_k + μ_k²/2.
    """

    def __init__(self, teacher: Teacher) -> None:
        margins = teacher.margins
        chances = np.array([teacher.level_weight(FLOAT, margin) for margin in margins])
        self.levels = np.array(margins)[chances > 0] / math.sqrt(teacher.squared_norm)
        self.flattened = np.log(chances[chances > 0]) + self.levels**2 / 2

    def upsilon(self, field: Floats, variance: float) -> Floats:
        """The mean of μ − Rφ where Rφ = `field`."""
        nearest = np.searchsorted((self.levels[1:] + self.levels[:-1]) / 2, field)
        least = self.flattened[nearest] - (field - self.levels[nearest]) ** 2 / (2 * variance)
        # Further off, no term comes within the depth of the nearest. The factor covers rounding.
        reach = np.sqrt(2 * variance * (self.flattened.max() - least + _DEPTH)) * (1 + 1e-9)
        near = Neighbours.within(reach, field, self.levels)
        exponents = self.flattened[near.centre] - near.offset**2 / (2 * variance)
        firsts = near.bounds[:-1]
        terms = np.exp(exponents - np.maximum.reduceat(exponents, firsts)[near.point])
        return -np.add.reduceat(terms * near.offset, firsts) / np.add.reduceat(terms, firsts)
