"""The assumption (15) and (16) that the Gaussians lie apart, and the teeth (17) of Υ."""

import math
from functools import cache, partial
from statistics import median
from typing import Any

import numpy as np
import sympy
lazy from scipy.optimize import brentq

import numeric
import symbolic
from symbolic import proofs
from verification.claim import Caveat, Evidence, Outcome, Settings, Verdict, claim
from verification.claims.analysis.eq11_perfect_overlap import AS_A_LIMIT, EVERYWHERE, is_the_limit
from verification.comparing import Formula, close, equal, grid, proved
from verification.figures import figure_2
from verification.printed.mixture import mp
from verification.routes import quadrature, survey
from verification.routes.survey import RANGE, TRUSTED, is_trusted


@claim(
    id="eq-15",
    title="The distance between neighbouring Gaussians",
    statement=r"""Neighbouring Gaussians in (4) lie at the distance
$$R^\star|\mu_k-\mu_{k+1}| = \frac{2R^\star}{\sqrt m}.$$
The rest of (15), that this is $\gg 2\sqrt{1-R^{\star2}}$, is an assumption of the paper.""",
    evidence=Evidence.PROVED,
    proof=proofs.separation,
    scope="The equality, as an identity. The assumption is seldom met, as `eq-16` shows.",
    rests_on=("eq-4",),
    printed=lambda m, overlap: 2 * overlap / sympy.sqrt(m),
    wrong={"no factor 2": lambda m, overlap: overlap / sympy.sqrt(m)},
)
def separation(distance: Formula, settings: Settings) -> Outcome:
    return proved(proofs.separation, distance)


def _mostly_fails(settings: Settings) -> Outcome:
    pairs = survey.imperfect(settings)
    trusted = [pair for pair in pairs if is_trusted(pair)]
    from_odd = [abs(pair.ratio % 2 - 1) for pair in trusted]
    true = median(pair.parameter(pair.error) for pair in pairs)
    return Outcome(
        len(trusted) < len(pairs) / 4 and max(from_odd) < 0.23,
        f"At the R* of (23) it is below {TRUSTED} for {len(trusted)} of the {len(pairs)} pairs "
        f"that are not resonant. Its median is "
        f"{median(pair.parameter(pair.estimate) for pair in pairs):.2f} there, and {true:.2f} at "
        "the true root.",
    )


@claim(
    id="eq-16",
    title="The small parameter of the estimate",
    statement=r"""Put another way, (15) assumes that at $R = R^\star$
$$1 \gg m\,\frac{1-R^2}{R^2}.$$""",
    scope=f"""The parameter is the squared ratio of the two sides of (15), to a relative
$10^{{-12}}$. Its size is measured for {RANGE}.""",
    rests_on=("eq-15",),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        rf"""It does follow from (15), but for most pairs it is not met. By (23) the parameter is
the mean of $m\,\delta^{{\star2}}_{{m,k}}$, which does not shrink as $m$ grows. It is below
{TRUSTED} only next to a resonance, where $\sqrt{{m/m_B}}$ is within 0.23 of an odd
number.""",
        _mostly_fails,
    ),
    consequence="This is why (23) misses the true residual error between the resonances.",
    exhibits=figure_2.assumption_map,
    printed=lambda m, overlap: m * (1 - overlap**2) / overlap**2,
    wrong={"√m in place of m": lambda m, overlap: math.sqrt(m) * (1 - overlap**2) / overlap**2},
)
def small_parameter(parameter: Formula, settings: Settings) -> Outcome:
    def squared_ratio(m: int, overlap: float) -> float:
        lower, upper = symbolic.levels(m)[:2]
        return (2 * math.sqrt(1 - overlap**2) / (overlap * float(upper - lower))) ** 2

    return close(parameter, squared_ratio, grid(m=(3, 27), overlap=(0.5, 0.99)), relative=1e-12)


