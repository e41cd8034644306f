"""A teacher with unequal weights needs more than the overlap."""

from collections.abc import Callable
from functools import cache

import numeric
import simulation
from verification.claim import Evidence, Outcome, Settings, claim
from verification.comparing import close, grid
from verification.routes.experiments import SAFE_MARGIN
from verification.routes.few_inputs import error_if_parallel

SIZE, RUNS, ALPHA = 801, 48, 8

type Weights = tuple[int, ...]


@cache
def _simulated(settings: Settings, weights: Weights, student: int) -> float:
    teacher, seed = numeric.Teacher(weights=weights), settings.seed_for("unequal weights")
    runs = simulation.learn(teacher, student, SIZE, [ALPHA * SIZE], range(RUNS), seed)
    return float(runs.error.mean())


@cache
def _predicted(weights: Weights, student: int) -> float:
    return float(numeric.curve(numeric.Teacher(weights=weights), student, ALPHA).error[0])


@claim(
    id="unequal-weights",
    title="Unequal weights need an order parameter each",
    statement=(
        "Our finding: if the teacher's weights differ, the student does not stay parallel to it, "
        "and (8) with that teacher's levels fails. For the weights $(2,1,1,1)$, $m=7$ and "
        r"$\alpha=8$ it gives an error of 0.0585. The flow with one order parameter for each "
        "distinct weight gives 0.0692, and networks follow it."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        f"Two teachers, with {RUNS} runs each at $N={SIZE}$. The mean error must be within 5% of "
        f"the prediction. {SAFE_MARGIN}"
    ),
    rests_on=("eq-8",),
    implemented_by="numeric.curve",
    printed=_predicted,
    wrong={
        "the scalar equation (8)": lambda weights, m: error_if_parallel(weights, m, ALPHA),
        "the weights are all equal": lambda weights, m: _predicted((1,) * len(weights), m),
    },
)
def unequal_weights(predicted: Callable[[Weights, int], float], settings: Settings) -> Outcome:
    return close(
        lambda weights, student: predicted(weights, student),
        lambda weights, student: _simulated(settings, weights, student),
        grid(weights=[(2, 1, 1, 1), (3, 1, 1, 1, 1)], student=[7]),
        relative=0.05,
        of="the error",
        by="simulation",
    )
