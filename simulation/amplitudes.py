"""The built-in learning amplitudes, for eight runs at once.

An amplitude is compiled apart from the kernel, which calls it by address. It reads the rows of a
`situation` [row, LANES] and writes F/√Q into the row `STEP`. The stability comes in two parts,
φ = R |b| + noise, because near R = 1 the noise is lost in the sum and is all that Υ consists of.
"""

import math
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types

from numeric.students import Student
from simulation.compiling import callback, inlined
from simulation.lanes import (
    Floats,
    Lanes,
    aligned_zeros,
    at_least,
    at_most,
    every_lane,
    load,
    primitive,
    rint,
    sqrt,
    store,
    where,
    which,
)
from simulation.special_functions import bounded_exp, erfcx, exp

# The kernel writes R, v = 1 − R², |b|, the noise and √Q.
OVERLAP, VARIANCE, FIELD, NOISE, LENGTH = range(5)
# The amplitude writes F/√Q, and Υ if it has one.
STEP, UPSILON = range(5, 7)
# Constants of (6): the last level's index (m − 1)/2, the levels' spacing 2/√m, and its inverse.
_TOP, _SPACING, _DENSITY = range(7, 10)

_LEAST_VARIANCE = 1e-300
"""Stands for v = 0, where Υ is a limit."""

_NEGLIGIBLE = 2.0**-56
"""A level's posterior weight, relative to that of the level nearest the peak."""


def blank_situation(student: Student) -> Floats:
    situation = aligned_zeros(_DENSITY + 1)
    if isinstance(student, int):
        situation[_TOP] = student // 2
        situation[_SPACING] = 2 / math.sqrt(student)
        situation[_DENSITY] = math.sqrt(student) / 2
    return situation


def amplitude_address(student: Student) -> int:
    """Where the student's amplitude is, compiled on first use and kept for good."""
    return int(_amplitude("diluted" if isinstance(student, int) else student).address)


@cache
def _amplitude(kind: Any) -> Any:
    if isinstance(kind, str):
        return callback({"diluted": _diluted, "inf": _undiluted, "hebb": _hebb}[kind])
    from simulation.rule_amplitudes import compile_rule  # imports sympy

    return compile_rule(kind)


@primitive(types.void, types.int64, types.Array)
def call_amplitude(builder: Any, address: Any, situation: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [situation.type])
    builder.call(builder.inttoptr(address, kind.as_pointer()), [situation])


def _hebb(situation: Floats) -> None:
    store(situation, STEP, 1 / load(situation, LENGTH))


def _diluted(situation: Floats) -> None:
    """Rule (6), with Υ of (7) as a sum of terms that each vanish at a resonance as v → 0."""
    overlap, variance = load(situation, OVERLAP), load(situation, VARIANCE)
    field, noise = load(situation, FIELD), load(situation, NOISE)
    top, spacing = load(situation, _TOP), load(situation, _SPACING)
    level, shift = 0.5 * spacing, every_lane(0)
    if which(top > 0):
        place = overlap * (overlap * field + noise) * load(situation, _DENSITY) - 0.5
        nearest = at_most(at_least(rint(place), 0), top)
        level = (nearest + 0.5) * spacing
        shift = _posterior_shift(nearest, place - nearest, top, spacing, variance)
    # Levels of the teacher and the student that agree to rounding are the same number.
    gap = where(abs(level - field) < 1e-15 * field, 0, level - field)
    _follow(situation, gap + spacing * shift + (variance * field - overlap * noise))


@inlined
def _posterior_shift(k: Lanes, offset: Lanes, top: Lanes, spacing: Lanes, variance: Lanes) -> Lanes:
    """The posterior mean of the level's index in (5), less k, where Rφ = μ_k + offset × spacing.

    From one level to the next, the Gaussian changes by a ratio that is itself geometric, and the
    binomial by a ratio of integers. The weights are log-concave, so the sum goes outward from k
    until they are negligible. A finished lane adds exact zeros while it waits for the others.
    """
    square = spacing * spacing
    sharpness = square / at_least(variance, _LEAST_VARIANCE)
    rise = bounded_exp(at_most(at_least(sharpness * (offset - 0.5) + square * (k + 1), -60), 60))
    fall = bounded_exp(at_most(at_least(sharpness * (-0.5 - offset) - square * k, -60), 60))
    decay = rise * fall
    above, below = every_lane(1), where(k > 0, 1, 0)
    mass, moment, distance = every_lane(1), every_lane(0), every_lane(0)
    ahead, behind = top - k, top + k + 1
    while True:
        upper, lower = behind + distance + 1, ahead + distance + 1
        inverse = 1 / (upper * lower)
        above *= rise * ((ahead - distance) * lower * inverse)
        below *= fall * ((behind - distance) * upper * inverse)
        distance += 1
        above = where(above > _NEGLIGIBLE, above, 0)
        below = where((below > _NEGLIGIBLE) & (distance <= k), below, 0)
        if not which(above + below > 0):
            return moment / mass
        mass += above + below
        moment += distance * (above - below)
        rise *= decay
        fall *= decay


def _undiluted(situation: Floats) -> None:
    """The limit m → ∞ of (6): Υ = √(2v/π) exp(−x²)/erfc(−x), with x = Rφ/√(2v)."""
    overlap, variance = load(situation, OVERLAP), load(situation, VARIANCE)
    phi = overlap * load(situation, FIELD) + load(situation, NOISE)
    width = sqrt(2 * at_least(variance, _LEAST_VARIANCE))
    x = overlap * phi / width
    gaussian, tail = where(x > 0, exp(-x * x), 1), erfcx(abs(x))
    ratio = gaussian / where(x > 0, 2 - gaussian * tail, tail)
    _follow(situation, width * (1 / math.sqrt(math.pi)) * ratio)


@inlined
def _follow(situation: Floats, upsilon: Lanes) -> None:
    """F = √Q Υ/R. While R ≤ 0 that would lead to −B, so F = √Q: a Hebb step."""
    overlap = load(situation, OVERLAP)
    store(situation, UPSILON, upsilon)
    store(situation, STEP, where(overlap <= 0, 1, upsilon * (1 / overlap)))
