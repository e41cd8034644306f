"""Why small networks leave the plateau of (10), where they go, and when."""

import math
from collections.abc import Callable, Iterator

import numpy as np

import numeric
from verification.claim import Evidence, Outcome, Settings, claim
from verification.comparing import close, grid
from verification.exhibits import Table
from verification.figures.collapse import leaving_runs, lifetimes
from verification.routes import few_inputs, motion
from verification.routes.experiments import SAFE_MARGIN, Prediction
from verification.routes.long_runs import (
    EXAMPLES,
    RUNS,
    SMALL,
    STUDENTS,
    TIMED,
    TIMED_RUNS,
    LongRuns,
    lifetime,
    long_runs,
)
from verification.routes.survey import final_error, root


@claim(
    id="collapsed-state",
    title="A second fixed point, in which one input holds the stray weight",
    statement=(
        "Our finding: give the student a weight $a$ on one input $s$ that the teacher ignores. "
        r"With $f=F/\sqrt Q$, each weight that is followed apart obeys "
        r"$$\frac{da}{d\alpha}=\langle f\tau s\rangle-a\langle f\phi+f^2/2\rangle.$$ "
        "Besides the root of (10), at $a=0$, this flow often has a stable fixed point at which "
        "$a^2$ is nearly all of $1-R^2$. `ref collapsed-state` gives it."
    ),
    scope=(
        "Against a plain integration of that flow over the corners of the cube, begun with 90% of "
        "the stray weight on one input. Five pairs, of which one falls back to the root of (10); "
        "to a relative $10^{-7}$."
    ),
    rests_on=("eq-10",),
    implemented_by="numeric.collapsed_state",
    printed=final_error,
    wrong={
        "the flow always returns to the root of (10)": root,
        "every student has the state of m = 5": lambda teacher, student: final_error(teacher, 5),
    },
)
def collapsed_state(predicted: Prediction, settings: Settings) -> Outcome:
    return close(
        lambda teacher, student: predicted(teacher, student),
        lambda teacher, student: few_inputs.after_gathering(
            teacher, student, 1.1 * motion.residual_error(teacher, student)
        ),
        [*grid(teacher=[1], student=(5, 7, 13, 21)), *grid(teacher=[3], student=[13])],
        relative=1e-7,
        of="the final error",
        by="the plain flow",
    )


type ByBackground = Callable[[int, str], float]


@claim(
    id="runs-collapse",
    title="Long runs of small networks end in the collapsed state",
    headline=(
        "At finite $N$ the paper's plateau need not last: one ignored input can take the stray "
        "weight, and the error moves to a second fixed point."
    ),
    statement=(
        "Our finding: where the collapsed state exists, a small network leaves the root of (10) "
        "for it. The cause is that the inputs are ±1, and not that $N$ is small: if those that the "
        "teacher ignores are Gaussian, a network of the same size stays on the root."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        f"{RUNS} runs of {EXAMPLES} examples, with $m_B=1$ and $N={SMALL}$, on each background. "
        f"The median late error must be within 2.5% of the prediction. {SAFE_MARGIN}"
    ),
    rests_on=("collapsed-state",),
    exhibits=leaving_runs,
    printed=lambda m, background: (final_error if background == "binary" else root)(1, m),
    wrong={
        "runs stay on the root of (10)": lambda m, background: root(1, m),
        "a small N is enough": lambda m, background: final_error(1, m),
    },
)
def runs_collapse(predicted: ByBackground, settings: Settings) -> Outcome:
    return close(
        lambda student, background: predicted(student, background),
        lambda student, background: np.median(
            long_runs(settings, 1, student, background=background).late_errors
        ),
        grid(student=STUDENTS[settings], background=("binary", "gaussian")),
        relative=0.025,
        of="the late error",
        by="simulation",
    )


def _estimate(student: int, size: int) -> float:
    return numeric.plateau_exits(1, student, size)[0].lifetime


