"""Two quadrature rules at any precision. Each halves its step until the sum stops changing."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from numeric.arithmetic import Arithmetic, Number
from symbolic.inputs.errors import AccuracyError

Integrand = Callable[[Number, Number, int], list[Number]]
"""(start, step, count) ↦ the values at start + i·step."""

_MAX_HALVINGS = 12
_BATCH = 4096


@dataclass(frozen=True)
class Trapezoid:
    """For an integrand that is negligible at both ends, and analytic in a strip between them."""

    start: Number
    end: Number
    nodes: int

    def first_sum(self, integrand: Integrand) -> Number:
        return _grid_sum(integrand, self.start, (self.end - self.start) / self.nodes, self.nodes)

    def integrate(self, integrand: Integrand, tolerance: Number) -> Number:
        nodes, step = self.nodes, (self.end - self.start) / self.nodes
        total = self.first_sum(integrand)
        for _ in range(4):
            between = _grid_sum(integrand, self.start + step / 2, step, nodes)
            if abs(between - total) <= tolerance:
                return (total + between) / 2
            total, step, nodes = (total + between) / 2, step / 2, 2 * nodes
        raise AccuracyError(f"the trapezoid rule had not converged at {nodes:,} nodes")


@dataclass(frozen=True)
class TanhSinh:
    """For an integrand with steep steps. The nodes crowd towards each of the `cuts`."""

    ar: Arithmetic
    cuts: list[Number]
    depth: float
    """Nodes come within exp(−depth) of the ends of a piece, relative to its length."""

    def integrate(self, integrand: Integrand, tolerance: Number) -> Number:
        zero = self.ar.number(0)
        allowed = tolerance / len(self.cuts)
        unsettled: dict[tuple[Number, Number], Number] = dict.fromkeys(pairwise(self.cuts), zero)
        settled = zero
        for halvings in range(_MAX_HALVINGS):
            nodes = self._new_nodes(halvings)
            for (start, end), before in list(unsettled.items()):
                length = end - start
                added = sum(w * integrand(start + length * x, zero, 1)[0] for x, w in nodes)
                unsettled[start, end] = after = before / 2 + length * added
                if halvings and abs(after - before) <= allowed:
                    settled += unsettled.pop((start, end))
            if not unsettled:
                return settled
        raise AccuracyError(f"the tanh-sinh rule had not converged after {halvings} halvings")

    def _new_nodes(self, halvings: int) -> list[tuple[Number, Number]]:
        """The nodes on (0, 1) and their weights that the step 2^(−3−halvings) adds."""
        ar, per_unit = self.ar, 8 << halvings
        last = math.ceil(math.asinh(self.depth / math.pi) * per_unit) | 1
        nodes = []
        for i in range(-last, last + 1, 2 if halvings else 1):
            growth = ar.exp(ar.number(i) / per_unit)
            odds = ar.exp(ar.pi * (growth - 1 / growth) / 2)
            x = odds / (1 + odds)
            nodes.append((x, ar.pi * (growth + 1 / growth) / (2 * per_unit) * x / (1 + odds)))
        return nodes


def _grid_sum(integrand: Integrand, start: Number, step: Number, nodes: int) -> Number:
    return step * sum(
        sum(integrand(start + done * step, step, min(_BATCH, nodes - done)))
        for done in range(0, nodes, _BATCH)
    )
