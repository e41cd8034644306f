"""The distribution (4) of the stability, and the rule (5) to (7) that is optimal for it."""

from functools import cache, partial
from typing import Any

import numpy as np
lazy from scipy.integrate import cumulative_simpson

import numeric
from verification.claim import Evidence, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, close, grid
from verification.printed import mixture
from verification.printed.mixture import mp
from verification.routes.sampling import BERRY_ESSEEN, DKW, SAMPLING, stabilities


@claim(
    id="eq-4",
    title="The distribution of the stability",
    statement=rf"""For a teacher of dilution $m$, with $\mu_k = (2k+1)/\sqrt m$, the stability is a
mixture of Gaussians with means $R\mu_k$ and variance $1-R^2$:
$$\mathcal P(\phi|m) = {mixture.DENSITY}.$$""",
    evidence=Evidence.STATISTICAL,
    assumptions=r"$N \to \infty$, and the student has the form assumed in Appendix B.",
    scope=rf"""The distribution function on {SAMPLING} of $m = 1, 3, 9$, at $R = 0.926$. Allowed:
the Dvoretzky–Kiefer–Wolfowitz bound, and the Berry–Esseen bound for the finite size. False alarms:
below $10^{{-5}}$.""",
    rests_on=("eq-36-line-2",),
    implemented_by="numeric.density",
    printed=mixture.density,
    wrong=mixture.slips(mixture.density),
)
def stability(density: Formula, settings: Settings) -> Outcome:
    overlap, nodes = 0.926, np.arange(-16, 41) / 8

    @cache
    def cumulative(m: int) -> Any:
        values = [float(density(m, overlap, phi)) for phi in nodes]
        return cumulative_simpson(values, x=nodes, initial=0)

    return close(
        lambda m, phi: np.interp(phi, nodes, cumulative(m)),
        lambda m, phi: np.mean(stabilities(settings, m, overlap) <= phi),
        grid(m=(1, 3, 9), phi=nodes[::2]),
        absolute=DKW + BERRY_ESSEEN,
        of="the share of stabilities below φ",
        by="a count on random inputs",
    )


ANSATZ = r"$N \to \infty$, and the student has the form assumed in Appendix B."


@claim(
    id="eq-5",
    title="The teacher's mean field given the stability",
    statement=rf"""With $\mu_k = (2k+1)/\sqrt m$,
$$\langle|b|\rangle_{{b|\phi,m}} = {mixture.MEAN_FIELD}.$$""",
    assumptions=ANSATZ,
    scope=r"Against `numeric.upsilon` plus $R\phi$, " + mixture.AT_POINTS,
    rests_on=("eq-37-line-2",),
    printed=mixture.mean_field,
    wrong=mixture.slips(mixture.mean_field),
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


@claim(
    id="eq-6",
    title="The optimal rule for dilution m",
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


@claim(
    id="eq-7",
    title="The function Υ",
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
