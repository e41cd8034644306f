"""What the paper concludes about a rule that was made for the wrong teacher."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

import simulation
from verification.claim import Caveat, Evidence, Outcome, Settings, Verdict, claim
from verification.comparing import all_of, classified, close, grid
from verification.figures.figure_4 import causes
from verification.printed import sawtooth
from verification.routes.experiments import (
    EXAMPLES,
    SAFE_MARGIN,
    SIZE,
    Prediction,
    by_student,
    experiment,
    late_errors,
)
from verification.routes.survey import estimate, ode_error, root

Predicate = Callable[[int, int], bool]

HARDER = [{"teacher": b, "student": m} for b in (1, 3) for m in range(b + 2, 28, 2)]
LATE = 1e7


def _mismatched(teacher: int, student: int) -> bool:
    return not sawtooth.is_resonant(teacher, student)


@claim(
    id="mismatch-residual",
    title="The wrong rule leaves a residual error, even if made for a harder teacher",
    headline=(
        "The main finding: apart from the resonances, a rule made for the wrong teacher leaves "
        "a residual error, even if it was made for a harder one."
    ),
    statement=(
        "The rule that is optimal for one teacher in general leaves a residual error with another, "
        "even if it was made for a harder one ($m>m_B$). This is the abstract's main finding."
    ),
    evidence=Evidence.STATISTICAL,
    assumptions="“In general” means: apart from the resonances (14).",
    scope=(
        r"The ODE at $\alpha=10^7$ for $m_B=1,3$ and every harder $m\le27$, and the median of 16 "
        "runs at $N=51$ for six of these pairs. An error above $10^{-3}$ is residual. "
        f"{SAFE_MARGIN}"
    ),
    rests_on=("eq-10", "eq-14", "ordering"),
    implemented_by="numeric.fixed_point",
    printed=_mismatched,
    wrong={
        "a rule for a harder teacher always succeeds": lambda teacher, student: student < teacher,
        "every mismatch leaves an error": lambda teacher, student: student != teacher,
    },
)
def mismatch_residual(leaves_error: Predicate, settings: Settings) -> Outcome:
    simulated = {1: (3, 9, 13), 3: (5, 11, 27)}

    def in_runs(teacher: int, student: int) -> bool:
        results = experiment(settings, simulated[teacher], teacher=teacher, runs=16)
        return bool(results.error_median.sel(student=student)[-1] > 1e-3)

    pairs = [{"teacher": b, "student": m} for b, students in simulated.items() for m in students]
    compare = partial(
        classified,
        leaves_error,
        yes="an error above 0.001 is left",
        no="the error falls below 0.001",
    )
    return all_of(
        compare(
            lambda teacher, student: ode_error(teacher, student, LATE) > 1e-3, HARDER, by="the ODE"
        ),
        compare(in_runs, pairs, by="simulation"),
    )


@cache
def _stray_weight(settings: Settings, teacher: int, student: int) -> NDArray[np.float64]:
    """The share of 1 − R² on each coordinate, averaged over runs."""
    seed = settings.seed_for("interference")
    weights = simulation.learn(teacher, student, 201, [20_000], range(16), seed).weights
    weights[:, :teacher] -= weights[:, :teacher].mean(axis=1, keepdims=True)
    return np.asarray((weights**2).sum(axis=0) / (weights**2).sum())


@claim(
    id="interference",
    title="The residual error sits on inputs that the teacher ignores",
    statement=(
        "With $m>m_B$ the student keeps giving weight to inputs that the teacher does not use, "
        "and this is the source of the residual error."
    ),
    evidence=Evidence.STATISTICAL,
    assumptions=(
        "We check where the error sits. It is spread over all the unused inputs: the student does "
        "not single out $m-m_B$ of them."
    ),
    scope=(
        r"16 runs to $\alpha=100$ at $N=201$, for $(m_B,m)=(3,5),(3,11),(7,13)$. The named inputs "
        f"must carry 90% of $1-R^2$. {SAFE_MARGIN}"
    ),
    rests_on=("mismatch-residual",),
    printed=lambda teacher, _: slice(teacher, None),
    wrong={
        "it sits on the teacher's own inputs": lambda teacher, _: slice(teacher),
        "it sits on m − m_B further inputs": lambda teacher, student: slice(teacher, student),
    },
)
def interference(inputs: Callable[[int, int], slice], settings: Settings) -> Outcome:
    pairs = [(3, 5), (3, 11), (7, 13)]
    share = min(_stray_weight(settings, *pair)[inputs(*pair)].sum() for pair in pairs)
    return Outcome(bool(share > 0.9), f"In the worst case they carry {share:.1%} of 1 − R².")


@claim(
    id="worse-than-hebb",
    title="A mismatched rule ends up worse than Hebb's",
    statement=(
        "Where rule (6) with $m>m_B$ leaves a residual error, it is in the long run worse than "
        "Hebb's rule $F=1$."
    ),
    scope=r"The two learning curves at $\alpha=10^7$, for $m_B=1,3$ and every harder $m\le27$.",
    rests_on=("mismatch-residual", "hebb"),
    printed=_mismatched,
    wrong={
        "resonant students are worse too": lambda teacher, student: student > teacher,
        "Hebb is always the worse": lambda teacher, student: False,
    },
)
def worse_than_hebb(is_worse: Predicate, _: Settings) -> Outcome:
    return classified(
        is_worse,
        lambda teacher, student: (
            ode_error(teacher, student, LATE) > ode_error(teacher, "hebb", LATE)
        ),
        HARDER,
        yes="Hebb's rule ends with the smaller error",
        no="rule (6) ends with the smaller error",
        by="the ODE",
    )


@claim(
    id="qualitative-agreement",
    title="The estimate has the right shape",
    statement="For all its discrepancies, (23) shows the qualitative behaviour of the simulations.",
    evidence=Evidence.STATISTICAL,
    assumptions=(
        r"We take $m\le27$, the range of Figure 3. Beyond it the paper's runs are too short to "
        "show the dip at $m=49$."
    ),
    scope=(
        "The rank correlation of (23) with the runs of Figure 4 must exceed 0.75, and the two must "
        "have their dips (10% below both neighbours) at the same $m$. " + SAFE_MARGIN
    ),
    rests_on=("fig-4",),
    printed=estimate,
    wrong={
        "a steady fall with m": lambda teacher, m: np.sqrt(teacher / m) / 4,
        "the estimate for the next odd m": lambda teacher, m: estimate(teacher, m + 2),
    },
)
def qualitative_agreement(predicted: Prediction, settings: Settings) -> Outcome:
    students = np.arange(1, 28, 2)
    simulated = by_student(late_errors(settings))
    curves = np.array([(predicted(1, m), simulated(m)) for m in students.tolist()]).T
    ranks = curves.argsort().argsort().astype(np.float64)
    correlation = float(np.corrcoef(*ranks)[0, 1])
    walls = np.pad(curves, [(0, 0), (1, 1)], constant_values=np.inf)
    dips = curves < 0.9 * np.minimum(walls[:, :-2], walls[:, 2:])
    expected, seen = (", ".join(map(str, students[where])) or "none" for where in dips)
    return Outcome(
        correlation > 0.75 and expected == seen,
        f"The rank correlation is {correlation:.2f}. Dips are predicted at m = {expected} and "
        f"seen at m = {seen}.",
    )


def _with_both_removed(
    predicted: Prediction, students: tuple[int, ...], settings: Settings
) -> Outcome:
    results = experiment(settings, students, size=8 * SIZE, examples=16 * EXAMPLES, runs=8)
    return close(
        lambda student: predicted(1, student),
        by_student(results.tail_mean),
        grid(student=students),
        relative=0.02,
        absolute=1e-9,
        of="the residual error",
        by=f"simulation at N = {8 * SIZE}",
    )


def _a_third_cause(settings: Settings) -> Outcome:
    printed, true = (_with_both_removed(each, (7, 13, 21), settings) for each in (estimate, root))
    if not true.agrees:
        return true
    detail = f"With both removed, the runs meet the root of (10), but not (23). {printed.detail}"
    return Outcome(not printed.agrees, detail)


@claim(
    id="discrepancy-causes",
    title="Finite size and short runs explain part of the discrepancies",
    headline=(
        "The paper suggests finite $N$ and short runs as causes of its discrepancies. Both "
        "play a part, but the largest cause is (23) itself."
    ),
    statement=(
        r"The paper suggests that the finite $N$, and too small an $\alpha$, may account for the "
        "discrepancies in Figure 4."
    ),
    evidence=Evidence.STATISTICAL,
    assumptions=(
        "This is offered as a possibility. It is borne out for a student if larger networks and "
        "longer runs bring its error onto (23)."
    ),
    scope=(
        r"Both causes are removed: 8 runs at 8 times the paper's $N$ and twice its $\alpha$. For "
        f"$m=25$ and $27$ the prediction must then be met within 2%. {SAFE_MARGIN}"
    ),
    rests_on=("fig-4", "finite-size"),
    caveat=Caveat(
        Verdict.APPROXIMATE,
        "They do account for the discrepancies at the resonance $m=25$ and just above it. Between "
        "the resonances there is a third and larger cause, the error of (23) itself: larger "
        "networks and longer runs approach the root of (10).",
        _a_third_cause,
    ),
    consequence="No simulation, however large or long, will bring all of Figure 4 onto (23).",
    exhibits=causes,
    printed=estimate,
    wrong={"the estimate for the next odd m": lambda teacher, m: estimate(teacher, m + 2)},
)
def discrepancy_causes(predicted: Prediction, settings: Settings) -> Outcome:
    return _with_both_removed(predicted, (25, 27), settings)
