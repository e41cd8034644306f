"""The integrals (20) and the drift (8) in float64, for a whole array of v = 1 − R² at once.

The trapezoid rule runs over one stretch of φ for each bump of the density, or over a single one
where the bumps overlap. Nodes are counted from a level, so that Υ keeps its digits as v → 0.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from numeric.averages import Product
from numeric.float_posterior import Floats, Indices, Pair, levels, likeliest, past_step, posterior

LIMIT_VARIANCE = 1e-100
"""Stands for R = 1: every average has long reached its limit."""

_DEPTH = 40.0
"""What lies this many e-folds below v is neglected."""

_BATCH = 1 << 15


class _Stretches(NamedTuple):
    """Uniform grids of φ − R·anchor/√m_B, each of which adds to the average number `owner`."""

    owner: Indices
    anchor: Floats
    start: Floats
    step: Floats
    nodes: Floats


class Averages(NamedTuple):
    value: Floats
    """NaN where the steps of Υ are too steep for the nodes allowed."""
    size: Floats
    """The integral of the integrand's absolute value, which sets the rounding error."""


def float_averages(product: Product, variance: Floats, most_nodes: float = 1e7) -> Averages:
    """The average of `product` at each of the flat array `variance`."""
    if variance.size > 1024:
        parts = np.array_split(variance, variance.size // 1024 + 1)
        results = [float_averages(product, part, most_nodes) for part in parts]
        return Averages(*map(np.concatenate, zip(*results, strict=True)))
    stretches = _stretches(product, variance)
    affordable = stretches.nodes <= most_nodes
    counts = np.where(affordable, stretches.nodes, 0).astype(np.intp)
    ends = np.cumsum(counts)
    averages = Averages(np.zeros_like(variance), np.zeros_like(variance))
    for done in range(0, counts.sum(), _BATCH):
        node = np.arange(done, min(done + _BATCH, ends[-1]))
        which = np.searchsorted(ends, node, side="right")
        owner, step = stretches.owner[which], stretches.step[which]
        x = stretches.start[which] + (node - (ends - counts)[which]) * step
        terms = step * _integrand(product, stretches.anchor[which], x, variance[owner])
        firsts = np.flatnonzero(np.diff(owner, prepend=-1))
        averages.value[owner[firsts]] += np.add.reduceat(terms, firsts)
        averages.size[owner[firsts]] += np.add.reduceat(abs(terms), firsts)
    averages.value[stretches.owner[~affordable]] = np.nan
    return averages


def _unit(product: Product) -> int:
    return 1 if product.teacher == "inf" else product.teacher


def _integrand(product: Product, anchor: Floats, x: Floats, variance: Floats) -> Floats:
    unit, overlap = _unit(product), np.sqrt(1 - variance)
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
    unit = _unit(product)
    if product.teacher == "inf" or product.spherical_factors:
        anchor, start = np.zeros_like(v), -np.sqrt(2 * depth * v)
        lowest = 0 if product.teacher == "inf" else 1 / math.sqrt(unit)
        # Υ(m = ∞) dies above φ = 0, so a product with it peaks short of the lowest level.
        end = overlap * lowest - start if product.spherical_factors else np.sqrt(2 * depth)
        frequency = _frequency(product, None, v, depth)
        kept = lowest**2 < 3200 * v  # or else the average underflows
    else:
        level, log_weight, _ = levels(unit)
        matters = log_weight > -depth.max()
        anchor = np.arange(1.0, 2 * matters.sum(), 2) + np.zeros_like(v)
        kept = depth + log_weight[matters] > 0
        depth = np.where(kept, depth + log_weight[matters], 1e-9)
        end = np.sqrt(2 * depth * v)
        start, frequency = -end, _frequency(product, anchor, v, depth)
        merged = end[:, 0] > overlap[:, 0] * level[0]
        farthest = np.where(kept, overlap * (level[matters] - level[0]) + end, 0).max(axis=1)
        end[merged, 0], frequency[merged, 0] = farthest[merged], frequency[merged].max(axis=1)
        kept[merged, 1:] = False
    step = (2 * np.pi * np.sqrt(v) / frequency)[kept]
    nodes = np.ceil((end - start)[kept] / step) + 1
    return _Stretches(np.nonzero(kept)[0], anchor[kept], start[kept], step, nodes)


def _frequency(product: Product, anchor: Floats | None, v: Floats, depth: Floats) -> Floats:
    """2π√v over the step. A pole of Υ at height a leaves an error exp(−2πa/step)."""
    overlap = np.sqrt(np.maximum(1 - v, 1e-18))
    curvature = 1 + product.spherical_factors * overlap**2

    def needed(height: Floats | float, depth: Floats) -> Floats:
        height = np.minimum(height / overlap, np.sqrt(2 * depth / curvature))
        frequency: Floats = depth / height + curvature * height / 2
        return frequency

    frequency = needed(2.6 if product.spherical_factors else np.inf, depth)
    for m in set(product.students):
        if m == "inf" or m == 1:
            continue
        exposed = depth
        if anchor is not None:
            centre = Pair(anchor, -v * anchor).times_root(Fraction(m, _unit(product)))
            k = likeliest(m, centre, v)
            gaps = [past_step(m, np.clip(j, 0, m // 2 - 1), centre, v) for j in (k - 1, k)]
            hidden = np.abs(gaps).min(axis=0) ** 2 / (2 * m * v * overlap**2)
            exposed = np.maximum(depth - hidden, 0)
        height = np.minimum(np.pi / 2 * np.sqrt(v * m), 2.6)
        poles = np.where(exposed > 0, needed(height, exposed + 1e-9), 0)
        frequency = np.maximum(frequency, poles)
    return frequency
