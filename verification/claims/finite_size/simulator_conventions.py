"""What our simulator does where the paper leaves it open."""

import numpy as np

import simulation
from symbolic.teachers import INFINITE
from verification.claim import Evidence, Outcome, Settings, claim
from verification.comparing import Formula, close, grid
from verification.routes.experiments import SAFE_MARGIN

SIZE = 10_001
TOLERANCE = 0.002
"""The step also changes |J| by a relative φ/N, and φ is of order 1."""


@claim(
    id="zero-overlap-step",
    title="At zero overlap the simulator takes a Hebb step",
    statement=r"""Our convention: rule (6) divides by $R$, and for $R < 0$ it would lead away from
the teacher. While $R \le 0$ our runs take $F = \sqrt Q$ instead. From $R = 0$, with $m_B = 1$, one
such step raises the overlap to $1/N$.""",
    evidence=Evidence.STATISTICAL,
    scope=rf"""The mean of 8 first steps at $N = {SIZE}$, for $m = 1, 9, \infty$, to
{TOLERANCE:.1%}. {SAFE_MARGIN}""",
    rests_on=("eq-2", "eq-6"),
    implemented_by="simulation.learn",
    printed=lambda size: 1 / size,
    wrong={"a step away from the teacher": lambda size: -1 / size},
)
def zero_overlap_step(overlap: Formula, settings: Settings) -> Outcome:
    def simulated(student: int | str) -> float:
        seed = settings.seed_for("zero overlap")
        runs = simulation.learn(1, student, SIZE, [1], range(8), seed, start=0)
        return float(np.cos(np.pi * runs.error).mean())

    return close(
        lambda student: overlap(SIZE),
        simulated,
        grid(student=(1, 9, INFINITE)),
        relative=TOLERANCE,
        of="the overlap",
        by="simulation",
    )
