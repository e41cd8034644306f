"""Resonance, (14): when every level of the teacher is also a level of the student.

`ratio(q)` is the candidate for the values of √(m/m_B) at which that happens, for q = 0, 1, 2, …
"""

from functools import cache

from symbolic.proofs.argument import proves
from symbolic.proofs.kernel.rules import Theorem
from symbolic.proofs.language import (
    HALF,
    Formula,
    Term,
    define,
    equals,
    every,
    floor,
    partial_sums,
    read,
    reals,
    sgn,
    sqrt,
    together,
    wholes,
)
from symbolic.proofs.tactics import (
    at,
    both,
    cases,
    hypothesis,
    induct,
    product,
    roots,
    scaled,
    show,
    weighted_square,
)
from symbolic.proofs.theorems.notation import M, dilution, ell, j, k, level, m, n, q, weight, x, y

(_B,) = wholes("M_B")
(_phi,) = reals(r"\phi")
_m_b = define("m_B", [_B], 2 * _B + 1)(_B)
_DILUTIONS = M >= 0, _B >= 0
_LEVELS = k >= 0, k <= _B


def _offset(student: Term) -> tuple[Term, Term, Term]:
    """x, ℓ* and δ* of (22), as functions of k, M and M_B. The nearest integer to r is ⌊r + ½⌋.

    x is a level of the teacher, in units in which the student's levels are the odd numbers.
    """
    place = define("x_{<0>}", [k, M, _B], (2 * k + 1) * sqrt(student / _m_b))
    nearest = define(r"\ell_{<0>}", [k, M, _B], floor((place(k, M, _B) - 1) / 2 + HALF))
    distance = (2 * nearest(k, M, _B) + 1) / sqrt(student) - (2 * k + 1) / sqrt(_m_b)
    return place, nearest, define(r"\delta_{<0>}", [k, M, _B], distance)


_place, _nearest, _delta = _offset(m)
_q = _nearest(0, M, _B)
"""The student's level nearest to μ_0. It is the q of a resonance."""
_RATIO = sqrt(m / _m_b)

_steps = partial_sums("T_{<0>}(<1>)", [k, x], (1 + sgn(x - 2 * (k + 1))) / 2)
_upsilon = define(
    r"\Upsilon_{<1>}(<0>)",
    [_phi, dilution],
    (1 + 2 * _steps((dilution - 1) / 2, sqrt(dilution) * _phi)) / sqrt(dilution) - _phi,
)
"""Υ(φ|1, m): (13), with the factor 2 that it lacks in print."""
_own, _other = (_upsilon(level(k, _m_b), each) for each in (_m_b, m))
_gain = partial_sums("", [k, _B], weight(k, _m_b) * _own**2)
_mismatch = partial_sums("", [k, _B, M], weight(k, _m_b) * (_other - _own) ** 2)
_EQ_10 = equals(_gain(_B + 1, _B), _mismatch(_B + 1, _B, M))
"""At R = 1, where the averages run over (11)."""


def _strictly_inside(student: Formula) -> Term:
    size = define("m", [M], read(student, M))(M)
    scaled = sqrt(size) * _offset(size)[2](k, M, _B)
    return every([*_DILUTIONS, k >= 0], scaled > -1, scaled < 1)


@proves(_strictly_inside)
def no_ties(goal: Term, student: Formula) -> Theorem:
    """`student(M)` lists the student's dilutions."""
    place, nearest, _ = _offset(define("m", [M], read(student, M))(M))
    return show(
        "So the rounding is never a tie.", goal, at(_never_even(place), {n: nearest(k, M, _B)})
    )


@cache
def _never_even(place: Term) -> Theorem:
    here = place(k, M, _B)
    return show(
        "A level of the teacher is never midway between two of the student: squared, that would "
        "make an odd number equal to an even one.",
        every([*_DILUTIONS, 2 * n <= here], 2 * n < here),
        cases(2 * n, here, equal=[scaled(here - 2 * n, here + 2 * n)]),
    )


def _resonant(ratio: Formula, index: Term) -> Term:
    return equals(m, read(ratio, index) ** 2 * _m_b)


def _offsets_vanish_iff(ratio: Formula) -> Term:
    return together(
        every([*_DILUTIONS, equals(_delta(0, M, _B), 0)], _q >= 0, _resonant(ratio, _q)),
        every([*_DILUTIONS, q >= 0, _resonant(ratio, q), k >= 0], equals(_delta(k, M, _B), 0)),
    )


