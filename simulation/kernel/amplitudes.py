"""The built-in learning amplitudes, for eight runs at once.

An amplitude is a function of a ledger that ends in `take_step`. It is compiled apart from the
kernel, which calls it by address, so a new rule does not mean a new kernel.
"""

import math
from functools import cache, lru_cache
from typing import Any

from llvmlite import ir
from numba import types

from numeric.arithmetic import FLOAT, wide_arithmetic
from numeric.floats import Floats
from numeric.limits import MAX_TEACHER
from numeric.students import Hebb, Optimal, Student
from simulation.kernel.learning_step import (
    BASE,
    HEBB_STEP,
    PARALLEL,
    SPREAD,
    STUDENT_FIELD,
    UPSILON,
    constant,
    situation,
    take_step,
)
from simulation.simd.compiling import callback, inlined
from simulation.simd.lanes import (
    Lanes,
    at_least,
    at_most,
    every_lane,
    forget,
    load,
    primitive,
    rint,
    sqrt,
    store,
    where,
    which,
)
from simulation.simd.special_functions import bounded_exp, erfcx, exp
from symbolic.inputs.errors import InputError
from symbolic.teachers import Teacher
lazy from numeric.rules import Rule
lazy from simulation.kernel.rule_amplitudes import compile_rule, rule_constants

# The ledger's constants for (6): the last level's index, the levels' spacing, and w_k, k w_k, ….
_TOP, _SPACING, _WEIGHTS = range(3)

# For the sphere: 2·flip/(1 − 2·flip), and the noise's variance.
_FLIP_ODDS, _NOISE_VARIANCE = range(2)
# For any other levels: their number, and then μ_k, ln w_k, ….
_COUNT, _TABLE = range(2)

_FEW_LEVELS = 64
"""Up to here one sum over all levels is faster than a search around the posterior's peak."""

_LEAST_SPREAD = 1e-280
"""Stands for v = 0, where Υ is a limit."""

_LEAST_OVERLAP = 1e-100
"""Counts as R = 0. Each tie of an even teacher squares a small R, and 1/R must not overflow."""

_NEGLIGIBLE = 2.0**-56
"""A level's posterior weight, relative to that of the level nearest the peak."""


@lru_cache
def amplitude_constants(student: Student) -> tuple[float, ...]:
    if not isinstance(student, Optimal):
        return () if student == Hebb() or not isinstance(student, Rule) else rule_constants(student)
    prior = student.prior
    if not (m := prior.dilution):
        return float(2 * prior.flip / (1 - 2 * prior.flip)), float(prior.noise**2)
    if not prior.in_the_paper:
        return _level_table(prior)
    top = m // 2
    constants = [top, 2 / math.sqrt(m)]
    for k in range(top + 1 if top < _FEW_LEVELS else 0):
        weight = math.comb(m, top - k) / 4**top
        constants += [weight, k * weight]
    return tuple(constants)


def _level_table(prior: Teacher) -> tuple[float, ...]:
    if (prior.dilution or 0) > MAX_TEACHER:
        raise InputError(
            f"teacher must use at most {MAX_TEACHER:,} inputs for the student matched, unless it "
            f"is an odd majority without noise; got {prior.dilution:,}"
        )
    unit = 1 / math.sqrt(prior.squared_norm)  # as for the teacher's field, to the last bit
    with wide_arithmetic(FLOAT.bits) as ar:
        table = [(n * unit, float(ar.log(prior.level_weight(ar, n)))) for n in prior.margins]
    return len(table), *(number for row in table for number in row)


def amplitude_address(student: Student) -> int:
    """Where the student's amplitude is, compiled on first use and kept for good."""
    match student:
        case Optimal(prior) if prior.spherical:
            return int(_built_in(_undiluted).address)
        case Optimal(prior):
            return int(_built_in(_diluted if prior.in_the_paper else _tabulated).address)
        case Hebb():
            return int(_built_in(_hebb).address)
        case Rule():
            return int(compile_rule(student).address)
    raise InputError(f"student {student} is no rule of the form (2); use `simulate` for it")


_built_in = cache(callback)


@primitive(types.int64, types.int64, types.Array)
def call_amplitude(builder: Any, address: Any, ledger: Any) -> Any:
    kind = ir.FunctionType(address.type, [ledger.type])
    return builder.call(builder.inttoptr(address, kind.as_pointer()), [ledger])


