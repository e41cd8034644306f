"""What the paper draws from (33): the curves are ordered by m, and tend to an arccosine."""

import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import sympy
from sympy import acos, asin, binomial, pi, sqrt

import numeric
import symbolic
from symbolic import proofs
from symbolic.inputs import arguments
from verification.claim import Caveat, Evidence, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, all_of, classified, close, equal_to_each, grid, proved
from verification.figures.sensitivity import approach_to_the_limit
from verification.printed import series
from verification.printed.series import SHARES, eq_32, proved_rate


def _lost_weight(m: int, first: int = 0) -> sympy.Expr:
    return sum(eq_32(m, s) - eq_32(m + 2, s) for s in range(first, m // 2 + 1))


@claim(
    id="top-coefficient",
    title="The new coefficient is what the others lose",
    statement=r"""By (33) at $m$ and at $m+2$,
$$a_{(m+1)/2}^{m+2} = \sum_{s=0}^{(m-1)/2} \left(a_s^m - a_s^{m+2}\right).$$""",
    evidence=Evidence.EXACT,
    scope=r"The sum, from (32), against `symbolic.coefficient`, for odd $m \le 31$.",
    rests_on=("eq-33",),
    printed=_lost_weight,
    wrong={"the sum starting at s = 1": partial(_lost_weight, first=1)},
)
def top_coefficient(formula: Formula, settings: Settings) -> Outcome:
    routes = [lambda m: symbolic.coefficient(m + 2, (m + 1) // 2)]
    return equal_to_each(formula, routes, grid(m=range(1, 32, 2)))


_INSIDE = SHARES[1:6]
"""Values of p strictly between 0 and ½."""
_INSIDE_SCOPE = r"$p = 1/12, \dots, 5/12$"


@claim(
    id="power-order",
    title="Higher powers are smaller",
    statement=r"For $n > n'$ and $0 < p < 1/2$, $$(1-2p)^n < (1-2p)^{n'}.$$",
    evidence=Evidence.EXACT,
    scope=rf"Every pair of powers up to 9, at {_INSIDE_SCOPE}.",
    printed=operator.lt,
    wrong={"the inequality reversed": operator.gt},
)
def power_order(relation: Formula, settings: Settings) -> Outcome:
    return classified(
        lambda n, other, p: relation((1 - 2 * p) ** n, (1 - 2 * p) ** other),
        lambda n, other, p: n > other,
        grid(n=range(10), other=range(10), p=_INSIDE),
        yes="n is the higher power",
        no="n is not the higher power",
        by="the exponents",
    )


@claim(
    id="coefficient-decrease",
    title="Each coefficient falls with m",
    ours=True,
    statement=r"""The paper's next inequality uses, without saying so, that
$$a_n^{m+2} < a_n^m.$$""",
    evidence=Evidence.PROVED,
    proof=proofs.decrease,
    scope=r"Every odd $m$, and $0 \le n \le (m-1)/2$.",
    rests_on=("eq-32",),
    printed=eq_32,
    wrong={"coefficients scaled by m": lambda m, n: m * eq_32(m, n)},
)
def decrease(formula: Formula, settings: Settings) -> Outcome:
    return proved(proofs.decrease, formula)


def _odd_series(coefficients: Sequence[Any], p: Fraction) -> Any:
    return sum(a * (1 - 2 * p) ** (2 * s + 1) for s, a in enumerate(coefficients))


def _top_term_is_outweighed(old: Sequence[Any], new: Sequence[Any], p: Fraction) -> bool:
    losses = [before - after for before, after in zip(old, new[:-1], strict=True)]
    return bool(new[-1] * (1 - 2 * p) ** (2 * len(old) + 1) < _odd_series(losses, p))


def _holds_for_the_coefficients(inequality: Formula, settings: Settings) -> Outcome:
    return classified(
        lambda m, p: True,
        lambda m, p: inequality(symbolic.coefficients(m), symbolic.coefficients(m + 2), p),
        grid(m=range(1, 32, 2), p=_INSIDE),
        yes="the inequality holds",
        no="the inequality fails",
        by="exact arithmetic",
    )


def _the_premises_are_not_enough(settings: Settings) -> Outcome:
    """Other coefficients with every property that the paper uses, for which the step fails."""
    old, p = symbolic.coefficients(3), Fraction(1, 4)
    new = [Fraction(7, 8), Fraction(1, 16), Fraction(1, 16)]
    premises = all(min(each) > 0 and sum(each) == 1 for each in (old, new))
    return Outcome(
        premises and not _top_term_is_outweighed(old, new, p),
        f"Keep the coefficients {', '.join(map(str, old))} of m = 3, and suppose that those of "
        f"m = 5 were {', '.join(map(str, new))}. They are positive and sum to 1, yet the "
        f"inequality fails at p = {p}.",
    )


_COEFFICIENT_SCOPE = rf"With `symbolic.coefficients`, for odd $m \le 31$ and {_INSIDE_SCOPE}."

ORDERING_STEP = claim(
    id="ordering-step",
    title="The new term is outweighed",
    statement=r"""From the last two facts the paper infers, for $0 < p < 1/2$,
$$a_{(m+1)/2}^{m+2}\,(1-2p)^{m+2} < \sum_{s=0}^{(m-1)/2}
\left(a_s^m - a_s^{m+2}\right) (1-2p)^{2s+1}.$$""",
    evidence=Evidence.EXACT,
    scope=_COEFFICIENT_SCOPE,
    rests_on=("top-coefficient", "power-order", "coefficient-decrease"),
    caveat=Caveat(
        Verdict.GAP,
        r"""Raising each power to $m+2$ is sure to lower the sum if every difference
$a_s^m - a_s^{m+2}$ is positive, which the paper does not show. It is so, and is proved in
`coefficient-decrease`.""",
        _the_premises_are_not_enough,
    ),
    consequence="None, once the missing step is supplied.",
    harmless=True,
    printed=_top_term_is_outweighed,
    wrong={"the inequality reversed": lambda *arguments: not _top_term_is_outweighed(*arguments)},
)(_holds_for_the_coefficients)

ORDERING_STEP_LINE_2 = claim(
    id="ordering-step-line-2",
    title="The series falls with m",
    statement=r"""Rearranged, for $0 < p < 1/2$,
$$\sum_{s=0}^{(m+1)/2} a_s^{m+2}\,(1-2p)^{2s+1} < \sum_{s=0}^{(m-1)/2} a_s^m\,(1-2p)^{2s+1}.$$""",
    evidence=Evidence.EXACT,
    scope=_COEFFICIENT_SCOPE,
    rests_on=("ordering-step",),
    printed=lambda old, new, p: _odd_series(new, p) < _odd_series(old, p),
    wrong={
        "the inequality reversed": lambda old, new, p: _odd_series(new, p) > _odd_series(old, p)
    },
)(_holds_for_the_coefficients)


@claim(
    id="ordering",
    title="The sensitivity grows with m",
    headline=(
        "A larger $m$ makes a harder teacher. The printed proof skips a step; the order is "
        "proved here for every odd $m$."
    ),
    statement=r"For $0 < p < 1/2$, $$d^{(m)}(p) < d^{(m+2)}(p).$$",
    evidence=Evidence.PROVED,
    proof=proofs.ordering,
    scope="Every odd $m$.",
    rests_on=("eq-31", "eq-32"),
    cause="ordering-step",
    caveat=Caveat(
        Verdict.GAP,
        r"""The printed proof uses $a_s^m \ge a_s^{m+2}$ without showing it. The order also
follows at once from an identity whose terms are all positive: with $\rho = 1-2p$,
$$d^{(m+2)} - d^{(m)} = \frac{1-\rho^2}{2(m+1)^2} \sum_{n=0}^{(m-1)/2}
(2n+1)^2 a_n^m\,\rho^{2n+1}.$$""",
        _the_premises_are_not_enough,
    ),
    consequence="None: the order is true for every odd $m$, so larger $m$ is indeed harder.",
    harmless=True,
    printed=(eq_32, Fraction(1, 2)),
    wrong={
        "the same order up to p = 1": (eq_32, Fraction(1)),
        "the bracket of (32) not squared": (series.unsquared, Fraction(1, 2)),
    },
)
def ordering(candidate: tuple[Formula, Fraction], settings: Settings) -> Outcome:
    return proved(proofs.ordering, candidate)


def _limiting_weight(n: Any) -> sympy.Expr:
    return 2 * binomial(2 * n, n) / (pi * 4**n * (2 * n + 1))


@claim(
    id="weights-limit",
    title="The coefficients at large m",
    ours=True,
    statement=r"""Behind the paper's limit of $d^{(m)}$ lies that of each coefficient:
$$\lim_{m \to \infty} a_n^m = \frac{2}{\pi (2n+1)\,4^n} \binom{2n}{n}.$$ This is the known limit
of the Fourier weights of majority; the paper does not write it out.""",
    evidence=Evidence.PROVED,
    proof=proofs.weights_limit.given(eq_32),
    scope="Every $n$.",
    rests_on=("eq-32",),
    printed=_limiting_weight,
    wrong={
        "1/π for 2/π": lambda n: _limiting_weight(n) / 2,
        "no factor 2n + 1": lambda n: _limiting_weight(n) * (2 * n + 1),
    },
)
def weights_limit(limit: Formula, settings: Settings) -> Outcome:
    return proved(proofs.weights_limit.given(eq_32), limit)


def _arccosine(p: Any) -> sympy.Expr:
    return acos(1 - 2 * p) / pi


@claim(
    id="sensitivity-limit",
    title="The sensitivity at large m",
    statement=r"""$$\lim_{m \to \infty} d^{(m)}(p) = \frac{1}{\pi} \arccos(1-2p).$$ The paper cites
this as known. The proof here adds a rate: for $0 < p < 1/2$,
$$0 < \frac{1}{\pi} \arccos(1-2p) - d^{(m)}(p) < \frac{2}{\pi^{3/2} \sqrt{2m-1}}.$$""",
    evidence=Evidence.PROVED,
    proof=proofs.arccos_limit.given(eq_32),
    scope=r"""The limit for all $0 \le p \le 1$, and the rate for every odd $m$.
`numeric.sensitivity_limit` is compared with it to $10^{-25}$.""",
    rests_on=("eq-31", "eq-33", "ordering", "weights-limit"),
    implemented_by="numeric.sensitivity_limit",
    exhibits=approach_to_the_limit,
    printed=(_arccosine, proved_rate),
    wrong={
        "arcsin for arccos": (lambda p: asin(1 - 2 * p) / pi, proved_rate),
        "a rate of order 1/m": (_arccosine, lambda m: proved_rate(m) / sqrt(m)),
    },
)
def arccos_limit(candidate: tuple[Formula, Formula], settings: Settings) -> Outcome:
    limit, _ = candidate
    return all_of(
        proved(proofs.arccos_limit.given(eq_32), candidate),
        close(
            lambda p: arguments.exact("limit", limit(sympy.Rational(p)).n(30)),
            lambda p: arguments.exact("limit", numeric.sensitivity_limit(p)),
            grid(p=SHARES),
            absolute=1e-25,
        ),
    )
