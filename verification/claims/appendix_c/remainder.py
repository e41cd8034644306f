"""The end of Appendix C: the size of what is dropped, and the Gaussian integral that is left."""

import math
from functools import cache, partial
from itertools import product

import numpy as np

import symbolic
from numeric.floats import Floats
from verification import comparing
from verification.claim import Claim, Correction, ErrorSize, Outcome, Settings, Verdict, claim
from verification.claims.appendix_c.gaussian_cells import PAIRS
from verification.comparing import Formula, close, grid
from verification.printed import sawtooth
from verification.printed.mixture import WEIGHTS
from verification.routes import cells
from verification.routes.cells import sum_of_cells
from verification.routes.quadrature import normal


def _nearest(teacher: int, m1: int, m2: int, k: int) -> sawtooth.Pair:
    levels = sawtooth.nearest_level(teacher, m1, k), sawtooth.nearest_level(teacher, m2, k)
    return sawtooth.centre(teacher, m1, m2, levels, k)


@cache
def _other_cells(m1: int, m2: int, overlap: float) -> float:
    sigma, nearest = sawtooth.covariance(m1, m2, overlap), _nearest(1, m1, m2, 0)
    terms = product(range(m1 // 2 + 1), range(m2 // 2 + 1))
    centres = (sawtooth.centre(1, m1, m2, levels, 0) for levels in terms)
    return sum(cells.cell(centre, sigma) for centre in centres if centre != nearest)


def _eigenvalue(m1: int, m2: int, overlap: float, root: int = 1, cross: int = 1) -> float:
    spread = math.sqrt(m1**2 + m2**2 - cross * m1 * m2)
    return (1 - overlap**2) / overlap**2 * (m1 + m2 + root * spread)


def _is_bounded(remainder: Formula, order: Formula, settings: Settings) -> Outcome:
    def stated(m1: int, m2: int, overlap: float) -> float:
        epsilon = min(abs(math.sqrt(m) - 2) for m in (m1, m2))  # the nearest edge is at √m φ = 2
        return float(order(epsilon, _eigenvalue(m1, m2, overlap)))

    def ratios_at(m1: int, m2: int) -> list[float]:
        points = grid(m1=[m1], m2=[m2], overlap=overlaps)
        return [abs(true) / got for _, got, true in comparing.both_sides(stated, remainder, points)]

    overlaps = 0.999, 0.9997, 0.99988
    ratios = {pair: ratios_at(*pair) for pair in [(3, 3), (3, 5), (5, 5)]}
    (m1, m2), worst = max(ratios.items(), key=lambda entry: max(entry[1]))
    return Outcome(
        all(series == sorted(series, reverse=True) for series in ratios.values()),
        f"At m_B = 1, m₁ = {m1}, m₂ = {m2} the remainder is "
        f"{', '.join(f'{value:.2g}' for value in worst)} times its stated order at "
        f"R = {', '.join(map(str, overlaps))}.",
    )


remainder_claim = partial(
    Claim,
    scope=r"""By quadrature, for $m_B = 1$ and $m_j = 3, 5$. The ratio of the remainder to
its stated order must not grow as $R$ goes from 0.999 to 0.99988.""",
    correction=Correction(
        Verdict.MISPRINT,
        r"""The exponent needs the Gaussian's factor $\frac12$:
$$O\left(\exp\left[-\frac{\epsilon^2}{2\lambda_{\max}}\right]\right),$$
with $\epsilon$ the smaller of the two distances to the edge.""",
        lambda epsilon, eigenvalue: math.exp(-(epsilon**2) / (2 * eigenvalue)),
    ),
    cause="app-c-neighbours",
    consequence=r"The remainder still vanishes faster than any power of $1 - R^2$.",
    harmless=True,
    printed=lambda epsilon, eigenvalue: math.exp(-(epsilon**2) / eigenvalue),
    wrong={"ε = 1/2": lambda epsilon, eigenvalue: math.exp(-1 / (8 * eigenvalue))},
)

OTHER_CELLS = remainder_claim(
    id="app-c-error-order",
    title="The size of the other cells",
    statement=r"""No cell with $\mathbf n \ne 0$ contributes more than
$$O\left(\exp\left[-\frac{\epsilon^2}{\lambda_{\max}}\right]\right),$$
where $\lambda_{\max}$ is the larger eigenvalue of $\mathbf\Sigma$.""",
    assumptions=r"""The sum is over all the other cells of (38). The printed exponent suits the
diagonal neighbours, which are the nearest ones in the printed range of $\mathbf n$. We read the
paper's $\epsilon \sim 1 - |t^\star_j|$ as an equality. If it is meant only up to a constant
factor, the printed order stands.""",
    rests_on=("app-c-neighbours", "app-c-epsilon", "app-c-eigenvalue"),
    check=partial(_is_bounded, _other_cells),
)


@claim(
    id="app-c-eigenvalue",
    title="The largest eigenvalue of the covariance",
    statement=r"""The larger eigenvalue of $\mathbf\Sigma$ is
$$\lambda_{\max} = \frac{1-R^2}{R^2}\left[m_1 + m_2 + \sqrt{m_1^2 + m_2^2 - m_1m_2}\right],$$
which is small under (15).""",
    scope=r"Against a numerical eigenvalue of (42), for $m_j \le 25$, to a relative $10^{-12}$.",
    rests_on=("eq-42", "app-c-small-covariance"),
    printed=_eigenvalue,
    wrong={
        "the smaller root": partial(_eigenvalue, root=-1),
        "−2m₁m₂ under the root": partial(_eigenvalue, cross=2),
    },
)
def eigenvalue(formula: Formula, settings: Settings) -> Outcome:
    return close(
        formula,
        lambda **pair: np.linalg.eigvalsh(sawtooth.covariance(**pair)).max(),
        PAIRS,
        relative=1e-12,
    )


def _whole_plane(teacher: int, m1: int, m2: int, overlap: float) -> float:
    """The largest cells of (38), each integrated by quadrature over all of its Gaussian."""
    sigma = sawtooth.covariance(m1, m2, overlap)
    reach = 1 + 9 * math.sqrt(sigma.max())
    nearest = (_nearest(teacher, m1, m2, k) for k in range(teacher // 2 + 1))
    integrals = [cells.cell(centre, sigma, half_side=reach) for centre in nearest]
    return overlap**2 / math.sqrt(m1 * m2) * sawtooth.over_levels(teacher, integrals)


@cache
def _all_that_is_dropped(m1: int, m2: int, overlap: float) -> float:
    return sum_of_cells(1, m1, m2, overlap) - _whole_plane(1, m1, m2, overlap)


WHOLE_PLANE = remainder_claim(
    id="app-c-whole-plane",
    title="The largest cell extended to the plane",
    statement=rf"""To the same accuracy, the square can be replaced by the plane:
$$\mathcal I_{{m_1,m_2}} \simeq \sum_k w_k\,\frac{{R^2}}{{\sqrt{{m_1m_2}}}}\int_{{\mathbb R^2}}
d\mathbf t\;t_1t_2\,\mathcal N(\mathbf t|\mathbf t^\star_k;\mathbf\Sigma)$$
$$+ O\left(\exp\left[-\frac{{\epsilon^2}}{{\lambda_{{\max}}}}\right]\right).$$
{WEIGHTS}""",
    assumptions=r"$\mathcal I$ is the smoothed integral (38), and $m_B \le m_j + 2$. "
    r"$\epsilon$ is read as in `app-c-error-order`.",
    rests_on=("app-c-split", "app-c-inside", "app-c-error-order"),
    check=partial(_is_bounded, _all_that_is_dropped),
)


def _conditioned(
    m1: int, m2: int, overlap: float, t1: float, t2: float, power: float = 0, narrow: float = 1.5
) -> Floats:
    first, second = (m**power * float(symbolic.offsets(1, m)[0]) for m in (m1, m2))
    scale = (1 - overlap**2) / overlap**2
    mean = first + math.sqrt(m1 / m2) / 2 * (t2 - second)
    return normal(t2, second, 2 * m2 * scale) * normal(t1, mean, narrow * m1 * scale)


def _size_of_the_unscaled_mean() -> ErrorSize:
    printed = float(symbolic.offsets(1, 3)[0])
    return ErrorSize(
        "At $m_B = 1$ and $m_2 = 3$, the mean of $t_2$", printed, _nearest(1, 3, 3, 0)[1]
    )


@claim(
    id="app-c-last-display",
    title="The bivariate Gaussian as two single ones",
    statement=r"""With $s = (1-R^2)/R^2$, the integral over the plane is done one variable at a
time, with $\mathcal N(\mathbf t|\mathbf t^\star_k;\mathbf\Sigma)$ written as
$$\mathcal N\left(t_2\,|\,\delta^\star_{m_2,k};\,2m_2s\right)$$
$$\times\,\mathcal N\left(t_1\,|\,\delta^\star_{m_1,k}
+ \frac12\sqrt{\frac{m_1}{m_2}}\,(t_2-\delta^\star_{m_2,k});\,\frac32m_1s\right).$$""",
    scope=r"""Against the bivariate density, for $m_B = 1$ and $m_j \le 13$, to a relative
$10^{-11}$.""",
    rests_on=("app-c-whole-plane", "eq-42", "eq-44"),
    error_size=_size_of_the_unscaled_mean,
    correction=Correction(
        Verdict.MISPRINT,
        r"""The means are $t^\star_j = \sqrt{m_j}\,\delta^\star_{m_j,k}$, as in (44):
$$\mathcal N\left(t_2\,|\,t^\star_2;\,2m_2s\right)\mathcal N\left(t_1\,|\,t^\star_1
+ \frac12\sqrt{\frac{m_1}{m_2}}\,(t_2-t^\star_2);\,\frac32m_1s\right).$$""",
        partial(_conditioned, power=0.5),
    ),
    consequence="None: the next line is what the corrected means give.",
    harmless=True,
    printed=_conditioned,
    wrong={"the variance of t₁ not narrowed": partial(_conditioned, power=0.5, narrow=2)},
)
def conditioned(formula: Formula, settings: Settings) -> Outcome:
    return close(
        formula,
        lambda m1, m2, overlap, t1, t2: cells.bivariate(
            t1, t2, _nearest(1, m1, m2, 0), sawtooth.covariance(m1, m2, overlap)
        ),
        grid(m1=(3, 13), m2=(3, 7), overlap=[0.9], t1=(0, -0.6), t2=(0, 0.7)),
        relative=1e-11,
        of="the density",
        by="the bivariate Gaussian",
    )


@claim(
    id="app-c-last-display-line-2",
    title="The Gaussian integral gives (21)",
    statement=rf"""The integral over the plane gives
$$1 - R^2\left[1 - \sum_k w_k\,\delta^\star_{{m_1,k}}\,\delta^\star_{{m_2,k}}\right].$$
{WEIGHTS}""",
    assumptions="The means in the line before are corrected.",
    scope=r"""`symbolic.estimated_integral` against quadrature over the plane, for dilutions up to
7, to a relative $10^{-10}$.""",
    rests_on=("app-c-last-display",),
    printed=lambda **point: float(symbolic.estimated_integral(**point)),
    wrong={"the offsets left out": lambda overlap, **_: 1 - overlap**2},
)
def gaussian_moments(formula: Formula, settings: Settings) -> Outcome:
    points = grid(teacher=(1, 3), m1=(3, 7), m2=[5], overlap=(0.8, 0.99))
    return close(formula, _whole_plane, points, relative=1e-10)
