"""The paper's open problem: a student that finds the dilution itself."""

import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib.figure import Figure

import simulation
from symbolic.teachers import INFINITE, SPHERE, Teacher
from verification.claim import Evidence, Outcome, Preset, Settings, claim
from verification.exhibits import Plot, Row, Table

Counts = NDArray[np.int64]

SIZE = 200
SIZES, RUNS, CHECKPOINTS = Preset([SIZE], [SIZE, 500]), Preset(60, 200), Preset(16, 40)
BUDGETS = {1: 120, 3: 150, 5: 210, 9: 320, 15: 520}
SHARE = 0.95
LARGE_SIZE, LARGE_TEACHERS = 5001, (1, 3, 5, 9, 15, 25, 51)

TARGET_ERROR = 1e-3
RULE_COUNTS = np.unique(np.geomspace(5, 8000, 120).round().astype(np.int64))
STUDENTS = ("adaptive", "matched", "Hebb", "m → ∞")
NO_FIT = "no diluted teacher fits"
OTHER_TEACHERS = {"the sphere": SPHERE, "weights 2, 1, 1, 1": Teacher(weights=[2, 1, 1, 1])}

FLIP, NOISY_SIZE = 0.05, 500
NOISY_BUDGETS = {1: 180, 3: 300, 5: 350, 9: 520, 15: 750}
FLIP_TOLERANCE = 0.01
"""Over five standard errors of the median of 60 runs, each of which has tested 1,000 labels."""


def _counts(teacher: int, size: int, steps: int) -> Counts:
    """From half the counting bound to well past the confirmation, with the budget among them."""
    bound = simulation.counting_bound(teacher, size)
    counts = np.append(np.geomspace(bound / 2, 6 * bound, steps), BUDGETS.get(teacher, bound))
    return np.unique(np.append(counts, 300 + 8 * bound).round().astype(np.int64))


@cache
def _adaptive(
    teacher: int, size: int, settings: Settings
) -> tuple[Counts, simulation.AdaptiveRuns]:
    runs = 20 if size == LARGE_SIZE else RUNS[settings]
    counts = _counts(teacher, size, CHECKPOINTS[settings])
    seed = settings.seed_for("adaptive")
    return counts, simulation.learn_adaptive(teacher, size, counts, range(runs), seed)


@cache
def _errors(teacher: int, student: str, settings: Settings) -> tuple[Counts, NDArray[np.float64]]:
    if student == "adaptive":
        counts, runs = _adaptive(teacher, SIZE, settings)
        return counts, runs.error
    rule = {"matched": str(teacher), "Hebb": "hebb", "m → ∞": INFINITE}[student]
    seed = settings.seed_for("adaptive's rivals")
    return RULE_COUNTS, simulation.learn(teacher, rule, SIZE, RULE_COUNTS, range(16), seed).error


def _first(counts: Counts, reached: NDArray[np.bool_]) -> float:
    return float(counts[reached].min()) if reached.any() else math.inf


def _median_cost(teacher: int, student: str, settings: Settings) -> float:
    counts, errors = _errors(teacher, student, settings)
    return _first(counts, np.median(errors, axis=0) <= TARGET_ERROR)


def _cases(settings: Settings) -> list[tuple[int, int]]:
    return [(teacher, size) for size in SIZES[settings] for teacher in BUDGETS]


def _whole(examples: float) -> int | str:
    return int(examples) if math.isfinite(examples) else "not reached"


def _against_the_bound(settings: Settings) -> Iterator[Table]:
    large = [(teacher, LARGE_SIZE) for teacher in LARGE_TEACHERS if settings.full]
    rows: list[Row] = []
    for teacher, size in _cases(settings) + large:
        counts, runs = _adaptive(teacher, size, settings)
        half, most = (_first(counts, runs.recovered.mean(axis=0) >= q) for q in (0.5, SHARE))
        bound = simulation.counting_bound(teacher, size)
        rows.append(
            {"$N$": size, "$m_B$": teacher, "counting bound": round(bound, 1)}
            | {"half of the runs": _whole(half), "95% of the runs": _whole(most)}
            | {"95%, per bit": round(most / bound, 1)}
        )
    yield Table(
        "Examples until exact recovery, rounded up to the next checkpoint. A label carries at most "
        r"one bit, so no student can do with many fewer than $\log_2\left[\binom{N}{m_B}2^{m_B}"
        r"\right]$. `--full` goes on to $m_B=51$ and $N=5001$.",
        rows,
    )


