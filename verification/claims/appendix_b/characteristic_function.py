"""Appendix B's five-line display: the characteristic function of the fields h and b."""

import math
from functools import partial
from typing import Any

import numpy as np
import sympy

from verification.claim import Caveat, Claim, Evidence, Outcome, Settings, Verdict, claim
from verification.claims.appendix_b.ansatz import TRACE
from verification.comparing import Formula, close, equal, grid
from verification.routes.networks import SMALL_NETWORKS, Network


def _equals_the_average(formula: Formula, settings: Settings) -> Outcome:
    def average(network: Network, h_hat: float, b_hat: float) -> Any:
        return np.mean(np.exp(1j * (h_hat * network.fields[0] + b_hat * network.fields[1])))

    points = grid(network=SMALL_NETWORKS, h_hat=(-0.8, 0.3, 2.1), b_hat=(-1.7, 0.6))
    return close(formula, average, points, absolute=1e-12)


exact_line = partial(
    Claim,
    scope="""Against the average over all $2^N$ inputs of four networks with $m \\le 7$,
$N \\le 11$ and uneven weights, at six points $(\\hat h, \\hat b)$, to $10^{-12}$.""",
    check=_equals_the_average,
)


def _by_input(network: Network, h_hat: float, b_hat: float, mean: float = 0.5) -> Any:
    angles = h_hat * network.student / network.length + b_hat * network.teacher / math.sqrt(
        network.size
    )
    return np.prod(mean * (np.exp(1j * angles) + np.exp(-1j * angles)))


BY_INPUT = exact_line(
    id="app-b-trace",
    title="The average factorizes over the inputs",
    statement=rf"""The inputs are independent, so
$${TRACE}$$
equals
$$\prod_{{j=1}}^N \frac12\sum_{{S=\pm1}}\exp\left[i\left(\frac{{\hat h[\mathbf J]_j}}
{{|\mathbf J|}} + \frac{{\hat b[\mathbf B]_j}}{{|\mathbf B|}}\right)S\right].$$""",
    printed=_by_input,
    wrong={"no factor 1/2": partial(_by_input, mean=1)},
)


def _cosines(network: Network, h_hat: float, b_hat: float, power: float = 0.5) -> Any:
    inside = h_hat * (network.shared + network.noise[: network.m]) / network.length
    return np.prod(np.cos(inside + b_hat / network.m**power)) * np.prod(
        np.cos(h_hat * network.outside)
    )


COSINES = exact_line(
    id="app-b-trace-line-2",
    title="The average as a product of cosines",
    statement=r"""The average equals
$$\prod_{j=1}^m\cos\left(\hat h\,\frac{\mathcal J+\varepsilon_j}{|\mathbf J|}
+ \frac{\hat b}{\sqrt m}\right)
\prod_{j>m}\cos\left(\frac{\hat h\varepsilon_j}{|\mathbf J|}\right).$$""",
    rests_on=("app-b-trace", "app-b-support"),
    printed=_cosines,
    wrong={"m in place of √m": partial(_cosines, power=1)},
)


def _centred(network: Network, h_hat: float, b_hat: float, deviation: int = 1) -> Any:
    inside = (h_hat * network.overlap + b_hat) / math.sqrt(
        network.m
    ) + deviation * h_hat * network.deviations
    return np.prod(np.cos(inside)) * np.prod(np.cos(h_hat * network.outside))


CENTRED = exact_line(
    id="app-b-trace-line-3",
    title="The product in terms of the overlap",
    statement=r"""The average equals
$$\prod_{j=1}^m\cos\left(\frac{\hat hR+\hat b}{\sqrt m} + \hat h\varphi_j\right)
\prod_{j>m}\cos\left(\frac{\hat h\varepsilon_j}{|\mathbf J|}\right).$$""",
    rests_on=("app-b-trace-line-2", "app-b-shared-weight"),
    printed=_centred,
    wrong={
        "the deviations left out": partial(_centred, deviation=0),
        "the deviations subtracted": partial(_centred, deviation=-1),
    },
)


