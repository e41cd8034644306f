"""The distribution (4) of the stability, and the rule (5) to (7) that is optimal for it."""

from functools import cache, partial
from typing import Any

import numpy as np
lazy from scipy.integrate import cumulative_simpson

import numeric
import simulation
from verification.claim import Evidence, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, all_of, close, grid
from verification.printed import mixture
from verification.printed.mixture import mp
from verification.routes import sampling


@claim(
    id="eq-4",
    title="The distribution of the stability",
    statement=rf"""For a teacher of dilution $m$, with $\mu_k = (2k+1)/\sqrt m$, the stability is a
mixture of Gaussians with means $R\mu_k$ and variance $1-R^2$:
$$\mathcal P(\phi|m) = {mixture.DENSITY}.$$""",
    evidence=Evidence.STATISTICAL,
    assumptions=r"$N \to \infty$, and the student has the form assumed in Appendix B.",
    scope=rf"""The distribution function on {sampling.SHARE_SAMPLING} of $m = 1, 3, 9$, at
$R = 0.926$. {sampling.ON_A_SHARE}""",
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

    return sampling.matches_share(
        lambda m, phi: np.interp(phi, nodes, cumulative(m)),
        lambda m, phi: sampling.share_below(settings, m, overlap, phi),
        grid(m=(1, 3, 9), phi=nodes[::2]),
        sampling.SHARE_SAMPLES[settings],
        of="the share of stabilities below φ",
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
    scope=f"""Against `numeric.upsilon`, {mixture.AT_POINTS} Against the simulator, to
$10^{{-12}}$.""",
    rests_on=("eq-5",),
    implemented_by="numeric.upsilon",
    printed=_upsilon,
    wrong={"φ in place of Rφ": partial(_upsilon, power=0)},
)
def upsilon(formula: Formula, settings: Settings) -> Outcome:
    def simulated(m: int, overlap: str, phi: str) -> Any:
        return simulation.upsilon(m, float(overlap), float(phi))

    return all_of(
        close(formula, numeric.upsilon, mixture.POINTS, relative=1e-25),
        close(formula, simulated, mixture.POINTS, absolute=1e-12, by="the simulator"),
    )
