"""The remark before (17) that Υ repeats."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from scipy.optimize import brentq

import numeric
from verification.claim import (
    Caveat,
    Correction,
    Evidence,
    Outcome,
    Section,
    Settings,
    Verdict,
    claim,
)
from verification.comparing import close, grid

Formula = Callable[..., Any]
numerical = partial(claim, section=Section.ANALYSIS, evidence=Evidence.NUMERICAL)


@cache
def _zero(m: int, overlap: float, tooth: int) -> float:
    """Where Υ falls through zero on that tooth."""
    low, high = ((2 * tooth + side) / math.sqrt(m) for side in (0.5, 1.5))
    return float(brentq(lambda phi: float(numeric.arrays.upsilon(m, overlap, phi)), low, high))


@numerical(
    id="period",
    title="The period of Υ",
    position=16.4,
    statement=r"""On the support of $\mathcal P(\phi|m)$, $\Upsilon(\phi|R,m)$ appears to be
periodic in $\phi$, with the period
$$\phi_T = \frac{2R}{\sqrt m}.$$""",
    verdict=Verdict.FALSE,
    assumptions="The teeth are well separated, as in (15).",
    scope=r"""The distance between successive downward zeros of $\Upsilon$, for $m = 5, 9$ and
$R = 0.99, 0.999$, to a relative $10^{-3}$.""",
    rests_on=("eq-7",),
    correction=Correction(
        Verdict.FALSE,
        r"""That is the spacing of the Gaussians in (4). On a tooth $\Upsilon = \mu_k - R\phi$, so
the teeth repeat after
$$\phi_T = \frac{2}{R\sqrt m}.$$""",
        lambda m, overlap: 2 / (overlap * math.sqrt(m)),
    ),
    consequence=r"""The two agree as $R \to 1$, and differ at order $1 - R^2$. That is the order
that (21) keeps, and gets wrong. The error cancels in the drift, so (23)
keeps its leading order.""",
    printed=lambda m, overlap: 2 * overlap / math.sqrt(m),
    wrong={"the period at R = 1": lambda m, overlap: 2 / math.sqrt(m)},
)
def period(formula: Formula, settings: Settings) -> Outcome:
    return close(
        lambda m, overlap, tooth: formula(m, overlap),
        lambda m, overlap, tooth: _zero(m, overlap, tooth + 1) - _zero(m, overlap, tooth),
        grid(m=(5, 9), overlap=(0.99, 0.999), tooth=(0, 1)),
        relative=1e-3,
        of="the period",
        by="a search for the zeros of Υ",
    )


def _repeats(shift: Formula, overlap: float) -> Outcome:
    """Υ after n shifts against Υ on the middle of the first tooth, within 2% of a tooth."""
    m = 9
    return close(
        lambda phi, n: float(numeric.arrays.upsilon(m, overlap, phi + n * shift(m, overlap))),
        lambda phi, n: float(numeric.arrays.upsilon(m, overlap, phi)),
        grid(phi=(0.2, 0.3, 0.45), n=range(1, 5)),
        absolute=0.02 * 2 / math.sqrt(m),
        of="Υ",
        by="the unshifted function",
    )


def _drifts_at_figure_1(settings: Settings) -> Outcome:
    outcome = _repeats(period.printed, 0.99)
    return Outcome(not outcome.agrees, f"Take m = 9 and R = 0.99. {outcome.detail}")


@numerical(
    id="period-shift",
    title="Υ nearly repeats",
    position=16.5,
    statement=r"""Within the support, for whole $n$ and $\phi_T = 2R/\sqrt m$,
$$\Upsilon(\phi|R,m) \simeq \Upsilon(\phi+n\phi_T|R,m).$$""",
    verdict=Verdict.APPROXIMATE,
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
