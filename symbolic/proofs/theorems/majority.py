"""From the definition (1) to the series (31) and its coefficients (32), for every odd m.

The route is not the paper's integrals. `counting` builds up two fields entry by entry. Averaging
a function over an entry, and differencing it, commute; so the mean product of the two labels
expands binomially, and what is left at 0 is a Fourier coefficient of the majority.
"""

from functools import cache

from symbolic.proofs.argument import proves
from symbolic.proofs.kernel.rules import Theorem, assume
from symbolic.proofs.language import (
    Formula,
    Term,
    binomial,
    define,
    equals,
    every,
    number,
    partial_sums,
    previous,
    recursive,
    sgn,
    tends,
    together,
    unknown,
    wholes,
)
from symbolic.proofs.tactics import (
    Hint,
    at,
    both,
    cases,
    hypothesis,
    induct,
    limit,
    reciprocal,
    show,
    unfold,
)
from symbolic.proofs.theorems.counting import IS_A_MEAN, N, as_a_mean, discrepancy, moves
from symbolic.proofs.theorems.notation import M, ell, i, j, k, m, n, p, rho, series, u, x, y

(_z,) = wholes("z")
_flips = unknown("P_{<0>}")
_SHARE_TENDS_TO_P = tends(_flips(N) / N, N, p)

_H = recursive("H_{<0>}(<1>)", [k, x], sgn(x), (previous(x + 1) - previous(x - 1)) / 2)
_G = recursive(
    "G_{<0>,<1>}(<2>)", [i, k, x], _H(k, x), (previous(k, x + 1) + previous(k, x - 1)) / 2
)
"""The sign, differenced k times and averaged i times."""
_F = partial_sums(
    "F_{<0>}^{<1>}(<2>, <3>; <4>)",
    [k, ell, x, y, rho],
    binomial(ell, k) * rho**k * _G(ell - k, k, x) * _G(ell - k, k, y),
)
_CORNERS = [(first, second) for _, first, second in moves(1)]
_kept, _flipped = (
    define(
        rf"\{accent}{{F}}_{{<0>}}^{{<1>}}",
        [j, ell, x, y, rho],
        (_F(j, ell, *first, rho) + _F(j, ell, *second, rho)) / 2,
    )
    for accent, (first, second) in [("bar", _CORNERS[:2]), ("tilde", _CORNERS[2:])]
)


def _is_the_limit_of_eq_1(*candidate: Formula) -> Term:
    converges = tends(discrepancy(m, N, _flips(N), 0, 0), N, series(*candidate).d(m, p))
    return together(IS_A_MEAN, every([M >= 0, _SHARE_TENDS_TO_P], converges))


@proves(_is_the_limit_of_eq_1)
def sensitivity_series(goal: Term, *candidate: Formula) -> Theorem:
    """The candidate is the coefficient (32), and optionally the power and the base in (31)."""
    S = series(*candidate).S
    even, odd = _values_at_zero()
    paired = induct(
        "So at $x = y = 0$ the even terms drop out, and the odd ones are those of (31) and (32).",
        n,
        every([M >= 0, n >= 0, n <= M + 1], equals(_F(2 * n, m, 0, 0, rho), S(n, m, rho))),
        step=[
            unfold(_F(2 * n + 1, m, 0, 0, rho)),
            at(even, {i: m - 2 * n}),
            at(odd, {j: M - n}),
            hypothesis(),
        ],
    )
    converges = show(
        "So (31) is the limit of $D$, for any numbers of flips $P_N$ whose share tends to $p$.",
        goal[2],
        at(paired, {n: M + 1, rho: 1 - 2 * p}),
        limit(lambda D: D, [at(_expansion(), {ell: m, i: 0, j: 0, x: 0, y: 0})], 0),
    )
    return both(as_a_mean(), converges)


@cache
def _commute() -> Theorem:
    return induct(
        "$G$ is the sign, differenced $k$ times and averaged $i$ times. The two commute.",
        i,
        every([i >= 0, k >= 0], equals(_G(i, k + 1, x), (_G(i, k, x + 1) - _G(i, k, x - 1)) / 2)),
        base=[unfold(_H(k + 1, x))],
        step=[hypothesis({x: x + 1}), hypothesis({x: x - 1})],
    )


