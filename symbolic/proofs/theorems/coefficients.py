"""The coefficients (32): positive, falling with m, and summing to 1. `formula` is the candidate."""

from numbers import Rational

from symbolic.proofs.argument import proves
from symbolic.proofs.kernel.rules import Theorem
from symbolic.proofs.language import Formula, Term, define, equals, every, number, partial_sums
from symbolic.proofs.tactics import at, hypothesis, induct, restated, show
from symbolic.proofs.theorems.notation import IN_RANGE, M, dilution, m, n, series, u


@proves(lambda formula: every(IN_RANGE, series(formula).a(m, n) > 0))
def positivity(goal: Term, formula: Formula) -> Theorem:
    a = series(formula).a(m, n)
    factors = m * u(M) * u(n) * u(M - n) / (2 * n + 1)
    product = show(
        "The coefficient is a product of positive factors.",
        every(IN_RANGE, equals(a, factors), a > 0),
    )
    return show("In particular it is positive.", goal, restated(product))


@proves(lambda formula: every(IN_RANGE, series(formula).a(m + 2, n) < series(formula).a(m, n)))
def decrease(goal: Term, formula: Formula) -> Theorem:
    old, new = (series(formula).a(each, n) for each in (m, m + 2))
    share = (2 * n + 1) / (4 * (M + 1) * (M - n + 1))
    loss = show(
        "From $m$ to $m+2$ a coefficient loses a positive share of itself.",
        every(IN_RANGE, equals(1 - new / old, share), new < old),
    )
    return show("In particular it falls.", goal, restated(loss))


def flux(formula: Formula) -> Term:
    """t(m, n). From m to m+2, the coefficient a_n loses (t_n − t_(n−1))/(m+1)²."""
    return define("t_{<1>}^{<0>}", [dilution, n], (2 * n + 1) ** 2 * series(formula).a(dilution, n))


def coefficient_sum(formula: Formula) -> Term:
    return partial_sums("", [n, dilution], series(formula).a(dilution, n))


@proves(
    lambda formula, total: every(
        [M >= 0], equals(coefficient_sum(formula)(M + 1, m), number(total))
    )
)
def normalisation(goal: Term, formula: Formula, total: Rational) -> Theorem:
    """Eq. (33)."""
    first = coefficient_sum(formula)
    lost = induct(
        "What the coefficients lose from $m$ to $m+2$ telescopes, by induction on $n$.",
        n,
        every(
            IN_RANGE,
            equals(first(n + 1, m) - first(n + 1, m + 2), flux(formula)(m, n) / (m + 1) ** 2),
        ),
        step=[hypothesis()],
    )
    return induct(
        "At $n = M$ that loss is the one new coefficient, so the sum stays what it is at $m = 1$.",
        M,
        goal,
        step=[hypothesis(), at(lost, {n: M})],
    )
