"""What the paper concludes about the rules that learn every teacher: m → ∞, and Hebb's."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

import numeric
import simulation
from symbolic import proofs
from symbolic.teachers import INFINITE
from verification.claim import Caveat, Evidence, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, all_of, classified, close, equal, grid, proved
from verification.exhibits import Table
from verification.printed.mixture import mp
from verification.printed.series import eq_32
from verification.routes import motion
from verification.routes.experiments import FIGURE_3_STUDENTS, SAFE_MARGIN, experiment
from verification.routes.survey import estimate, ode_error, root


def _limiting_amplitude(overlap: str, phi: str, sign: int = -1, power: int = 2) -> Any:
    r = mp.mpf(overlap)
    x = r * mp.mpf(phi) / mp.sqrt(1 - r**2)
    return mp.sqrt((1 - r**2) / (2 * mp.pi * r**power)) * mp.exp(-(x**2) / 2) / mp.ncdf(-sign * x)


@cache
def _extrapolated(overlap: str, phi: str) -> Any:
    """The limit of (6), if it is approached as 1/m."""
    (small, first), (large, second) = (
        (m, numeric.amplitude(m, overlap, phi)) for m in (1001, 4001)
    )
    return (large * mp.mpf(second) - small * mp.mpf(first)) / (large - small)


@claim(
    id="amplitude-limit",
    title="The rule for m → ∞",
    statement=r"""As $m \to \infty$, (6) tends to
$$F_{\mathrm{op}}^{(\infty)} = \sqrt{\frac{Q(1-R^2)}{2\pi R^2}}\;
\frac{\exp\left(-\frac12\frac{R^2\phi^2}{1-R^2}\right)}
{\mathcal H\left(-\frac{R\phi}{\sqrt{1-R^2}}\right)},$$
where $\mathcal H(x)$ is the probability that a standard Gaussian exceeds $x$.""",
    assumptions=r"""$R < 1$ and $\phi$ are fixed. The limit is not uniform in $R$: for every finite
$m$ the teeth return once $m(1-R^2)$ is small.""",
    scope=r"""Against (6) at $m = 1001$ and 4001, extrapolated in $1/m$, to $2\cdot10^{-6}$; against
`numeric.amplitude` for `inf`, to a relative $10^{-25}$; and against the simulator's rule, to
$10^{-12}$. $Q = 1$, $R \le 0.9$, $|\phi| \le 1.5$.""",
    rests_on=("eq-6",),
    implemented_by="numeric.amplitude",
    printed=_limiting_amplitude,
    wrong={
        "no minus sign inside H": partial(_limiting_amplitude, sign=1),
        "no R² under the root": partial(_limiting_amplitude, power=0),
    },
)
def amplitude_limit(formula: Formula, settings: Settings) -> Outcome:
    def simulated(overlap: str, phi: str) -> Any:
        return simulation.upsilon(INFINITE, float(overlap), float(phi)) / float(overlap)

    points = grid(overlap=("0.3", "0.6", "0.9"), phi=("-1.5", "0", "0.4", "1.5"))
    return all_of(
        close(formula, _extrapolated, points, absolute=2e-6),
        close(formula, partial(numeric.amplitude, INFINITE), points, relative=1e-25),
        close(formula, simulated, points, relative=1e-12, by="the simulator"),
    )


@cache
def _drift_is_positive() -> Outcome:
    teachers = (1, 3, 5, 9, 25, 51)
    points = [
        {"teacher": teacher, "variance": variance}
        for teacher in teachers
        for variance in np.geomspace(0.99, 1 / (200 * teacher), 40).tolist()
    ]
    return all_of(
        close(
            lambda teacher, overlap: motion.limit_rule_drift(teacher, 1 - overlap**2),
            lambda teacher, overlap: float(numeric.drift(teacher, INFINITE, overlap, digits=10)),
            grid(teacher=(1, 9), overlap=(0.3, 0.9, 0.99)),
            relative=1e-8,
            of="the drift",
            by="a second quadrature",
        ),
        classified(
            lambda **_: True,
            lambda **point: motion.limit_rule_drift(**point) > 0,
            points,
            yes="the drift is positive",
            no="the drift is not positive",
            by="that quadrature",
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
        | {f"$m_B={teacher}$": ode_error(teacher, INFINITE, 10.0**power) for teacher in (1, 3, 9)}
        | {"Hebb, $m_B=1$": ode_error(1, "hebb", 10.0**power)}
        for power in (1, 3, 6, 9)
    ]
    yield Table(r"The error of $F^{(\infty)}$, by the ODE.", rows)


@claim(
    id="inf-zero-residual",
    title="The m → ∞ rule leaves no residual error",
    statement=(
        r"From Figure 2, where (23) falls as $m$ grows, the paper infers that the limiting rule "
        r"$F^{(\infty)}$ leaves no residual error, whatever $m_B$."
    ),
    assumptions="The paper also cites earlier work at this point. Only its own argument is judged.",
    scope=(
        "The fixed point for $m_B=1,3,9,51$. Apart from that, the drift by its own quadrature, "
        "which must match (8) to 8 digits and be positive at 40 values of $1-R^2$, from 0.99 down "
        "to $1/(200m_B)$, for each of six $m_B$ up to 51."
    ),
    rests_on=("amplitude-limit", "eq-8"),
    caveat=Caveat(
        Verdict.GAP,
        "Eq. (23) assumes (16), which fails between resonances however large $m$ is, and the "
        r"argument exchanges $m\to\infty$ with $\alpha\to\infty$. What gives the result is that "
        r"the drift of $F^{(\infty)}$ is positive for $R<1$, as we find numerically. Near $R=1$ "
        "it is only of order "
        r"$\exp[-1/(4m_B(1-R^2))]$, so the error falls like $1/(2\pi\sqrt{m_B\ln\alpha})$.",
        _outside_its_range,
    ),
    consequence="The statement stands, but no run of a feasible length comes near zero.",
    harmless=True,
    exhibits=_slow_fall,
    printed=lambda teacher: 0.0,
    wrong={"it keeps the residual error of m = 45": lambda teacher: root(teacher, 45)},
)
def inf_zero_residual(residual: Callable[[int], float], _: Settings) -> Outcome:
    return all_of(
        equal(
            residual,
            lambda teacher: float(numeric.fixed_point(teacher, INFINITE, digits=5).error),
            grid(teacher=(1, 3, 9, 51)),
            of="the residual error",
            by="a scan of the drift",
        ),
        _drift_is_positive(),
    )


@claim(
    id="hebb",
    title="The Hebb rule leaves no residual error",
    statement=r"""The Hebb rule, $F = 1$, learns every diluted teacher with no residual error. The
