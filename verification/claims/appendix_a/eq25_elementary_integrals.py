"""Appendix A's integral over a half-line, and its values (25) to (27) on one or two waves.

As printed these integrals exist only as distributions. Here a factor exp(−σ²η̂²/2) makes them
converge. It blurs each δ to width σ, far less than the spacing of the frequencies that are tried.
"""

from functools import cache, partial
from typing import Any

import numpy as np

from numeric.floats import Floats
from verification.claim import Outcome, Settings, Verdict, claim
from verification.claims.appendix_a.families import (
    B_DEFINITION,
    C_DEFINITION,
    FIRST,
    LATER,
    MEASURE,
    ODD,
    even_integrand,
    odd_integrand,
)
from verification.comparing import Formula, close, grid
from verification.routes import waves
from verification.routes.quadrature import damped_integral
from verification.routes.waves import cos, step

_TOLERANCE = 1e-8
_QUADRATURE = r"""The double integral is made convergent by a factor $e^{-\hat\eta^2/200}$ and done
by quadrature, to $10^{-8}$"""


@cache
def _measure(A: int, B: int, second: Formula, sign: int = -1, period: float = 2 * np.pi) -> complex:
    """∫𝒟 cos(Aη̂) second(Bη̂), from the definition."""
    return damped_integral(
        lambda eta, hat: np.exp(sign * 1j * eta * hat) * np.cos(A * hat) * second(B * hat) / period
    )


@claim(
    id="app-a-measure",
    title="The integral over a half-line",
    statement=r"""$$\int \mathcal D(\mu, \hat\mu)\,f = \frac{1}{2\pi} \int_0^\infty d\mu
\int_{-\infty}^\infty d\hat\mu\,e^{-i\mu\hat\mu} f(\mu, \hat\mu).$$""",
    verdict=Verdict.DEFINITION,
    assumptions=r"A delta function at the end of the half-line counts half: $\Theta(0) = 1/2$.",
    scope=rf"""{_QUADRATURE}; against the exact rule that the other claims use, on
$\cos(A\hat\mu) \sin(B\hat\mu)$ for $A, B \le 2$.""",
    implemented_by="verification.routes.waves.half_line",
    printed=_measure,
    wrong={
        "the other sign in the exponent": partial(_measure, sign=1),
        "π for 2π": partial(_measure, period=np.pi),
    },
)
def measure(integral: Formula, settings: Settings) -> Outcome:
    return close(
        partial(integral, second=np.sin),
        lambda A, B: complex(waves.half_line(waves.cos(A) * waves.sin(B))),
        grid(A=range(3), B=range(3)),
        absolute=_TOLERANCE,
    )


B_0 = FIRST.integrand(
    id="app-a-b0",
    title="The integral b₀",
    statement=rf"""In units of $\sqrt m$, the bracket with no sine is
$$b_0^m = {MEASURE} \cos^m \hat\eta.$$""",
    verdict=Verdict.DEFINITION,
    rests_on=("app-a-squares",),
    printed=lambda m, n: cos() ** m,
    wrong={"cos(mη̂)": lambda m, n: cos(m)},
)

B_N = LATER.integrand(
    id="app-a-bn",
    title="The integrals bₙ",
    statement=f"The brackets with an even power of the sine are {B_DEFINITION}",
    verdict=Verdict.DEFINITION,
    rests_on=("app-a-squares",),
    printed=even_integrand,
    wrong={"the cosine to the power m − n": partial(even_integrand, lost=1)},
)

C_N = ODD.integrand(
    id="app-a-cn",
    title="The integrals cₙ",
    statement=f"The brackets with an odd power of the sine are {C_DEFINITION}",
    verdict=Verdict.DEFINITION,
    rests_on=("app-a-squares",),
    printed=odd_integrand,
    wrong={"the cosine to the power m − 2n": partial(odd_integrand, extra=1)},
)


def _integrates_a_sine(formula: Formula, settings: Settings) -> Outcome:
    """Check a line of (25) that is still an integral, against the exact rule."""
    return close(
        formula,
        lambda A: complex(waves.half_line(waves.sin(A))),
        grid(A=(1, 2, 3)),
        absolute=_TOLERANCE,
    )


def _two_exponentials(A: int) -> complex:
    def integrand(eta: Floats, hat: Floats) -> Any:
        return np.exp(-1j * hat * eta) * (np.exp(1j * hat * A) - np.exp(-1j * hat * A))

    return -1j / (4 * np.pi) * damped_integral(integrand)


_SINE = r"\int \mathcal D(\eta, \hat\eta) \sin(A\hat\eta)"
_BOTH = r"\int_0^\infty d\eta \int_{-\infty}^\infty d\hat\eta"
_ONE_WAVE = f"{_QUADRATURE}, for $A = 1, 2, 3$."

EQ_25 = claim(
    id="eq-25",
    title="The integral of a sine",
    statement=rf"""For $A > 0$, $${_SINE} = -\frac{{i}}{{4\pi}} {_BOTH}\,e^{{-i\hat\eta\eta}}
\left[e^{{i\hat\eta A}} - e^{{-i\hat\eta A}}\right].$$""",
    scope=_ONE_WAVE,
    rests_on=("app-a-measure",),
    printed=_two_exponentials,
    wrong={"no factor i": lambda A: _two_exponentials(A) / 1j},
)(_integrates_a_sine)


def _shifted_exponentials(A: int) -> complex:
    def integrand(eta: Floats, hat: Floats) -> Any:
        return np.exp(-1j * hat * (eta - A)) - np.exp(-1j * hat * (eta + A))

    return -1j / (4 * np.pi) * damped_integral(integrand)


