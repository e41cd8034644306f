"""The sum (1) over inputs and their neighbours, and the same as a mean taken entry by entry."""

from functools import cache

from symbolic.proofs.kernel.rules import Theorem
from symbolic.proofs.language import (
    HALF,
    Term,
    binomial,
    define,
    equals,
    every,
    previous,
    reals,
    recursive,
    sgn,
    wholes,
)
from symbolic.proofs.tactics import at, cases, hypothesis, induct, show, unfold
from symbolic.proofs.theorems.notation import M, ell, m, x, y

N, P = wholes("N P")
(_flips,) = reals("P")


def moves(step: Term | int) -> list[tuple[int, Term, Term]]:
    """An entry is ±1, and the neighbour keeps it or flips it: the flips, and the two new fields."""
    return [
        (0, x + step, y + step),
        (0, x - step, y - step),
        (1, x + step, y - step),
        (1, x - step, y + step),
    ]


def _four(*leading: Term, flips: Term, step: Term | int) -> list[Term]:
    return [previous(*leading, flips - 1 if flip else flips, *new) for flip, *new in moves(step)]


_differ = define(r"\Delta(<0>, <1>)", [x, y], (1 - sgn(x) * sgn(y)) / 2)(x, y)
_is_zero = define(r"\delta_{<0>}", [P], 1 - sgn(P) ** 2)
_entry = define("B_{<0>}", [ell], (1 + sgn(ell - HALF)) / 2)(ell)

_a, _b, _c, _d = _four(ell - 1, flips=P, step=_entry)
total = recursive(
    r"T_{<0>}^{<1>}(<2>; <3>, <4>)", [N, ell, P, x, y], _is_zero(P) * _differ, _a + _b + _c + _d
)
"""The double sum in (1), written as one sum for each entry in turn.

Of N entries to come, the teacher reads the first ℓ, and the neighbour has to flip P. The fields
of the input and of its neighbour are x and y so far. A label is the sign of the final field.
"""
EQ_1 = total(N, m, P, 0, 0) / (2**N * binomial(N, P))

_a, _b, _c, _d = _four(N - 1, flips=_flips, step=1)
discrepancy = recursive(
    "D_{<0>}(<1>, <2>; <3>, <4>)",
    [ell, N, _flips, x, y],
    _differ,
    (N - _flips) / (2 * N) * (_a + _b) + _flips / (2 * N) * (_c + _d),
)
"""The same as a mean: a share P/N of the neighbours flip the next entry."""

IS_A_MEAN = every([M >= 0, m <= N, P >= 0, P <= N], equals(EQ_1, discrepancy(m, N, P, 0, 0)))

_ways = recursive("c_{<0>}(<1>)", [N, P], _is_zero(P), previous(P) + previous(P - 1))


@cache
def as_a_mean() -> Theorem:
    ignored = induct(
        r"$T$ is the sum in (1), one entry at a time. Of $N$ entries to come, the teacher reads "
        r"the first $\ell$ and the neighbour flips $P$; their fields so far are $x$ and $y$. "
        "Entries that the teacher ignores only multiply the count.",
        N,
        every([N >= 0, ell <= 0], equals(total(N, ell, P, x, y), 2**N * _ways(N, P) * _differ)),
        step=[hypothesis({ell: ell - 1}), hypothesis({ell: ell - 1, P: P - 1})],
    )
    shares, counts = _binomials()
    mean = 2**N * _ways(N, P) * discrepancy(ell, N, P, x, y)
    read = induct(
        "So each entry that the teacher reads turns the count into a mean, $D$.",
        ell,
        every([ell >= 0, ell <= N], equals(total(N, ell, P, x, y), mean)),
        base=[at(ignored, {ell: 0})],
        step=[
            shares,
            unfold(total(N, ell + 1, P, x, y)),
            *(hypothesis({N: N - 1, P: P - flip, x: a, y: b}) for flip, a, b in moves(1)),
        ],
    )
    return show("So $D$ is (1).", IS_A_MEAN, at(read, {ell: m, x: 0, y: 0}), counts)


def _binomials() -> tuple[Theorem, Theorem]:
    start = show(
        "Pascal's triangle $c$ starts from a single 1.",
        every([], equals(P * _is_zero(P), 0)),
        cases(P, 0),
    )
    ratio = induct(
        "That fixes the ratio of neighbours in each of its rows.",
        N,
        every([N >= 0], equals(P * _ways(N, P), (N + 1 - P) * _ways(N, P - 1))),
        base=[start, at(start, {P: P - 1})],
        step=[hypothesis(), hypothesis({P: P - 1})],
    )
    shares = show(
        "So a share $P/N$ of the neighbours flip a given entry.",
        every(
            [N >= 1],
            equals(_ways(N - 1, P - 1), P / N * _ways(N, P)),
            equals(_ways(N - 1, P), (N - P) / N * _ways(N, P)),
        ),
        unfold(_ways(N, P)),
        at(ratio, {N: N - 1}),
    )
    edge = induct(
        "Each row of the triangle begins with 1.",
        N,
        every([N >= 0], equals(_ways(N, 0), 1)),
        step=[hypothesis(), at(shares, {N: N + 1, P: 0})],
    )
    counts = induct(
        "So it holds the binomial coefficients.",
        P,
        every([P >= 0, P <= N], equals(_ways(N, P), binomial(N, P))),
        base=[edge],
        step=[hypothesis(), at(ratio, {P: P + 1})],
    )
    return shares, counts
