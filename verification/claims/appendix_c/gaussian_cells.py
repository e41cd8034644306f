"""Appendix C up to (42): the integral (20), with (19) put in, as a sum of Gaussian cells."""

import math
from functools import partial
from typing import Any

import numpy as np

import numeric
import symbolic
from verification.claim import Caveat, Claim, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, close, grid
from verification.printed import sawtooth
from verification.printed.mixture import WEIGHTS
from verification.routes import cells, quadrature
from verification.routes.cells import smoothed_integral, sum_of_cells
from verification.routes.quadrature import normal

PAIRS = grid(m1=(1, 3, 25), m2=(1, 7), overlap=(0.6, 0.99))
AGAINST_SMOOTHED = r"""Against (20) with the closed form of (19) in place of $\Upsilon$, at three
triples $(m_B, m_1, m_2)$ and $R = 0.7, 0.95$, to a relative $10^{-9}$."""
TRIPLES = [
    {"teacher": teacher, "m1": m1, "m2": m2, "overlap": overlap}
    for teacher, m1, m2 in [(1, 3, 3), (3, 5, 7), (7, 1, 5)]
    for overlap in (0.7, 0.95)
]


def _equals_smoothed(formula: Formula, settings: Settings) -> Outcome:
    return close(formula, smoothed_integral, TRIPLES, relative=1e-9)


def _triple_integral(teacher: int, m1: int, m2: int, overlap: float, power: int = 4) -> float:
    t, weights = quadrature.gauss_nodes(48)

    def over_t(m: int, phi: Any) -> Any:
        means = overlap / math.sqrt(m) * (np.arange(1, m + 1, 2)[:, None] - t)
        return normal(phi[..., None, None], means, 1 - overlap**2).sum(axis=-2) @ (weights * t)

    z, masses = np.polynomial.hermite_e.hermegauss(60)
    phi = overlap * np.arange(1, teacher + 1, 2)[:, None] / math.sqrt(teacher)
    phi = phi + math.sqrt(1 - overlap**2) * z
    mean = sawtooth.over_levels(
        teacher, (over_t(m1, phi) * over_t(m2, phi)) @ masses / masses.sum()
    )
    return overlap**power / (m1 * m2) * mean


def _differs_from_the_integral(settings: Settings) -> Outcome:
    point = grid(teacher=[1], m1=[3], m2=[3], overlap=[0.99])  # where (16) is met
    outcome = close(
        smoothed_integral,
        numeric.arrays.integral,
        point,
        relative=0.01,
        of="the integral",
        by="quadrature of (20)",
    )
    return Outcome(not outcome.agrees, outcome.detail)


SUBSTITUTED = Claim(
    id="app-c-substitution",
    title="The integral with the smoothed sawtooth put in",
    statement=rf"""Appendix C restates (20) and continues, with an equals sign,
$$\mathcal I_{{m_1,m_2}} = \sum_k w_k\sum_{{\ell_1,\ell_2}}\frac{{R^4}}{{m_1m_2}}
\int_{{-1}}^1 dt_1\,t_1\int_{{-1}}^1 dt_2\,t_2\int d\phi\;\mathcal N(\phi|R\mu_k)
\prod_{{j=1,2}}\mathcal N\left(\phi\,|\,\frac{{R(2\ell_j+1-t_j)}}{{\sqrt{{m_j}}}}\right),$$
where $\ell_j$ runs from 0 to $(m_j-1)/2$ and every variance is $1-R^2$. {WEIGHTS}""",
    scope=AGAINST_SMOOTHED,
    rests_on=("eq-19-line-3", "eq-20", "eq-4"),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        r"""The substitution is done correctly, but (19) is an approximation, so the sign should be
$\simeq$. From here on, Appendix C is about this smoothed integral and no longer about (20).""",
        _differs_from_the_integral,
    ),
    consequence="The error passes into (21), whose entry maps it.",
    check=_equals_smoothed,
    printed=_triple_integral,
    wrong={"R² in place of R⁴": partial(_triple_integral, power=2)},
)

