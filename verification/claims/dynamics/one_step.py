"""What one example does to the overlap: the quantity that (3) averages, and its derivation."""

from typing import Any

import sympy

from symbolic.proofs.steps import Steps, identity, proof

B, F, PHI = sympy.symbols("b F phi", real=True)
Q, R = sympy.symbols("Q R", positive=True)


def overlap_rate(amplitude: Any, *, noise: Any = sympy.S.Half, shrink: Any = R) -> Any:
    """The bracket of (3), with B for the mean of |b|. The keywords make wrong variants."""
    return amplitude / sympy.sqrt(Q) * (B - shrink * PHI) - noise * R * amplitude**2 / Q


@proof(
    r"Self-averaging: as $N \to \infty$, $R(\alpha)$ follows the mean of its steps.",
    r"The step is linear in $|b|$, so given $\phi$ only the mean of $|b|$ counts.",
)
def first_order(rate: Any) -> Steps:
    """One step (2) changes R by `rate`/N, to first order in 1/N."""
    t = sympy.Symbol("t", real=True)
    along = R * sympy.sqrt(Q) + t * F * B
    squared = Q + t * (2 * F * sympy.sqrt(Q) * PHI + F**2)
    yield identity(
        r"Write $t = 1/N$, and $b$ for $|b|$. As $\mathbf S\cdot\mathbf S = N$, a step (2) adds "
        r"$tFb$ to $R\sqrt Q$ and $t(2F\sqrt Q\phi + F^2)$ to $Q$. So $R$ changes at the rate",
        sympy.Derivative(along / sympy.sqrt(squared), t),
        rate,
        {t: 0},
    )
