"""A curve at a *wall*: a surface in R, Q and α on which a rule jumps.

If the flow on both sides leads into the wall, a student crosses it back and forth. At N → ∞ that
is a motion along the wall, with the two flows mixed so as to stay on it (Filippov's solution).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import sympy

from numeric.floats import Floats
from numeric.general.features.gauges import slope
from numeric.general.features.in_state import SLIVER, heights, magnitudes
from numeric.rules import ALPHA, Q, R, V

type Flow = Callable[[Floats], Floats]
"""From a state (artanh R, ln Q, ln α), its derivative by ln α."""


class Wall(NamedTuple):
    """The surface on which `switch` is zero."""

    switch: sympy.Expr
    flow: Flow

    def normal(self, state: Floats) -> Floats:
        """The gradient of the switch."""
        by = {symbol: slope(self.switch, symbol) for symbol in (R, V, Q, ALPHA)}
        rows = V * (by[R] - 2 * R * by[V]), Q * by[Q], ALPHA * by[ALPHA]
        return np.concatenate([heights(row, state[:, None]) for row in rows])

    def beside(self, state: Floats, side: int, slivers: float = 1) -> Floats:
        """The state at the same α that is just off the wall, where the switch has this sign."""
        across = self.normal(state) * [1, 1, 0]
        target = side * slivers * SLIVER * (abs(across) @ magnitudes(state))
        return state + (target - heights(self.switch, state[:, None])) * across / (across @ across)

    def pushes(self, state: Floats) -> tuple[Floats, Floats]:
        """The flow on the negative and the positive side, and how fast each leads into the wall."""
        flows = np.array([self.flow(self.beside(state, side)) for side in (-1, 1)])
        return flows, flows @ self.normal(state) * [1, -1]

    def grip(self, state: Floats) -> float:
        """Positive while the wall holds the curve. It holds none if it depends on α alone."""
        return float(self.pushes(state)[1].min()) if self.normal(state)[:2].any() else -1.0

    def sliding(self, state: Floats) -> Floats:
        """The flow along the wall."""
        flows, inward = self.pushes(state)
        shares = np.maximum(inward[::-1], 0)
        return np.asarray(shares @ flows / shares.sum() if shares.any() else flows.mean(axis=0))

    def release(self, state: Floats) -> Floats:
        """Where the curve goes on from, once the grip is lost."""
        return self.beside(state, (-1, 1)[self.pushes(state)[1].argmin()])
