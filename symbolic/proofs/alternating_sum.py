"""The last line of (30): an alternating sum of binomials has a closed form."""

from sympy import I, Rational, binomial

from symbolic.fourier_weights import coefficients
from symbolic.proofs.notation import SPOT_DILUTIONS, at, ell, j, k, n, q
from symbolic.proofs.steps import Formula, Steps, identity, named, proof, rational, spot_check, tex

_term = named(
    r"s_{{{2}}}\left({0}, {1}\right)",
    lambda n, k, ell: (
        Rational(-1, 4) ** ell * binomial(n, ell) * binomial(2 * k + 2 * ell, k + ell)
    ),
)


@proof("Induction on $n$, for all $k$ at once.", "A finite sum may be reindexed.")
def closed_form(candidate: Formula) -> Steps:
    """`candidate(m, n)` = −i 2^(2n−m) Σ_ℓ (−¼)^ℓ C(n, ℓ) C(2k+2ℓ, k+ℓ), where m = 2(n+k) + 1.

    >>> from sympy import binomial as C
    >>> def eq_30(m, n):
    ...     M = (m - 1) / 2
    ...     return -I / 2**m * C(2*n, n) * C(2*M - 2*n, M - n) / C(M, n)
    >>> closed_form(eq_30).holds
    True
    """
    s = _term
    closed = named(
        r"T\left({0}, {1}\right)", lambda n, k: I * 2 ** (2 * k + 1) * candidate(2 * (n + k) + 1, n)
    )
    yield identity(
        r"Put $m = 2(n+k)+1$ and divide both sides by $-i/2^{m-2n}$. The terms of the sum become "
        rf"$$s_\ell(n, k) = {tex(s(n, k, ell).doit())},$$ and the closed form becomes "
        rf"$$T(n, k) = {tex(closed(n, k).doit().powsimp())}.$$ They agree at $n = 0$:",
        s(0, k, 0),
        closed(0, k),
    )
    yield identity(
        "The closed form obeys the recurrence",
        closed(n + 1, k),
        closed(n, k) - closed(n, k + 1) / 4,
    )
    yield identity(
        r"So does the sum, term by term. For $1 \le \ell \le n$, by Pascal's rule,",
        s(n + 1, k, ell),
        s(n, k, ell) - s(n, k + 1, ell - 1) / 4,
        {n: ell + q, ell: j + 1},
    )
    yield identity("The first term is", s(n + 1, k, 0), s(n, k, 0))
    yield identity(
        "The last term is",
        s(n + 1, k, n + 1),
        -s(n, k + 1, n) / 4,
        so="So the sum and the closed form agree for all $n$ and $k$.",
    )
    yield spot_check(
        r"the closed form $c_n^m$ equals the sum, and $-4 \binom{m}{2n+1} (c_n^m)^2$ is the "
        "value of `symbolic.coefficients`.",
        (
            sum(s(n_, m_ // 2 - n_, ell_).doit() for ell_ in range(n_ + 1))
            == closed(n_, m_ // 2 - n_).doit()
            and -4 * binomial(m_, 2 * n_ + 1) * at(candidate, m_, n_) ** 2 == rational(value)
            for m_ in SPOT_DILUTIONS
            for n_, value in enumerate(coefficients(m_))
        ),
    )