@cache
def _expansion() -> Theorem:
    """As N → ∞ the discrepancy tends to (1 − F)/2, with all ℓ+1 terms of F."""

    def corners(count: Term, sign: int) -> Term:
        kept, flipped = (each(count, ell, x, y, rho) for each in (_kept, _flipped))
        return (kept + flipped if sign > 0 else kept - flipped) / 2

    pascal = induct(
        "Pascal's rule then adds one entry to the binomial expansion $F$, term by term.",
        j,
        every(
            [j >= 0, j <= ell],
            equals(_F(j + 1, ell + 1, x, y, rho), corners(j + 1, 1) + rho * corners(j, -1)),
        ),
        base=[unfold(_G(ell + 1, 0, field)) for field in (x, y)],
        step=[
            hypothesis(),
            *(unfold(_G(ell - j, j + 1, field)) for field in (x, y)),
            *(at(_commute(), {i: ell - j, k: j, x: field}) for field in (x, y)),
        ],
    )
    kept, flipped = (each(ell + 1, ell, x, y, rho) for each in (_kept, _flipped))
    recurrence = show(
        r"With its last term, the whole expansion mixes a kept entry and a flipped one.",
        every(
            [ell >= 0],
            equals(_F(ell + 2, ell + 1, x, y, rho), (1 + rho) / 2 * kept + (1 - rho) / 2 * flipped),
        ),
        at(pascal, {j: ell}),
        unfold(_F(ell + 2, ell + 1, x, y, rho)),
        *(unfold(_F(ell + 1, ell, *corner, rho)) for corner in _CORNERS),
        *(at(_commute(), {i: 0, k: ell, x: field}) for field in (x, y)),
    )

    def mixed(a: Term, b: Term, c: Term, d: Term, share: Term, r: Term) -> Term:
        flips = (share - j * r) / (1 - i * r)
        return (1 - flips) * (a + b) / 2 + flips * (c + d) / 2

    def D(count: Term | int) -> Term:
        return discrepancy(count, N - i, _flips(N) - j, x, y)

    r = 1 - 2 * p
    earlier = [
        hypothesis({i: i + 1, j: j + flip, x: first, y: second}) for flip, first, second in moves(1)
    ]
    return induct(
        "In the limit $D$ obeys the same recurrence, so it tends to the expansion.",
        ell,
        every(
            [ell >= 0, i >= 0, _SHARE_TENDS_TO_P],
            tends(D(ell), N, (1 - _F(ell + 1, ell, x, y, r)) / 2),
        ),
        base=[
            *(unfold(_F(count, 0, x, y, r)) for count in (1, 0)),
            *(unfold(call) for field in (x, y) for call in (_G(0, 0, field), _H(0, field))),
            limit(lambda r: (1 - sgn(x) * sgn(y)) / 2 + 0 * r, [reciprocal(N)], 1, unfold(D(0))),
        ],
        step=[
            at(recurrence, {rho: r}),
            limit(
                mixed,
                [*earlier, assume(_SHARE_TENDS_TO_P), reciprocal(N)],
                i + 1,
                unfold(D(ell + 1)),
            ),
        ],
    )


@cache
def _values_at_zero() -> tuple[Theorem, Theorem]:
    """G at 0, for an even and for an odd number of differences."""
    two_steps = show(
        "Differencing twice is averaging twice, less doing nothing.",
        every([i >= 0, k >= 0], equals(_G(i, k + 2, x), _G(i + 2, k, x) - _G(i, k, x))),
        at(_commute(), {k: k + 1}),
        *(at(_commute(), {x: field}) for field in (x + 1, x - 1)),
        *map(unfold, [_G(i + 2, k, x), _G(i + 1, k, x + 1), _G(i + 1, k, x - 1)]),
    )
    sign = show("The sign is an odd function.", every([], equals(sgn(-x), -sgn(x))), cases(x, 0))
    averages = induct(
        "So are its averages.",
        i,
        every([i >= 0], equals(_G(i, 0, -x), -_G(i, 0, x))),
        base=[unfold(_H(0, x)), unfold(_H(0, -x)), sign],
        step=[hypothesis({x: x + 1}), hypothesis({x: x - 1})],
    )
    even = induct(
        "So an even number of differences leaves nothing at 0.",
        n,
        every([n >= 0, i >= 0], equals(_G(i, 2 * n, 0), 0)),
        base=[at(averages, {x: 0})],
        step=[at(two_steps, {k: 2 * n, x: 0}), hypothesis(), hypothesis({i: i + 2})],
    )
    odd = induct(
        "Further pairs of differences follow by induction on $n$.",
        n,
        every(
            [n >= 0, j >= 0],
            equals(_G(2 * j, 2 * n + 1, 0), (-number(1)) ** n * u(n) * u(j) / binomial(n + j, n)),
        ),
        base=[_one_difference()],
        step=[at(two_steps, {i: 2 * j, k: 2 * n + 1, x: 0}), hypothesis(), hypothesis({j: j + 1})],
    )
    return even, odd


def _one_difference() -> Theorem:
    def opened(field: Term) -> list[Hint]:
        return [*map(unfold, [_H(1, field), _H(0, field + 1), _H(0, field - 1)])]

    jump = show(
        "Among even fields, one difference of the sign vanishes except at 0.",
        every([], equals(_z * _H(1, 2 * _z), 0)),
        cases(_z, 0, opened(2 * _z), [], opened(2 * _z)),
    )
    ratio = induct(
        "Its averages then have the ratios of binomial coefficients.",
        i,
        every(
            [i >= 0],
            equals((_z + 1) * _G(i, 1, 2 * _z + 2 - i), (i - _z) * _G(i, 1, 2 * _z - i)),
        ),
        base=[jump, at(jump, {_z: _z + 1})],
        step=[hypothesis(), hypothesis({_z: _z - 1})],
    )
    return induct(
        "At 0 that gives the chance of a tie.",
        j,
        every([j >= 0], equals(_G(2 * j, 1, 0), u(j))),
        base=opened(number(0)),
        step=[
            *(unfold(_G(2 * j + 1, 1, field)) for field in (1, -1)),
            *(at(ratio, {i: 2 * j, _z: place}) for place in (j, j - 1)),
            hypothesis(),
        ],
    )
