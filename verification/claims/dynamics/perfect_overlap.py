"""Section II at R = 1, where (4) is a row of point masses and Υ is a sawtooth; and Figure 1."""

import math
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

import numeric
import symbolic
from verification.claim import (
    Claim,
    Correction,
    Evidence,
    Outcome,
    Section,
    Settings,
    Verdict,
    claim,
)
from verification.claims.dynamics import sawtooth
from verification.claims.dynamics.mixture import mp
from verification.comparing import all_of, classified, close, equal, grid
from verification.exhibits import Plot

Formula = Callable[..., Any]
numerical = partial(claim, section=Section.ANALYSIS, evidence=Evidence.NUMERICAL)
NEARLY_ONE = "0." + "9" * 27


def _atoms(teacher: int, power: float = 0.5, first: int = 1) -> list[tuple[float, float]]:
    """Where each δ of (11) sits, and its mass; δ(aφ − c) has mass 1/a."""
    root, factor = math.sqrt(teacher), teacher**power / 2 ** (teacher - 1)
    return [
        ((2 * k + first) / root, factor * math.comb(teacher, teacher // 2 - k) / root)
        for k in range(teacher // 2 + 1)
    ]


@numerical(
    id="eq-11",
    title="The stability at perfect overlap",
    position=11,
    statement=r"""At $R = 1$,
$$\mathcal P(\phi|m_B) = \frac{\sqrt{m_B}}{2^{m_B-1}}
\sum_{k=0}^{(m_B-1)/2}\binom{m_B}{(m_B-1)/2-k}\,
\delta\left(\sqrt{m_B}\,\phi-(2k+1)\right).$$""",
    verdict=Verdict.HOLDS,
    scope=r"""The mean of $\cos\omega\phi$ against that under (4) at $R = 1 - 10^{-6}$, for
$m_B \le 9$ and $\omega \le 2$, to $2\cdot10^{-5}$.""",
    rests_on=("eq-4",),
    printed=_atoms,
    wrong={
        "no √m_B in front": partial(_atoms, power=0),
        "masses at even multiples": partial(_atoms, first=0),
    },
)
def point_masses(atoms: Formula, settings: Settings) -> Outcome:
    return close(
        lambda teacher, ω: sum(mass * math.cos(ω * at) for at, mass in atoms(teacher)),
        lambda teacher, ω: sawtooth.average(teacher, 1 - 1e-6, lambda phi: np.cos(ω * phi)),
        grid(teacher=(1, 3, 9), ω=(0, 1, 2)),
        absolute=2e-5,
    )


def _staircase(m: int, phi: str, rise: int = 1, shift: int = 0) -> Any:
    root, at = mp.sqrt(m), mp.mpf(phi)
    steps = sum(root * at > 2 * k + shift for k in range(1, m // 2 + 1))
    return (1 + rise * steps) / root - at


def _is_the_limit(formula: Formula, settings: Settings) -> Outcome:
    points = grid(m=(1, 3, 9, 51), phi=("-0.5", "0.05", "0.45", "0.9", "1.732", "2.9", "8"))
    compare = partial(close, formula, points=points, absolute=1e-25, of="Υ")
    return all_of(
        compare(lambda m, phi: numeric.upsilon(m, NEARLY_ONE, phi), by="(7) as R → 1"),
        compare(lambda m, phi: numeric.upsilon(m, 1, phi), by="our function at R = 1"),
    )


def _staircase_claim(number: int, m: str, whose: str) -> Claim:
    def display(rise: str) -> str:
        return rf"""$$\Upsilon(\phi|1,{m}) = \frac{{1}}{{\sqrt{{{m}}}}}\left[1 + {rise}
\sum_{{k=1}}^{{({m}-1)/2}}\Theta\left(\sqrt{{{m}}}\,\phi-2k\right)\right] - \phi.$$"""

    return Claim(
        id=f"eq-{number}",
        title=f"The {whose} function Υ at perfect overlap",
        section=Section.ANALYSIS,
        position=number,
        statement="At $R = 1$,\n" + display(""),
        verdict=Verdict.MISPRINT,
        evidence=Evidence.NUMERICAL,
        scope=r"""Against `numeric.upsilon` at $R = 1$ and again at $R = 1 - 10^{-27}$, for
dilutions up to 51 and $\phi$ from $-0.5$ to 8, to $10^{-25}$.""",
        rests_on=("eq-5", "eq-7"),
        correction=Correction(
            Verdict.MISPRINT,
            rf"Neighbouring levels are $2/\sqrt{{{m}}}$ apart, so the sum needs a factor 2:"
            + "\n"
            + display("2"),
            partial(_staircase, rise=2),
        ),
        consequence="None: (14) and (17) are what the corrected form gives.",
        harmless=True,
        check=_is_the_limit,
        printed=_staircase,
        wrong={"steps at the odd multiples": partial(_staircase, rise=2, shift=1)},
    )


TEACHER_STAIRCASE = _staircase_claim(12, r"m_B", "teacher's")
STUDENT_STAIRCASE = _staircase_claim(13, "m", "student's")


def _on_levels(teacher: int, m: int, first: int = 1) -> list[Any]:
    """Υ(φ | 1, m) at each level of the teacher."""
    return [
        numeric.upsilon(m, 1, (2 * k + first) / mp.sqrt(teacher)) for k in range(teacher // 2 + 1)
    ]


@cache
def _left_side(teacher: int, overlap: str = NEARLY_ONE) -> float:
    """Of (10). At R = 1 itself `numeric` would answer 0 without integrating."""
    return float(numeric.integral(teacher, teacher, teacher, overlap, digits=3))


@numerical(
    id="zero-on-levels",
    title="The left side of (10) vanishes at perfect overlap",
    position=13.1,
    statement=r"""At $R = 1$ the left side of (10) is zero, because
$\Upsilon\left((2k+1)/\sqrt{m_B}\,|\,1,m_B\right) = 0$ for every $k$.""",
    verdict=Verdict.HOLDS,
    assumptions="Υ is the limit of (7), which is (12) with its factor 2.",
    scope=r"""`numeric.upsilon` on the levels, and `numeric.integral` at $R = 1 - 10^{-27}$, for
$m_B \le 15$, to $10^{-25}$.""",
    rests_on=("eq-11", "eq-12"),
    printed=1,
    wrong={"zeros at the even multiples": 2},
)
def zero_on_levels(first: int, settings: Settings) -> Outcome:
    return close(
        lambda teacher: max(map(abs, _on_levels(teacher, teacher, first))),
        lambda teacher: _left_side(teacher),
        grid(teacher=range(1, 16, 2)),
        absolute=1e-25,
        of="the left side of (10)",
        by="quadrature",
    )


@numerical(
    id="zero-on-teacher-levels",
    title="What (10) asks of the student at perfect overlap",
    position=13.2,
    statement=r"""So $R = 1$ solves (10) only if the student's function vanishes on the teacher's
levels too: $\Upsilon\left((2k+1)/\sqrt{m_B}\,|\,1,m\right) = 0$ for every $k$.""",
    verdict=Verdict.HOLDS,
    scope=r"""The condition holds exactly where the drift (8), by quadrature, is still positive at
$R = 1 - 10^{-9}$, for $m_B \le 9$ and $m \le 27$.""",
    rests_on=("eq-10", "zero-on-levels"),
    printed=all,
    wrong={"for one k only": any},
)
def zero_on_teacher_levels(quantifier: Formula, settings: Settings) -> Outcome:
    return classified(
        lambda teacher, m: quantifier(abs(value) < 1e-25 for value in _on_levels(teacher, m)),
        lambda teacher, m: sawtooth.rises_to_one(teacher, m),
        grid(teacher=(1, 3, 5, 9), m=range(1, 28, 2)),
        yes="R = 1 solves (10)",
        no="R = 1 does not solve (10)",
        by="the drift",
    )


@numerical(
    id="jumps",
    title="Where Υ jumps",
    position=16.2,
    statement=r"""At $R = 1$, $\Upsilon(\phi|1,m)$ is discontinuous at $\phi = 2k/\sqrt m$. For
$R < 1$ it is continuous.""",
    verdict=Verdict.HOLDS,
    assumptions="$k$ runs from 1 to $(m-1)/2$, as in (13).",
    scope=r"""Rises of more than $1/\sqrt m$ between points $10^{-3}/\sqrt m$ apart, for $m \le 9$,
at $R = 1$ and $R = 0.99$.""",
    rests_on=("eq-13",),
    printed=lambda m, overlap: list(range(2, m, 2)) if overlap == 1 else [],
    wrong={
        "a jump at φ = 0 too": lambda m, overlap: list(range(0, m, 2)) if overlap == 1 else [],
        "jumps for R < 1 too": lambda m, overlap: list(range(2, m, 2)),
    },
)
def jumps(positions: Formula, settings: Settings) -> Outcome:
    def found(m: int, overlap: float) -> Any:
        scaled = np.arange(-2.0005, m + 3, 0.001)
        rises = np.diff(numeric.arrays.upsilon(m, overlap, scaled / math.sqrt(m)))
        return scaled[:-1][abs(rises) > 1 / math.sqrt(m)].round(2).tolist()

    points = grid(overlap=(0.99, 1), m=(1, 3, 9))
    return equal(positions, found, points, of="the values of √m φ at the jumps", by="a scan of Υ")


def _teeth(m: int, phi: str, open_below: bool = False, open_above: bool = False) -> Any:
    root, at = mp.sqrt(m), mp.mpf(phi)
    edges = [-mp.inf if open_below else 0, *range(2, m, 2), mp.inf if open_above else m + 1]
    return mp.fsum(
        (2 * level + 1) / root - at
        for level in range(m // 2 + 1)
        if (edges[level + 1] - root * at) * (root * at - edges[level]) > 0
    )


TEETH = Claim(
    id="eq-17",
    title="Υ at perfect overlap as a row of teeth",
    section=Section.ANALYSIS,
    position=17,
    statement=r"""At $R = 1$,
$$\Upsilon(\phi|1,m) = \sum_{\ell=0}^{(m-1)/2}\Theta\left[\left(2(\ell+1)-\sqrt m\,\phi\right)
\left(\sqrt m\,\phi-2\ell\right)\right]$$
$$\times\left(\frac{2\ell+1}{\sqrt m}-\phi\right).$$""",
    verdict=Verdict.FALSE,
    evidence=Evidence.NUMERICAL,
    assumptions=r"""The paper has the support of $\mathcal P(\phi|m)$ in mind, and there the formula
is right. It is judged for all $\phi$ because (20) averages it over another distribution, the
teacher's.""",
    scope=TEACHER_STAIRCASE.scope,
    rests_on=("eq-13",),
    correction=Correction(
        Verdict.FALSE,
        r"""This is right for $0 < \phi < (m+1)/\sqrt m$, which covers the support that the paper
has in mind. It gives zero outside, where (20) can need it. The two outer teeth have no end:
$\Upsilon(\phi|1,m) = 1/\sqrt m - \phi$ for all $\phi < 2/\sqrt m$, and
$\sqrt m - \phi$ for all $\phi > (m-1)/\sqrt m$.""",
        partial(_teeth, open_below=True, open_above=True),
    ),
    consequence=r"""A teacher with $m_B \ge m + 4$ has levels beyond the last tooth, and
(22) goes wrong for it. For other teachers there is no effect as $R \to 1$.""",
    check=_is_the_limit,
    printed=_teeth,
    wrong={"only the top tooth extended": partial(_teeth, open_above=True)},
)

FIGURE_M, FIGURE_OVERLAPS = 9, (1, 0.99)


def _figure_1(settings: Settings) -> Iterable[Plot]:
    root = math.sqrt(FIGURE_M)
    scaled = np.linspace(-1, 11, 1200)  # no point falls on a jump
    upsilon = {r: numeric.arrays.upsilon(FIGURE_M, r, scaled / root) for r in FIGURE_OVERLAPS}
    density = numeric.arrays.density(FIGURE_M, 0.99, scaled / root)
    levels = range(1, FIGURE_M + 1, 2)
    masses = [float(weight) for weight in symbolic.level_weights(FIGURE_M)]

    def draw(figure: Figure) -> None:
        upper, lower = figure.subplots(2, sharex=True)
        broken = np.where(np.diff(upsilon[1], prepend=np.inf) > 0, np.nan, upsilon[1])
        upper.plot(scaled, broken, label=r"$\Upsilon(\phi|R,m)$")
        upper.vlines(
            levels, 0, masses, "C1", "--", label=r"$\mathcal{P}(\phi|m)$: heights are the masses"
        )
        upper.plot(levels, masses, "^", color="C1", markersize=5)
        lower.plot(scaled, upsilon[0.99], label=r"$\Upsilon(\phi|R,m)$")
        lower.plot(scaled, density, "--", label=r"$\mathcal{P}(\phi|m)$")
        lower.set(xlabel="φ in units of 1/√m", xticks=range(-1, 12))
        for axes, overlap in zip((upper, lower), FIGURE_OVERLAPS, strict=True):
            axes.axhline(0, color="0.7", linewidth=0.6, zorder=0)
            axes.set_title(f"R = {overlap}", loc="left")
            axes.margins(y=0.12)
            axes.legend(loc="upper right", prop={"math_fontfamily": "cm", "size": 10})

    columns = zip(scaled, upsilon[1], upsilon[0.99], density, strict=True)
    names = ("phi_sqrt_m", "upsilon_at_1", "upsilon_at_0.99", "density_at_0.99")
    yield Plot(
        "figure-1",
        r"""Figure 1 redrawn, for $m = 9$. At $R = 1$ all the probability sits on zeros of
$\Upsilon$; at $R = 0.99$ it spreads over the teeth.""",
        [dict(zip(names, map(float, row), strict=True)) for row in columns]
        + [{"phi_sqrt_m": at, "mass_at_1": mass} for at, mass in zip(levels, masses, strict=True)],
        draw,
        height=4.8,
    )


@numerical(
    id="fig-1",
    title="Figure 1: Υ and the distribution of the stability",
    position=10.5,
    statement=r"""Figure 1 shows $\Upsilon(\phi|R,m)$ and $\mathcal P(\phi|m)$ for $m = 9$. At
$R = 1$ the average on the left of (10) meets only zeros of $\Upsilon$; at $R = 0.99$ it does not.
""",
    verdict=Verdict.HOLDS,
    assumptions="The paper's plotted points are not available, so the caption is what is judged.",
    scope=r"""The mean of $\Upsilon^2$, by `numeric.integral`, is below $10^{-25}$ in the upper
panel only, which is taken at $R = 1 - 10^{-27}$.""",
    rests_on=("eq-4", "eq-7"),
    exhibits=_figure_1,
    printed=lambda overlap: overlap == 1,
    wrong={"only zeros in both panels": lambda overlap: True},
)
def figure_1(meets_only_zeros: Formula, settings: Settings) -> Outcome:
    upper, lower = _left_side(FIGURE_M), _left_side(FIGURE_M, "0.99")
    return Outcome(
        [upper < 1e-25, lower < 1e-25] == list(map(meets_only_zeros, FIGURE_OVERLAPS)),
        f"The mean of Υ² is {upper:.1g} at R = 1 − 1e-27, and {lower:.3g} at R = 0.99.",
    )
