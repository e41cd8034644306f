"""Finite networks whose inputs are counted one by one: the route that assumes no formula."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@cache
def cube(size: int) -> Array:
    """All 2^size inputs, one to a row."""
    return np.array(list(product((-1.0, 1.0), repeat=size)))


def teacher_fields(m: int) -> Array:
    """The field b at each setting of the m inputs that the teacher reads."""
    return np.asarray(cube(m).sum(axis=1) / math.sqrt(m))


def diluted_teacher(m: int, size: int) -> Array:
    return np.where(np.arange(size) < m, math.sqrt(size / m), 0.0)


@dataclass(frozen=True)
class Network:
    """A teacher and a student of Appendix B's form: J_j = 𝒥 + ε_j on the support, ε_j off it."""

    m: int
    size: int
    spread: float = 0.4
    """The standard deviation of the ε_j."""
    shared: float = 1.3
    """𝒥."""

    @cached_property
    def noise(self) -> Array:
        """The ε_j. They are a fixed example, so they do not follow the seed of a run."""
        return np.random.default_rng([self.m, self.size]).normal(0, self.spread, self.size)

    @cached_property
    def teacher(self) -> Array:
        return diluted_teacher(self.m, self.size)

    @cached_property
    def student(self) -> Array:
        return np.asarray(self.shared * np.sign(self.teacher) + self.noise)

    @cached_property
    def length(self) -> float:
        return float(np.linalg.norm(self.student))

    @cached_property
    def overlap(self) -> float:
        return float(self.teacher @ self.student / np.linalg.norm(self.teacher) / self.length)

    @cached_property
    def mean_noise(self) -> float:
        """The mean of ε_j over the support."""
        return float(self.noise[: self.m].mean())

    @cached_property
    def deviations(self) -> Array:
        """The φ_j of Appendix B, for j ≤ m."""
        return (self.noise[: self.m] - self.mean_noise) / self.length

    @cached_property
    def outside(self) -> Array:
        """ε_j/|J|, for j > m."""
        return self.noise[self.m :] / self.length

    @cached_property
    def fields(self) -> tuple[Array, Array]:
        """h and b at every input. Only for a small size."""
        inputs = cube(self.size)
        return inputs @ self.student / self.length, inputs @ self.teacher / math.sqrt(self.size)

    def __str__(self) -> str:
        return f"(m = {self.m}, N = {self.size:,})"


SMALL_NETWORKS = [Network(1, 4), Network(3, 8), Network(5, 9), Network(7, 11)]


def normal(x: Array | float, mean: Array | float, variance: float) -> Array:
    return np.asarray(np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance))
