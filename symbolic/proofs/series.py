"""The series (31) for every odd m: its coefficients, its concavity and its growth with m.

`formula(m, n)` is the candidate for a_n^m, and (31) is the series built on it.
"""

from sympy import Derivative, Expr, Rational

from symbolic.distance_sensitivity import sensitivity, sensitivity_polynomial
from symbolic.fourier_weights import coefficients
from symbolic.proofs.notation import (
    HALF,
    IN_RANGE,
    ODD,
    PAST_THE_FIRST,
    SPOT_DILUTIONS,
    M,
    at,
    coefficient_symbol,
    m,
    n,
    p,
    rho,
    u,
    x,
)
from symbolic.proofs.steps import (
    Formula,
    Steps,
    identity,
    named,
    positive,
    proof,
    rational,
    spot_check,
    tex,
    unfolded,
)

TELESCOPING = "A sum of successive differences telescopes."


@proof("A product of positive factors is positive.")
def positivity(formula: Formula) -> Steps:
    """a_n^m > 0 for 0 ≤ n ≤ (m−1)/2.

    >>> from sympy import binomial as C
    >>> def eq_32(m, n):
    ...     M = (m - 1) / 2
    ...     return C(m, 2*n + 1) * (C(2*n, n) * C(2*M - 2*n, M - n) / C(M, n)) ** 2 / 16**M
    >>> positivity(eq_32).holds, positivity(lambda m, n: (-1) ** n * eq_32(m, n)).holds
    (True, False)
    """
    yield from _positive_coefficients(coefficient_symbol(formula))
    yield spot_check(
        "the formula gives the values of `symbolic.coefficients`, and they are positive.",
        (
            at(formula, m_, n_) == rational(value) > 0
            for m_ in SPOT_DILUTIONS
            for n_, value in enumerate(coefficients(m_))
        ),
    )


@proof("Multiplying by a positive number keeps an inequality.")
def decrease(formula: Formula) -> Steps:
    """a_n^(m+2) < a_n^m for 0 ≤ n ≤ (m−1)/2."""
    yield from decreasing_coefficients(coefficient_symbol(formula))
    yield spot_check(
        "the formula gives the values of `symbolic.coefficients`, and they fall from $m$ to $m+2$.",
        (
            at(formula, m_, n_) == rational(value) > rational(coefficients(m_ + 2)[n_])
            for m_ in SPOT_DILUTIONS
            for n_, value in enumerate(coefficients(m_))
        ),
    )


