"""The limit m → ∞ of the coefficients (32), and of the sensitivity (31) with an explicit rate."""

from sympy import Derivative, Expr, Rational, pi, sqrt

from symbolic.distance_sensitivity import sensitivity
from symbolic.fourier_weights import coefficient
from symbolic.proofs.notation import (
    HALF,
    IN_RANGE,
    ODD,
    SPOT_DILUTIONS,
    M,
    at,
    coefficient_symbol,
    j,
    m,
    n,
    rho,
    u,
)
from symbolic.proofs.series import TELESCOPING, decreasing_coefficients, shares
from symbolic.proofs.steps import (
    Formula,
    Steps,
    identity,
    named,
    positive,
    proof,
    rational,
    spot_check,
    tends_to,
    tex,
)

_WALLIS = r"Wallis's product: $W_M = \pi (M + 1/4) u_M^2 \to 1$, where $u_M = \binom{2M}{M}/4^M$."
_PRODUCTS = "The limit of a product of finitely many factors is the product of their limits."

_wallis = named("W_{{{0}}}", lambda M: pi * (4 * M + 1) * u(M) ** 2 / 4)


@proof(_WALLIS, _PRODUCTS)
def weights_limit(formula: Formula, limit: Formula) -> Steps:
    """a_n^m = `formula(m, n)` tends to `limit(n)` as m → ∞, for each n."""
    yield from _converging_coefficients(coefficient_symbol(formula), limit)
    yield spot_check(
        "at $m = 1001$, `symbolic.coefficient` exceeds the limit by a share below $(n+1)/m$.",
        (
            0 < rational(coefficient(1001, n_)) / at(limit, n_) - 1 < Rational(n_ + 1, 1001)
            for n_ in range(5)
        ),
    )


@proof(
    _WALLIS,
    _PRODUCTS,
    "A monotone sequence stays on one side of its limit.",
    r"The binomial series $(1-\rho^2)^{-1/2} = \sum_n u_n \rho^{2n}$ may be integrated term by "
    r"term, up to $\rho = 1$.",
    TELESCOPING,
    "Eq. (33) and the ordering $d^{(m)} < d^{(m+2)}$, which have proofs of their own.",
)
def arccos_limit(formula: Formula, limit: Formula, rate: Formula) -> Steps:
    """0 < `limit(p)` − d^(m)(p) < `rate(m)` for 0 < p < ½, where a_n^m = `formula(m, n)`."""
    a = coefficient_symbol(formula)
    weight = named(r"a_{{{0}}}^{{\infty}}", _limiting_weight)
    series = 1 - 2 * limit((1 - rho) / 2)
    g = named(r"g\left({0}\right)", lambda value: series.subs(rho, value))

    yield from decreasing_coefficients(a)
    yield from _converging_coefficients(a, _limiting_weight)
    yield identity(
        rf"Write the proposed limit as $(1 - g(\rho))/2$, with $\rho = 1-2p$. Then $g(\rho) = "
        rf"{tex(series)}$, and",
        Derivative(g(rho), rho),
        2 / (pi * sqrt(1 - rho**2)),
    )
    yield identity(
        "The limits of the coefficients give the terms of its binomial series:",
        Derivative(weight(n) * rho ** (2 * n + 1), rho),
        2 * u(n) * rho ** (2 * n) / pi,
    )
    yield identity("Also", g(0), 0, so=r"So $g(\rho) = \sum_n a_n^\infty \rho^{2n+1}$.")
    yield identity(
        "At the other end",
        g(1),
        1,
        so=r"So the $a_n^\infty$ sum to 1, as the $a_n^m$ do. Twice the gap between the limit and "
        r"$d^{(m)}$ is $\sum_{n \le M} (a_n^m - a_n^\infty) \rho^{2n+1} - \sum_{n > M} a_n^\infty "
        r"\rho^{2n+1}$. The coefficients fall to their limits, so for $0 < \rho < 1$ both sums "
        r"are positive and less than $\sum_{n \le M} (a_n^m - a_n^\infty) = \sum_{n > M} "
        r"a_n^\infty$.",
    )
    yield positive(
        "The tail is bounded by a telescoping sum, since",
        2 * (u(n) - u(n + 1)) / pi - weight(n + 1),
        so=r"So the gap is smaller in size than $u_M/\pi$.",
    )
    yield positive(
        "Wallis's product increases:", _wallis(M + 1) - _wallis(M), so="So $W_M$ stays below 1."
    )
    yield identity(
        "Compare the bound with the proposed rate:",
        (u(M) / pi) ** 2 / _wallis(M),
        rate(m) ** 2,
        ODD,
    )
    yield positive(
        "The rate is positive:",
        rate(m),
        ODD,
        so="So the gap is below it, and tends to 0. The gap is positive, as $d^{(m)}$ increases.",
    )
    yield spot_check(
        "`symbolic.sensitivity` lies below the limit (taken to 30 digits) by less than the rate.",
        (
            0 < (limit(share) - rational(sensitivity(m_, share))).n(30) < at(rate, m_).n(30)
            for m_ in (*SPOT_DILUTIONS, 1001)
            for share in shares(HALF)
        ),
    )


def _limiting_weight(n: Expr) -> Expr:
    return 2 * u(n) / (pi * (2 * n + 1))


def _converging_coefficients(a: Formula, limit: Formula) -> Steps:
    weight = named(r"a_{{{0}}}^{{\infty}}", limit)
    near_one = (4 * M + 2) / (4 * M + 1)
    yield identity(
        rf"Write $a_n^\infty = {tex(limit(n))}$ and $W_M = \pi (M + 1/4) u_M^2$, where "
        r"$u_j = \binom{2j}{j}/4^j$. Then",
        a(m, n) / weight(n),
        _wallis(M) * near_one * u(M - n) / u(M),
        IN_RANGE,
    )
    yield tends_to("Here $W_M$ tends to 1, and", near_one, M, 1)
    yield tends_to(
        "What is left, $u_{M-n}/u_M$, is a product of $n$ ratios of neighbours, and",
        u(j) / u(j + 1),
        j,
        1,
        so=r"So $a_n^m \to a_n^\infty$.",
    )