paper states this without a formula. From $\mathbf J = 0$ the curve is
$$R^2 = \frac{c\,\alpha}{1 + c\,\alpha}, \qquad c = a_0^{m_B}.$$""",
    evidence=Evidence.PROVED,
    proof=proofs.hebb_curve.given(eq_32),
    assumptions=r"""$N \to \infty$, so that (3) holds. The proof starts from (3), from
$\langle\phi\rangle = R\langle|b|\rangle$, which (4) gives, and from the rate of $Q$,
which (2) gives.""",
    scope=r"""Every odd $m_B$, and $R \to 1$ from any start. Also against `numeric.curve`
for $m_B \le 51$ and $\alpha \le 10^6$, to a relative $10^{-8}$ in the error; and against a plain
integration of (3), for $m_B \le 3$ and $\alpha \le 100$, to $10^{-7}$.""",
    rests_on=("eq-3", "eq-4"),
    implemented_by="numeric.curve",
    printed=lambda c, alpha: c * alpha / (1 + c * alpha),
    wrong={
        "the same curve for every teacher": lambda c, alpha: alpha / (1 + alpha),
        "a residual error": lambda c, alpha: c * alpha / (1 + alpha),
    },
)
def hebb(squared_overlap: Formula, settings: Settings) -> Outcome:
    def error(teacher: int, alpha: int) -> float:
        squared = squared_overlap(eq_32(teacher, 0), alpha)
        return math.asin(math.sqrt(1 - squared)) / math.pi

    return all_of(
        proved(proofs.hebb_curve.given(eq_32), squared_overlap),
        close(
            error,
            lambda teacher, alpha: numeric.curve(teacher, "hebb", [alpha]).error[0],
            grid(teacher=(1, 3, 51), alpha=(1, 100, 10**6)),
            relative=1e-8,
        ),
        close(
            error,
            motion.hebb_error,
            grid(teacher=(1, 3), alpha=(1, 100)),
            relative=1e-7,
            by="a plain integration of (3)",
        ),
    )


def _overtaking(_: Settings) -> Iterator[Table]:
    alpha = np.geomspace(1, 1e4, 4000)
    rows = []
    for teacher in (1, 3, 5, 9):
        hebb, limit = (
            numeric.curve(teacher, student, alpha).error for student in ("hebb", INFINITE)
        )
        rows.append({"$m_B$": teacher, r"$\alpha$": round(alpha[hebb > limit][-1])})
    yield Table(r"When Hebb's rule overtakes $F^{(\infty)}$ for good, by the ODE.", rows)


@claim(
    id="hebb-beats-inf",
    title="Hebb's rule does better than the m → ∞ rule",
    statement=r"In Figure 3, Hebb's rule does better than $F^{(\infty)}$.",
    evidence=Evidence.STATISTICAL,
    assumptions=(
        "We read this as a remark on late times, which is its context. Through the first half "
        r"of the figure it is $F^{(\infty)}$ that leads."
    ),
    scope=(
        r"The means of the runs of Figure 3, and the ODE, at every checkpoint from $\alpha=50$ "
        f"on. {SAFE_MARGIN}"
    ),
    rests_on=("fig-3", "hebb", "amplitude-limit"),
    exhibits=_overtaking,
    printed=("hebb", INFINITE, 50),
    wrong={
        "the reverse order": (INFINITE, "hebb", 50),
        "it leads from α = 1 on": ("hebb", INFINITE, 1),
    },
)
def hebb_beats_inf(order: tuple[str, str, float], settings: Settings) -> Outcome:
    better, worse, since = order
    results = experiment(settings, FIGURE_3_STUDENTS)[["error_mean", "ode_error"]]
    results = results.sel(examples=results.alpha >= since)
    lead = results.sel(student=worse) - results.sel(student=better)
    closest = results.isel(examples=lead.error_mean.values.argmin())
    error = {name: float(closest.error_mean.sel(student=name)) for name in ("hebb", INFINITE)}
    return Outcome(
        bool((lead.to_dataarray() > 0).all()),
        f"The least favourable checkpoint is α = {float(closest.alpha):.3g}, where Hebb's error "
        f"is {error['hebb']:.4f} and that of the m → ∞ rule {error['inf']:.4f}.",
    )


def _fastest(teacher: int | str, alpha: float) -> int | str:
    students: list[int | str] = [1, 3, 5, 7, 9, 27, 45, "hebb", INFINITE]
    return min(students, key=lambda student: ode_error(teacher, student, alpha))


@claim(
    id="inf-optimal-on-sphere",
    title="The m → ∞ rule is the best one for a teacher from the sphere",
    statement=(
        r"$F^{(\infty)}$ does best on average over teachers drawn uniformly from the sphere. "
        "Diluted teachers have measure zero there, so it may lose to Hebb's rule on them."
    ),
    evidence=Evidence.STATISTICAL,
    scope=(
        r"The ODE for that teacher at $\alpha=1,10,100$, against Hebb's rule and seven rules (6); "
        f"and 50 runs of 2,000 examples at $N=51$, against Hebb's and $m=9$. {SAFE_MARGIN} "
        "Optimality among all rules is `optimal-amplitude`."
    ),
    rests_on=("amplitude-limit",),
    printed=INFINITE,
    wrong={"Hebb's rule is best there too": "hebb", "a large finite m is as good": 45},
)
def inf_optimal_on_sphere(best: int | str, settings: Settings) -> Outcome:
    errors = experiment(settings, (9, "hebb", INFINITE), teacher=INFINITE, examples=2000).tail_mean
    measured = errors.to_series()
    listed = ", ".join(f"{error:.3f} ({student})" for student, error in measured.items())
    return all_of(
        equal(
            lambda alpha: best,
            lambda alpha: _fastest(INFINITE, alpha),
            grid(alpha=(1, 10, 100)),
            of="the best rule",
            by="the ODE",
        ),
        Outcome(measured.idxmin() == best, f"The runs end at errors of {listed}."),
    )


@claim(
    id="matched-fastest",
    title="The fastest learning needs the teacher's dilution",
    statement="For the fastest learning curve, the student must use the rule made for $m=m_B$.",
    assumptions="Among rules of the form (2). A student outside that form can be faster still.",
    scope=(
        r"The ODE for $m_B=1,3,5$ at $\alpha=1,10,100$, among seven rules (6), the resonant ones "
        r"included, Hebb's rule and $F^{(\infty)}$."
    ),
    rests_on=("eq-9",),
    printed=lambda teacher, alpha: teacher,
    wrong={
        "a resonant rule is as fast": lambda teacher, alpha: 9 * teacher,
        "the m → ∞ rule is fastest": lambda teacher, alpha: INFINITE,
    },
)
def matched_fastest(best: Callable[..., int | str], _: Settings) -> Outcome:
    return equal(
        best,
        _fastest,
        grid(teacher=(1, 3, 5), alpha=(1, 10, 100)),
        of="the m of the best rule",
        by="the ODE",
    )