@proof(TELESCOPING, "Induction on $m$.")
def normalisation(formula: Formula, total: Expr = 1) -> Steps:
    """Σ_n a_n^m = `total`, eq. (33)."""
    a = coefficient_symbol(formula)
    yield identity("At $m = 1$ the sum has one term:", a(1, 0), total)
    yield from _recurrence(
        a, so="The right sides add up to 0, so the sum is the same at $m+2$ as at $m$."
    )
    yield spot_check(
        "the formula and `symbolic.coefficients` both have this sum.",
        (
            sum(at(formula, m_, n_) for n_ in range(m_ // 2 + 1))
            == rational(sum(coefficients(m_)))
            == total
            for m_ in SPOT_DILUTIONS
        ),
    )


@proof(
    "A polynomial whose second derivative is nowhere positive inside an interval is concave on it.",
    "A sum of concave functions is concave.",
)
def concavity(formula: Formula, end: Expr = HALF) -> Steps:
    """d^(m) is concave on 0 ≤ p ≤ `end`, and strictly so from m = 3."""
    a = coefficient_symbol(formula)
    curvature = Derivative(-a(m, n) * (1 - 2 * p) ** (2 * n + 1) / 2, (p, 2))
    bend = 4 * n * (2 * n + 1) * a(m, n) * (1 - 2 * p) ** (2 * n - 1)
    yield identity("The term $n = 0$ of (31) is affine:", curvature, 0, ODD | {n: 0})
    yield identity("Every later term has the second derivative", curvature, -bend, PAST_THE_FIRST)
    yield positive(
        f"That is negative for $0 < p < {tex(end)}$, because",
        bend,
        PAST_THE_FIRST | {p: end / (1 + x)},
    )
    yield spot_check(
        "`symbolic.sensitivity_polynomial` has a negative second derivative there.",
        (
            sensitivity_polynomial(m_).diff().diff().eval(share) < 0
            for m_ in SPOT_DILUTIONS[1:]
            for share in shares(end)
        ),
    )


@proof("Summation by parts.", "A sum of positive terms is positive.")
def ordering(formula: Formula, end: Expr = HALF) -> Steps:
    """d^(m)(p) < d^(m+2)(p) for 0 < p < `end`."""
    a = coefficient_symbol(formula)
    yield from _recurrence(
        a,
        so=r"By (31), with $\rho = 1-2p$, the difference $d^{(m+2)} - d^{(m)}$ is the sum of the "
        r"left sides, each times $\rho^{2n+1} / (2(m+1)^2)$.",
    )
    t = _flux(a)
    term = t(n) * (1 - rho**2) * rho ** (2 * n + 1)
    yield identity(
        "On the right each $t_n$ appears twice:",
        t(n) * rho ** (2 * n + 1) - t(n) * rho ** (2 * n + 3),
        term,
        IN_RANGE,
    )
    yield positive(
        f"For $0 < p < {tex(end)}$ every one of these terms is positive:",
        term,
        IN_RANGE | {rho: 1 - 2 * p, p: end / (1 + x)},
        so="So is their sum, $2(m+1)^2 (d^{(m+2)} - d^{(m)})$.",
    )
    yield spot_check(
        "that sum is positive, and equals the one from `symbolic.sensitivity`.",
        (
            2 * (m_ + 1) ** 2 * rational(sensitivity(m_ + 2, share) - sensitivity(m_, share))
            == sum(unfolded(term, {m: m_, n: n_, rho: 1 - 2 * share}) for n_ in range(m_ // 2 + 1))
            > 0
            for m_ in SPOT_DILUTIONS
            for share in shares(end)
        ),
    )


def decreasing_coefficients(a: Formula) -> Steps:
    yield from _positive_coefficients(a)
    drop = (2 * n + 1) / (4 * (M + 1) * (M - n + 1))
    yield identity(
        "From $m$ to $m+2$ a coefficient loses the share", 1 - a(m + 2, n) / a(m, n), drop, IN_RANGE
    )
    yield positive("The share is positive:", drop, {M: IN_RANGE[M]}, so="So $a_n^{m+2} < a_n^m$.")


def shares(end: Expr) -> list[Expr]:
    """Values of p near both ends of (0, end), and between."""
    return [end * Rational(percent, 100) for percent in (1, 40, 99)]


def _positive_coefficients(a: Formula) -> Steps:
    product = m * u(M) * u(n) * u(M - n) / (2 * n + 1)
    yield identity(
        r"Write $u_j = \binom{2j}{j}/4^j$. For $0 \le n \le M$ the coefficient is a product,",
        a(m, n),
        product,
        IN_RANGE,
    )
    yield positive("Its factors are positive:", product, IN_RANGE)


def _flux(a: Formula) -> Formula:
    return named("t_{{{0}}}", lambda n: (2 * n + 1) ** 2 * a(m, n))


def _recurrence(a: Formula, so: str) -> Steps:
    """The change of each coefficient from m to m+2, as a difference of neighbours in n."""
    t, scale = _flux(a), (m + 1) ** 2
    yield identity(
        "Write $t_n = (2n+1)^2 a_n^m$. From $m$ to $m+2$ the first coefficient changes by",
        scale * (a(m, 0) - a(m + 2, 0)),
        t(0),
        ODD,
    )
    yield identity(
        r"Those with $1 \le n \le M$ change by",
        scale * (a(m, n) - a(m + 2, n)),
        t(n) - t(n - 1),
        PAST_THE_FIRST,
    )
    yield identity("One is new:", -scale * a(m + 2, M + 1), -t(M), ODD, so)
