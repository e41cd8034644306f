"""Figure 2: the estimate (23) against the mismatch."""

from verification.claim import Caveat, Outcome, Settings, Verdict, claim
from verification.claims.analysis.eq14_resonance import stops_short_where
from verification.claims.analysis.eq23_residual_error import poor_between_resonances
from verification.comparing import Formula
from verification.figures import figure_2
from verification.printed.sawtooth import eq_23
from verification.routes.survey import RANGE


@claim(
    id="fig-2",
    title="Figure 2: the residual error against the mismatch",
    statement=r"""Figure 2 shows the residual error against $\sqrt{m/m_B}$ for
$m_B = 1, 3, 7$, computed from (23).""",
    assumptions="The paper's plotted points are not available, so they are recomputed from (23).",
    scope=f"The curve must vanish exactly where the true residual error does, for {RANGE}.",
    rests_on=("eq-23", "eq-22", "generalization-error"),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        r"""The zeros, at odd $\sqrt{m/m_B}$, and the slopes beside them are right.
Between them the true curve is a broad arch, without the sharp peaks and dips of (23).""",
        poor_between_resonances,
    ),
    consequence="Read the figure for where the error vanishes, and not for its size.",
    exhibits=figure_2.draw_figure_2,
    printed=eq_23,
    wrong={"zeros at every multiple of m_B": lambda teacher, student: student % teacher},
)
def zeros_of_the_curve(curve: Formula, settings: Settings) -> Outcome:
    return stops_short_where(lambda teacher, student: curve(teacher, student) != 0, settings)
