"""The shape of the sensitivity curves: concave, ordered by m, and tending to an arccosine."""

import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import sympy
from sympy import acos, asin, binomial, pi, sqrt
lazy from matplotlib.figure import Figure

import numeric
import symbolic
from symbolic.inputs import arguments
from verification.claim import Caveat, Evidence, Outcome, Section, Settings, Verdict, claim
from verification.claims.sensitivity import series
from verification.claims.sensitivity.series import SHARES, Formula, eq_32
from verification.comparing import all_of, classified, close, grid, proved
from verification.exhibits import Plot

holds = partial(claim, section=Section.APPENDIX_A, verdict=Verdict.HOLDS)
theorem = partial(holds, evidence=Evidence.PROVED, scope="Every odd $m$.")
exact = partial(holds, evidence=Evidence.EXACT)

_INSIDE = SHARES[1:6]
"""Values of p strictly between 0 and ½."""
_INSIDE_SCOPE = r"$p = 1/12, \dots, 5/12$"


@theorem(
    id="concavity",
    title="The sensitivity is concave",
    position=32.1,
    statement=r"""$d^{(m)}(p)$ is concave on $0 \le p \le 1/2$, as a sum of one affine term and
concave ones.""",
    rests_on=("eq-31", "positivity"),
    printed=(eq_32, Fraction(1, 2)),
    wrong={
        "concave up to p = 1": (eq_32, Fraction(1)),
        "coefficients of alternating sign": (series.alternating, Fraction(1, 2)),
    },
)
def concavity(candidate: tuple[Formula, Fraction], settings: Settings) -> Outcome:
    formula, end = candidate
    return proved(symbolic.proofs.concavity(formula, sympy.Rational(end)))


