"""The variational argument that leads from (18) to (19)."""

import math
from functools import partial
from typing import Any

import numpy as np

import numeric
from numeric.floats import Floats
from verification.claim import Caveat, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, close, grid
from verification.routes import cells, quadrature
from verification.routes.quadrature import normal


def _domain(m: int, nodes: int) -> tuple[Floats, Floats]:
    """Nodes and weights on the teeth, with no jump inside a panel."""
    t, weights = quadrature.gauss_nodes(nodes)
    centres = np.arange(1, m + 1, 2)[:, None]
    return (centres + t).ravel() / math.sqrt(m), np.tile(weights, len(centres)) / math.sqrt(m)


@claim(
    id="eq-18",
    title="A superposition of Gaussians",
    statement=r"""$\Upsilon$ is to be approximated by a function of the form
$$\tilde\Upsilon(\phi|R,m) = \int dr\;g(r)\,\mathcal N(\phi|r,1-R^2).$$""",
    verdict=Verdict.DEFINITION,
    scope="By quadrature with the teeth (17) as $g$, against our closed form, to $10^{-12}$.",
    implemented_by="verification.routes.cells.smoothed",
    printed=lambda phi, r, overlap: normal(phi, r, 1 - overlap**2),
    wrong={"variance 1 − R": lambda phi, r, overlap: normal(phi, r, 1 - overlap)},
)
def superposition(kernel: Formula, settings: Settings) -> Outcome:
    def integrated(m: int, overlap: float, phi: float) -> Any:
        r, weights = _domain(m, 48)
        return weights @ (numeric.arrays.upsilon(m, 1, r) * kernel(phi, r, overlap))

    points = grid(m=(1, 9), overlap=(0.7, 0.99), phi=(-0.1, 0.6, 1.9))
    return close(integrated, partial(cells.smoothed, stretch=1), points, absolute=1e-12)


DOMAIN = r"""The paper does not say which interval $\mathcal D_\phi$ is. We take that of (17),
$0 < \phi < (m+1)/\sqrt m$."""


def misfit(m: int, overlap: float, trial: Formula, *, factor: float = 0.5) -> float:
    """The paper's ε[g], for the superposition `trial` that g gives."""
    phi, weights = _domain(m, 64)
    return float(factor * weights @ (numeric.arrays.upsilon(m, overlap, phi) - trial(phi)) ** 2)


@claim(
    id="misfit",
    title="The error of the superposition",
    statement=r"""The function $g$ is chosen to minimize
$$\varepsilon[g] = \frac12\int_{\mathcal D_\phi}d\phi\,
\left[\Upsilon(\phi|R,m) - \tilde\Upsilon(\phi|R,m)\right]^2.$$""",
    verdict=Verdict.DEFINITION,
    assumptions=DOMAIN,
    scope=r"""For $g(r) = -r$ and $R = 1$, against $(m+1)(m+2)/(6\sqrt m)$, to a relative
$10^{-12}$.""",
    rests_on=("eq-18",),
    implemented_by="verification.claims.analysis.eq18_superposition.misfit",
    printed=misfit,
    wrong={"no factor 1/2": partial(misfit, factor=1)},
)
def misfit_of_a_line(functional: Formula, settings: Settings) -> Outcome:
    return close(
        lambda m: functional(m, 1, np.negative),
        lambda m: (m + 1) * (m + 2) / (6 * math.sqrt(m)),
        grid(m=(1, 3, 9)),
        relative=1e-12,
    )


def _condition(
    m: int, overlap: float, trial: Formula, r0: float, sign: int = -1, widen: int = 1
) -> float:
    """The integral that has to vanish for every r₀."""
    variance = widen * (1 - overlap**2)
    reach = 9 * math.sqrt(variance)
    low, high = max(0, r0 - reach), min((m + 1) / math.sqrt(m), r0 + reach)
    t, weights = quadrature.gauss_nodes(256)
    phi = (low + high + (high - low) * t) / 2
    residual = quadrature.upsilon(m, overlap, phi) + sign * trial(phi)
    return float((high - low) / 2 * weights @ (residual * normal(phi, r0, variance)))


@claim(
    id="stationary-misfit",
    title="The condition for the best superposition",
    statement=r"""The best $g$ has $\delta\varepsilon/\delta g = 0$, which says that for every $r_0$
$$\int_{\mathcal D_\phi}d\phi\,\left[\Upsilon(\phi|R,m) - \tilde\Upsilon(\phi|R,m)\right]
\mathcal N(\phi|r_0,1-R^2) = 0.$$""",
    assumptions="A best $g$ exists. " + DOMAIN,
    scope=r"""The integral is minus the derivative of $\varepsilon$ when a point mass at $r_0$ is
added to $g$: by central differences, which are exact here, to $10^{-10}$.""",
    rests_on=("misfit",),
    printed=_condition,
    wrong={
        "a plus sign": partial(_condition, sign=1),
        "twice the variance": partial(_condition, widen=2),
    },
)
def stationary(condition: Formula, settings: Settings) -> Outcome:
    def descent(m: int, overlap: float, r0: float) -> float:
        def with_mass(mass: int) -> float:
            return misfit(
                m, overlap, lambda phi: np.sin(phi) + mass * normal(phi, r0, 1 - overlap**2)
            )

        return (with_mass(-1) - with_mass(1)) / 2

    return close(
        lambda m, overlap, r0: condition(m, overlap, np.sin, r0),
        descent,
        grid(m=(3, 9), overlap=(0.7, 0.95), r0=(-0.2, 0.5, 1.9)),
        absolute=1e-10,
    )


