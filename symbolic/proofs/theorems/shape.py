"""The series (31) is concave and grows with m, for p from 0 to the candidate's `end`."""

from numbers import Rational

from symbolic.proofs.argument import proves
from symbolic.proofs.kernel.rules import Theorem
from symbolic.proofs.language import (
    Formula,
    Term,
    define,
    equals,
    every,
    number,
    partial_sums,
    reals,
    together,
)
from symbolic.proofs.tactics import at, both, cite, hypothesis, induct, product, show, unfold
from symbolic.proofs.theorems.coefficients import flux
from symbolic.proofs.theorems.notation import IN_RANGE, M, dilution, k, m, n, p, rho, series, x, y

_z, _share = reals(r"z \lambda")
_mix = define(r"[<0>, <1>]_{\lambda}", [x, y, _share], _share * x + (1 - _share) * y)
_SHARE = _share >= 0, _share <= 1


def _above_chords(formula: Formula, end: Rational) -> Term:
    d, inside = series(formula).d, [x >= 0, x <= number(end), y >= 0, y <= number(end)]
    chord = _mix(d(m, x), d(m, y), _share)
    return every([M >= 0, *inside, *_SHARE], chord <= d(m, _mix(x, y, _share)))


@proves(_above_chords)
def concavity(goal: Term, formula: Formula, end: Rational) -> Theorem:
    a, S, _ = series(formula)
    z, quadrant = _mix(x, y, _share), [x >= 0, y >= 0, *_SHARE]

    def height(x: Term, z: Term) -> Term:
        return x ** (k + 1) - z ** (k + 1) - (k + 1) * z**k * (x - z)

    tangent = induct(
        "A power lies above its tangents, by induction on $k$.",
        k,
        every([k >= 0, x >= 0, _z >= 0], height(x, _z) >= 0),
        step=[hypothesis(), product(x, height(x, _z)), (k + 1) * _z**k * (x - _z) ** 2 >= 0],
    )
    chord = show(
        "So it lies below its chords: mix the two inequalities for the tangent at the mixed point.",
        every([k >= 0, *quadrant], z ** (k + 1) <= _mix(x ** (k + 1), y ** (k + 1), _share)),
        _share * x >= 0,
        (1 - _share) * y >= 0,
        at(tangent, {_z: z}),
        at(tangent, {x: y, _z: z}),
        product(_share, height(x, z)),
        product(1 - _share, height(y, z)),
    )
    sag = _mix(x ** (2 * n + 1), y ** (2 * n + 1), _share) - z ** (2 * n + 1)
    sums = induct(
        "So does a sum of powers with the positive coefficients $a_n^m$, term by term.",
        n,
        every(
            [M >= 0, n >= 0, n <= M + 1, *quadrant],
            S(n, m, z) <= _mix(S(n, m, x), S(n, m, y), _share),
        ),
        step=[hypothesis(), at(chord, {k: 2 * n}), product(a(m, n), sag)],
    )
    return show(
        "As $1-2p$ is affine and not negative, the sensitivity lies above its chords.",
        goal,
        at(sums, {n: M + 1, x: 1 - 2 * x, y: 1 - 2 * y}),
    )


def _ordered(formula: Formula, end: Rational) -> Term:
    d = series(formula).d
    return every([M >= 0, p > 0, p < number(end)], d(m, p) < d(m + 2, p))


@proves(_ordered)
def ordering(goal: Term, formula: Formula, end: Rational) -> Theorem:
    (_, S, d), t = series(formula), flux(formula)
    T = partial_sums("T_{<0>}^{<1>}(<2>)", [n, dilution, rho], t(dilution, n) * rho ** (2 * n + 1))
    by_parts = induct(
        "Sum by parts what the terms lose from $m$ to $m+2$, by induction on $n$.",
        n,
        every(
            IN_RANGE,
            equals(
                S(n + 1, m, rho) - S(n + 1, m + 2, rho),
                ((1 - rho**2) * T(n, m, rho) + t(m, n) * rho ** (2 * n + 1)) / (m + 1) ** 2,
            ),
        ),
        step=[hypothesis()],
    )
    r = 1 - 2 * p
    growth = show(
        "Take $n = M$, and add the one new term.",
        every(
            [M >= 0],
            equals(d(m + 2, p) - d(m, p), 2 * p * (1 - p) / (m + 1) ** 2 * T(M + 1, m, r)),
        ),
        at(by_parts, {n: M, rho: r}),
        unfold(S(M + 2, m + 2, r)),
        unfold(T(M + 1, m, r)),
    )
    positive = induct(
        "Every term of that sum is positive.",
        n,
        every([*IN_RANGE, rho > 0], T(n + 1, m, rho) > 0),
        step=[hypothesis(), t(m, n + 1) * rho ** (2 * n + 3) > 0],
    )
    return show("So the sensitivity grows with $m$.", goal, growth, at(positive, {n: M, rho: r}))


@proves(lambda *candidate: together(_above_chords(*candidate), _ordered(*candidate)))
def concave_and_ordered(goal: Term, formula: Formula, end: Rational) -> Theorem:
    return both(
        cite("By `concavity`.", concavity.theorem((formula, end))),
        cite("By `ordering`.", ordering.theorem((formula, end))),
    )
