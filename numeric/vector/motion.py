"""The right-hand side of the ODE with several order parameters.

The student is measured in units of its *background*, the thinly spread part that gives a normal
field. If x holds its components along the groups of inputs, the background has the share
v = 1/(1 + |x|²) of its squared length, and on the pattern u the stability is φ = √v (x·u + z) with
z standard normal. With the step g = F/√(Qv),

    dx/dα = ⟨g u⟩ − x ⟨g z + g²/2⟩,        d ln Q/dα = v ⟨2 g (x·u + z) + g²⟩.

Any x is a possible state, and neither R → 0 nor R → 1 cancels in it.
"""

import math
from typing import NamedTuple

import numpy as np

from numeric.arithmetic import FLOAT
from numeric.floats import Floats
from numeric.general.quadrature import Panels, Unresolved, integrate
from numeric.lattice.float_posterior import Indices
from numeric.vector.neighbours import Neighbours
from numeric.vector.patterns import Patterns
from numeric.vector.steps import Moment, Step
from symbolic.inputs.errors import AccuracyError

_DIGITS = 8
"""Of the coarser of two quadrature rules. The finer one, which is used, has about three more."""

_REACHES = (9, 18, 36)
"""The values of |z| out to which to integrate, tried in turn: a rule may grow in the tails."""

_NEGLIGIBLE_RATE = 1e-17
"""Up to the largest α, this moves nothing in its first eight digits."""

_NO_STEP = 1e-100
"""A smaller g counts as 0. Its square would soon lose digits to underflow, and look rough."""

_PANEL = 4.5
"""In standard deviations: the widest panel on which both rules integrate a normal density."""

_BLUR = 2.0**-48
"""The rounding of a point, relative to its size."""


class Motion(NamedTuple):
    velocity: Floats
    """dx/dα."""
    growth: float
    """d ln Q/dα."""
    noise: float
    """⟨g²⟩. At finite N each component of x diffuses, with the variance ⟨g²⟩/N per unit of α."""


def motion(patterns: Patterns, step: Step, x: Floats, log_q: float, alpha: float) -> Motion:
    """How the student `x` moves. The first component of `x` is the one along the teacher."""
    background = 1 / float(1 + x @ x)
    moment = Moment(
        x[0] * math.sqrt(background), float(1 + x[1:] @ x[1:]) * background, np.exp(log_q), alpha
    )
    with np.errstate(all="ignore"):
        try:
            pull, spread, noise = _averages(patterns, step, moment, x, math.sqrt(background))
        except Unresolved as failure:
            raise AccuracyError(
                f"the rule {step.student} {failure.problem} near φ = "
                f"{round(failure.point * math.sqrt(background), 6) + 0:g}, "
                f"at R = {moment.overlap:.6g}"
            ) from None
    growth = background * (2 * (float(x @ pull) + spread) + noise)
    return Motion(pull - x * (spread + noise / 2), growth, noise)


def _averages(
    patterns: Patterns, step: Step, moment: Moment, x: Floats, width: float
) -> tuple[Floats, float, float]:
    """⟨g u⟩, ⟨g z⟩ and ⟨g²⟩, as integrals over t = x·u + z: one value of g serves all patterns."""
    order = np.argsort(patterns.fields @ x)
    fields, chance = patterns.fields[order], patterns.chance[order] / math.sqrt(2 * math.pi)
    centres = fields @ x
    # Accuracy is relative to each integrand's size. Shifted fields cannot cancel to mere rounding.
    shift = 1 + abs(fields).max()
    factors = chance[:, None] * np.column_stack([np.ones_like(chance), fields + shift])
    largest, peak = 0.0, 0.0

    def integrand(_: Indices, t: Floats) -> Floats:
        nonlocal largest, peak
        points = t.ravel()
        near, g = Neighbours.within(reach, points, centres), step(width * points, moment) / width
        g = np.where(abs(g) < _NO_STEP, 0, g)
        if (size := abs(g).max()) > largest:
            largest, peak = size, points[abs(g).argmax()]
        normal = np.exp(-(near.offset**2) / 2)
        density, *by_field = near.sums(normal, factors).T
        rows = g * np.array([*by_field, density, near.sums(normal * near.offset, chance)])
        return np.vstack([rows, g * g * density]).reshape(-1, *t.shape)

    for reach in _REACHES:
        panels = _cover(centres, reach)
        blur = _BLUR * (abs(panels.low[:, 0]) + _PANEL)
        if step.edges:
            low, high = width * panels.low.min(), width * panels.high.max()
            try:
                panels = _split(panels, step.edges(low, high, moment)[1:-1] / width)
            except Unresolved as failure:
                raise Unresolved(failure.problem, 0, failure.point / width) from None
        (*shifted, mean, spread, noise), _ = integrate(integrand, panels, _DIGITS, blur, FLOAT)
        if largest**2 * math.exp(-(reach**2) / 2) < max(noise / 1e11, _NEGLIGIBLE_RATE):
            return np.array(shifted) - shift * mean, spread, noise
    raise Unresolved("grows too fast to be averaged", 0, peak)


def _cover(centres: Floats, reach: float) -> Panels:
    """The cells of a fixed grid that lie within `reach` of a centre."""
    count = math.ceil(reach / _PANEL)
    cells = np.unique(np.floor(centres / _PANEL)[:, None] + np.arange(-count, count + 1))[:, None]
    return Panels(np.arange(cells.size)[:, None], _PANEL * cells, _PANEL * (cells + 1))


def _split(panels: Panels, breaks: Floats) -> Panels:
    """The sorted `panels`, cut at the kinks and jumps of a rule."""
    low = np.union1d(panels.low, breaks)
    parent = np.searchsorted(panels.low[:, 0], low, side="right") - 1
    high = np.minimum(np.append(low[1:], np.inf), panels.high[parent, 0])
    kept = low < high
    return Panels(panels.label[parent[kept]], low[kept, None], high[kept, None])