@exact(
    id="power-order",
    title="Higher powers are smaller",
    position=33.2,
    statement=r"For $n > n'$ and $0 < p < 1/2$, $$(1-2p)^n < (1-2p)^{n'}.$$",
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

ORDERING_STEP = exact(
    id="ordering-step",
    title="The new term is outweighed",
    position=33.3,
    statement=r"""From the last two facts the paper infers, for $0 < p < 1/2$,
$$a_{(m+1)/2}^{m+2}\,(1-2p)^{m+2} < \sum_{s=0}^{(m-1)/2}
\left(a_s^m - a_s^{m+2}\right) (1-2p)^{2s+1}.$$""",
    verdict=Verdict.GAP,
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

ORDERING_STEP_LINE_2 = exact(
    id="ordering-step-line-2",
    title="The series falls with m",
    position=33.32,
    statement=r"""Rearranged, for $0 < p < 1/2$,
$$\sum_{s=0}^{(m+1)/2} a_s^{m+2}\,(1-2p)^{2s+1} < \sum_{s=0}^{(m-1)/2} a_s^m\,(1-2p)^{2s+1}.$$""",
    scope=_COEFFICIENT_SCOPE,
    rests_on=("ordering-step",),
    printed=lambda old, new, p: _odd_series(new, p) < _odd_series(old, p),
    wrong={
        "the inequality reversed": lambda old, new, p: _odd_series(new, p) > _odd_series(old, p)
    },
)(_holds_for_the_coefficients)


@theorem(
    id="ordering",
    title="The sensitivity grows with m",
    headline=(
        "A larger $m$ makes a harder teacher. The printed proof skips a step; the order is "
        "proved here for every odd $m$."
    ),
    position=33.4,
    statement=r"For $0 < p < 1/2$, $$d^{(m)}(p) < d^{(m+2)}(p).$$",
    verdict=Verdict.GAP,
    rests_on=("eq-31", "eq-32"),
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
    formula, end = candidate
    return proved(symbolic.proofs.ordering(formula, sympy.Rational(end)))


def _limiting_weight(n: Any) -> sympy.Expr:
    return 2 * binomial(2 * n, n) / (pi * 4**n * (2 * n + 1))


@theorem(
    id="weights-limit",
    title="The coefficients at large m",
    position=33.5,
    statement=r"""Behind the paper's limit of $d^{(m)}$ lies that of each coefficient:
$$\lim_{m \to \infty} a_n^m = \frac{2}{\pi (2n+1)\,4^n} \binom{2n}{n}.$$ This is the known limit
of the Fourier weights of majority; the paper does not write it out.""",
    scope="Every $n$.",
    rests_on=("eq-32",),
    printed=_limiting_weight,
    wrong={
        "1/π for 2/π": lambda n: _limiting_weight(n) / 2,
        "no factor 2n + 1": lambda n: _limiting_weight(n) * (2 * n + 1),
    },
)
def weights_limit(limit: Formula, settings: Settings) -> Outcome:
    return proved(symbolic.proofs.weights_limit(eq_32, limit))


def _arccosine(p: Any) -> sympy.Expr:
    return acos(1 - 2 * p) / pi


def _rate(m: Any) -> sympy.Expr:
    return 2 / (pi * sqrt(pi * (2 * m - 1)))


def _approach(settings: Settings) -> Iterator[Plot]:
    shares = [Fraction(k, 60) ** 2 / 2 for k in range(61)]  # dense near 0, where the curves bend
    p = np.array(shares, dtype=float)
    limit = np.arccos(1 - 2 * p) / np.pi
    curves = {
        m: np.array([symbolic.sensitivity(m, share) for share in shares], dtype=float)
        for m in (1, 3, 9, 101)
    }

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        for m, curve in curves.items():
            left.plot(p, curve, label=f"m = {m}")
            right.plot(p, (limit - curve) / float(_rate(m)))
        left.plot(p, limit, "k--", label="m → ∞")
        left.set(xlabel="p", ylabel="sensitivity")
        left.legend()
        right.set(xlabel="p", ylabel="gap to the limit / proved bound", ylim=(0, 1))

    columns = {"p": p, "limit": limit} | {f"m = {m}": curve for m, curve in curves.items()}
    yield Plot(
        "sensitivity-limit",
        "The curves (31) rise with $m$ to the arccosine (left), and stay within the proved bound "
        "of it (right).",
        [{name: float(column[i]) for name, column in columns.items()} for i in range(len(p))],
        draw,
        height=3.2,
    )


@theorem(
    id="sensitivity-limit",
    title="The sensitivity at large m",
    position=33.6,
    statement=r"""$$\lim_{m \to \infty} d^{(m)}(p) = \frac{1}{\pi} \arccos(1-2p).$$ The paper cites
this as known. The proof here adds a rate: for $0 < p < 1/2$,
$$0 < \frac{1}{\pi} \arccos(1-2p) - d^{(m)}(p) < \frac{2}{\pi^{3/2} \sqrt{2m-1}}.$$""",
    implemented_by="numeric.sensitivity_limit",
    scope=r"""Every odd $m$. At $p = 0$ and $p = 1/2$ the two sides are equal, and $p \to 1-p$ turns
each into 1 minus itself, so the limit holds on all of $0 \le p \le 1$. `numeric.sensitivity_limit`
is compared with it to $10^{-25}$.""",
    rests_on=("eq-31", "eq-33", "ordering", "weights-limit"),
    printed=(_arccosine, _rate),
    wrong={
        "arcsin for arccos": (lambda p: asin(1 - 2 * p) / pi, _rate),
        "a rate of order 1/m": (_arccosine, lambda m: _rate(m) / sqrt(m)),
    },
    exhibits=_approach,
)
def arccos_limit(candidate: tuple[Formula, Formula], settings: Settings) -> Outcome:
    limit, rate = candidate
    return all_of(
        proved(symbolic.proofs.arccos_limit(eq_32, limit, rate)),
        close(
            lambda p: arguments.exact("limit", limit(sympy.Rational(p)).n(30)),
            lambda p: arguments.exact("limit", numeric.sensitivity_limit(p)),
            grid(p=SHARES),
            absolute=1e-25,
        ),
    )
