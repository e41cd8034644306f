"""Appendix A up to the sum of squares: from counting neighbours to integrals of waves."""

import math
from fractions import Fraction
from functools import cache, partial
from itertools import combinations

import numpy as np
import sympy
from gmpy2 import comb, mpq

import symbolic
from verification.claim import Evidence, Outcome, Settings, claim
from verification.comparing import Formula, close, equal, equal_to_each, grid
from verification.printed.series import SHARES
from verification.routes import cube
from verification.routes.waves import cos, half_line, opposite_signs, sin, step


@claim(
    id="app-a-neighbours",
    title="Counting the neighbours",
    statement=r"""A neighbour at distance $P$ is made by flipping the entries in a set $I_P$ of $P$
indices, so that $\sum_{j \in I_P} \Theta(-S_j S_j') = P$. There are $\binom{N}{P}$ of them.""",
    evidence=Evidence.EXACT,
    scope=r"Against a count over every input, for $N = 8$ and every $P$.",
    rests_on=("neighbourhood",),
    printed=math.comb,
    wrong={"indices drawn in order": math.perm},
)
def neighbours(count: Formula, settings: Settings) -> Outcome:
    return equal(
        lambda size, flips: count(size, flips),
        lambda size, flips: int((cube.distances(size)[0] == flips).sum()),
        grid(size=[8], flips=range(9)),
    )


def _eq_24(m: int, size: int, flips: int, flipped: int = -1, unused: int = 0) -> sympy.Expr:
    """The hatted variables are in units of √m, which leaves the sign of μμ′ alone."""
    weights = [1] * m + [unused] * (size - m)
    integrand = sum(
        math.prod(cos(b, flipped * b if j in chosen else b) for j, b in enumerate(weights))
        for chosen in combinations(range(size), flips)
    )
    return opposite_signs(integrand) / math.comb(size, flips)


@claim(
    id="eq-24",
    title="The sensitivity as a Fourier integral",
    statement=r"""With the fields $\mu = \mathbf B \cdot \mathbf S/\sqrt N$ and $\mu' = \mathbf B
\cdot \mathbf S'/\sqrt N$ brought in by delta functions,
$$d_P^N = \binom{N}{P}^{-1} \int \frac{d\mu\,d\hat\mu}{2\pi}\,\frac{d\mu'\,d\hat\mu'}{2\pi}\,
\Theta(-\mu\mu')\,e^{-i(\mu\hat\mu + \mu'\hat\mu')}$$
$$\times \sum_{I_P} \prod_{j \in I_P} \cos\left(\frac{\hat\mu - \hat\mu'}{\sqrt N} B_j\right)
\prod_{j \notin I_P} \cos\left(\frac{\hat\mu + \hat\mu'}{\sqrt N} B_j\right).$$""",
    evidence=Evidence.EXACT,
    assumptions=r"The vector $\mathbf w$ in the paper's definition of $\mu$ is the teacher.",
    scope=r"""The cosines are multiplied out and each wave is integrated exactly; against
`symbolic.finite_sensitivity` for $m \le 5$, $N = 5, 6$ and $P \le 5$.""",
    rests_on=("eq-1", "app-a-neighbours"),
    printed=_eq_24,
    wrong={
        "a plus sign in both cosines": partial(_eq_24, flipped=1),
        "weights off the support as large as on it": partial(_eq_24, unused=1),
    },
)
def fourier_integral(formula: Formula, settings: Settings) -> Outcome:
    points = grid(m=(1, 3, 5), size=(5, 6), flips=range(6))
    return equal_to_each(formula, [symbolic.finite_sensitivity], points)


def _hypergeometric(m: int, n: int, size: int, flips: int, choices: bool = True) -> Fraction:
    ways = math.comb(size - m, flips - n) * (math.comb(m, n) if choices else 1)
    return Fraction(ways, math.comb(size, flips))


@claim(
    id="app-a-flip-count",
    title="How many flips hit the teacher",
    statement=r"""The share of the sets $I_P$ that contain $n$ of the teacher's $m$ indices is
$$\binom{m}{n} \binom{N-m}{P-n} \binom{N}{P}^{-1}.$$""",
    evidence=Evidence.EXACT,
    scope=r"Against a list of all the sets, for $N = 8$, odd $m \le 7$, and every $n \le P$.",
    printed=_hypergeometric,
    wrong={"no choice of the n indices": partial(_hypergeometric, choices=False)},
)
def flip_count(formula: Formula, settings: Settings) -> Outcome:
    def counted(m: int, n: int, size: int, flips: int) -> Fraction:
        hits = np.array([sum(j < m for j in chosen) for chosen in combinations(range(size), flips)])
        return Fraction(int((hits == n).sum()), len(hits))

    points = grid(m=(1, 3, 5, 7), n=range(8), size=[8], flips=range(9))
    return equal(formula, counted, (point for point in points if point["n"] <= point["flips"]))


