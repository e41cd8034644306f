"""What the inputs that are followed apart can show, and how often."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from numeric.arithmetic import FLOAT
from numeric.floats import Floats
from numeric.limits import MAX_PATTERNS
from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError
from symbolic.teachers import Teacher

_NEGLIGIBLE_CHANCE = 1e-30
"""Up to the largest α, so rare a pattern moves nothing."""

_SPHERE_REACH, _SPHERE_NODES = 5, 6
"""All but 6 in 10⁷ of a normal field, and the nodes on each panel."""


class Group(NamedTuple):
    """Inputs on which the teacher has one weight, and the student has one too."""

    inputs: int
    weight: int


class Patterns(NamedTuple):
    """Each value of the vector u, which holds τ Σ s/√n for each group of n inputs s.

    The axes are turned so that the first lies along the teacher.
    """

    fields: Floats
    """u, as [pattern, axis]."""
    chance: Floats
    clean_chance: Floats
    """The same if τ is the label before any noise."""
    axes: Floats
    """[group, axis]: each axis as a unit vector over the groups."""


def groups_of(teacher: Teacher) -> list[Group]:
    counts = Counter(teacher.weights or {1: teacher.squared_norm})
    return [Group(inputs, weight) for weight, inputs in counts.items()]


def patterns_of(teacher: Teacher, groups: Sequence[Group], *axes: Sequence[float]) -> Patterns:
    """The patterns of `groups`. Any `axes`, perpendicular to the teacher, follow the first."""
    _require_few(math.prod(group.inputs + 1 for group in groups))
    sizes, weights = np.array(groups, dtype=object).T
    ayes = np.array([*product(*(range(n + 1) for n in sizes))], dtype=object)
    votes = 2 * ayes - sizes
    field = (votes @ weights).astype(float) / math.sqrt(teacher.squared_norm)  # exact at a tie
    ways = np.frompyfunc(math.comb, 2, 1)(sizes, ayes).prod(axis=1)
    twice = (ways / 2 ** (sizes.sum() - 1)).astype(float)  # an input and its negative, aligned
    chance = twice * teacher.label_probability(FLOAT, field)
    clean_chance = twice * teacher.noiseless.label_probability(FLOAT, field)

    roots = np.sqrt(sizes.astype(float))
    along_teacher = roots * weights.astype(float)
    basis, lengths = np.linalg.qr(np.column_stack([along_teacher, *axes]), mode="complete")
    basis[:, : 1 + len(axes)] *= np.sign(lengths.diagonal())
    kept = np.maximum(chance, clean_chance) > _NEGLIGIBLE_CHANCE
    fields = (votes[kept].astype(float) / roots) @ basis
    return Patterns(fields, chance[kept], clean_chance[kept], basis)


def sphere_patterns(teacher: Teacher, width: float) -> Patterns:
    """For a teacher from the sphere: its field, by quadrature on panels of this `width`, and one
    input. At N → ∞ that input has no weight in the teacher."""
    half = math.ceil(_SPHERE_REACH / width)
    nodes, weights = np.polynomial.legendre.leggauss(_SPHERE_NODES)
    _require_few(2 * half * nodes.size * (1 + teacher.noisy))
    field = width * (np.arange(-half, half)[:, None] + (nodes + 1) / 2).ravel()
    twice = np.tile(width * weights, 2 * half) * np.exp(-(field**2) / 2) / math.sqrt(2 * math.pi)
    fields = np.array([*product(field, (-1, 1))])
    chance, clean_chance = (
        np.repeat(twice * each.label_probability(FLOAT, field) / 2, 2)
        for each in (teacher, teacher.noiseless)
    )
    return Patterns(fields[chance > 0], chance[chance > 0], clean_chance[chance > 0], np.eye(2))


def _require_few(count: int) -> None:
    if count > MAX_PATTERNS:
        raise InputError(
            f"these weights give the theory {shown(count)} patterns, against a limit of "
            f"{MAX_PATTERNS:,} ({MAX_PATTERNS.bit_length() - 1} distinct weights); "
            "make more of them equal, or simulate"
        )