@proves(_offsets_vanish_iff)
def vanishing_offsets(goal: Term, ratio: Formula) -> Theorem:
    necessary = show(
        "Necessity. If the lowest offset vanishes, $x_0$ is an odd number. Square it.",
        goal[1],
        _RATIO > 0,
        _q > -1,
        scaled(_delta(0, M, _B), sqrt(m) * (2 * _q + 1 + _RATIO)),
    )
    sufficient = show(
        "Sufficiency. Each level of the teacher is an odd multiple of the student's lowest.",
        goal[2],
    )
    return both(necessary, sufficient)


def _solves_eq_10_iff(ratio: Formula) -> Term:
    """With the root of (14). Squared, it would hold for a negative candidate too."""
    return together(
        every([*_DILUTIONS, _EQ_10], _q >= 0, equals(_RATIO, read(ratio, _q))),
        every([*_DILUTIONS, q >= 0, equals(_RATIO, read(ratio, q))], _EQ_10),
    )


@proves(_solves_eq_10_iff)
def resonance(goal: Term, ratio: Formula) -> Theorem:
    """R = 1 solves (10) if and only if √(m/m_B) = `ratio(q)` for some q."""
    cell, lowest = _sawtooth()
    necessary = show(
        "Necessity. That makes $x_0$ an odd number, so (10) needs a resonance.",
        goal[1],
        _RATIO > 0,
        _q > -1,
        lowest,
        scaled(_delta(0, M, _B), sqrt(m)),
    )
    resonant, match = [*_DILUTIONS, q >= 0, _resonant(ratio, q)], 2 * q * k + q + k
    shared = show(
        "Sufficiency. At a resonance each level of the teacher is one of the student, and does "
        "not pass the highest.",
        every([*resonant, *_LEVELS], match <= M, equals(_other, 0)),
        product(q, _B - k),
        at(cell, {ell: match, j: M, x: 2 * match + 1}),
    )
    sums = induct(
        "So the two sides of (10) agree term by term.",
        k,
        every([*resonant, k >= 0, k <= _B + 1], equals(_gain(k, _B), _mismatch(k, _B, M))),
        step=[hypothesis(), shared],
    )
    squared = scaled(_RATIO - read(ratio, q), (_RATIO + read(ratio, q)) * _m_b)
    sufficient = show("So (14), squared, gives (10).", goal[2], squared, at(sums, {k: _B + 1}))
    return both(necessary, sufficient)


@cache
def _sawtooth() -> tuple[Theorem, Theorem]:
    passed = induct(
        r"$\Upsilon$ at $R = 1$ counts steps. Those below $x$ count in full.",
        j,
        every([j >= 0, j <= ell, 2 * ell < x], equals(_steps(j, x), j)),
        step=[hypothesis()],
    )
    cell = induct(
        "Those above it do not count.",
        j,
        every([ell >= 0, j >= ell, 2 * ell < x, x < 2 * ell + 2], equals(_steps(j, x), ell)),
        base=[at(passed, {j: ell})],
        step=[hypothesis()],
    )
    own = show(
        r"$\Upsilon$ is (13), with the factor 2 that it lacks in print. So the teacher's own "
        "vanishes at its levels.",
        every(_LEVELS, equals(_own, 0)),
        at(cell, {ell: k, j: _B, x: 2 * k + 1}),
    )
    place, nearest, first = _place(0, M, _B), _nearest(0, M, _B), _upsilon(level(0, _m_b), m)
    offset = show(
        r"At the lowest of them, the student's $\Upsilon$ is the offset (22).",
        every(_DILUTIONS, equals(first, _delta(0, M, _B))),
        at(_never_even(_place), {k: 0, n: nearest}),
        place > 0,
        roots(place, m + 1),
        nearest > -1,
        nearest < M + 1,
        at(cell, {ell: nearest, j: M, x: place}),
    )
    squares = induct(
        "The right side of (10) exceeds the left by a sum of squares, so by at least the first.",
        j,
        every(
            [M >= 0, j >= 0, j <= _B],
            weight(0, _m_b) * first**2 <= _mismatch(j + 1, _B, M) - _gain(j + 1, _B),
        ),
        base=[at(own, {k: 0})],
        step=[
            hypothesis(),
            at(own, {k: j + 1}),
            weighted_square(weight(j + 1, _m_b), _upsilon(level(j + 1, _m_b), m)),
        ],
    )
    square = show(
        "A square with a positive weight vanishes only at 0.",
        every([y > 0, y * x**2 <= 0], equals(x, 0)),
        cases(x, 0),
    )
    lowest = show(
        "So (10) makes the lowest offset vanish.",
        every([*_DILUTIONS, _EQ_10], equals(_delta(0, M, _B), 0)),
        at(squares, {j: _B}),
        at(square, {x: first, y: weight(0, _m_b)}),
        offset,
    )
    return cell, lowest