@claim(
    id="adaptive-recovery",
    title="A student can find the dilution, and the teacher, from examples alone",
    statement=(
        "Not a claim of the paper, but an answer to its closing question. Our adaptive student is "
        r"told neither $\mathbf{B}$, $R$ nor $m_B$, and costs $O(N)$ per example. In "
        r"95% of runs its weights are exactly along $\mathbf{B}$ after 120, 150, 210, 320 and 520 "
        "examples, for $m_B=1,3,5,9,15$."
    ),
    evidence=Evidence.STATISTICAL,
    assumptions="The teacher's support and signs are drawn at random, and the labels are exact.",
    scope=(
        "The observed share of 60 runs for each teacher at $N=200$ (200 runs, and $N=500$ too, "
        "with `--full`). A student that fails in fewer than 0.2% of runs raises a false alarm with "
        "probability below $10^{-4}$."
    ),
    implemented_by="simulation.AdaptiveStudent",
    exhibits=_against_the_bound,
    printed=BUDGETS,
    wrong={"a third of those examples suffice": {m: n // 3 for m, n in BUDGETS.items()}},
)
def recovery(budgets: dict[int, int], settings: Settings) -> Outcome:
    shares = {}
    for teacher, size in _cases(settings):
        counts, runs = _adaptive(teacher, size, settings)
        shares[teacher, size] = runs.recovered[:, counts <= budgets[teacher]][:, -1].mean()
    (teacher, size), share = min(shares.items(), key=lambda item: item[1])
    return Outcome(
        bool(share >= SHARE),
        f"The lowest share recovered is {share:.1%}, at m_B = {teacher} and N = {size} after "
        f"{budgets[teacher]} examples.",
    )


def _race(settings: Settings) -> Iterator[Table | Plot]:
    yield Table(
        "Examples until the median error is $10^{-3}$ or less, at $N=200$. The matched student "
        f"is rule (6) with $m=m_B$. Runs end at {RULE_COUNTS[-1]:,} examples.",
        [
            {"$m_B$": teacher}
            | {name: _whole(_median_cost(teacher, name, settings)) for name in STUDENTS}
            for teacher in BUDGETS
        ],
    )
    curves = {
        (teacher, name): (counts, np.median(errors, axis=0))
        for teacher in (3, 15)
        for name in STUDENTS
        for counts, errors in [_errors(teacher, name, settings)]
    }

    def draw(figure: Figure) -> None:
        for axes, teacher in zip(figure.subplots(2, sharex=True), (3, 15), strict=True):
            for name in STUDENTS:
                axes.semilogx(*curves[teacher, name], label=name)
            bound = simulation.counting_bound(teacher, SIZE)
            axes.axvline(bound, color="0.5", linewidth=0.6, label="counting bound")
            axes.set(ylabel="median error", title=f"$m_B$ = {teacher}")
        figure.axes[-1].set_xlabel("examples")
        figure.axes[0].legend()

    rows: list[Row] = [
        {"teacher": teacher, "student": name, "examples": int(count), "error": float(error)}
        for (teacher, name), curve in curves.items()
        for count, error in zip(*curve, strict=True)
    ]
    caption = "The adaptive student beside three rules of the form (2), at $N=200$."
    yield Plot("adaptive-student", caption, rows, draw, height=3.8)


@claim(
    id="adaptive-against-rules",
    title="The adaptive student needs far fewer examples than the paper's rules",
    statement=(
        "The adaptive student reaches an error of $10^{-3}$ with under a fifth of the examples "
        "that the matched rule (6) needs, although that rule is told $m_B$ and $R$; Hebb's rule "
        r"and the $m\to\infty$ rule need more still."
        "\n\n"
        "This does not contradict the optimality of (6). The adaptive student is not a rule of "
        "the form (2): it wins by using the discrete prior, that weights are $0$ or "
        r"$\pm1$ and that most are $0$, one coordinate at a time. A rule (2) can only add a "
        "multiple of the whole input."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        "Median errors of 16 runs of each rule and at least 60 of the adaptive student, at "
        "$N=200$ for $m_B=1,3,5,9,15$. The margins are many times the scatter of a median, so "
        "the false-alarm rate is far below $10^{-4}$."
    ),
    rests_on=("eq-6", "adaptive-recovery"),
    implemented_by="simulation.learn_adaptive",
    exhibits=_race,
    printed=("adaptive", "matched"),
    wrong={
        "the matched rule is the fastest": ("matched", "adaptive"),
        "Hebb's rule comes second": ("adaptive", "Hebb"),
    },
)
def against_rules(podium: tuple[str, str], settings: Settings) -> Outcome:
    ratios = []
    for teacher in BUDGETS:
        costs = {name: _median_cost(teacher, name, settings) for name in STUDENTS}
        first, second = (costs.pop(name) for name in podium)
        if not 5 * first < second < min(costs.values()):
            needs = (
                f"{name}: {_whole(_median_cost(teacher, name, settings))}" for name in STUDENTS
            )
            return Outcome(False, f"Examples needed at m_B = {teacher} — {'; '.join(needs)}.")
        ratios.append(second / first)
    return Outcome(True, f"The runner-up needs {min(ratios):.0f} to {max(ratios):.0f} times more.")


@cache
def _reports(settings: Settings) -> dict[int | str, list[int | str]]:
    """What the student says at the end of each run: a dilution, or a status."""

    def said(runs: simulation.AdaptiveRuns) -> list[int | str]:
        return [
            NO_FIT if rejected else "learning" if math.isnan(dilution) else int(dilution)
            for dilution, rejected in zip(runs.dilution[:, -1], runs.rejected[:, -1], strict=True)
        ]

    seed = settings.seed_for("outside the family")
    reports: dict[int | str, list[int | str]] = {
        teacher: said(_adaptive(teacher, SIZE, settings)[1]) for teacher in BUDGETS
    }
    for name, other in OTHER_TEACHERS.items():
        reports[name] = said(simulation.learn_adaptive(other, 64, [3000], range(20), seed))
    return reports


@claim(
    id="adaptive-belief",
    title="The adaptive student names the right dilution, or says that none fits",
    statement=(
        "The adaptive student confirms a dilution only after its weights have passed a test, "
        "in which each input counts once. With a diluted teacher it confirms $m_B$. With unequal "
        "weights, or a teacher from the sphere, it reports that no diluted teacher fits."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        "The last report in each of the runs above, and in 20 runs at $N=64$ with each of the two "
        "other teachers. At least 90% must be as stated, and none may name another dilution. The "
        "false-alarm rate is below $10^{-4}$ if fewer than 0.2% of runs are still undecided."
    ),
    rests_on=("adaptive-recovery",),
    implemented_by="simulation.Belief",
    printed=lambda teacher: teacher if isinstance(teacher, int) else NO_FIT,
    wrong={
        "it always names some dilution": lambda teacher: teacher if isinstance(teacher, int) else 3,
        "it never accepts a teacher": lambda teacher: NO_FIT,
    },
)
def belief(expected: Callable[[int | str], int | str], settings: Settings) -> Outcome:
    right = total = 0
    for teacher, reports in _reports(settings).items():
        others = [report for report in reports if report != expected(teacher)]
        if len(others) > len(reports) / 10 or any(isinstance(each, int) for each in others):
            return Outcome(
                False,
                f"With teacher {teacher}, {len(others)} of {len(reports)} runs report otherwise, "
                f"such as “{others[0]}”.",
            )
        right, total = right + len(reports) - len(others), total + len(reports)
    return Outcome(True, f"{right:,} of {total:,} runs report as stated.")


@cache
def _noisy(dilution: int, settings: Settings) -> simulation.AdaptiveRuns:
    """Runs with flipped labels, measured at the budget and well past the confirmation."""
    teacher, budget = Teacher(dilution, flip=FLIP), NOISY_BUDGETS[dilution]
    counts, seed = [budget, 1000 + 2 * budget], settings.seed_for("noisy")
    return simulation.learn_adaptive(teacher, NOISY_SIZE, counts, range(RUNS[settings]), seed)


def _with_noise(settings: Settings) -> Iterator[Table]:
    rows: list[Row] = []
    for dilution, budget in NOISY_BUDGETS.items():
        runs = _noisy(dilution, settings)
        rows.append(
            {"$m_B$": dilution, "examples": budget}
            | {"recovered by then": f"{runs.recovered[:, 0].mean():.0%}"}
            | {"confirmed in the end": f"{np.mean(runs.dilution[:, -1] == dilution):.0%}"}
            | {"inferred flip rate": round(float(np.median(runs.inferred_flip[:, -1])), 3)}
        )
    yield Table(
        "The adaptive student at $N=500$, with 5% of the labels flipped. Runs end after twice the "
        "examples shown and 1,000 more. The inferred rate is the median over runs at the end.",
        rows,
    )


@claim(
    id="adaptive-noise",
    title="The adaptive student survives flipped labels, and finds their rate",
    statement=(
        "With 5% of the labels flipped, which it is not told, the adaptive student has weights "
        r"exactly along $\mathbf{B}$ in 95% of runs after 180, 300, 350, 520 and 750 examples, for "
        "$m_B=1,3,5,9,15$ at $N=500$. It goes on to confirm $m_B$, and reports a flip rate of 5%."
    ),
    assumptions="The teacher's support and signs are drawn at random, and flips are independent.",
    evidence=Evidence.STATISTICAL,
    scope=(
        "60 runs for each teacher (200 with `--full`). At least 90% must confirm $m_B$, none may "
        "confirm another dilution, and the median of the inferred rates must be within 0.01. A "
        "student that fails in fewer than 0.2% of runs raises a false alarm with probability "
        "below $10^{-4}$."
    ),
    rests_on=("adaptive-belief",),
    implemented_by="simulation.AdaptiveStudent",
    exhibits=_with_noise,
    printed=FLIP,
    wrong={"it takes the labels for clean": 0.0, "it reports twice the rate": 2 * FLIP},
)
def noise(reported: float, settings: Settings) -> Outcome:
    shares, rates = [], []
    for dilution in NOISY_BUDGETS:
        runs = _noisy(dilution, settings)
        named = runs.dilution[~np.isnan(runs.dilution)]
        if (named != dilution).any() or np.mean(runs.dilution[:, -1] == dilution) < 0.9:
            return Outcome(False, f"The runs with m_B = {dilution} do not confirm it as stated.")
        shares.append(runs.recovered[:, 0].mean())
        rates.append(np.median(runs.inferred_flip[:, -1]))
    return Outcome(
        bool(min(shares) >= SHARE and np.allclose(rates, reported, rtol=0, atol=FLIP_TOLERANCE)),
        f"The lowest share recovered is {min(shares):.1%}. The inferred flip rates are "
        f"{min(rates):.3f} to {max(rates):.3f}.",
    )