NEAR_THE_LIMIT = r"at $R = 1 - 10^{-6}$, for $m = 3, 9$, to $10^{-5}$."


def _teeth_as_weight(m: int, overlap: float, r0: float, factor: float = 1) -> float:
    """The condition, for g = factor × Υ(·|1,m)."""
    return _condition(
        m, overlap, lambda phi: factor * cells.smoothed(m, overlap, phi, stretch=1), r0
    )


NEARLY_ONE = 1 - 1e-6

INSIDE_TEETH = grid(m=(3, 9), r0=(0.2, 0.9, 1.7))


def _is_stationary(condition: Formula, settings: Settings) -> Outcome:
    return close(
        lambda m, r0: condition(m, NEARLY_ONE, r0), lambda m, r0: 0, INSIDE_TEETH, absolute=1e-5
    )


def _not_stationary_by_a_jump(settings: Settings) -> Outcome:
    m, overlaps = 9, (0.99, 0.999, 0.9999)
    left = [_teeth_as_weight(m, r, 2 / math.sqrt(m) + math.sqrt(1 - r**2)) for r in overlaps]
    shares = [abs(value) * math.sqrt(m) / 2 for value in left]
    return Outcome(
        min(shares) > 0.02,
        f"For m = {m}, one standard deviation above the first jump, the condition misses zero by "
        f"{', '.join(f'{share:.0%}' for share in shares)} of a tooth's height at "
        f"R = {', '.join(map(str, overlaps))}.",
    )


INDEPENDENT_OF_OVERLAP = claim(
    id="weight-independent-of-overlap",
    title="The best g is taken not to depend on R",
    statement=r"""The paper assumes that the best $g$ does not depend on $R$, so that the one found
at $R = 1$ serves below it too.""",
    assumptions=DOMAIN,
    scope="Away from the jumps, the $g$ of $R = 1$ still meets the condition " + NEAR_THE_LIMIT,
    rests_on=("stationary-at-one-line-2",),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        r"""It is good only several times $\sqrt{1-R^2}$ away from the jumps. A Gaussian smooths a
jump over that width, whereas $\Upsilon$ rises over the much shorter width $\sqrt m\,(1-R^2)/2$.""",
        _not_stationary_by_a_jump,
    ),
    consequence="This is the main source of the error of (19), whose entry maps it.",
    printed=_teeth_as_weight,
    wrong={"half that g": partial(_teeth_as_weight, factor=0.5)},
)(_is_stationary)

OFF_THE_JUMPS = r"$r_0$ lies in $\mathcal D_\phi$ and not on a jump."


@claim(
    id="stationary-at-one",
    title="That condition at perfect overlap",
    statement=r"""At $R = 1$ the Gaussians become $\delta$'s:
$$0 = \int_{\mathcal D_\phi}d\phi\left[\Upsilon(\phi|1,m) - \int dr\,g_o(r)\,\delta(\phi-r)\right]
\delta(\phi-r_0).$$""",
    assumptions=OFF_THE_JUMPS,
    scope=r"The right side for the trial $g = \sin$, against the condition " + NEAR_THE_LIMIT,
    rests_on=("stationary-misfit",),
    printed=lambda m, g, r0: float(numeric.upsilon(m, 1, r0)) - g(r0),
    wrong={"δ(φ + r)": lambda m, g, r0: float(numeric.upsilon(m, 1, r0)) - g(-r0)},
)
def stationary_at_one(formula: Formula, settings: Settings) -> Outcome:
    damping = math.exp(-(1 - NEARLY_ONE**2) / 2)  # what (18) does to a sine
    return close(
        lambda m, r0: formula(m, math.sin, r0),
        lambda m, r0: _condition(m, NEARLY_ONE, lambda phi: damping * np.sin(phi), r0),
        INSIDE_TEETH,
        absolute=1e-5,
    )


BEST_WEIGHT = claim(
    id="stationary-at-one-line-2",
    title="The best superposition at perfect overlap",
    statement=r"""Hence, at $R = 1$,
$$g_o(r_0) = \Upsilon(r_0|1,m).$$""",
    assumptions=OFF_THE_JUMPS,
    scope="This $g$ makes the condition vanish " + NEAR_THE_LIMIT,
    rests_on=("stationary-at-one",),
    printed=_teeth_as_weight,
    wrong={"the opposite sign": partial(_teeth_as_weight, factor=-1)},
)(_is_stationary)