@claim(
    id="plateau-lifetime",
    title="The plateau's lifetime grows exponentially with N",
    statement=(
        "Our finding: each ignored weight diffuses in a potential $N\\Phi$ that the flow gives, "
        "and a run collapses when one of them crosses the barrier. So the mean time on the plateau "
        r"grows as $e^{N\Delta\Phi}$, with $\Delta\Phi=0.064$ for $m_B=1$ and $m=5$. Kramers' "
        "formula gives the exponent to about 20%, and lifetimes up to ten times too short."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        f"{TIMED_RUNS} runs at each size: $m=5$ with $N$ from 41 to 101 (with `--full`, to 141, "
        "and $m=7$ and 21 too). From the smallest size to the largest, the logarithm of the "
        "lifetime must grow as predicted, within 25% plus 0.75 for sampling. Each lifetime must "
        f"lie between a third of the prediction and 20 times it. {SAFE_MARGIN}"
    ),
    rests_on=("runs-collapse",),
    implemented_by="numeric.plateau_exits",
    exhibits=lifetimes,
    printed=_estimate,
    wrong={
        "it grows in proportion to N": lambda m, size: _estimate(m, 71) * size / 71,
        "the barrier is twice as high": lambda m, size: _estimate(m, 2 * size) / 20,
    },
)
def plateau_lifetime(predicted: Callable[[int, int], float], settings: Settings) -> Outcome:
    agrees, details = True, []
    for student, sizes in TIMED[settings].items():
        measured = np.array([lifetime(settings, student, size)[0] for size in sizes])
        ratios = measured / [predicted(student, size) for size in sizes]
        growth, surplus = measured[-1] / measured[0], ratios[-1] / ratios[0]
        agrees &= abs(math.log(surplus)) < 0.25 * math.log(growth / surplus) + 0.75
        agrees &= 1 / 3 < min(ratios) <= max(ratios) < 20
        details.append(
            f"For m = {student} the lifetime grows {growth:.3g}-fold from N = {min(sizes)} to "
            f"{max(sizes)}, against {growth / surplus:.3g}-fold; it is {min(ratios):.2g} to "
            f"{max(ratios):.2g} times the prediction."
        )
    return Outcome(bool(agrees), " ".join(details))


_GATHERED, _PARTED = "one ignored input", "unequal weights"


def _two_states(settings: Settings) -> tuple[LongRuns, dict[str, np.ndarray]]:
    """The runs, and which of them spent their last doubling in each state."""
    runs = long_runs(settings, 3, 11, runs=64)
    late = runs.collapsed[:, runs.alpha > runs.alpha[-1] / 2]
    return runs, {_GATHERED: late.all(axis=1), _PARTED: ~late.any(axis=1)}


def _exit_error(state: str) -> float:
    ways = numeric.plateau_exits(3, 11, SMALL)
    return next(way.error for way in ways if ("ignored" in way.event) == (state == _GATHERED))


def _state_table(settings: Settings) -> Iterator[Table]:
    runs, states = _two_states(settings)
    support, ignored = np.sort(runs.weights[:, :3]), np.sort(abs(runs.weights[:, 3:]))

    def means(weights: np.ndarray) -> str:
        return ", ".join(f"{weight:.2f}" for weight in weights.mean(axis=0)[::-1])

    yield Table(
        f"Where the runs end. Their mean late error is {runs.late_errors.mean():.4f}.",
        [
            {
                "state": state,
                "runs": int(chosen.sum()),
                "weights on the support": means(support[chosen]),
                "two largest others": means(ignored[chosen, -2:]),
                "late error": float(runs.late_errors[chosen].mean()),
                "theory": _exit_error(state),
            }
            for state, chosen in states.items()
        ],
    )


@claim(
    id="equal-weights-part",
    title="The weights on the teacher's own inputs can part too",
    statement=(
        "Our finding: for $m_B=3$ and $m=11$, long runs end about 1% above the collapsed state, "
        "because only some of them go there. In the others the stray weight gathers on the "
        "teacher's own three inputs, whose weights part into two large and one small. That is "
        "another fixed point of the same flow. No second ignored input takes part."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        f"64 runs of {EXAMPLES} examples at $N={SMALL}$, sorted by whether one ignored input holds "
        "the stray weight. The mean late error of each kind must be within 0.7% of its "
        f"prediction. {SAFE_MARGIN}"
    ),
    rests_on=("collapsed-state",),
    exhibits=_state_table,
    printed=_exit_error,
    wrong={
        "all runs end in the collapsed state": lambda state: final_error(3, 11),
        "the others stay on the root of (10)": lambda state: (
            final_error if state == _GATHERED else root
        )(3, 11),
    },
)
def equal_weights_part(predicted: Callable[[str], float], settings: Settings) -> Outcome:
    runs, states = _two_states(settings)
    return close(
        lambda state: predicted(state),
        lambda state: runs.late_errors[states[state]].mean(),
        grid(state=states),
        relative=0.007,
        of="the late error",
        by="simulation",
    )