@inlined
def upsilon_by(address: int, ledger: Floats, overlap: Lanes, variance: Lanes, phi: Lanes) -> Lanes:
    """Υ from the amplitude of a rule (6), on a spare ledger. Its teacher's field stays 0."""
    store(ledger, BASE, overlap)
    store(ledger, SPREAD, variance)
    store(ledger, STUDENT_FIELD, phi)
    store(ledger, PARALLEL, 0)
    call_amplitude(address, ledger)
    return load(ledger, UPSILON)


def _hebb(ledger: Floats) -> int:
    return take_step(ledger, load(ledger, HEBB_STEP))


def _diluted(ledger: Floats) -> int:
    """Rule (6), with Υ of (7) as a sum of terms that each vanish at a resonance as v → 0."""
    index = _mean_index(ledger) if constant(ledger, _TOP) else every_lane(0)
    forget()
    _, _, field, _ = situation(ledger)
    # A level of the student's that equals the teacher's field to rounding is the same number.
    gap = (index + 0.5) * constant(ledger, _SPACING) - field
    gap = where(abs(gap) < 1e-15 * field, 0, gap)
    return _follow(ledger, _upsilon(ledger, gap))


@inlined
def _upsilon(ledger: Floats, gap: Lanes) -> Lanes:
    """|J|² Υ, if the posterior mean of the teacher's field exceeds the true one by `gap`."""
    along, spread, field, noise = situation(ledger)
    return gap * (along * along + spread) + (spread * field - along * noise)


@inlined
def _mean_index(ledger: Floats) -> Lanes:
    """The mean of k under the posterior of (5).

    Level k + 1 is more likely than level k by w_{k+1}/w_k × exp(slope − (k + 1) curvature).
    """
    top, spacing = constant(ledger, _TOP), constant(ledger, _SPACING)
    index, broad = every_lane(0), every_lane(1) < 0
    if top < _FEW_LEVELS:
        along, spread, field, noise = situation(ledger)
        scale = spacing * along / at_least(spread, _LEAST_SPREAD)
        slope, curvature = scale * (along * field + noise), scale * (spacing * along)
        # Where no level is more than e⁶⁰⁰ times as likely as the first, nothing overflows.
        first = slope - 0.5 * curvature
        narrow = (curvature * top > 200) | (first * first > 1200 * curvature)
        if not which(narrow):
            return _over_all_levels(ledger, slope, curvature)
        broad = ~narrow & (curvature >= 0)
        if which(broad):
            index = _over_all_levels(ledger, slope, curvature)
    forget()
    along, spread, field, noise = situation(ledger)
    square = along * along + spread
    place = along * (along * field + noise) / (square * spacing) - 0.5
    return where(
        broad, index, _around_peak(place, square / at_least(spread, _LEAST_SPREAD), top, spacing)
    )


@inlined
def _over_all_levels(ledger: Floats, slope: Lanes, curvature: Lanes) -> Lanes:
    """By Horner's scheme, from the last level down."""
    top = int(constant(ledger, _TOP))
    if top == 1:  # two levels need only one exponential
        ratio = constant(ledger, _WEIGHTS + 2) * bounded_exp(slope - curvature)
        return ratio / (ratio + constant(ledger, _WEIGHTS))
    ratio, growth = bounded_exp(slope - top * curvature), bounded_exp(curvature)
    mass = every_lane(constant(ledger, _WEIGHTS + 2 * top))
    moment = every_lane(constant(ledger, _WEIGHTS + 2 * top + 1))
    for entry in range(_WEIGHTS + 2 * top - 2, _WEIGHTS - 2, -2):
        mass = mass * ratio + constant(ledger, entry)
        moment = moment * ratio + constant(ledger, entry + 1)
        ratio *= growth
    return moment / mass