@claim(
    id="app-b-trace-line-4",
    title="Each cosine expanded",
    statement=r"""With $a = (\hat hR+\hat b)/\sqrt m$, the first product is
$$\cos^m a\,\prod_{j=1}^m\left[1 - \hat h\varphi_j\tan a + O(\varphi_j^2)\right]$$
and the second is
$$\exp\left(-\frac{\hat h^2}{2}\sum_{j>m}\frac{\varepsilon_j^2}{|\mathbf J|^2}\right)
\left[1 + O\left(\sum_{j>m}\frac{\varepsilon_j^4}{|\mathbf J|^4}\right)\right].$$""",
    evidence=Evidence.EXACT,
    assumptions=r"$\hat h$ and $\hat b$ are fixed, and $\cos a \ne 0$.",
    scope="Symbolic Taylor coefficients of one factor of each product, below the stated order.",
    rests_on=("app-b-trace-line-3",),
    printed=lambda a, x: (1 - x * sympy.tan(a), sympy.exp(-(x**2) / 2)),
    wrong={
        "a plus sign before the tangent": lambda a, x: (
            1 + x * sympy.tan(a),
            sympy.exp(-(x**2) / 2),
        ),
        "no 1/2 in the exponent": lambda a, x: (1 - x * sympy.tan(a), sympy.exp(-(x**2))),
    },
)
def expanded(factors: Formula, settings: Settings) -> Outcome:
    a, x = sympy.symbols("a x")
    inside, outside = factors(a, x)
    given = {"first": sympy.cos(a) * inside, "second": outside}
    true = {"first": sympy.cos(a + x), "second": sympy.cos(x)}

    def derivative(of: dict[str, Any], product: str, order: int) -> Any:
        return of[product].diff(x, order).subs({x: 0, sympy.tan(a): sympy.sin(a) / sympy.cos(a)})

    points = grid(product=["first"], order=range(2)) + grid(product=["second"], order=range(4))
    return equal(partial(derivative, given), partial(derivative, true), points)


def _limit(
    network: Network, h_hat: float, b_hat: float, power: int = 2, half: float = 0.5
) -> float:
    angle = (h_hat * network.overlap + b_hat) / math.sqrt(network.m)
    return math.cos(angle) ** network.m * math.exp(-half * (1 - network.overlap**power) * h_hat**2)


def _a_remainder_is_missing(settings: Settings) -> Outcome:
    network = Network(1, 2, spread=1.0, shared=3.0)
    gap = abs(
        _limit(network, 3, -3 * network.overlap) - _by_input(network, 3, -3 * network.overlap)
    )
    return Outcome(
        gap > 0.01 and not network.deviations.any(),
        f"With m = 1 the printed remainder is zero. Yet with all the other weight on one input "
        f"(R = {network.overlap:.3f}) the two sides differ by {gap:.2g} at ĥ = 3.",
    )


@claim(
    id="app-b-trace-line-5",
    title="The characteristic function of a large network",
    statement=r"""The average is close to
$$\cos^m\left(\frac{\hat hR+\hat b}{\sqrt m}\right)\exp\left(-\frac{1-R^2}{2}\hat h^2\right)
+ O\left(\sum_{j=1}^m\varphi_j^2\right).$$""",
    scope=r"""Against the exact product for $m = 1, 3, 9$ and $N = 10^2, 10^3, 10^4$. The difference
must stay below $\hat h^2\sum\varphi_j^2 + \hat h^4\sum\varepsilon_j^4/(12|\mathbf J|^4)$.""",
    rests_on=("app-b-trace-line-4", "app-b-deviations", "app-b-outside-weight"),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        r"""The line before has a second remainder, $O(\sum_{j>m}\varepsilon_j^4/|\mathbf J|^4)$,
which is dropped here. The formula is good when that is small too, which means that the weight off
the support is spread over many inputs.""",
        _a_remainder_is_missing,
    ),
    consequence=r"""None as $N \to \infty$ with the weight spread out, when both remainders are of
order $1/N$. The dropped one is what grows in a small network; see `gaussian-ansatz`.""",
    harmless=True,
    printed=_limit,
    wrong={
        "1 − R in the exponent": partial(_limit, power=1),
        "no 1/2 in the exponent": partial(_limit, half=1),
    },
)
def large_network(formula: Formula, settings: Settings) -> Outcome:
    def bound(network: Network, h_hat: float, b_hat: float) -> Any:
        return h_hat**2 * np.sum(network.deviations**2) + h_hat**4 * np.sum(network.outside**4) / 12

    networks = [Network(m, size, size**-0.5) for m in (1, 3, 9) for size in (100, 1000, 10_000)]
    points = grid(network=networks, h_hat=(-0.8, 0.3, 2.1), b_hat=(-1.7, 0.6))
    return close(formula, _by_input, points, absolute=bound, by="the exact product")
