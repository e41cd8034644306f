"""Figure 1 redrawn: Υ and the distribution of the stability."""

import math
from collections.abc import Iterable

import numpy as np
lazy from matplotlib.figure import Figure

import numeric
import symbolic
from verification.claim import Settings
from verification.exhibits import Plot, rows_of

FIGURE_M, FIGURE_OVERLAPS = 9, (1, 0.99)


def draw_figure_1(settings: Settings) -> Iterable[Plot]:
    root = math.sqrt(FIGURE_M)
    scaled = np.linspace(-1, 11, 1200)  # no point falls on a jump
    upsilon = {r: numeric.arrays.upsilon(FIGURE_M, r, scaled / root) for r in FIGURE_OVERLAPS}
    density = numeric.arrays.density(FIGURE_M, 0.99, scaled / root)
    levels = range(1, FIGURE_M + 1, 2)
    masses = [float(weight) for weight in symbolic.level_weights(FIGURE_M)]

    def draw(figure: Figure) -> None:
        upper, lower = figure.subplots(2, sharex=True)
        broken = np.where(np.diff(upsilon[1], prepend=np.inf) > 0, np.nan, upsilon[1])
        upper.plot(scaled, broken, label=r"$\Upsilon(\phi|R,m)$")
        upper.vlines(levels, 0, masses, "C1", "--", label=r"masses of $\mathcal{P}(\phi|m)$")
        upper.plot(levels, masses, "^", color="C1", markersize=4)
        upper.set_ylim(-0.8, 1.1)
        lower.plot(scaled, upsilon[0.99], label=r"$\Upsilon(\phi|R,m)$")
        lower.plot(scaled, density, "--", label=r"$\mathcal{P}(\phi|m)$")
        lower.set(xlabel=r"$\sqrt{m}\,\phi$", xticks=range(-1, 12))
        for axes, overlap in zip((upper, lower), FIGURE_OVERLAPS, strict=True):
            axes.axhline(0, color="0.7", linewidth=0.6, zorder=0)
            axes.set_title(f"$R$ = {overlap}", loc="left")
            axes.margins(y=0.12)
            axes.legend(loc="upper right")

    curves = {"upsilon_at_1": upsilon[1], "upsilon_at_0.99": upsilon[0.99]}
    yield Plot(
        "figure-1",
        r"""Figure 1 redrawn, for $m = 9$. At $R = 1$ all the probability sits on zeros of
$\Upsilon$; at $R = 0.99$ it spreads over the teeth.""",
        rows_of({"phi_sqrt_m": scaled, **curves, "density_at_0.99": density})
        + [{"phi_sqrt_m": at, "mass_at_1": mass} for at, mass in zip(levels, masses, strict=True)],
        draw,
        height=3.6,
    )