@claim(
    id="jumps",
    title="Where Υ jumps",
    statement=r"""At $R = 1$, $\Upsilon(\phi|1,m)$ is discontinuous at $\phi = 2k/\sqrt m$. For
$R < 1$ it is continuous.""",
    assumptions="$k$ runs from 1 to $(m-1)/2$, as in (13).",
    scope=r"""Rises of more than $1/\sqrt m$ between points $10^{-3}/\sqrt m$ apart, for $m \le 9$,
at $R = 1$ and $R = 0.99$.""",
    rests_on=("eq-13",),
    printed=lambda m, overlap: list(range(2, m, 2)) if overlap == 1 else [],
    wrong={
        "a jump at φ = 0 too": lambda m, overlap: list(range(0, m, 2)) if overlap == 1 else [],
        "jumps for R < 1 too": lambda m, overlap: list(range(2, m, 2)),
    },
)
def jumps(positions: Formula, settings: Settings) -> Outcome:
    def found(m: int, overlap: float) -> Any:
        scaled = np.arange(-2.0005, m + 3, 0.001)
        rises = np.diff(numeric.arrays.upsilon(m, overlap, scaled / math.sqrt(m)))
        return scaled[:-1][abs(rises) > 1 / math.sqrt(m)].round(2).tolist()

    points = grid(overlap=(0.99, 1), m=(1, 3, 9))
    return equal(positions, found, points, of="the values of √m φ at the jumps", by="a scan of Υ")


@cache
def _zero(m: int, overlap: float, tooth: int) -> float:
    """Where Υ falls through zero on that tooth."""
    low, high = ((2 * tooth + side) / math.sqrt(m) for side in (0.5, 1.5))
    return float(brentq(lambda phi: float(numeric.arrays.upsilon(m, overlap, phi)), low, high))


def _is_the_period(formula: Formula, overlaps: tuple[float, ...], tolerance: float) -> Outcome:
    return close(
        lambda m, overlap, tooth: formula(m, overlap),
        lambda m, overlap, tooth: _zero(m, overlap, tooth + 1) - _zero(m, overlap, tooth),
        grid(m=(5, 9), overlap=overlaps, tooth=(0, 1)),
        relative=tolerance,
        of="the period",
        by="a search for the zeros of Υ",
    )


def _longer_below_one(settings: Settings) -> Outcome:
    printed = _is_the_period(period.printed, (0.99,), 1e-3)
    true = _is_the_period(lambda m, overlap: 2 / (overlap * math.sqrt(m)), (0.99, 0.999), 1e-4)
    return Outcome(
        true.agrees and not printed.agrees, f"{printed.detail} With 2/(R√m): {true.detail}"
    )


@claim(
    id="period",
    title="The period of Υ",
    statement=r"""On the support of $\mathcal P(\phi|m)$, $\Upsilon(\phi|R,m)$ appears to be
periodic in $\phi$, with the period
$$\phi_T = \frac{2R}{\sqrt m}.$$""",
    assumptions="The paper offers this as an observation. The teeth lie apart, as in (15).",
    scope=r"""The distance between successive downward zeros of $\Upsilon$, for $m = 5, 9$ and
$R = 0.9999, 1$, to a relative $3\cdot10^{-4}$.""",
    rests_on=("eq-7",),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        r"""It is right as $R \to 1$, with a relative error of $1 - R^2$. It is the spacing of the
Gaussians in (4). On a tooth $\Upsilon = \mu_k - R\phi$, so the teeth repeat after
$2/(R\sqrt m)$.""",
        _longer_below_one,
    ),
    consequence=r"""The difference is of the order that (21) keeps, and gets wrong. The error
cancels in the drift, so (23) keeps its leading order.""",
    printed=lambda m, overlap: 2 * overlap / math.sqrt(m),
    wrong={"half of it": lambda m, overlap: overlap / math.sqrt(m)},
)
def period(formula: Formula, settings: Settings) -> Outcome:
    return _is_the_period(formula, (1, 0.9999), 3e-4)


