"""Appendix B up to (34): the student's form, and the average over inputs that it allows."""

import math
from collections import Counter
from functools import partial
from typing import Any

import numpy as np

import symbolic
from numeric.floats import Floats
from verification.claim import Evidence, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, close, equal, grid
from verification.routes import cube
from verification.routes.networks import SMALL_NETWORKS, Network
from verification.routes.quadrature import normal

TRACE = (
    r"\left\langle \exp\left(i\hat h\,\frac{\mathbf J\cdot\mathbf S}{|\mathbf J|}"
    r" + i\hat b\,\frac{\mathbf B\cdot\mathbf S}{|\mathbf B|}\right)\right\rangle_{\mathbf S}"
)


@claim(
    id="app-b-label",
    title="The label is fixed by the teacher's field",
    statement=r"""The label and the two fields have the joint distribution
$$\mathcal P(\sigma_{\mathbf B},h,b|m) = \Theta(\sigma_{\mathbf B}b)\,\mathcal P(h,b|m).$$""",
    evidence=Evidence.EXACT,
    scope="Counts over all 512 inputs of a network with integer weights, $m = 3$ and $N = 9$.",
    printed=lambda label, b: label * b > 0,
    wrong={"the step in b alone": lambda label, b: b > 0, "a fair coin": lambda label, b: 0.5},
)
def label(step: Formula, settings: Settings) -> Outcome:
    inputs = cube.inputs(9).astype(int)
    h, b = (inputs @ np.arange(9, 0, -1)).tolist(), inputs[:, :3].sum(axis=1).tolist()
    pairs = Counter(zip(h, b, strict=True))
    triples = Counter(zip(np.sign(b).tolist(), h, b, strict=True))
    return equal(
        lambda label, h, b: step(label, b) * pairs[h, b],
        lambda label, h, b: triples[label, h, b],
        grid(label=(-1, 1), h=sorted(set(h)), b=sorted(set(b))),
    )


SMALL = "Four networks with $m \\le 7$, $N \\le 11$ and uneven weights, to $10^{-12}$."


