"""The sign of the drift next to R = 0 and next to R = 1: steps 6 and 7 of `docs/completeness.md`.

Each bound is monotonic in t, so one that holds at some t holds from there to that end.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from flint import arb

from numeric.certified.balls import ball, label_chance
from numeric.certified.laws import LatticePosterior, mean_field
from numeric.certified.trapezoid import Pair
from symbolic.inputs.errors import AccuracyError

_SEARCH_STEP, _SEARCH_STEPS = 0.25, 240
"""In ln t, outward from R² = ½."""

_CELL_PARTS, _HIGHEST_CELL = 4, 3
"""A normal field is cut into this many parts of each half cell, up to this value."""


class End(NamedTuple):
    """The drift has this sign from ln t = `place` to the end of its range."""

    place: float
    sign: int


def near_zero(pair: Pair) -> End:
    """g stays close to the prior's mean, since the student sees almost nothing."""
    mean, slope = pair.student.mean, pair.student.deviation(arb(0)) ** 2
    blind = (1 - 2 * mean * mean_field(pair.teacher) + mean * mean).nonnegative_part().sqrt()

    def sign(t: arb) -> int:
        moved = slope * (t * (1 + t)).sqrt() + 1.15 * t  # 1.15 exceeds 3^(3/4)/2
        return int((blind + moved) ** 2 < 1 / (1 + t)) - int(blind - moved > 1)

    return _search(sign, -_SEARCH_STEP, "0")


def near_one(pair: Pair) -> End:
    student, teacher = pair.student, pair.teacher
    if isinstance(student, LatticePosterior):
        resonant = teacher.in_the_paper and teacher.shares_levels_with(pair.prior)
        sign = _on_the_levels(pair, student) if resonant else _off_the_levels(pair, student)
    elif teacher.in_the_paper:
        sign = _right_labels(pair)
    elif 0 in teacher.margins:
        sign = _either(_wrong_labels(pair), _ties(pair))
    else:
        sign = _wrong_labels(pair)
    return _search(sign, _SEARCH_STEP, "1")


def _either(one: Callable[[arb], int], other: Callable[[arb], int]) -> Callable[[arb], int]:
    return lambda t: one(t) or other(t)


def _search(sign: Callable[[arb], int], step: float, overlap: str) -> End:
    for count in range(1, _SEARCH_STEPS):
        if found := sign(arb(count * step).exp()):
            return End(count * step, found)
    raise AccuracyError(f"Arb could not prove the sign of the drift next to overlap {overlap}")


def _on_the_levels(pair: Pair, student: LatticePosterior) -> Callable[[arb], int]:
    """At a resonance the squared error is exponentially small beside v."""
    snaps = [(level.weight, student.snap(level)) for level in pair.levels]

    def sign(t: arb) -> int:
        stray = sum((weight * snap.stray(t) for weight, snap in snaps), arb(0))
        return int(1 + t > 2 * student.m and stray * (1 + t) < 1)

    return sign


def _off_the_levels(pair: Pair, student: LatticePosterior) -> Callable[[arb], int]:
    """Nearly half the time, g stays at the student's nearest level or goes the wrong way."""
    d, pieces = student.spacing, []
    for weight, k, offset in _offsets(pair, student):
        if not (distance := offset.abs_lower()) > 0:
            continue
        neighbour = k + (1 if offset > 0 else -1)
        if 0 <= neighbour <= student.top:
            odds = 8 * d * student.weights[neighbour] / (student.weights[k] * distance)
            margin = max(odds.log().upper(), arb(0))
            pieces.append((weight * (6 * distance / 7) ** 2 / 2, margin / d))
        else:
            pieces.append((weight * distance**2, arb(0)))

    def sign(t: arb) -> int:
        unit = (2 * t).rsqrt()
        least = sum((size * (margin * unit).erfc() for size, margin in pieces), arb(0))
        return -int(least > 1 / (1 + t))

    return sign


def _offsets(pair: Pair, student: LatticePosterior) -> Iterator[tuple[arb, int, arb]]:
    """Disjoint events: the chance, the nearest level k, and the least offset of x from it."""
    for level in pair.levels:
        k = student.nearest(level)
        yield level.weight, k, level.x - student.level(k)
    if pair.teacher.spherical:
        part, root = student.spacing / (2 * _CELL_PARTS), arb(2).sqrt()
        for k in range(student.top + 1):
            if (centre := student.level(k)) > _HIGHEST_CELL:
                break
            chance = label_chance(pair.teacher, k * student.spacing, positive=True)
            for j in range(1, _CELL_PARTS):
                for side in (-part, part):
                    near, far = ((centre + i * side) / root for i in (j, j + 1))
                    yield chance * abs(far.erf() - near.erf()), k, j * side


def _wrong_labels(pair: Pair) -> Callable[[arb], int]:
    """For the student m = ∞: g is positive, so it misses a negative x by |x| at least."""
    teacher = pair.teacher
    negative = (level for level in pair.levels if level.signed_square < 0)
    least = sum((level.weight * level.x * level.x for level in negative), arb(0))
    if teacher.spherical:
        noise = ball(teacher.noise)
        by_noise = (noise.atan() - noise / (1 + noise * noise)) / arb.pi()
        least = ball(teacher.flip) + ball(1 - 2 * teacher.flip) * by_noise
    return lambda t: -int(least > 1 / (1 + t))


def _right_labels(pair: Pair) -> Callable[[arb], int]:
    """For the student m = ∞: each level's own share of the drift is positive."""
    ratio = (4 / arb.pi() + 0.5) * (2 * arb.pi()).sqrt()
    return lambda t: int(ratio * (1 + t).rsqrt() ** 3 < 2 * pair.levels[0].x)


def _ties(pair: Pair) -> Callable[[arb], int]:
    """For the student m = ∞: the loss on the ties outweighs the exponentially small gain."""
    tie = pair.teacher.margins.index(0)
    ties, lowest = pair.levels[tie].weight, pair.levels[tie + 1].x

    def sign(t: arb) -> int:
        root = (1 + t).sqrt()
        gain = 14 * root**3 * (-lowest * t / root).exp()  # 14 exceeds 2π e √(2/π)
        return -int(lowest * root > 3 and gain < ties)

    return sign
