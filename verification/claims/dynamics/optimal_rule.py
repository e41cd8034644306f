"""The rule that is optimal for one dilution, (5) to (7), and its limit for large m."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numeric
from verification.claim import Evidence, Outcome, Section, Settings, Verdict, claim
from verification.claims.dynamics import mixture
from verification.claims.dynamics.mixture import mp
from verification.comparing import all_of, close, grid

Formula = Callable[..., Any]
holding = partial(
    claim, section=Section.ANALYSIS, verdict=Verdict.HOLDS, evidence=Evidence.NUMERICAL
)
ANSATZ = r"$N \to \infty$, and the student has the form assumed in Appendix B."


@holding(
    id="eq-5",
    title="The teacher's mean field given the stability",
    position=5,
    statement=rf"""With $\mu_k = (2k+1)/\sqrt m$,
$$\langle|b|\rangle_{{b|\phi,m}} = {mixture.MEAN_FIELD}.$$""",
    assumptions=ANSATZ,
    scope=r"Against `numeric.upsilon` plus $R\phi$, " + mixture.AT_POINTS,
    rests_on=("eq-37-line-2",),
    printed=mixture.mean_field,
    wrong={text: partial(mixture.mean_field, **slip) for text, slip in mixture.SLIPS.items()},
)
def mean_field(formula: Formula, settings: Settings) -> Outcome:
    return close(
        formula,
        lambda m, overlap, phi: mp.mpf(overlap) * mp.mpf(phi) + numeric.upsilon(m, overlap, phi),
        mixture.POINTS,
        relative=1e-25,
    )


def _upsilon(m: int, overlap: str, phi: str, power: int = 1) -> Any:
    return mixture.mean_field(m, overlap, phi) - mp.mpf(overlap) ** power * mp.mpf(phi)


@holding(
    id="eq-6",
    title="The optimal rule for dilution m",
    position=6,
    statement=rf"""The optimal amplitude for a teacher of dilution $m$ is
$$F_{{\mathrm{{op}}}}^{{(m)}} = \frac{{\sqrt Q}}{{R}}
\left[{mixture.MEAN_FIELD} - R\phi\right].$$""",
    assumptions=ANSATZ + " $R > 0$.",
    scope="Against `numeric.amplitude` at $Q = 1$, " + mixture.AT_POINTS,
    rests_on=("optimal-amplitude", "eq-5"),
    implemented_by="numeric.amplitude",
    printed=lambda m, overlap, phi: _upsilon(m, overlap, phi) / mp.mpf(overlap),
    wrong={"no 1/R": _upsilon},
)
def amplitude(formula: Formula, settings: Settings) -> Outcome:
    return close(formula, numeric.amplitude, mixture.POINTS, relative=1e-25)


@holding(
    id="eq-7",
    title="The function Υ",
    position=7,
    statement=r"""The paper defines
$$\Upsilon(\phi|R,m) = \langle|b|\rangle_{b|\phi,m} - R\phi,$$
so that (6) reads $F^{(m)} = \sqrt Q\,\Upsilon(\phi|R,m)/R$.""",
    verdict=Verdict.DEFINITION,
    scope="Against `numeric.upsilon`, " + mixture.AT_POINTS,
    rests_on=("eq-5",),
    implemented_by="numeric.upsilon",
    printed=_upsilon,
    wrong={"φ in place of Rφ": partial(_upsilon, power=0)},
)
def upsilon(formula: Formula, settings: Settings) -> Outcome:
    return close(formula, numeric.upsilon, mixture.POINTS, relative=1e-25)


def _limit(overlap: str, phi: str, sign: int = -1, power: int = 2) -> Any:
    r = mp.mpf(overlap)
    x = r * mp.mpf(phi) / mp.sqrt(1 - r**2)
    return mp.sqrt((1 - r**2) / (2 * mp.pi * r**power)) * mp.exp(-(x**2) / 2) / mp.ncdf(-sign * x)


@cache
def _extrapolated(overlap: str, phi: str) -> Any:
    """The limit of (6), if it is approached as 1/m."""
    (small, first), (large, second) = (
        (m, numeric.amplitude(m, overlap, phi)) for m in (1001, 4001)
    )
    return (large * mp.mpf(second) - small * mp.mpf(first)) / (large - small)


@holding(
    id="amplitude-limit",
    title="The rule for m → ∞",
    section=Section.CONCLUSIONS,
    position=23.85,
    statement=r"""As $m \to \infty$, (6) tends to
$$F_{\mathrm{op}}^{(\infty)} = \sqrt{\frac{Q(1-R^2)}{2\pi R^2}}\;
\frac{\exp\left(-\frac12\frac{R^2\phi^2}{1-R^2}\right)}
{\mathcal H\left(-\frac{R\phi}{\sqrt{1-R^2}}\right)},$$
where $\mathcal H(x)$ is the probability that a standard Gaussian exceeds $x$.""",
    assumptions=r"""$R < 1$ and $\phi$ are fixed. The limit is not uniform in $R$: for every finite
$m$ the teeth return once $m(1-R^2)$ is small.""",
    scope=r"""Against (6) at $m = 1001$ and 4001, extrapolated in $1/m$, to $10^{-5}$; and against
`numeric.amplitude` for `inf`, to a relative $10^{-25}$. $Q = 1$, $R \le 0.9$, $|\phi| \le 1.5$.""",
    rests_on=("eq-6",),
    implemented_by="numeric.amplitude",
    printed=_limit,
    wrong={
        "no minus sign inside H": partial(_limit, sign=1),
        "no R² under the root": partial(_limit, power=0),
    },
)
def amplitude_limit(formula: Formula, settings: Settings) -> Outcome:
    points = grid(overlap=("0.3", "0.6", "0.9"), phi=("-1.5", "0", "0.4", "1.5"))
    return all_of(
        close(formula, _extrapolated, points, absolute=1e-5),
        close(formula, partial(numeric.amplitude, "inf"), points, relative=1e-25),
    )
