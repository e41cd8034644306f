"""The Gaussian mixtures (4) and (5) as printed, which Section II and Appendix B both state.

The keyword arguments are the places where a wrong variant departs from print.
"""

from functools import partial
from math import comb
from typing import Any

import mpmath

from verification.comparing import Formula, grid

mp = mpmath.MPContext()
"""A context of our own, so that the caller's precision neither matters nor changes."""
mp.dps = 50

WEIGHT = r"\binom{m}{(m-1)/2-k}"
SUM = r"\sum_{k=0}^{(m-1)/2}"
COMPONENT = r"\mathcal N(\phi|R\mu_k,1-R^2)"
DENSITY = rf"\frac{{1}}{{2^{{m-1}}}}{SUM}{WEIGHT}\,{COMPONENT}"
MEAN_FIELD = rf"\frac{{{SUM}{WEIGHT}\,\mu_k\,{COMPONENT}}}{{{SUM}{WEIGHT}\,{COMPONENT}}}"
WEIGHTS = r"""Here $w_k = 2^{1-m_B}\binom{m_B}{(m_B-1)/2-k}$ are the
teacher's weights in (4)."""

POINTS = grid(m=(1, 3, 9, 51), overlap=("0.1", "0.8", "0.999"), phi=("-2", "0.05", "0.7", "3"))
AT_POINTS = r"""for $m = 1, 3, 9, 51$, $R$ from 0.1 to 0.999 and $\phi$ from $-2$ to 3, to a
relative $10^{-25}$."""


def components(
    m: int, overlap: Any, phi: Any, *, mirrored: bool = False, shrink: bool = True
) -> list[tuple[Any, Any]]:
    """The pairs μ_k and C(m, (m−1)/2 − k) N(φ | Rμ_k, 1 − R²)."""
    r, phi = mp.mpf(overlap), mp.mpf(phi)
    pairs = []
    for k in range(m // 2 + 1):
        level = (2 * k + 1) / mp.sqrt(m)
        gaussian = mp.npdf(phi, r * level if shrink else level, mp.sqrt(1 - r**2))
        pairs.append((level, comb(m, k if mirrored else m // 2 - k) * gaussian))
    return pairs


def density(m: int, overlap: Any, phi: Any, **slips: bool) -> Any:
    """Eq. (4)."""
    return mp.fsum(term for _, term in components(m, overlap, phi, **slips)) / 2 ** (m - 1)


def mean_field(m: int, overlap: Any, phi: Any, **slips: bool) -> Any:
    """Eq. (5)."""
    pairs = components(m, overlap, phi, **slips)
    return mp.fdot(pairs) / mp.fsum(term for _, term in pairs)


def slips(formula: Formula) -> dict[str, Formula]:
    """Wrong variants of a formula that is built on `components`."""
    return {
        "the binomial weights in reverse order": partial(formula, mirrored=True),
        "components centred on μ_k, not Rμ_k": partial(formula, shrink=False),
    }
