"""Appendix B from (34): the distribution of the fields, and the teacher's field given φ."""

import math
from functools import partial
from typing import Any

import numpy as np

import numeric
from verification.claim import Claim, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, close, grid
from verification.printed import mixture
from verification.routes.networks import teacher_fields
from verification.routes.quadrature import normal

LARGE = r"$N \to \infty$, with the student's weight off the support spread evenly."
DILUTIONS = (1, 3, 5, 11)


def _transform_of_large_network(formula: Formula, settings: Settings) -> Outcome:
    outside = 10**6

    def exact(m: int, overlap: float, h_hat: float, b_hat: float) -> Any:
        support = np.mean(np.exp(1j * (overlap * h_hat + b_hat) * teacher_fields(m)))
        return support * math.cos(h_hat * math.sqrt((1 - overlap**2) / outside)) ** outside

    points = grid(m=DILUTIONS, overlap=(0.2, 0.7, 0.95), h_hat=(-0.8, 0.3, 2.1), b_hat=(-1.7, 0.6))
    return close(formula, exact, points, absolute=1 / outside)


BY_TRANSFORM = r"""Its Fourier transform against the exact one of a network with $10^6$ equal
weights off the support, for $m \le 11$, to $1/N$."""


def _integrand(
    m: int, overlap: float, h_hat: float, b_hat: float, step: int = 2, halved: int = 1
) -> Any:
    angle = (b_hat + overlap * h_hat) / math.sqrt(m)
    cosines = sum(math.comb(m, k) * math.cos((m - step * k) * angle) for k in range(m // 2 + 1))
    return cosines / 2 ** (m - halved) * math.exp(-(1 - overlap**2) / 2 * h_hat**2)


FOURIER_FORM = Claim(
    id="eq-34",
    title="The fields' distribution as a Fourier integral",
    statement=r"""For odd $m$,
$$\mathcal P(h,b|m) \simeq \frac{1}{2^{m-1}}\sum_{k=0}^{(m-1)/2}\binom mk
\int\frac{d\hat h}{2\pi}\frac{d\hat b}{2\pi}\,e^{-\frac{1-R^2}{2}\hat h^2 - ih\hat h - ib\hat b}
\cos\left[(m-2k)\frac{\hat b+R\hat h}{\sqrt m}\right].$$""",
    assumptions=LARGE,
    scope=BY_TRANSFORM,
    rests_on=("app-b-fields-line-2", "app-b-trace-line-5"),
    check=_transform_of_large_network,
    printed=_integrand,
    wrong={
        "m − k in the cosine": partial(_integrand, step=1),
        "2^m below the bar": partial(_integrand, halved=0),
    },
)


def _atoms(
    m: int,
    overlap: float,
    h_hat: float,
    b_hat: float,
    signs: tuple[int, ...] = (1, -1),
    power: int = 2,
) -> Any:
    """The Fourier transform of the second line, in which each δ leaves one Gaussian."""
    return sum(
        math.comb(m, m // 2 - k)
        * np.exp(1j * (b_hat + overlap * h_hat) * sign * (2 * k + 1) / math.sqrt(m))
        * math.exp(-(1 - overlap**power) * h_hat**2 / 2)
        for k in range(m // 2 + 1)
        for sign in signs
    ) / (2**m)


ATOMS = Claim(
    id="eq-34-line-2",
    title="The joint distribution of the fields",
    statement=r"""With $\mu_k = (2k+1)/\sqrt m$, the integral is
$$\mathcal N(h|Rb,1-R^2)\,\frac{1}{2^m}\sum_{k=0}^{(m-1)/2}\binom{m}{(m-1)/2-k}
\left[\delta(b-\mu_k) + \delta(b+\mu_k)\right].$$""",
    assumptions=LARGE,
    scope=BY_TRANSFORM,
    rests_on=("eq-34",),
    check=_transform_of_large_network,
    printed=_atoms,
    wrong={
        "both δ's at +μ_k": partial(_atoms, signs=(1, 1)),
        "variance 1 − R": partial(_atoms, power=1),
    },
)

BY_COUNTING = r"""Against a sum over the $2^m$ settings of the teacher's inputs, for $m \le 11$ and
$R \le 0.95$, to a relative $10^{-11}$."""


def _counted(m: int, overlap: float, label: int, h: float) -> float:
    """P(σ, h), with one Gaussian for each setting of the teacher's inputs."""
    b = teacher_fields(m)
    return float(np.mean((np.sign(b) == label) * normal(h, overlap * b, 1 - overlap**2)))


@claim(
    id="eq-35",
    title="The label and the student's field",
    statement=rf"""Integrating over $b$ gives
$$\mathcal P(\sigma_{{\mathbf B}},h|m) = \frac{{1}}{{2^m}}{mixture.SUM}{mixture.WEIGHT}\,
\mathcal N(\sigma_{{\mathbf B}}h|R\mu_k,1-R^2).$$""",
    assumptions=LARGE,
    scope=BY_COUNTING,
    rests_on=("eq-34-line-2", "app-b-label"),
    printed=lambda m, overlap, label, h: mixture.density(m, overlap, label * h) / 2,
    wrong={
        "h without the label": lambda m, overlap, label, h: mixture.density(m, overlap, h) / 2,
        "2^(m−1) below the bar": lambda m, overlap, label, h: mixture.density(
            m, overlap, label * h
        ),
    },
)
def label_and_field(formula: Formula, settings: Settings) -> Outcome:
    points = grid(m=DILUTIONS, overlap=(0.2, 0.7, 0.95), label=(-1, 1), h=(-1.0, 0.3, 1.6))
    return close(formula, _counted, points, relative=1e-11)


STABILITIES = grid(m=DILUTIONS, overlap=(0.2, 0.7, 0.95), phi=(-1.0, 0.3, 1.6))


@claim(
    id="eq-36",
    title="From the field to the stability",
    statement=r"""The stability has the density
$$\mathcal P(\phi|m) = \sum_{\sigma_{\mathbf B}=\pm1}\int dh\;\mathcal P(\sigma_{\mathbf B},h|m)\,
\delta(\phi-\sigma_{\mathbf B}h).$$""",
    assumptions=LARGE,
    scope=r"""With $\mathcal P(\sigma_{\mathbf B},h|m)$ summed over the $2^m$ settings of the
teacher's inputs, against `numeric.density`, for $m \le 11$, to a relative $10^{-11}$.""",
    rests_on=("eq-35",),
    printed=lambda joint, phi: joint(1, phi) + joint(-1, -phi),
    wrong={
        "δ(φ − h)": lambda joint, phi: joint(1, phi) + joint(-1, phi),
        "one label only": lambda joint, phi: joint(1, phi),
    },
)
def stability(formula: Formula, settings: Settings) -> Outcome:
    return close(
        lambda m, overlap, phi: formula(partial(_counted, m, overlap), phi),
        numeric.density,
        STABILITIES,
        relative=1e-11,
    )


@claim(
    id="eq-36-line-2",
    title="The density of the stability",
    statement=rf"""The sum over the labels gives (4):
$$\mathcal P(\phi|m) = {mixture.DENSITY}.$$""",
    assumptions=LARGE,
    scope="Against `numeric.density`, " + mixture.AT_POINTS,
    rests_on=("eq-36",),
    printed=mixture.density,
    wrong=mixture.slips(mixture.density),
)
def density(formula: Formula, settings: Settings) -> Outcome:
    return close(formula, numeric.density, mixture.POINTS, relative=1e-25)


def _posterior(m: int, overlap: float, phi: float) -> Any:
    """Bayes' rule: the probability of each setting of the teacher's inputs, given φ."""
    b = teacher_fields(m)
    likelihood = normal(np.sign(b) * phi, overlap * b, 1 - overlap**2)
    return likelihood / likelihood.sum()


def _mass(m: int, overlap: float, phi: float, odd: int, half: float = 0.5, **slips: bool) -> Any:
    terms = [term for _, term in mixture.components(m, overlap, phi, **slips)]
    return half * terms[abs(odd) // 2] / sum(terms)


@claim(
    id="app-b-posterior",
    title="The teacher's field given the stability",
    statement=rf"""By Bayes' rule,
$$\mathcal P(b|\phi,m) = \frac12\,\frac{{\mathcal N(\phi|R|b|,1-R^2){mixture.SUM}{mixture.WEIGHT}\,
\delta(|b|-\mu_k)}}{{{mixture.SUM}{mixture.WEIGHT}\,{mixture.COMPONENT}}}.$$""",
    assumptions=LARGE,
    scope=r"The mass at each $b = \pm\mu_k$. " + BY_COUNTING,
    rests_on=("eq-34-line-2", "eq-35"),
    printed=_mass,
    wrong={"no factor 1/2": partial(_mass, half=1)} | mixture.slips(_mass),
)
def posterior(formula: Formula, settings: Settings) -> Outcome:
    def counted(m: int, overlap: float, phi: float, odd: int) -> Any:
        return _posterior(m, overlap, phi) @ np.isclose(teacher_fields(m), odd / math.sqrt(m))

    points = grid(m=(5, 7), overlap=(0.2, 0.95), phi=(-1.0, 0.3, 1.6), odd=(-5, -1, 1, 3))
    return close(formula, counted, points, relative=1e-11)


@claim(
    id="eq-37",
    title="The mean of the teacher's field, as an integral",
    statement=r"""The quantity that (3) needs is
$$\langle|b|\rangle_{b|\phi,m} = \int db\;|b|\,\mathcal P(b|\phi).$$""",
    verdict=Verdict.DEFINITION,
    assumptions=LARGE,
    scope=r"""With the posterior counted over the $2^m$ settings of the teacher's inputs, against
`numeric.upsilon` plus $R\phi$, for $m \le 11$, to a relative $10^{-11}$.""",
    rests_on=("app-b-posterior",),
    implemented_by="numeric.upsilon",
    printed=abs,
    wrong={"b in place of |b|": lambda b: b, "b² in place of |b|": np.square},
)
def mean_as_integral(of_field: Formula, settings: Settings) -> Outcome:
    return close(
        lambda m, overlap, phi: _posterior(m, overlap, phi) @ of_field(teacher_fields(m)),
        lambda m, overlap, phi: float(numeric.upsilon(m, overlap, phi)) + overlap * phi,
        STABILITIES,
        relative=1e-11,
    )


@claim(
    id="eq-37-line-2",
    title="The mean of the teacher's field",
    statement=rf"""The integral gives (5):
$$\langle|b|\rangle_{{b|\phi,m}} = {mixture.MEAN_FIELD}.$$""",
    assumptions=LARGE,
    scope=BY_COUNTING,
    rests_on=("eq-37",),
    printed=mixture.mean_field,
    wrong=mixture.slips(mixture.mean_field),
)
def mean_field(formula: Formula, settings: Settings) -> Outcome:
    return close(
        formula,
        lambda m, overlap, phi: _posterior(m, overlap, phi) @ abs(teacher_fields(m)),
        STABILITIES,
        relative=1e-11,
    )
