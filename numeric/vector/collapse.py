"""The collapsed state of rule (6), to any number of digits.

The student has the overlap R, the weight a on one input s that the teacher ignores, and a
background of variance v = 1 − R² − a². Given the level μ and τs = ±1, its stability is
φ = Rμ ± a + √v z. The state is a root of dR/dα and da/dα, in the unknowns a² and v.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from numeric.arithmetic import FLOAT, Arithmetic, Number, fast_arithmetic
from numeric.lattice.posterior import ROUNDING_BITS, posterior
from numeric.lattice.product import Product
from numeric.lattice.quadrature import Trapezoid
from numeric.limits import refuse_if_slow
from numeric.precision import Exact, size_in_bits
from numeric.students import Optimal
from numeric.vector.exits import stray_way
from numeric.vector.steps import step_of
from numeric.vector.valleys import valley
from symbolic.inputs.errors import AccuracyError
from symbolic.teachers import Teacher

_SPACING = 0.03
"""Between the points of the valley that is searched for the state."""

_FIRST_BITS = 24
_MAX_STEPS = 30
_LOST_BITS = 24
"""What solving for the two unknowns may take from the accuracy of the averages."""

_AVERAGES = 7
"""Newton's steps together cost about this many averages at full precision."""


class Collapse(NamedTuple):
    held: Exact
    """a²."""
    background: Exact
    """v."""


class _Bump(NamedTuple):
    margin: int
    reach: float
    """The |z| beyond which it is negligible."""
    nodes: int


def collapse(teacher: Teacher, prior: Teacher, plateau: float, bits: int) -> Collapse | None:
    """The stable state at the end of the valley that begins at 1 − R² = `plateau`, if any."""
    way = stray_way(teacher, np.array([math.sqrt(1 / plateau - 1)]))
    if not (path := valley(way.patterns, step_of(Optimal(prior)), way.x, _SPACING)):
        return None
    t, variance = path.t[-1], path.variance[-1]
    guess = Collapse(mpq(variance * math.tanh(t) ** 2), mpq(variance / math.cosh(t) ** 2))
    refuse_if_slow(_seconds(teacher, prior, guess, bits))
    return _newton(partial(_rates, teacher, prior), guess, bits)


def _newton(rates: Callable[[Collapse, int], list[Exact]], state: Collapse, bits: int) -> Collapse:
    """Each step works with the bits that it can gain. The last changes nothing in `bits` bits."""
    wanted = _FIRST_BITS
    for _ in range(_MAX_STEPS):
        (held, background), nudge = state, mpq(1, 2 ** (wanted // 2 + 8))
        working = wanted + _LOST_BITS + size_in_bits(1 / background)
        here = np.array(rates(state, working))
        (a, c), (b, d) = (
            (np.array(rates(Collapse(*nudged), working)) - here) / nudge
            for nudged in ((held * (1 + nudge), background), (held, background * (1 + nudge)))
        )
        moves = np.array([[d, -b], [-c, a]]) @ here / (a * d - b * c)
        if not (largest := max(abs(moves))) < 0.5:
            break
        with fast_arithmetic(working) as ar:
            state = Collapse(*(mpq(ar.number(part)) for part in np.array(state) * (1 - moves)))
        if wanted >= bits and largest < mpq(1, 2**bits):
            return state
        known = size_in_bits(1 / largest) if largest else bits
        wanted = min(max(wanted, 4 * known), bits + 4)
    raise AccuracyError("the collapsed state did not converge; it may be about to vanish")


def _rates(teacher: Teacher, prior: Teacher, state: Collapse, bits: int) -> list[Exact]:
    """R dR/dα and R da/dα, each within about 2^(−bits)."""
    variance = sum(state)
    with fast_arithmetic(bits + ROUNDING_BITS + size_in_bits(1 / variance)) as ar:
        law, overlap = posterior(ar, prior, variance, bits), ar.sqrt(ar.number(1 - variance))
        held, width = (ar.sqrt(ar.number(part)) for part in state)
        totals = np.zeros(2, dtype=object)
        for margin, reach, nodes in _bumps(teacher, prior, state, bits):
            level = margin / ar.sqrt(teacher.squared_norm)
            chance = teacher.level_weight(ar, margin) / 2
            for side in (-1, 1):
                centre = overlap * level + side * held
                mean, shrinking = _averages(
                    ar,
                    partial(law.along, density=False),
                    (centre, width, overlap),
                    Trapezoid(ar.number(mpq(-reach)), ar.number(mpq(reach)), nodes),
                    tolerance=ar.exp(ar.number(mpq(4 - reach**2 / 2))),
                )
                totals += chance * (
                    mean * np.array([level, side]) - shrinking * np.array([overlap, held])
                )
        return [mpq(total) for total in totals]


def _averages(
    ar: Arithmetic,
    along: Callable[[Number, Number, int], Number],
    scales: tuple[Number, Number, Number],
    rule: Trapezoid,
    tolerance: Number,
) -> tuple[Number, Number]:
    """⟨Υ⟩ and ⟨Υφ + Υ²/2R⟩ over one bump."""
    centre, width, overlap = scales
    peak = 1 / ar.sqrt(2 * ar.pi)

    @cache
    def both(start: Number, step: Number, count: int) -> tuple[list[Number], list[Number]]:
        z = start + step * np.arange(count, dtype=object)
        upsilon = np.array(along(centre + width * start, width * step, count).upsilon)
        weighted = upsilon * [peak * ar.exp(-point * point / 2) for point in z]
        return [*weighted], [*weighted * (centre + width * z + upsilon / (2 * overlap))]

    return (
        rule.integrate(lambda *grid: both(*grid)[0], tolerance),
        rule.integrate(lambda *grid: both(*grid)[1], tolerance),
    )


def _bumps(teacher: Teacher, prior: Teacher, state: Collapse, bits: int) -> list[_Bump]:
    """The levels that matter. A narrow background keeps the poles of Υ far away in z."""
    variance, product = float(sum(state)), Product(teacher, prior)
    slope = math.sqrt((1 - variance) * float(state.background) / variance)  # of Rφ/√(1 − R²) in z
    bumps = []
    with fast_arithmetic(FLOAT.bits) as ar:
        for margin in teacher.margins:
            depth = bits * math.log(2) + 8 + float(ar.log(teacher.level_weight(ar, margin)))
            if depth > 1:
                steps = (
                    [(math.sqrt(variance * prior.squared_norm), depth)] if product.stepped else []
                )
                reach = math.sqrt(2 * depth)
                nodes = math.ceil(reach * product.frequency(slope, depth, steps) / math.pi)
                bumps.append(_Bump(margin, reach, nodes))
    return bumps


def _seconds(teacher: Teacher, prior: Teacher, state: Collapse, bits: int) -> float:
    """A rough cost on a modest core. Each node sums the student's levels that it can see."""
    nodes = 4 * sum(bump.nodes for bump in _bumps(teacher, prior, state, bits + _LOST_BITS))
    visible = math.sqrt(bits * float(sum(state)) * prior.squared_norm)
    terms = min(len(prior.margins), visible)
    return _AVERAGES * nodes * (12 + terms) * 5e-7 * (1 + math.pow(bits / 1000, 1.6))
