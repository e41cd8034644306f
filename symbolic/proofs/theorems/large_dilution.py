"""The limit m → ∞ of the coefficients (32), and of the sensitivity (31) with an explicit rate."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from symbolic.proofs.argument import proves
from symbolic.proofs.kernel.axioms import ARCCOS_OF_ONE, ARCSINE, WALLIS, arcsine_sum
from symbolic.proofs.kernel.rules import Theorem, axiom, vanishing
from symbolic.proofs.language import (
    HALF,
    Formula,
    Term,
    arccos,
    define,
    equals,
    every,
    pi,
    read,
    reals,
    sqrt,
    tends,
    together,
)
from symbolic.proofs.tactics import (
    Hint,
    at,
    both,
    cite,
    hypothesis,
    in_the_limit,
    induct,
    limit,
    product,
    reciprocal,
    roots,
    show,
)
from symbolic.proofs.theorems.coefficients import coefficient_sum, normalisation
from symbolic.proofs.theorems.notation import J, K, M, m, n, odd, p, rho, series, u, x
from symbolic.proofs.theorems.shape import ordering

(_s,) = reals("s")
_BETWEEN = _s >= 0, _s <= 1, rho >= -_s, rho <= 1
"""s = 0 gives the rate for p ≤ ½, and s = 1 the limit for every p."""
_A = arcsine_sum
_weight = define(r"a_{<0>}^{\infty}", [n], 2 * u(n) / (pi * (2 * n + 1)))
_W = define("W_{<0>}", [M], pi * (4 * M + 1) * u(M) ** 2 / 4)


@proves(lambda formula, value: every([n >= 0], tends(series(formula).a(m, n), M, read(value, n))))
def weights_limit(goal: Term, formula: Formula, value: Formula) -> Theorem:
    return _converges(goal)


@cache
def _converges(goal: Term) -> Theorem:
    ratio = induct(
        "By induction on $n$, this ratio is a product of $n$ factors that tend to 1.",
        n,
        every([n >= 0], tends(u(M - n) / u(M), M, 1)),
        base=[limit(lambda r: 1 + 0 * r, [reciprocal(M)], 1)],
        step=[
            limit(
                lambda ratio, r: ratio * (2 - 2 * n * r) / (2 - (2 * n + 1) * r),
                [hypothesis(), reciprocal(M)],
                n + 1,
            )
        ],
    )
    return show(
        "The coefficient is that ratio, times Wallis's product, times a rational function of $M$.",
        goal,
        limit(
            lambda ratio, wallis, r: ratio * wallis * (2 + r) * u(n) / (pi * (2 * n + 1)),
            [ratio, axiom(WALLIS), reciprocal(M)],
            n + 1,
        ),
    )


def _limit_and_rate(formula: Formula, value: Formula, rate: Formula) -> Term:
    d, target = series(formula).d(m, p), read(value, p)
    return together(
        every([p >= 0, p <= 1], tends(d, M, target)),
        every([M >= 0, p > 0, p < HALF], target - d > 0, target - d < read(rate, m)),
    )


@proves(_limit_and_rate)
def arccos_limit(goal: Term, formula: Formula, value: Formula, rate: Formula) -> Theorem:
    d, target = series(formula).d, read(value, p)
    gap, wallis = _gap(formula), _wallis_below_one()
    small = show(
        "So $u_M$ is squeezed to 0.",
        tends(u(M), M, 0),
        limit(
            lambda r: 0 * r,
            [vanishing(M)],
            1,
            at(wallis, {K: M}),
            roots(u(M), 1 / sqrt(M) / sqrt(pi)),
            u(M) > 0,
            upper=lambda r: r / sqrt(pi),
        ),
    )
    converges = show(
        "At $s = 1$ the bound squeezes the gap to 0, as $u_M$ tends to 0.",
        goal[1],
        limit(
            lambda u: target - 2 * u / pi,
            [small],
            0,
            at(gap, {_s: 1}),
            upper=lambda u: target + 2 * u / pi,
        ),
    )
    order = cite("By `ordering`.", ordering.theorem((formula, Fraction(1, 2))))
    inside = [K >= 0, p > 0, p < HALF]
    rising = _monotone("So later curves are higher.", lambda M: d(odd(M), p), K + 1, inside, order)
    below = show(
        "Each curve therefore lies below the limit.",
        every(inside, d(odd(K), p) < target),
        at(order, {M: K}),
        in_the_limit(lambda later: later - d(odd(K + 1), p), [converges], K + 1, rising),
    )
    bounded = show(
        r"At $s = 0$ the gap is at most $u_M/\pi$, and $W_M < 1$ turns that into the rate.",
        goal[2],
        at(below, {K: M}),
        at(gap, {_s: 0}),
        at(wallis, {K: M}),
        roots(u(M) / pi, read(rate, m)),
    )
    return both(converges, bounded)


def _monotone(
    note: str, term: Callable[[Term], Term], start: Term, domain: Sequence[Term], rises: Hint
) -> Theorem:
    """term(start) ≤ term(M) for every later M, given that each step does not lower it."""
    goal = every([*domain, start <= M], term(start) <= term(M))
    return induct(note, M, goal, step=[hypothesis(), rises])


@cache
def _wallis_below_one() -> Theorem:
    rising = _monotone(
        "Wallis's product rises, in this form.", _W, K + 1, [K >= 0], _W(M) < _W(M + 1)
    )
    return show(
        "So it stays below its limit.",
        every([K >= 0], _W(K) < 1),
        _W(K) < _W(K + 1),
        in_the_limit(
            lambda wallis, r: wallis * (1 + r / 4) - _W(K + 1),
            [axiom(WALLIS), reciprocal(M)],
            K + 1,
            rising,
        ),
    )


@cache
def _gap(formula: Formula) -> Theorem:
    """The arcsine's series and (31) differ in the first M+1 terms, and in the arcsine's tail."""
    a, S, d = series(formula)
    power = rho ** (2 * n + 1)
    powers = induct(
        "Odd powers of $\\rho$ stay in its range.",
        n,
        every([n >= 0, *_BETWEEN], power >= -_s, power <= 1),
        step=[
            hypothesis(),
            1 - rho**2 >= 0,
            *(product(each, rho**2) for each in (power + _s, 1 - power)),
            product(_s, 1 - rho**2),
        ],
    )

    head = define(r"E_{<0>}(<1>)", [n, rho, M], S(n, m, rho) - 2 * _A(n, rho) / pi)
    excess = a(m, n) - _weight(n)
    heads = induct(
        "So the first terms of (31) exceed those of the arcsine's series by a bounded amount.",
        n,
        every(
            [M >= 0, n >= 0, n <= M + 1, *_BETWEEN],
            -(_s * head(n, 1, M)) <= head(n, rho, M),
            head(n, rho, M) <= head(n, 1, M),
        ),
        step=[
            hypothesis(),
            at(_above_their_limits(formula), {K: M}),
            powers,
            *(product(excess, each) for each in (power + _s, 1 - power)),
        ],
    )
    total = show(
        r"At $\rho = 1$ the sum in (31) is that of (33).",
        every([M >= 0], equals(S(M + 1, m, 1), 1)),
        at(
            induct(
                "Powers of 1 change nothing.",
                n,
                every(
                    [M >= 0, n >= 0, n <= M + 1], equals(S(n, m, 1), coefficient_sum(formula)(n, m))
                ),
                step=[hypothesis()],
            ),
            {n: M + 1},
        ),
        cite("By `eq-33`.", normalisation.theorem((formula, 1))),
    )
    tail, gap = _tail(powers), arccos(1 - 2 * p) / pi - d(m, p)
    bound = (1 + _s) * u(M) / pi
    return show(
        r"At $\rho = 1$ both series sum to 1, so the excess of the first terms equals the tail.",
        every([M >= 0, _s >= 0, _s <= 1, p >= 0, p <= (1 + _s) / 2], gap >= -bound, gap <= bound),
        axiom(ARCCOS_OF_ONE),
        total,
        at(heads, {n: M + 1, rho: 1 - 2 * p}),
        at(tail, {rho: 1 - 2 * p}),
        at(tail, {rho: 1}),
        product(_s, 2 * u(M) / pi - head(M + 1, 1, M)),
    )


def _above_their_limits(formula: Formula) -> Theorem:
    a = series(formula).a
    converges = cite(
        "By `weights-limit`.", _converges(every([n >= 0], tends(a(m, n), M, _weight(n))))
    )
    falling = induct(
        "Later coefficients are smaller, as in `coefficient-decrease`.",
        M,
        every([n >= 0, n <= K, M >= K], a(m, n) <= a(odd(K), n)),
        step=[hypothesis()],
    )
    return show(
        "Each therefore lies above its limit.",
        every([n >= 0, n <= K], _weight(n) <= a(odd(K), n)),
        in_the_limit(lambda later: a(odd(K), n) - later, [converges], K, falling),
    )


def _tail(powers: Theorem) -> Theorem:
    start, room = _A(M + 1, rho), u(M) - u(J - 1)
    size, power = u(J) / (2 * J + 1), rho ** (2 * J + 1)
    slack = u(J - 1) - u(J) - size
    partial = induct(
        "The later terms of the arcsine's series are bounded by a telescoping sum.",
        J,
        every(
            [M >= 0, J >= M + 1, *_BETWEEN],
            -(_s * room) <= _A(J, rho) - start,
            _A(J, rho) - start <= room,
        ),
        step=[
            hypothesis(),
            at(powers, {n: J}),
            slack >= 0,
            product(_s, slack),
            *(product(size, each) for each in (power + _s, 1 - power)),
        ],
    )
    arcsine, rest = at(axiom(ARCSINE), {x: rho}), pi / 2 - arccos(rho) - start
    return show(
        "In the limit that bounds its whole tail.",
        every([M >= 0, *_BETWEEN], -(_s * u(M)) <= rest, rest <= u(M)),
        in_the_limit(
            lambda A: A - start + _s * u(M), [arcsine], M + 1, partial, _s * u(J - 1) >= 0
        ),
        in_the_limit(lambda A: u(M) - A + start, [arcsine], M + 1, partial, u(J - 1) > 0),
    )