@claim(
    id="app-a-flip-limit",
    title="Flips become independent",
    statement=r"""As $N \to \infty$ with $p = P/N$ fixed,
$$\binom{N}{P}^{-1} \binom{N-m}{P-n} \to p^n (1-p)^{m-n}.$$""",
    scope=r"""Against the exact ratio at $N = 24000$, for $m \le 5$, every $n$ and three values of
$p$. The tolerance is $m(m-1)/(2N)$ at $m = 5$, which bounds the difference between drawing with
and without replacement.""",
    printed=lambda m, n, p: p**n * (1 - p) ** (m - n),
    wrong={"p and 1 − p exchanged": lambda m, n, p: p ** (m - n) * (1 - p) ** n},
)
def flip_limit(formula: Formula, settings: Settings) -> Outcome:
    size = 24_000

    def ratio(m: int, n: int, p: Fraction) -> mpq:
        flips = int(p * size)
        return mpq(comb(size - m, flips - n), comb(size, flips))

    points = grid(m=(1, 3, 5), n=range(6), p=SHARES[1::4])
    allowed = (point for point in points if point["n"] <= point["m"])
    return close(formula, ratio, allowed, absolute=math.comb(5, 2) / size)


def _is_the_sensitivity(formula: Formula, settings: Settings) -> Outcome:
    points = grid(m=cube.dilutions(settings), p=SHARES)
    return equal_to_each(formula, [symbolic.sensitivity], points)


_AT_EVERY_SHARE = f"""Each wave is integrated exactly; against `symbolic.sensitivity` for
{cube.DILUTIONS}, at more values of $p$ than the degree, so for all $p$."""


@cache
def _flipping(m: int, n: int) -> sympy.Expr:
    return opposite_signs(cos(1, -1) ** n * cos(1, 1) ** (m - n))


def _binomial_mixture(m: int, p: Fraction, first: int = 0) -> sympy.Expr:
    chances = (math.comb(m, n) * p**n * (1 - p) ** (m - n) for n in range(first, m + 1))
    return sum(_flipping(m, n) * chance for n, chance in enumerate(chances))


BINOMIAL_MIXTURE = claim(
    id="app-a-limit-integral",
    title="The Fourier integral in the limit",
    statement=r"""In that limit (24) becomes
$$d^{(m)}(p) = \int \frac{d\mu\,d\hat\mu}{2\pi}\,\frac{d\mu'\,d\hat\mu'}{2\pi}\,
\Theta(-\mu\mu')\,e^{-i(\mu\hat\mu + \mu'\hat\mu')}$$
$$\times \sum_{n=0}^m \binom{m}{n} p^n (1-p)^{m-n}
\cos^n\left(\frac{\hat\mu - \hat\mu'}{\sqrt m}\right)
\cos^{m-n}\left(\frac{\hat\mu + \hat\mu'}{\sqrt m}\right).$$""",
    evidence=Evidence.EXACT,
    scope=_AT_EVERY_SHARE,
    rests_on=("eq-24", "app-a-flip-count", "app-a-flip-limit"),
    printed=_binomial_mixture,
    wrong={"the probabilities shifted by one": partial(_binomial_mixture, first=1)},
)(_is_the_sensitivity)


@claim(
    id="app-a-step-product",
    title="The step function of a product",
    statement=r"$$\Theta(ab) = \Theta(a)\Theta(b) + \Theta(-a)\Theta(-b).$$",
    evidence=Evidence.EXACT,
    assumptions=r"$\Theta(0) = 1/2$, if $a$ or $b$ may be 0. For odd $m$ the fields never are.",
    scope="All nine combinations of signs, on which alone both sides depend.",
    printed=lambda a, b: step(a) * step(b) + step(-a) * step(-b),
    wrong={"only the first term": lambda a, b: step(a) * step(b)},
)
def step_product(formula: Formula, settings: Settings) -> Outcome:
    return equal(formula, lambda a, b: step(a * b), grid(a=(-1, 0, 1), b=(-1, 0, 1)))


@cache
def _bracket(m: int, n: int) -> sympy.Expr:
    return half_line(cos() ** (m - n) * sin() ** n)


def _sum_of_squares(
    m: int, p: Fraction, factor: int = 2, square: Formula = lambda z: z**2
) -> sympy.Expr:
    return factor * sum(
        square(_bracket(m, n)) * math.comb(m, n) * (1 - 2 * p) ** n for n in range(m + 1)
    )


SUM_OF_SQUARES = claim(
    id="app-a-squares",
    title="The sensitivity as a sum of squares",
    statement=r"""The two fields then separate:
$$d^{(m)}(p) = 2 \sum_{n=0}^m \binom{m}{n} (1-2p)^n \left[\int \mathcal D(\mu, \hat\mu)\,
\cos^{m-n}\frac{\hat\mu}{\sqrt m}\,\sin^n\frac{\hat\mu}{\sqrt m}\right]^2.$$""",
    evidence=Evidence.EXACT,
    scope=_AT_EVERY_SHARE,
    rests_on=("app-a-limit-integral", "app-a-step-product", "app-a-measure"),
    printed=_sum_of_squares,
    wrong={
        "no factor 2": partial(_sum_of_squares, factor=1),
        "the square of the modulus": partial(_sum_of_squares, square=lambda z: abs(z) ** 2),
    },
)(_is_the_sensitivity)
