"""The integrals (20) and the drift (8) in float64, for a whole array of v = 1 − R² at once.

The trapezoid rule runs over one stretch of φ for each bump of the density, or over a single one
where the bumps overlap. Gauss–Legendre panels take over where Υ has very steep steps.
Nodes are counted from a level, so that Υ keeps its digits as v → 0.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from numeric.arithmetic import FLOAT
from numeric.floats import Floats, variance_at
from numeric.lattice.float_posterior import Indices, Pair, levels, likeliest, past_step, posterior
from numeric.lattice.level_weights import log_label_probability, slack
from numeric.lattice.perfect_overlap import leak
from numeric.lattice.product import Product
from symbolic.teachers import Teacher

LIMIT_VARIANCE = 1e-100
"""Stands for R = 1: every average has long reached its limit."""

_DEPTH = 38.0
"""What lies this many e-folds below v is neglected."""

_UNDERFLOW = 800
"""This many e-folds below 1 there is no float64: the least is exp(−744)."""

_PANEL_OVERHEAD = 2000
"""Graded panels replace a uniform grid if they save this many nodes."""

_GAUSS_NODES, _GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(16)
_GRADING = np.array([-20, -8, -3, -1, 1, 3, 8, 20])
"""In units of v·m, where the poles of a step lie at ±iπ/2 and its flanks fall like e^(−2x)."""

_VARIANCES_AT_ONCE = 1 << 10
_NODES_AT_ONCE = 1 << 15


class _Stretches(NamedTuple):
    """Uniform grids of φ − R·anchor/√m_B, each of which adds to the average number `owner`."""

    owner: Indices
    anchor: Floats
    start: Floats
    end: Floats
    step: Floats


class Averages(NamedTuple):
    value: Floats
    size: Floats
    """The integral of the integrand's absolute value, which sets the rounding error."""


def float_average(product: Product, overlap: Floats) -> Floats:
    """The average of `product` at each overlap, up to R = 1."""
    variance = np.maximum(variance_at(overlap), LIMIT_VARIANCE).ravel()
    values = float_averages(product, variance).value.reshape(overlap.shape)
    if product.vanishes_at_one:
        values[overlap == 1] = 0
    elif product.leaks:
        values[overlap == 1] = -float(leak(product, FLOAT.bits))
    return values


def float_averages(product: Product, variance: Floats) -> Averages:
    """The average of `product` at each of the flat array `variance`."""
    averages = Averages(np.zeros_like(variance), np.zeros_like(variance))
    for done in range(0, variance.size, _VARIANCES_AT_ONCE):
        part = variance[done : done + _VARIANCES_AT_ONCE]
        for owner, anchor, x, weight in _nodes(product, part):
            terms = weight * _integrand(product, anchor, x, part[owner])
            firsts = np.flatnonzero(np.diff(owner, prepend=-1))
            averages.value[done + owner[firsts]] += np.add.reduceat(terms, firsts)
            averages.size[done + owner[firsts]] += np.add.reduceat(abs(terms), firsts)
    return averages


def _nodes(product: Product, variance: Floats) -> Iterator[tuple[Indices, Floats, Floats, Floats]]:
    """Batches of (owner, anchor, φ − R·anchor/√m_B, weight)."""
    owner, anchor, start, end, step = _stretches(product, variance)
    panels = sum(_GRADING.size * math.sqrt(m.squared_norm) / 2 for m in product.stepped) + (
        2 if product.teacher.spherical else 1 / np.sqrt(variance[owner])
    )
    steep = (end - start) * (1 / step - panels * _GAUSS_NODES.size) > _PANEL_OVERHEAD
    counts = np.where(steep, 0, np.ceil((end - start) / step) + 1).astype(np.intp)
    lasts = np.cumsum(counts)
    for done in range(0, counts.sum(), _NODES_AT_ONCE):
        node = np.arange(done, min(done + _NODES_AT_ONCE, lasts[-1]))
        i = np.searchsorted(lasts, node, side="right")
        yield owner[i], anchor[i], start[i] + (node - (lasts - counts)[i]) * step[i], step[i]
    for j in np.flatnonzero(steep):
        cuts = _cuts(product, variance[owner[j]], anchor[j], start[j], end[j])
        halves = np.diff(cuts)[:, None] / 2
        x = (cuts[:-1, None] + halves * (1 + _GAUSS_NODES)).ravel()
        weight = (halves * _GAUSS_WEIGHTS).ravel()
        yield np.full(x.size, owner[j]), np.full(x.size, anchor[j]), x, weight


