"""The ways off a plateau, each followed as a valley in the flow with several order parameters.

On a plateau, the part of the student that is perpendicular to the teacher is spread thinly. A way
off it is a direction into which that part may gather: an input that the teacher ignores, or a
difference between inputs that the teacher weighs equally. Let tan θ = sinh t be the student's
component in that direction, in units of its background. At each t the other order parameters are
brought to rest, which leaves one equation for θ.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline

from numeric.floats import Floats
from numeric.vector.motion import motion
from numeric.vector.patterns import Patterns
from numeric.vector.steps import Step
from symbolic.inputs.errors import AccuracyError

_FARTHEST = 7.0
"""The largest t. There, all but three parts in a million have gathered."""

_AT_REST, _SLOW = 1e-4, 1e-2
"""A Newton step this short, where the flow is this slow, ends the search for rest."""
_LONGEST_STEP = 0.1
"""A longer one could jump over a basin."""
_MAX_STEPS = 200
_NUDGE = 1e-5
_SAMPLES = 200


class Valley(NamedTuple):
    """Samples from the plateau, at t = 0, to the stable state at the other end."""

    t: Floats
    potential: Floats
    """Φ = −∫ 2 (dθ/dα)/noise dθ. At size N, θ has a density of about exp(−NΦ) in equilibrium."""
    noise: Floats
    """N times the variance that θ gains per unit of α."""
    variance: Floats
    """1 − R²."""


class _Point(NamedTuple):
    push: float
    """2 (dθ/dα)/(noise · cosh t), which stays bounded as t grows."""
    log_noise: float
    log_variance: float


type _Slice = Callable[[Floats], tuple[Floats, _Point]]


def valley(patterns: Patterns, step: Step, x: Floats, spacing: float) -> Valley | None:
    """The way along the second axis of `patterns`, if a stable state lies at its end.

    `x` is near the plateau. The first values of t are `spacing` apart, and later ones further.
    """
    points: dict[float, _Point] = {}
    for t, point in _points(patterns, step, x, spacing):
        points[t] = point
        pushes = [each.push for each in points.values()]
        if len(pushes) > 3 and pushes[-3] > 0 > pushes[-2]:
            break
    push, log_noise, log_variance = (
        CubicSpline([*points], column) for column in zip(*points.values(), strict=True)
    )
    ends = [t for t in push.roots(extrapolate=False) if t > spacing and push(t, 1) < 0]
    if not ends:
        return None
    path = np.linspace(0, ends[0], _SAMPLES)
    potential = -push.antiderivative()(path)
    return Valley(path, potential, np.exp(log_noise(path)), np.exp(log_variance(path)))


def _points(
    patterns: Patterns, step: Step, x: Floats, spacing: float
) -> Iterator[tuple[float, _Point]]:
    others = np.append(np.arcsinh(np.delete(x, 1)), [] if step.scale_free else [0])
    t, trend, jacobian = 0.0, 0 * others, None
    while t < _FARTHEST:
        guess = others + trend
        found, point, jacobian = _at_rest(partial(_slice, patterns, step, t), guess, jacobian)
        yield t, point
        others, trend, t = found, (found - others) * (t > 0), t + spacing * (1 + t)


def _slice(patterns: Patterns, step: Step, t: float, others: Floats) -> tuple[Floats, _Point]:
    """How the `others` move at this t, in units of the noise.

    They are asinh(x/cosh t) for each other component of x, and then ln Q if the rule needs it.
    So turning θ alone leaves them, and R, as they are.
    """
    count, along, stretch = patterns.fields.shape[1] - 1, math.sinh(t), math.cosh(t)
    across, log_q = np.sinh(others[:count]), others[count:].sum()
    velocity, growth, noise = motion(
        patterns, step, np.insert(across * stretch, 1, along), log_q, alpha=1
    )
    if not noise:
        raise AccuracyError("the student has stopped moving")
    turning, noise = velocity[1] / stretch**2, noise / stretch**2
    rates = (np.delete(velocity, 1) / stretch - across * along * turning) / np.hypot(1, across)
    log_variance = -math.log1p(across[0] ** 2 / (1 + across[1:] @ across[1:]))
    point = _Point(2 * turning / (noise * stretch), math.log(noise), log_variance)
    return np.append(rates, growth)[: others.size] / noise, point


def _at_rest(
    rates_at: _Slice, state: Floats, jacobian: Floats | None
) -> tuple[Floats, _Point, Floats]:
    """The stable rest that the flow reaches from `state`, and the Jacobian there.

    Implicit Euler steps lengthen into Newton's as the flow slows. Broyden's update keeps the
    Jacobian, which serves the next slice too.
    """
    (rates, point), identity = rates_at(state), np.eye(state.size)
    if jacobian is None:
        jacobian = np.array([rates_at(state + _NUDGE * e)[0] - rates for e in identity]).T / _NUDGE
    for _ in range(_MAX_STEPS):
        instability = max(np.linalg.eigvals(jacobian).real.max(), 0)
        damping = 2 * instability + np.linalg.norm(rates) / _LONGEST_STEP
        move = np.linalg.solve(damping * identity - jacobian, rates)
        if np.linalg.norm(move) < _AT_REST and np.linalg.norm(rates) < _SLOW:
            return state + move, point, jacobian
        move *= min(1, _LONGEST_STEP / np.linalg.norm(move))
        state, before = state + move, rates
        rates, point = rates_at(state)
        jacobian = jacobian + np.outer(rates - before - jacobian @ move, move) / (move @ move)
    raise AccuracyError("the order parameters do not come to rest")