EQ_25_LINE_2 = claim(
    id="eq-25-line-2",
    title="The sine: exponents combined",
    statement=rf"""$${_SINE} = -\frac{{i}}{{4\pi}} {_BOTH}
\left[e^{{-i\hat\eta(\eta - A)}} - e^{{-i\hat\eta(\eta + A)}}\right].$$""",
    scope=_ONE_WAVE,
    rests_on=("eq-25",),
    printed=_shifted_exponentials,
    wrong={"the two shifts exchanged": lambda A: _shifted_exponentials(-A)},
)(_integrates_a_sine)


def _is_the_sine_integral(formula: Formula, settings: Settings) -> Outcome:
    """Check a line of (25) that is in closed form, against quadrature."""
    return close(
        lambda A: complex(formula(A)),
        lambda A: _measure(0, A, np.sin),
        grid(A=(1, 2, 3)),
        absolute=_TOLERANCE,
    )


EQ_25_LINE_3 = claim(
    id="eq-25-line-3",
    title="The sine: step functions",
    statement=rf"$${_SINE} = -\frac{{i}}{{2}} \left[\Theta(A) - \Theta(-A)\right].$$",
    scope=_ONE_WAVE,
    rests_on=("eq-25-line-2",),
    printed=lambda A: -0.5j * (step(A) - step(-A)),
    wrong={"the two steps exchanged": lambda A: -0.5j * (step(-A) - step(A))},
)(_is_the_sine_integral)

EQ_25_LINE_4 = claim(
    id="eq-25-line-4",
    title="The sine: its value",
    statement=rf"For $A > 0$, $${_SINE} = -\frac{{i}}{{2}}.$$",
    scope=_ONE_WAVE,
    rests_on=("eq-25-line-3",),
    printed=lambda A: -0.5j,
    wrong={"+i/2": lambda A: 0.5j},
)(_is_the_sine_integral)


def _is_the_integral(second: Formula, formula: Formula, settings: Settings) -> Outcome:
    return close(
        lambda A, B: complex(formula(A, B)),
        partial(_measure, second=second),
        grid(A=(1, 2), B=(0, 1, 2)),
        absolute=_TOLERANCE,
    )


_TWO_WAVES = f"{_QUADRATURE}, for $A = 1, 2$ and $B = 0, 1, 2$."
_HALF_AT_ZERO = r"$\Theta(0) = 1/2$, which the paper does not state. It is needed at $A = B$."


def _four_steps(A: int, B: int, signs: tuple[int, ...], at_zero: Any = None) -> Any:
    arguments = (A + B, A - B, -A + B, -A - B)
    return sum(sign * step(x, at_zero) for sign, x in zip(signs, arguments, strict=True)) / 4


_COSINES = r"\int \mathcal D(\eta, \hat\eta) \cos(A\hat\eta) \cos(B\hat\eta)"

EQ_26 = claim(
    id="eq-26",
    title="The integral of two cosines",
    statement=rf"""For $A > 0$ and $B \ge 0$, $${_COSINES}$$
$$= \frac14 \left[\Theta(A+B) + \Theta(-A-B) + \Theta(A-B) + \Theta(-A+B)\right].$$""",
    assumptions=_HALF_AT_ZERO,
    scope=_TWO_WAVES,
    rests_on=("app-a-measure",),
    printed=partial(_four_steps, signs=(1, 1, 1, 1)),
    wrong={"Θ(0) = 1": partial(_four_steps, signs=(1, 1, 1, 1), at_zero=1)},
)(partial(_is_the_integral, np.cos))

EQ_26_LINE_2 = claim(
    id="eq-26-line-2",
    title="Two cosines: the value",
    statement=rf"$${_COSINES} = \frac12.$$",
    scope=_TWO_WAVES,
    rests_on=("eq-26",),
    printed=lambda A, B: 0.5,
    wrong={"1/4": lambda A, B: 0.25},
)(partial(_is_the_integral, np.cos))

_MIXED = r"\int \mathcal D(\eta, \hat\eta) \cos(A\hat\eta) \sin(B\hat\eta)"

EQ_27 = claim(
    id="eq-27",
    title="The integral of a cosine and a sine",
    statement=rf"""For $A > 0$ and $B \ge 0$, $${_MIXED}$$
$$= -\frac{{i}}{{4}} \left[\Theta(A+B) - \Theta(A-B) + \Theta(-A+B) - \Theta(-A-B)\right].$$""",
    scope=_TWO_WAVES,
    rests_on=("app-a-measure",),
    printed=lambda A, B: -1j * _four_steps(A, B, (1, -1, 1, -1)),
    wrong={"the middle signs exchanged": lambda A, B: -1j * _four_steps(A, B, (1, 1, -1, -1))},
)(partial(_is_the_integral, np.sin))

EQ_27_LINE_2 = claim(
    id="eq-27-line-2",
    title="A cosine and a sine: the value",
    statement=rf"$${_MIXED} = -\frac{{i}}{{2}}\,\Theta(B-A).$$",
    assumptions=_HALF_AT_ZERO,
    scope=_TWO_WAVES,
    rests_on=("eq-27",),
    printed=lambda A, B: -0.5j * step(B - A),
    wrong={
        "Θ(A − B)": lambda A, B: -0.5j * step(A - B),
        "Θ(0) = 0": lambda A, B: -0.5j * step(B - A, 0),
    },
)(partial(_is_the_integral, np.sin))
