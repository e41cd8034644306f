"""The Introduction's order parameters, residual error and optimal amplitude."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import sympy

import numeric
from symbolic.proofs.steps import Steps, identity, named, positive, proof
from verification.claim import Evidence, Outcome, Section, Settings, Verdict, claim
from verification.claims.dynamics.networks import SMALL_NETWORKS, Network, cube
from verification.claims.dynamics.one_step import PHI, B, F, Q, R, overlap_rate
from verification.comparing import close, grid, proved

Formula = Callable[..., Any]
holding = partial(
    claim, section=Section.INTRODUCTION, verdict=Verdict.HOLDS, evidence=Evidence.NUMERICAL
)


def _parameters(network: Network, root: float = 0.5) -> tuple[Any, ...]:
    student, teacher, inputs = network.student, network.teacher, cube(network.size)
    length_j, length_b = (student @ student) ** root, (teacher @ teacher) ** root
    return (
        inputs @ student / length_j,
        inputs @ teacher / length_b,
        student @ student / network.size,
        teacher @ student / (length_b * length_j),
    )


@holding(
    id="order-parameters",
    title="The fields, the length and the overlap",
    position=2.5,
    statement=r"""The problem is described by
$$h = \frac{\mathbf J\cdot\mathbf S}{|\mathbf J|},\quad
b = \frac{\mathbf B\cdot\mathbf S}{|\mathbf B|},\quad Q = \frac{\mathbf J\cdot\mathbf J}{N},\quad
R = \frac{\mathbf B\cdot\mathbf J}{|\mathbf B||\mathbf J|},$$
and by the stability $\phi = \sigma_{\mathbf B}h$, with $\sigma_{\mathbf B}$ the sign of $b$.""",
    verdict=Verdict.DEFINITION,
    implemented_by="verification.claims.dynamics.networks.Network",
    assumptions="The paper calls $Q$ a normalized length; it is the square of one.",
    scope=r"""Over all inputs of four small networks, $h$ and $b$ have variance 1 and covariance
$R$, and $\mathbf J\cdot\mathbf S$ has variance $NQ$, to $10^{-12}$.""",
    printed=_parameters,
    wrong={"squared lengths below the bars": partial(_parameters, root=1)},
)
def order_parameters(parameters: Formula, settings: Settings) -> Outcome:
    def ratio(network: Network, moment: str) -> float:
        h, b, q, overlap = parameters(network)
        raw = cube(network.size) @ network.student
        products = {"h²": h * h, "b²": b * b, "hb/R": h * b / overlap}
        return float(np.mean(products.get(moment, raw**2 / (network.size * q))))

    points = grid(network=SMALL_NETWORKS, moment=("h²", "b²", "hb/R", "(J·S)²/NQ"))
    return close(ratio, lambda **_: 1, points, absolute=1e-12)


@holding(
    id="residual-error",
    title="The residual error",
    position=3.4,
    statement=r"""The residual error is the limit of the learning curve:
$$e_g^\star = \lim_{\alpha\to\infty}e_g(\alpha).$$""",
    verdict=Verdict.DEFINITION,
    implemented_by="numeric.fixed_point",
    scope=r"""`numeric.curve` at $\alpha = 10^4$ against `numeric.fixed_point`, for
$m_B = 1, 7$ and $m = 3, 13$, to a relative $10^{-7}$.""",
    rests_on=("eq-3",),
    printed=10_000,
    wrong={"the curve at α = 10": 10},
)
def residual_error(alpha: int, settings: Settings) -> Outcome:
    return close(
        lambda teacher, student: numeric.curve(teacher, student, [alpha]).error[0],
        lambda teacher, student: numeric.fixed_point(teacher, student, digits=10).error,
        grid(teacher=(1, 7), student=(3, 13)),
        relative=1e-7,
    )


@proof(
    r"Maximizing at each $\phi$ maximizes the average over $\phi$.",
    r"The best rate does not depend on $Q$, so by the comparison theorem for differential "
    r"equations its solution $R(\alpha)$ lies above that of every other rule.",
)
def _maximizes(best: Any) -> Steps:
    yield identity(
        r"Write $b$ for $\langle|b|\rangle_{b|\phi}$. Any amplitude $F$ falls short of the "
        r"stated one, in the quantity that (3) averages, by",
        overlap_rate(best) - overlap_rate(F),
        R / (2 * Q) * (F - best) ** 2,
    )
    yield positive("This is a square, times", R / (2 * Q))
    yield identity(
        "Call that quantity $r(F)$. At the stated amplitude it is free of $Q$:",
        named(r"r\left({0}\right)", overlap_rate)(best),
        (B - R * PHI) ** 2 / (2 * R),
    )


@holding(
    id="optimal-amplitude",
    title="The optimal amplitude in general",
    position=3.6,
    statement=r"""The amplitude whose learning curve falls fastest is
$$F_{\mathrm{op}} = \frac{\sqrt Q}{R}\left[\langle|b|\rangle_{b|\phi} - R\phi\right].$$""",
    evidence=Evidence.PROVED,
    assumptions=r"""$R > 0$. The rivals are rules of the form (2) whose amplitude depends on the
example through $\phi$ alone. The student has to be told $R$.""",
    scope="By completing the square in (3).",
    rests_on=("eq-3",),
    printed=sympy.sqrt(Q) / R * (B - R * PHI),
    wrong={
        "Q in place of √Q": Q / R * (B - R * PHI),
        "φ in place of Rφ": sympy.sqrt(Q) / R * (B - PHI),
    },
)
def optimal_amplitude(best: Any, settings: Settings) -> Outcome:
    return proved(_maximizes(best))
