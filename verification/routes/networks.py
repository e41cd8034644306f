"""Small networks whose inputs are counted one by one, so that no formula is assumed."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from numeric.floats import Floats
from verification.routes import cube


def teacher_fields(m: int) -> Floats:
    """The field b at each setting of the m inputs that the teacher reads."""
    return np.asarray(cube.inputs(m).sum(axis=1) / math.sqrt(m))


def diluted_teacher(m: int, size: int) -> Floats:
    return np.where(np.arange(size) < m, math.sqrt(size / m), 0.0)


@dataclass(frozen=True)
class Network:
    """A teacher and a student of Appendix B's form: J_j = 𝒥 + ε_j on the support, ε_j off it."""

    m: int
    size: int
    spread: float = 0.4
    """The standard deviation of the ε_j."""
    shared: float = 1.3
    """The weight 𝒥 that the student puts on each of the teacher's inputs."""

    @cached_property
    def noise(self) -> Floats:
        """The ε_j. They are part of the example, so `--seed` does not change them."""
        return np.random.default_rng([self.m, self.size]).normal(0, self.spread, self.size)

    @cached_property
    def teacher(self) -> Floats:
        return diluted_teacher(self.m, self.size)

    @cached_property
    def student(self) -> Floats:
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
    def deviations(self) -> Floats:
        """The φ_j of Appendix B, for j ≤ m."""
        return (self.noise[: self.m] - self.mean_noise) / self.length

    @cached_property
    def outside(self) -> Floats:
        """ε_j/|J|, for j > m."""
        return self.noise[self.m :] / self.length

    @cached_property
    def fields(self) -> tuple[Floats, Floats]:
        """h and b at every input. Only for a small size."""
        inputs = cube.inputs(self.size)
        return inputs @ self.student / self.length, inputs @ self.teacher / math.sqrt(self.size)

    def __str__(self) -> str:
        return f"(m = {self.m}, N = {self.size:,})"


SMALL_NETWORKS = [Network(1, 4), Network(3, 8), Network(5, 9), Network(7, 11)]