def _cuts(product: Product, v: float, anchor: float, start: float, end: float) -> Floats:
    """The ends of Gauss–Legendre panels that shrink geometrically towards each step of Υ."""
    width, overlap, unit = math.sqrt(v), math.sqrt(1 - v), product.teacher.squared_norm
    teacher, fine = product.teacher, min(product.pole(), 1)  # Gauss's rule needs room to the poles
    if not teacher.spherical:
        cuts = [np.arange(start, end, fine * width)]
    elif teacher.in_the_paper:
        cuts = [np.arange(0, end, 0.5), np.arange(start, -start, width)]
    else:  # the density and Υ each have an edge at φ = 0, and Υ(m = ∞) a long tail below it
        edge, blurred = np.arange(-end, end, fine), math.sqrt(v + teacher.noise**2)
        cuts = [edge / 2, edge, edge * width, edge * blurred]
        cuts.append(-(2.0 ** np.arange(math.log2(width), 0)))
    for student in product.stepped:
        m, k = student.squared_norm, np.arange(len(student.margins) - 1)
        centre = Pair(np.array(anchor), np.array(-v * anchor)).times_root(Fraction(m, unit))
        steps = -past_step(student, k, centre, np.array(v))
        if student.flip:  # `past_step` leaves their effect out
            steps -= (
                v * m / 2 * np.diff([log_label_probability(student, n) for n in student.margins])
            )
        cuts.append((steps[:, None] + v * m * _GRADING).ravel() / (overlap * math.sqrt(m)))
    return np.unique(np.clip(np.concatenate([[start, end], *cuts]), start, end))


def _integrand(product: Product, anchor: Floats, x: Floats, variance: Floats) -> Floats:
    unit, overlap = product.teacher.squared_norm, np.sqrt(1 - variance)
    field = Pair(anchor, overlap * math.sqrt(unit) * x - variance * anchor)
    laws = {m: posterior(m, field, unit, variance) for m in {product.teacher, *product.students}}
    (best, tilted), (first, _) = laws[product.teacher], laws[product.first]
    other = 2 * best - first if product.second is None else laws[product.second][0]
    phi = overlap * anchor / math.sqrt(unit) + x
    density: Floats = tilted * np.exp(-(phi**2) / 2)
    return density * first * other


def _stretches(product: Product, variance: Floats) -> _Stretches:
    v = variance[:, None]
    overlap, depth = np.sqrt(1 - v), _DEPTH + np.minimum(-np.log(v), _DEPTH)
    teacher, unit = product.teacher, product.teacher.squared_norm
    if teacher.spherical or product.pulling_factors:
        edge = np.ones_like(v) if teacher.flip else np.minimum(v + float(teacher.noise**2), 1)
        anchor, start = np.zeros_like(v), -np.sqrt(2 * depth * edge)
        lowest = 0 if teacher.spherical else 1 / math.sqrt(unit)
        # Υ(m = ∞) dies above φ = 0, so a product with it peaks short of the lowest level.
        end = overlap * lowest - start if product.pulling_factors else np.sqrt(2 * depth)
        frequency = _frequency(product, None, v, depth)
        kept = lowest**2 / (4 * v) < _UNDERFLOW  # the average is about exp(−μ²/4v)
    else:
        margin, level, log_weight, *_ = levels(teacher)
        if product.spherical_factors:  # only rare wrong labels may lift it above exp(−μ²/4v)
            rarity = -log_weight[margin <= 0].max()
            depth += np.minimum(1 / (4 * unit * v), min(rarity, _UNDERFLOW))
        matters = log_weight > -depth.max()
        anchor, level, log_weight = (
            margin[matters] + np.zeros_like(v),
            level[matters],
            log_weight[matters],
        )
        kept = depth + log_weight > 0
        depth = np.where(kept, depth + log_weight, 1e-9)
        end = np.sqrt(2 * depth * v)
        start, frequency = -end, _frequency(product, anchor, v, depth)
        # Where bumps overlap, the stretch of the heaviest grows to cover them all.
        main = np.argmax(log_weight)
        merged = end[:, main] > overlap[:, 0] * (1 / math.sqrt(unit))
        centre = overlap * (level - level[main])
        start[merged, main] = np.where(kept, centre - end, 0).min(axis=1)[merged]
        end[merged, main] = np.where(kept, centre + end, 0).max(axis=1)[merged]
        frequency[merged, main] = frequency[merged].max(axis=1)
        kept[merged] = np.arange(level.size) == main
    step = (2 * np.pi * np.sqrt(v) / frequency)[kept]
    return _Stretches(np.nonzero(kept)[0], anchor[kept], start[kept], end[kept], step)


def _frequency(product: Product, anchor: Floats | None, v: Floats, depth: Floats) -> Floats:
    overlap = np.sqrt(np.maximum(1 - v, 1e-18))

    def exposed(student: Teacher) -> Floats:
        if anchor is None:
            return depth
        m = student.squared_norm
        centre = Pair(anchor, -v * anchor).times_root(Fraction(m, product.teacher.squared_norm))
        k = likeliest(student, centre, v)
        gap = np.abs([past_step(student, j, centre, v) for j in (k - 1, k)]).min(axis=0)
        gap = np.maximum(gap - v * m * slack(student) / 2, 0)
        return np.asarray(depth - gap**2 / (2 * m * v * overlap**2))

    steps = ((np.sqrt(v * each.squared_norm), exposed(each)) for each in product.stepped)
    return np.asarray(product.frequency(overlap, depth, steps, np.minimum, np.maximum))
