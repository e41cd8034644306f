"""Equation (19), line by line: Υ as its R = 1 sawtooth under a Gaussian."""

import math
from collections.abc import Iterable
from functools import cache, partial

import numpy as np

import numeric
from verification import comparing
from verification.claim import Caveat, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, all_of, close, grid
from verification.exhibits import Plot
from verification.figures import error_maps
from verification.routes import cells, quadrature, trusted_region
from verification.routes.quadrature import normal

FIRST_LINE = partial(cells.smoothed, stretch=1)


@cache
def _error(approximation: Formula, teacher: int, m: int, overlap: float) -> float:
    """The root mean square error under the teacher's distribution, relative to that of Υ."""
    phi, weights = quadrature.nodes(teacher, overlap, steps_of=m)
    point = {"m": m, "overlap": overlap, "phi": phi}
    ((_, got, true),) = comparing.both_sides(approximation, numeric.arrays.upsilon, [point])
    return math.sqrt(np.sum(weights * (got - true) ** 2) / np.sum(weights * true**2))


def _poor_at_figure_1(settings: Settings) -> Outcome:
    first, last = (_error(line, 9, 9, 0.99) for line in (FIRST_LINE, cells.smoothed))
    return Outcome(
        min(first, last) > trusted_region.TOLERANCE,
        f"At the values of Figure 1, m = m_B = 9 and R = 0.99, the first line is off by "
        f"{first:.0%} and the last by {last:.0%}.",
    )


def _map(settings: Settings) -> Iterable[Plot]:
    yield error_maps.error_map(
        "map-eq-19",
        r"""The root mean square error of (19), relative to that of $\Upsilon$, both under the
teacher's distribution of $\phi$.""",
        {
            "first line": partial(_error, FIRST_LINE),
            "second and third lines": partial(_error, cells.smoothed),
        },
    )


@claim(
    id="eq-19",
    title="Υ as a smoothed sawtooth",
    statement=r"""Below $R = 1$,
$$\Upsilon(\phi|R,m) \simeq \int_{\mathcal D_\phi}dr\;\Upsilon(r|1,m)\,\mathcal N(\phi|r,1-R^2).$$
""",
    assumptions=r"$\mathcal D_\phi$ is the range of (17), $0 < r < (m+1)/\sqrt m$.",
    scope="Root mean square errors against `numeric.arrays.upsilon`. " + trusted_region.SCOPE,
    rests_on=("eq-17", "weight-independent-of-overlap"),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        f"""Either form of (19) is good to 5% when {trusted_region.REGION}. That asks more than
(16).""",
        _poor_at_figure_1,
    ),
    consequence="The fixed points of most pairs lie well outside that region; see `eq-16`.",
    exhibits=_map,
    printed=(FIRST_LINE, cells.smoothed),
    wrong={"teeth of twice the width": (partial(cells.smoothed, stretch=2),)},
)
def smoothed(forms: tuple[Formula, ...], settings: Settings) -> Outcome:
    errors = []
    for point in trusted_region.points(settings):
        errors.append((max(_error(form, **point) for form in forms), *point.values()))
        if not errors[-1][0] <= trusted_region.TOLERANCE:
            break
    worst, teacher, m, overlap = max(errors)
    return Outcome(
        all(error <= trusted_region.TOLERANCE for error, *_ in errors),
        f"At {len(errors)} points of the region the error reaches {worst:.1%} "
        f"(m_B = {teacher}, m = {m}, R = {overlap:.5f}).",
    )


POINTS = grid(m=(1, 9), overlap=(0.9, 0.99), phi=(0.1, 0.6, 1.9))
AT_POINTS = r"for $m = 1, 9$ and $R = 0.9, 0.99$, to $10^{-12}$."


def _tooth_by_tooth(m: int, overlap: float, phi: float, power: int = 1, first: int = 0) -> float:
    t, weights = quadrature.gauss_nodes(128)
    unit = overlap**power / math.sqrt(m)
    middles = unit * (2 * np.arange(first, m // 2 + 1)[:, None] + 1)
    r = middles + unit * t
    return float(unit * np.sum(((middles - r) * normal(phi, r, 1 - overlap**2)) @ weights))


def _differs_from_the_first_line(settings: Settings) -> Outcome:
    unshrunk = close(partial(_tooth_by_tooth, power=0), FIRST_LINE, POINTS, absolute=1e-12)
    point = grid(m=[9], overlap=[0.99], phi=[1.9])
    printed = close(_tooth_by_tooth, FIRST_LINE, point, relative=0.01, by="the first line")
    return Outcome(
        unshrunk.agrees and not printed.agrees,
        f"{printed.detail} With no factors R the two lines are equal. {unshrunk.detail}",
    )


@claim(
    id="eq-19-line-2",
    title="The smoothed sawtooth, tooth by tooth",
    statement=r"""The approximation (19) continues as
$$\sum_{\ell=0}^{(m-1)/2}\int_{2\ell R/\sqrt m}^{2(\ell+1)R/\sqrt m}
dr\left[\frac{(2\ell+1)R}{\sqrt m} - r\right]\mathcal N(\phi|r,1-R^2).$$""",
    assumptions=r"""The sign is printed as $=$, within a chain that starts with $\simeq$. We read
the line as part of that approximation, with teeth of the paper's period $\phi_T$.""",
    scope=r"""By quadrature, against the first line in closed form, for $m = 1, 9$ and $R = 0.999$,
to $3(1-R)$: the middle of a tooth moves by at most $\sqrt m\,(1-R)$. Also against its own
closed form, """
    + AT_POINTS,
    rests_on=("eq-19", "period"),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        r"""The teeth have been shrunk by a factor $R$, so this line equals the first only as
$R \to 1$. Away from the jumps the two differ at order $1-R^2$.""",
        _differs_from_the_first_line,
    ),
    consequence=r"""Neither line is right at that order. The paper goes on with the second; the map
of (19) shows both.""",
    printed=_tooth_by_tooth,
    wrong={"the sum started at ℓ = 1": partial(_tooth_by_tooth, first=1)},
)
def tooth_by_tooth(formula: Formula, settings: Settings) -> Outcome:
    points = grid(m=(1, 9), overlap=[0.999], phi=(0.3, 0.9, 1.7))
    return all_of(
        close(formula, FIRST_LINE, points, absolute=3e-3, by="the first line of (19)"),
        close(formula, cells.smoothed, POINTS, absolute=1e-12, by="its own closed form"),
    )


def _rescaled(m: int, overlap: float, phi: float, sign: int = -1, power: int = 2) -> float:
    t, weights = quadrature.gauss_nodes(48)
    means = overlap * (np.arange(1, m + 1, 2)[:, None] + sign * t) / math.sqrt(m)
    return float(overlap**power / m * np.sum(normal(phi, means, 1 - overlap**2) @ (weights * t)))


@claim(
    id="eq-19-line-3",
    title="The smoothed sawtooth, rescaled",
    statement=r"""A change of variable turns the second line into
$$\frac{R^2}{m}\int_{-1}^1 dt\;t\sum_{\ell=0}^{(m-1)/2}
\mathcal N\left(\phi\,|\,\frac{R(2\ell+1-t)}{\sqrt m},1-R^2\right).$$""",
    scope="By quadrature, against the second line as printed, in closed form, " + AT_POINTS,
    rests_on=("eq-19-line-2",),
    printed=_rescaled,
    wrong={"+t in the mean": partial(_rescaled, sign=1), "R for R²": partial(_rescaled, power=1)},
)
def rescaled(formula: Formula, settings: Settings) -> Outcome:
    return close(formula, cells.smoothed, POINTS, absolute=1e-12)