@inlined
def _around_peak(place: Lanes, precision: Lanes, top: float, spacing: float) -> Lanes:
    """Outward from the level nearest Rφ, which lies at the index `place`; `precision` is 1/v.

    The posterior is log-concave, so the sum ends at the first negligible level on each side, about
    4 √(v m) levels out. A finished lane adds exact zeros while it waits for the others.
    """
    k = at_most(at_least(rint(place), 0), top)
    offset, square = place - k, spacing * spacing
    log_rise = square * (precision * (offset - 0.5) + (k + 1))
    log_fall = square * (precision * (-0.5 - offset) - k)
    if not which((log_rise > -60) | (log_fall > -60)):
        return k
    rise = bounded_exp(at_most(at_least(log_rise, -60), 60))
    fall = bounded_exp(at_most(at_least(log_fall, -60), 60))
    decay = rise * fall
    above, below, mass, moment = every_lane(1), every_lane(1), every_lane(1), every_lane(0)
    ahead, behind = top - k, top + k + 1
    distance = 0.0
    while True:
        # w_{k+1}/w_k = (top − k)/(top + k + 2), and one division serves both sides.
        upper, lower = behind + (distance + 1), ahead + (distance + 1)
        inverse = 1 / (upper * lower)
        above *= rise * ((ahead - distance) * lower * inverse)
        below *= fall * ((behind - distance) * upper * inverse)
        distance += 1
        above = where(above > _NEGLIGIBLE, above, 0)
        below = where((below > _NEGLIGIBLE) & (k >= distance), below, 0)
        if not which(above + below > 0):
            return k + moment / mass
        mass += above + below
        moment += distance * (above - below)
        rise *= decay
        fall *= decay


def _tabulated(ledger: Floats) -> int:
    """Rule (6) for any levels and weights: the `matched` student of a teacher beyond the paper."""
    _, spread, field, _ = situation(ledger)
    entries = range(_TABLE, _TABLE + 2 * int(constant(ledger, _COUNT)), 2)
    precision, largest = 0.5 / at_least(spread, _LEAST_SPREAD), every_lane(-math.inf)
    for entry in entries:
        largest = at_least(_log_posterior(ledger, entry, precision), largest)
    mass, moment = every_lane(0), every_lane(0)
    for entry in entries:
        exponent = _log_posterior(ledger, entry, precision) - largest
        matters = exponent > math.log(_NEGLIGIBLE)
        if which(matters):
            weight = where(matters, bounded_exp(at_most(exponent, 0)), 0)
            mass += weight
            moment += weight * (constant(ledger, entry) - field)
    return _follow(ledger, _upsilon(ledger, moment / mass))


@inlined
def _log_posterior(ledger: Floats, entry: int, precision: Lanes) -> Lanes:
    """ln w_k − (φ − Rμ_k)²/2v, where `precision` is 1/(2 spread)."""
    along, _, field, noise = situation(ledger)
    miss = along * (field - constant(ledger, entry)) + noise
    return constant(ledger, entry + 1) - precision * miss * miss


def _undiluted(ledger: Floats) -> int:
    """The limit m → ∞ of (6): Υ = √(2v/π) exp(−x²)/erfc(−x), with x = Rφ/√(2v).

    For a noisy sphere, v gains the noise's variance but for one factor, and flips add to the erfc.
    """
    along, spread, field, noise = situation(ledger)
    spread, square = at_least(spread, _LEAST_SPREAD), along * along + spread
    blurred = spread + constant(ledger, _NOISE_VARIANCE) * square
    width = sqrt(2 * blurred * square)
    x = along * (along * field + noise) / width
    gaussian, tail = exp(where(x > 0, -x * x, 0)), erfcx(abs(x))
    mass = where(x > 0, 2 - gaussian * tail, tail)
    if constant(ledger, _FLIP_ODDS):
        mass += constant(ledger, _FLIP_ODDS) * exp(where(x > 0, 0, x * x))
    if constant(ledger, _NOISE_VARIANCE):
        width *= spread / blurred
    upsilon = width * (1 / math.sqrt(math.pi)) * gaussian / mass
    forget()
    return _follow(ledger, upsilon)


@inlined
def _follow(ledger: Floats, upsilon: Lanes) -> int:
    """F = √Q Υ/R, given |J|² Υ. While R ≤ 0 that would lead to −B, so F = √Q: a Hebb step."""
    along, spread, _, _ = situation(ledger)
    step = upsilon * (1 / along)
    if which(along <= _LEAST_OVERLAP):
        step = where(along <= _LEAST_OVERLAP, sqrt(along * along + spread), step)
    due = take_step(ledger, step)
    store(ledger, UPSILON, upsilon)
    return due