def _repeats(shift: Formula, overlap: float) -> Outcome:
    """Υ after n shifts against Υ on the middle of the first tooth, within 2% of a tooth."""
    m = 9
    return close(
        lambda phi, n: float(quadrature.upsilon(m, overlap, phi + n * shift(m, overlap))),
        lambda phi, n: float(numeric.arrays.upsilon(m, overlap, phi)),
        grid(phi=(0.2, 0.3, 0.45), n=range(1, 5)),
        absolute=0.02 * 2 / math.sqrt(m),
        of="Υ",
        by="the unshifted function",
    )


def _drifts_at_figure_1(settings: Settings) -> Outcome:
    outcome = _repeats(period.printed, 0.99)
    return Outcome(not outcome.agrees, f"Take m = 9 and R = 0.99. {outcome.detail}")


@claim(
    id="period-shift",
    title="Υ nearly repeats",
    statement=r"""Within the support, for whole $n$ and $\phi_T = 2R/\sqrt m$,
$$\Upsilon(\phi|R,m) \simeq \Upsilon(\phi+n\phi_T|R,m).$$""",
    scope=r"""On the middle of each tooth, for $m = 9$ and $R = 0.999$, to 2% of a tooth's height
$2/\sqrt m$.""",
    rests_on=("period",),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        r"""Each shift raises $\Upsilon$ by $2(1-R^2)/\sqrt m$. It is good away from the jumps while
$n(1-R^2)$ is small.""",
        _drifts_at_figure_1,
    ),
    consequence="As for `period`.",
    printed=period.printed,
    wrong={"half the period": lambda m, overlap: overlap / math.sqrt(m)},
)
def period_shift(shift: Formula, settings: Settings) -> Outcome:
    return _repeats(shift, 0.999)


def _teeth(m: int, phi: Any, first: int = 0, endless: bool = False) -> Any:
    root = mp.sqrt(m)
    edges = [-mp.inf if endless else 0, *range(2, m, 2), mp.inf if endless else m + 1]
    return mp.fsum(
        (2 * level + 1) / root - phi
        for level in range(first, m // 2 + 1)
        if (edges[level + 1] - root * phi) * (root * phi - edges[level]) > 0
    )


@claim(
    id="eq-17",
    title="Υ at perfect overlap as a row of teeth",
    statement=r"""At $R = 1$, on the support of $\mathcal P(\phi|m)$,
$$\Upsilon(\phi|1,m) = \sum_{\ell=0}^{(m-1)/2}\Theta\left[\left(2(\ell+1)-\sqrt m\,\phi\right)
\left(\sqrt m\,\phi-2\ell\right)\right]$$
$$\times\left(\frac{2\ell+1}{\sqrt m}-\phi\right).$$""",
    assumptions=r"""It is right for $0 < \phi < (m+1)/\sqrt m$, which covers that support. Outside,
it gives zero, whereas the two outer teeth of $\Upsilon$ have no end. That matters only in (20),
for a teacher with $m_B \ge m + 4$; see `eq-43`.""",
    scope=AS_A_LIMIT
    + r""" and $\phi$ in that range. With the outer teeth extended, also for $\phi$
from $-0.5$ to 8.""",
    rests_on=("eq-13",),
    printed=_teeth,
    wrong={"the sum started at ℓ = 1": partial(_teeth, first=1)},
)
def teeth(formula: Formula, settings: Settings) -> Outcome:
    inside = [at for at in EVERYWHERE if 0 < float(at["phi"]) < (at["m"] + 1) / at["m"] ** 0.5]
    outcome = is_the_limit(formula, inside)
    if not outcome.agrees:
        return outcome
    extended = is_the_limit(partial(formula, endless=True), EVERYWHERE)
    return Outcome(extended.agrees, f"{outcome.detail} With endless outer teeth: {extended.detail}")