CELLS = Claim(
    id="eq-38",
    title="The integral as a sum of Gaussian cells",
    statement=rf"""The integral over $\phi$ leaves
$$\mathcal I_{{m_1,m_2}} = \sum_k w_k\sum_{{\ell_1,\ell_2}}\frac{{R^2}}{{\sqrt{{m_1m_2}}}}
\int_{{(-1,1)^2}}d\mathbf t\;t_1t_2\,
\mathcal N(\mathbf t|\mathbf t_{{\ell_1,\ell_2,k}};\mathbf\Sigma),$$
with $\mathbf t_{{\ell_1,\ell_2,k}} = (\sqrt{{m_1}}\,\delta_{{\ell_1,k}},
\sqrt{{m_2}}\,\delta_{{\ell_2,k}})$. {WEIGHTS}""",
    assumptions=r"$\mathcal I$ is the smoothed integral of the line before.",
    scope=AGAINST_SMOOTHED,
    rests_on=("app-c-substitution", "eq-39", "eq-42"),
    check=_equals_smoothed,
    printed=sum_of_cells,
    wrong={
        "the Jacobian's square root left out": partial(sum_of_cells, power=1),
        "independent t₁ and t₂": partial(sum_of_cells, correlation=0),
    },
)


@claim(
    id="eq-39",
    title="The distance between two levels",
    statement=r"""The distance from the teacher's level $k$ to the student's level $\ell_j$ is
$$\delta_{\ell_j,k} = \frac{2\ell_j+1}{\sqrt{m_j}} - \frac{2k+1}{\sqrt{m_B}}.$$""",
    verdict=Verdict.DEFINITION,
    scope="Against the exact levels of `symbolic.levels`, to $10^{-14}$.",
    implemented_by="verification.printed.sawtooth.offset",
    printed=sawtooth.offset,
    wrong={"the opposite sign": lambda **point: -sawtooth.offset(**point)},
)
def distance(formula: Formula, settings: Settings) -> Outcome:
    return close(
        formula,
        lambda teacher, m, level, k: float(symbolic.levels(m)[level] - symbolic.levels(teacher)[k]),
        grid(teacher=(3, 7), m=(5, 27), level=range(3), k=range(2)),
        absolute=1e-14,
    )


@claim(
    id="eq-42",
    title="The covariance of a cell",
    statement=r"""The bivariate Gaussian has the covariance
$$\mathbf\Sigma = 2\,\frac{1-R^2}{R^2}\begin{pmatrix} m_1 & \frac12\sqrt{m_1m_2} \\
\frac12\sqrt{m_1m_2} & m_2\end{pmatrix}.$$
(The paper has no equations (40) and (41).)""",
    scope=r"""The density in $\mathbf t$ against the integral over $\phi$ of the three Gaussians, by
quadrature, to a relative $10^{-10}$.""",
    rests_on=("app-c-substitution",),
    printed=sawtooth.covariance,
    wrong={
        "no factor 2": lambda m1, m2, overlap: sawtooth.covariance(m1, m2, overlap) / 2,
        "a negative correlation": partial(sawtooth.covariance, correlation=-0.5),
    },
)
def cell_covariance(formula: Formula, settings: Settings) -> Outcome:
    z, step = np.linspace(-15, 15, 151, retstep=True)

    def integrated(m1: int, m2: int, overlap: float, t1: float, t2: float) -> Any:
        # φ is measured from Rμ_k, and t from the centre of its cell.
        variance, scales = 1 - overlap**2, (overlap / math.sqrt(m1), overlap / math.sqrt(m2))
        means = np.array([[0], [-scales[0] * t1], [-scales[1] * t2]])
        values = normal(z * math.sqrt(variance), means, variance).prod(axis=0)
        return values.sum() * step * math.sqrt(variance) * math.prod(scales)

    return close(
        lambda m1, m2, overlap, t1, t2: cells.bivariate(t1, t2, (0, 0), formula(m1, m2, overlap)),
        integrated,
        [{**pair, **t} for pair in PAIRS for t in grid(t1=(0, 0.3), t2=(-0.2, 0.1))],
        relative=1e-10,
    )


@claim(
    id="app-c-small-covariance",
    title="The covariance is small under (15)",
    statement=r"Under (15), every entry of $\mathbf\Sigma$ is small.",
    assumptions=r"""(15) is taken for the larger of $m_1$ and $m_2$. For (23) that is the teacher's
dilution whenever $m_B > m$.""",
    scope=r"""The largest entry is twice the small parameter of (16) for that dilution, to a
relative $10^{-12}$.""",
    rests_on=("eq-15", "eq-42"),
    printed=max,
    wrong={"(15) for the smaller dilution only": min},
)
def small_covariance(dilution: Formula, settings: Settings) -> Outcome:
    return close(
        lambda m1, m2, overlap: 2 * dilution(m1, m2) * (1 - overlap**2) / overlap**2,
        lambda m1, m2, overlap: sawtooth.covariance(m1, m2, overlap).max(),
        PAIRS,
        relative=1e-12,
    )
