"""The ODE with one order parameter for each of a few inputs, written as plainly as possible.

A second route to `numeric.vector`. It sums over every corner of the cube, uses one fixed grid for
the background's field, and follows the unit vector a itself:
da/dα = ⟨f τ s⟩ − a ⟨f φ + f²/2⟩, with φ = τ a·s + √(1 − |a|²) z.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
lazy from scipy.integrate import solve_ivp

from numeric.floats import Floats
from verification.routes.quadrature import upsilon

type Step = Callable[[float, Floats], Any]
"""f = F/√Q, from R and φ."""

_Z = np.linspace(-8, 8, 321)
_NORMAL = np.exp(-(_Z**2) / 2) / np.exp(-(_Z**2) / 2).sum()


def rule_6(student: int) -> Step:
    return lambda overlap, phi: upsilon(student, overlap, phi) / overlap


def follow(
    weights: Sequence[float],
    step: Step,
    start: Sequence[float] | Floats,
    alpha: float,
    plus: Callable[[Floats], Floats] = lambda field: (1 + np.sign(field)) / 2,
) -> Floats:
    """a after `alpha`. `plus` is the chance of the label +1, from the unit teacher's field."""
    length = math.hypot(*weights)
    corners = np.array([*product((-1, 1), repeat=len(weights))])
    chance = 2 * plus(corners @ weights / length) / len(corners)
    corners, chance = corners[chance > 0], chance[chance > 0]

    def rates(_: float, a: Floats) -> Floats:
        phi = (corners @ a)[:, None] + math.sqrt(max(1 - float(a @ a), 0)) * _Z
        f = step(min(float(a @ weights) / length, 1 - 1e-12), phi)
        return np.asarray(
            (chance * (f @ _NORMAL)) @ corners - a * (chance @ (f * phi + f**2 / 2) @ _NORMAL)
        )

    solved = solve_ivp(rates, (0, alpha), start, method="LSODA", rtol=1e-10, atol=1e-12)
    return np.asarray(solved.y[:, -1])


def error_of(weights: Sequence[float], a: Floats) -> float:
    return math.acos(float(a @ weights) / math.hypot(*weights)) / math.pi


@cache
def error_if_parallel(weights: tuple[int, ...], student: int, alpha: float) -> float:
    """What the scalar ODE (8) gives, which takes the student to stay parallel to the teacher."""
    field = np.array([*product((-1, 1), repeat=len(weights))]) @ weights / math.hypot(*weights)
    levels = abs(field)[:, None]

    def drift(_: float, squared: Floats) -> float:
        overlap = math.sqrt(squared[0])
        phi = overlap * levels + math.sqrt(1 - squared[0]) * _Z
        used = upsilon(student, overlap, phi)
        return float(np.mean((used * (2 * (levels - overlap * phi) - used)) @ _NORMAL))

    return math.acos(solve_ivp(drift, (0, alpha), [0], rtol=1e-8).y[0, -1] ** 0.5) / math.pi


@cache
def after_gathering(teacher: int, student: int, error: float) -> float:
    """The final error of a student that begins with this error, and with 90% of its stray weight
    on one ignored input."""
    weights, stray = [1] * teacher + [0], math.sin(math.pi * error) ** 2
    start = [math.sqrt((1 - stray) / teacher)] * teacher + [math.sqrt(0.9 * stray)]
    return error_of(weights, follow(weights, rule_6(student), start, alpha=1e4))
