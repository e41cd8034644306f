"""Resonance: the students that can learn a teacher without error, (14) and what surrounds it."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import symbolic
from verification.claim import (
    Caveat,
    Correction,
    Evidence,
    Outcome,
    Section,
    Settings,
    Verdict,
    claim,
)
from verification.claims.dynamics import sawtooth
from verification.comparing import all_of, classified, grid, proved

Formula = Callable[..., Any]
analysis = partial(claim, section=Section.ANALYSIS)

_PAIRS = {"teacher": (1, 3, 5, 9), "student": range(1, 83, 2)}
_PAIRS_SCOPE = r"$m_B = 1, 3, 5, 9$ and odd $m \le 81$"


def _lowest_level_condition(teacher: int, student: int, rise: int = 1, first: int = 1) -> bool:
    """Both sides are positive, so they and the arguments of Θ are compared by their squares."""
    square = Fraction(student, teacher)
    steps = sum(square > (2 * k) ** 2 for k in range(first, student // 2 + 1))
    return square == (1 + rise * steps) ** 2


def _display(rise: str) -> str:
    return rf"""$$\sqrt{{\frac{{m}}{{m_B}}}} = 1 + {rise} \sum_{{k=1}}^{{(m-1)/2}}
\Theta\left(\sqrt{{\frac{{m}}{{m_B}}}} - 2k\right).$$"""


@analysis(
    id="lowest-level-condition",
    title="The condition at the teacher's lowest level",
    position=13.9,
    statement=r"The student's $\Upsilon$ vanishes at the teacher's level $k = 0$ when"
    + _display(""),
    verdict=Verdict.MISPRINT,
    evidence=Evidence.EXACT,
    scope=f"""Whether the equation is satisfied, against whether the student's nearest level
(`symbolic.offsets`) coincides with the teacher's lowest, for {_PAIRS_SCOPE}.""",
    rests_on=("eq-13",),
    correction=Correction(
        Verdict.MISPRINT,
        "It inherits the missing factor 2 of (13):" + _display("2"),
        partial(_lowest_level_condition, rise=2),
    ),
    consequence=r"""As printed, only $m = m_B$ would satisfy it. The paper's next line,
(14), is what the corrected form gives.""",
    harmless=True,
    printed=_lowest_level_condition,
    wrong={"the sum starting at k = 0": partial(_lowest_level_condition, rise=2, first=0)},
)
def lowest_level(condition: Formula, settings: Settings) -> Outcome:
    return classified(
        condition,
        lambda **pair: symbolic.offsets(**pair, capped=True)[0] == 0,
        grid(**_PAIRS),
        yes="Υ(μ₀) = 0",
        no="Υ(μ₀) ≠ 0",
        by="the exact offsets",
    )


def _is_among(ratio: Formula, teacher: int, student: int) -> bool:
    return any(ratio(q) ** 2 * teacher == student for q in range(student))


def _the_printed_condition_excludes_a_resonance(settings: Settings) -> Outcome:
    return Outcome(
        symbolic.is_resonant(1, 9) and not _lowest_level_condition(1, 9),
        "The pair m_B = 1, m = 9 obeys (14), but not the printed equation that (14) is drawn from.",
    )


@analysis(
    id="eq-14",
    title="Perfect learning needs a resonance",
    headline=(
        "Perfect learning is a fixed point exactly at the resonances $m = (2q+1)^2 m_B$. "
        "Proved here in both directions."
    ),
    position=14,
    statement=r"""$R = 1$ solves (10) exactly when, for some whole number $q \ge 0$,
$$\sqrt{\frac{m}{m_B}} = 2q + 1.$$ Otherwise a solution of (10) has $R < 1$.""",
    verdict=Verdict.GAP,
    evidence=Evidence.PROVED,
    implemented_by="symbolic.is_resonant",
    assumptions="That $R = 1$ is a fixed point does not show that learning reaches it.",
    scope=rf"""Both directions, for all odd $m$ and $m_B$. Also against the sign of
the drift (8), by quadrature at $R = 1 - 10^{{-9}}$, for {_PAIRS_SCOPE}.""",
    rests_on=("eq-10", "eq-11", "eq-13", "lowest-level-condition"),
    caveat=Caveat(
        Verdict.GAP,
        r"""The argument needs the factor 2 that (13) lacks. It also treats only the level $k = 0$,
which makes (14) necessary. It is sufficient because the teacher's level $k$ is then the student's
level $\ell$, where $$2\ell + 1 = (2q+1)(2k+1) \le m.$$""",
        _the_printed_condition_excludes_a_resonance,
    ),
    consequence="None: the condition is right, in both directions.",
    harmless=True,
    printed=lambda q: 2 * q + 1,
    wrong={
        "any whole ratio": lambda q: q + 1,
        "only the ratios 1, 5, 9, …": lambda q: 4 * q + 1,
    },
)
def resonance(ratio: Formula, settings: Settings) -> Outcome:
    return all_of(
        proved(symbolic.proofs.resonance(ratio)),
        classified(
            partial(_is_among, ratio),
            sawtooth.rises_to_one,
            grid(**_PAIRS),
            yes="R = 1 is a fixed point",
            no="R = 1 is not a fixed point",
            by="the drift",
        ),
    )


@analysis(
    id="offsets-vanish",
    title="The estimate vanishes at the resonances",
    position=23.1,
    statement=r"""In agreement with (14), $\delta^\star_{m,k} = 0$ if and only if
$$m = (2q+1)^2 m_B, \qquad q \in \mathbb N.$$""",
    verdict=Verdict.MISPRINT,
    evidence=Evidence.PROVED,
    assumptions=r"""$\mathbb N$ starts at 1, as it does after (14), where the paper writes
$\mathbb N \cup \{0\}$. The offsets are to vanish for every $k$; one alone can vanish off a
resonance, as at $m_B = 9$, $m = 1$, $k = 1$.""",
    scope=rf"""Both directions, for all odd $m$ and $m_B$. Also against the pairs at
which `symbolic.estimated_overlap` is 1, for {_PAIRS_SCOPE}.""",
    rests_on=("eq-22", "eq-14"),
    correction=Correction(
        Verdict.MISPRINT,
        r"""The matched student, $q = 0$, belongs to the list: $\delta^\star_{m,k} = 0$ for every
$k$ if and only if $$m = (2q+1)^2 m_B, \qquad q \in \mathbb N \cup \{0\}.$$""",
        lambda q: 2 * q + 1,
    ),
    consequence="None: a slip of notation. The paper uses the case $q = 0$ a few lines earlier.",
    harmless=True,
    printed=lambda q: 2 * (q + 1) + 1,
    wrong={"only the ratios 1, 5, 9, …": lambda q: 4 * q + 1},
)
def offsets_vanish(ratio: Formula, settings: Settings) -> Outcome:
    return all_of(
        classified(
            partial(_is_among, ratio),
            lambda **pair: symbolic.estimated_overlap(**pair) == 1,
            grid(**_PAIRS),
            yes="every offset vanishes",
            no="some offset is not zero",
            by="exact arithmetic",
        ),
        proved(symbolic.proofs.vanishing_offsets(ratio)),
    )
