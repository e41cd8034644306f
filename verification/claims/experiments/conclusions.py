"""What the abstract and Section IV conclude about which rule learns which teacher."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import erfcx

import numeric
import simulation
import symbolic
from verification.claim import Caveat, Evidence, Outcome, Section, Settings, Verdict, claim
from verification.claims.experiments.setting import SAFE_MARGIN, estimate, experiment, root
from verification.comparing import all_of, classified, close, equal, grid
from verification.exhibits import Table

Predicate = Callable[[int, int], bool]

HARDER = [{"teacher": b, "student": m} for b in (1, 3) for m in range(b + 2, 28, 2)]
LATE = 1e7


def _mismatched(teacher: int, student: int) -> bool:
    return not symbolic.is_resonant(teacher, student)


@cache
def _error(teacher: int | str, student: int | str, alpha: float) -> float:
    return float(numeric.curve(teacher, student, alpha).error[0])


@claim(
    id="mismatch-residual",
    title="The wrong rule leaves a residual error, even if made for a harder teacher",
    headline=(
        "The main finding: apart from the resonances, a rule made for the wrong teacher leaves "
        "a residual error, even if it was made for a harder one."
    ),
    section=Section.CONCLUSIONS,
    position=23.8,
    statement=(
        "The rule that is optimal for one teacher in general leaves a residual error with another, "
        "even if it was made for a harder one ($m>m_B$). This is the abstract's main finding."
    ),
    assumptions="“In general” means: apart from the resonances (14).",
    verdict=Verdict.HOLDS,
    evidence=Evidence.STATISTICAL,
    scope=(
        r"The ODE at $\alpha=10^7$ for $m_B=1,3$ and every harder $m\le27$, and the median of 16 "
        "runs at $N=51$ for six of these pairs. An error above $10^{-3}$ is residual. "
        f"{SAFE_MARGIN}"
    ),
    printed=_mismatched,
    wrong={
        "a rule for a harder teacher always succeeds": lambda teacher, student: student < teacher,
        "every mismatch leaves an error": lambda teacher, student: student != teacher,
    },
    implemented_by="numeric.fixed_point",
    rests_on=("eq-10", "eq-14", "ordering"),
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
            lambda teacher, student: _error(teacher, student, LATE) > 1e-3, HARDER, by="the ODE"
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
    section=Section.CONCLUSIONS,
    position=23.81,
    statement=(
        "With $m>m_B$ the student keeps giving weight to inputs that the teacher does not use, "
        "and this is the source of the residual error."
    ),
    assumptions=(
        "We check where the error sits. It is spread over all the unused inputs: the student does "
        "not single out $m-m_B$ of them."
    ),
    verdict=Verdict.HOLDS,
    evidence=Evidence.STATISTICAL,
    scope=(
        r"16 runs to $\alpha=100$ at $N=201$, for $(m_B,m)=(3,5),(3,11),(7,13)$. The named inputs "
        f"must carry 90% of $1-R^2$. {SAFE_MARGIN}"
    ),
    printed=lambda teacher, _: slice(teacher, None),
    wrong={
        "it sits on the teacher's own inputs": lambda teacher, _: slice(teacher),
        "it sits on m − m_B further inputs": lambda teacher, student: slice(teacher, student),
    },
    rests_on=("mismatch-residual",),
)
def interference(inputs: Callable[[int, int], slice], settings: Settings) -> Outcome:
    pairs = [(3, 5), (3, 11), (7, 13)]
    share = min(_stray_weight(settings, *pair)[inputs(*pair)].sum() for pair in pairs)
    return Outcome(bool(share > 0.9), f"In the worst case they carry {share:.1%} of 1 − R².")


@claim(
    id="worse-than-hebb",
    title="A mismatched rule ends up worse than Hebb's",
    section=Section.CONCLUSIONS,
    position=23.82,
    statement=(
        "Where rule (6) with $m>m_B$ leaves a residual error, it is in the long run worse than "
        "Hebb's rule $F=1$."
    ),
    verdict=Verdict.HOLDS,
    evidence=Evidence.NUMERICAL,
    scope=r"The two learning curves at $\alpha=10^7$, for $m_B=1,3$ and every harder $m\le27$.",
    printed=_mismatched,
    wrong={
        "resonant students are worse too": lambda teacher, student: student > teacher,
        "Hebb is always the worse": lambda teacher, student: False,
    },
    rests_on=("mismatch-residual", "hebb"),
)
def worse_than_hebb(is_worse: Predicate, _: Settings) -> Outcome:
    return classified(
        is_worse,
        lambda teacher, student: _error(teacher, student, LATE) > _error(teacher, "hebb", LATE),
        HARDER,
        yes="Hebb's rule ends with the smaller error",
        no="rule (6) ends with the smaller error",
        by="the ODE",
    )


@cache
def _limit_rule_drift(teacher: int, variance: float) -> float:
    """dR²/dα for F^(∞), by a route of its own: Stein's lemma removes the teacher's Υ from (8)."""
    squared = 1 - variance
    mu = np.arange(1, teacher + 1, 2)[:, None] / np.sqrt(teacher)
    z, step = np.linspace(-25, 12, 371, retstep=True)
    x = squared * mu / np.sqrt(variance) + np.sqrt(squared) * z
    mills = np.sqrt(2 / np.pi) / erfcx(-x / np.sqrt(2))
    gain = mills * (2 * mu * np.sqrt(variance) + 2 * squared * (x + mills) - mills)
    weights = np.array(symbolic.level_weights(teacher), dtype=float)
    return float(variance * weights @ gain @ np.exp(-(z**2) / 2) * step / np.sqrt(2 * np.pi))


@cache
def _drift_is_positive() -> Outcome:
    teachers = (1, 3, 5, 9, 25, 51)
    points = [(b, v) for b in teachers for v in np.geomspace(0.99, 1 / (200 * b), 40).tolist()]
    lowest = min(_limit_rule_drift(*point) for point in points)
    return all_of(
        close(
            lambda teacher, overlap: _limit_rule_drift(teacher, 1 - overlap**2),
            lambda teacher, overlap: float(numeric.drift(teacher, "inf", overlap, digits=10)),
            grid(teacher=(1, 9), overlap=(0.3, 0.9, 0.99)),
            relative=1e-8,
            of="the drift",
            by="a second quadrature",
        ),
        Outcome(
            lowest > 0, f"The least drift at {len(points)} points below R = 1 is {lowest:+.2g}."
        ),
    )


def _outside_its_range(_: Settings) -> Outcome:
    small = {m: m * np.tan(np.pi * estimate(1, m)) ** 2 for m in (99, 399, 1599)}
    values = ", ".join(f"{value:.2f} (m = {m})" for m, value in small.items())
    return Outcome(
        min(small.values()) > 0.5, f"At the R* of (23), the small parameter of (16) is {values}."
    )


def _slow_fall(_: Settings) -> Iterator[Table]:
    rows = [
        {r"$\alpha$": f"$10^{power}$"}
        | {f"$m_B={teacher}$": _error(teacher, "inf", 10.0**power) for teacher in (1, 3, 9)}
        | {"Hebb, $m_B=1$": _error(1, "hebb", 10.0**power)}
        for power in (1, 3, 6, 9)
    ]
    yield Table(r"The error of $F^{(\infty)}$, by the ODE.", rows)


@claim(
    id="inf-zero-residual",
    title="The m → ∞ rule leaves no residual error",
    section=Section.CONCLUSIONS,
    position=23.855,
    statement=(
        r"From Figure 2, where (23) falls as $m$ grows, the paper infers that the limiting rule "
        r"$F^{(\infty)}$ leaves no residual error, whatever $m_B$."
    ),
    assumptions="The paper also cites earlier work at this point. Only its own argument is judged.",
    verdict=Verdict.GAP,
    evidence=Evidence.NUMERICAL,
    scope=(
        "The fixed point for $m_B=1,3,9,51$. Apart from that, the drift by its own quadrature, "
        "which must match (8) to 8 digits and be positive at 40 values of $1-R^2$, from 0.99 down "
        "to $1/(200m_B)$, for each of six $m_B$ up to 51."
    ),
    printed=lambda teacher: 0.0,
    caveat=Caveat(
        Verdict.GAP,
        "Eq. (23) assumes (16), which fails between resonances however large $m$ is, and the "
        r"argument exchanges $m\to\infty$ with $\alpha\to\infty$. What gives the result is that "
        r"the drift of $F^{(\infty)}$ is positive for $R<1$, as we find numerically. Near $R=1$ "
        "it is only of order "
        r"$\exp[-1/(4m_B(1-R^2))]$, so the error falls like $1/(2\pi\sqrt{m_B\ln\alpha})$.",
        _outside_its_range,
    ),
    wrong={"it keeps the residual error of m = 45": lambda teacher: root(teacher, 45)},
    rests_on=("amplitude-limit", "eq-8"),
    consequence="The statement stands, but no run of a feasible length comes near zero.",
    harmless=True,
    exhibits=_slow_fall,
)
def inf_zero_residual(residual: Callable[[int], float], _: Settings) -> Outcome:
    return all_of(
        equal(
            residual,
            lambda teacher: float(numeric.fixed_point(teacher, "inf", digits=5).error),
            grid(teacher=(1, 3, 9, 51)),
            of="the residual error",
            by="a scan of the drift",
        ),
        _drift_is_positive(),
    )


def _fastest(teacher: int | str, alpha: float) -> int | str:
    students: list[int | str] = [1, 3, 5, 7, 9, 27, 45, "hebb", "inf"]
    return min(students, key=lambda student: _error(teacher, student, alpha))


@claim(
    id="inf-optimal-on-sphere",
    title="The m → ∞ rule is the best one for a teacher from the sphere",
    section=Section.CONCLUSIONS,
    position=23.87,
    statement=(
        r"$F^{(\infty)}$ does best on average over teachers drawn uniformly from the sphere. "
        "Diluted teachers have measure zero there, so it may lose to Hebb's rule on them."
    ),
    verdict=Verdict.HOLDS,
    evidence=Evidence.STATISTICAL,
    scope=(
        r"The ODE for that teacher at $\alpha=1,10,100$, against Hebb's rule and seven rules (6); "
        f"and 50 runs of 2,000 examples at $N=51$, against Hebb's and $m=9$. {SAFE_MARGIN} "
        "Optimality among all rules is `optimal-amplitude`."
    ),
    printed="inf",
    wrong={"Hebb's rule is best there too": "hebb", "a large finite m is as good": 45},
    rests_on=("amplitude-limit",),
)
def inf_optimal_on_sphere(best: int | str, settings: Settings) -> Outcome:
    errors = experiment(settings, (9, "hebb", "inf"), teacher="inf", examples=2000).tail_mean
    measured = errors.to_series()
    listed = ", ".join(f"{error:.3f} ({student})" for student, error in measured.items())
    return all_of(
        equal(
            lambda alpha: best,
            lambda alpha: _fastest("inf", alpha),
            grid(alpha=(1, 10, 100)),
            of="the best rule",
            by="the ODE",
        ),
        Outcome(measured.idxmin() == best, f"The runs end at errors of {listed}."),
    )


@claim(
    id="matched-fastest",
    title="The fastest learning needs the teacher's dilution",
    section=Section.CONCLUSIONS,
    position=23.9,
    statement="For the fastest learning curve, the student must use the rule made for $m=m_B$.",
    assumptions="Among rules of the form (2). A student outside that form can be faster still.",
    verdict=Verdict.HOLDS,
    evidence=Evidence.NUMERICAL,
    scope=(
        r"The ODE for $m_B=1,3,5$ at $\alpha=1,10,100$, among seven rules (6), the resonant ones "
        r"included, Hebb's rule and $F^{(\infty)}$."
    ),
    printed=lambda teacher, alpha: teacher,
    wrong={
        "a resonant rule is as fast": lambda teacher, alpha: 9 * teacher,
        "the m → ∞ rule is fastest": lambda teacher, alpha: "inf",
    },
    rests_on=("eq-9",),
)
def matched_fastest(best: Callable[..., int | str], _: Settings) -> Outcome:
    return equal(
        best,
        _fastest,
        grid(teacher=(1, 3, 5), alpha=(1, 10, 100)),
        of="the m of the best rule",
        by="the ODE",
    )