@claim(
    id="app-b-fields",
    title="The distribution of the two fields",
    statement=r"""The fields are distributed as the inputs make them:
$$\mathcal P(h,b|m) = \left\langle \delta\left(h - \frac{\mathbf J\cdot\mathbf S}{|\mathbf J|}
\right)
\delta\left(b - \frac{\mathbf B\cdot\mathbf S}{|\mathbf B|}\right)\right\rangle_{\mathbf S}.$$
""",
    verdict=Verdict.DEFINITION,
    scope="The share of all inputs at each level of $|b|$, against the weights in (4). " + SMALL,
    implemented_by="verification.routes.networks.Network.fields",
    printed=lambda network: network.fields[1],
    wrong={"b not divided by |B|": lambda network: cube.inputs(network.size) @ network.teacher},
)
def fields(teacher_field: Formula, settings: Settings) -> Outcome:
    def share(network: Network, k: int) -> float:
        level = (2 * k + 1) / math.sqrt(network.m)
        return float(np.isclose(abs(teacher_field(network)), level).mean())

    return close(
        share,
        lambda network, k: float(symbolic.level_weight(network.m, k)),
        [{"network": net, "k": k} for net in SMALL_NETWORKS for k in range(net.m // 2 + 1)],
        absolute=1e-12,
    )


def _fourier_kernel(field: float, conjugate: Floats) -> Any:
    return np.exp(-1j * conjugate * field) / (2 * np.pi)


@claim(
    id="app-b-fields-line-2",
    title="The same distribution as a Fourier integral",
    statement=rf"""Writing each $\delta$ as an integral gives
$$\mathcal P(h,b|m) = \int\frac{{d\hat h}}{{2\pi}}\,e^{{-i\hat hh}}
\int\frac{{d\hat b}}{{2\pi}}\,e^{{-i\hat bb}}\,{TRACE}.$$""",
    scope="Both sides smoothed with a unit Gaussian, the right one by quadrature. " + SMALL,
    rests_on=("app-b-fields",),
    printed=_fourier_kernel,
    wrong={"no factors of 2π": lambda field, conjugate: np.exp(-1j * conjugate * field)},
)
def fourier_form(kernel: Formula, settings: Settings) -> Outcome:
    conjugate, step = np.linspace(-9, 9, 61, retstep=True)

    def by_integral(network: Network, h: float, b: float) -> Any:
        # For each input the double integral is a product of two single ones.
        first, second = (
            np.exp(1j * np.outer(values, conjugate) - conjugate**2 / 2) @ kernel(at, conjugate)
            for values, at in zip(network.fields, (h, b), strict=True)
        )
        return np.mean(first * second) * step**2

    return close(
        by_integral,
        lambda network, h, b: np.mean(
            normal(h, network.fields[0], 1) * normal(b, network.fields[1], 1)
        ),
        grid(network=SMALL_NETWORKS, h=(-0.4, 1.1), b=(0.7,)),
        absolute=1e-12,
    )


def _support(network: Network, step_at_zero: float = 0, edge: int = 1) -> Floats:
    j = np.arange(1, network.size + 1)
    return math.sqrt(network.size / network.m) * np.heaviside(network.m + edge - j, step_at_zero)


@claim(
    id="app-b-support",
    title="The teacher reads the first m inputs",
    statement=r"""The teacher may be taken as
$[\mathbf B]_j = \sqrt{N/m}\;\Theta(m+1-j)$, and the student as
$[\mathbf J]_j \simeq \mathcal J\,\Theta(m+1-j) + \varepsilon_j$.""",
    assumptions=r"""Here $\Theta(0)$ has to be 0, whereas Appendix A needs $\frac12$. Any student
can be written in this form; that its $\varepsilon_j$ are small and independent is the subject of
`gaussian-ansatz`.""",
    scope="Against the diluted teacher of the Introduction. " + SMALL,
    printed=_support,
    wrong={
        "Θ(0) = 1/2, as in Appendix A": partial(_support, step_at_zero=0.5),
        "Θ(m − j)": partial(_support, edge=0),
    },
)
def support(weights: Formula, settings: Settings) -> Outcome:
    return close(
        lambda network, j: weights(network)[j - 1],
        lambda network, j: network.teacher[j - 1],
        [{"network": net, "j": j} for net in SMALL_NETWORKS for j in range(1, net.size + 1)],
        absolute=1e-12,
    )


NETWORKS = grid(network=SMALL_NETWORKS)


def _shared_weight(network: Network, sign: int = -1, power: float = 0.5) -> float:
    return float(network.overlap / network.m**power + sign * network.mean_noise / network.length)


@claim(
    id="app-b-shared-weight",
    title="The student's weight on the support",
    statement=r"""With $\bar\varepsilon = \sum_{j\le m}\varepsilon_j/m$,
$$\frac{\mathcal J}{|\mathbf J|} = \frac{R}{\sqrt m} - \frac{\bar\varepsilon}{|\mathbf J|}.$$""",
    scope="With $R$ computed from the two vectors. " + SMALL,
    rests_on=("app-b-support",),
    printed=_shared_weight,
    wrong={
        "a plus sign": partial(_shared_weight, sign=1),
        "R/m": partial(_shared_weight, power=1),
    },
)
def shared_weight(formula: Formula, settings: Settings) -> Outcome:
    return close(formula, lambda network: network.shared / network.length, NETWORKS, absolute=1e-12)


@claim(
    id="app-b-deviations",
    title="The deviations on the support sum to zero",
    statement=r"""The variables
$$\varphi_j = \frac{\varepsilon_j - \bar\varepsilon}{|\mathbf J|}$$
satisfy $\sum_{j\le m}\varphi_j = 0$.""",
    scope=SMALL,
    printed=lambda network: network.deviations,
    wrong={
        "the mean taken over all N weights": lambda network: (
            (network.noise[: network.m] - network.noise.mean()) / network.length
        )
    },
)
def deviations(formula: Formula, settings: Settings) -> Outcome:
    return close(
        lambda network: formula(network).sum(), lambda network: 0, NETWORKS, absolute=1e-12
    )


def _outside_weight(network: Network, sign: int = -1) -> float:
    return float(1 - network.overlap**2 + sign * np.sum(network.deviations**2))


@claim(
    id="app-b-outside-weight",
    title="The student's weight off the support",
    statement=r"""What is left of the student's length lies off the support:
$$\sum_{j>m}\frac{\varepsilon_j^2}{|\mathbf J|^2} = 1 - R^2 - \sum_{j=1}^m\varphi_j^2.$$""",
    scope=SMALL,
    rests_on=("app-b-shared-weight", "app-b-deviations"),
    printed=_outside_weight,
    wrong={
        "a plus sign before the last sum": partial(_outside_weight, sign=1),
        "no last sum": partial(_outside_weight, sign=0),
    },
)
def outside_weight(formula: Formula, settings: Settings) -> Outcome:
    return close(formula, lambda network: np.sum(network.outside**2), NETWORKS, absolute=1e-12)
