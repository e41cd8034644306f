"""Classical power laws for a teacher from the sphere: checks of both engines from outside."""

import math
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

import numeric
import simulation
from numeric.floats import Floats
from numeric.students import Student
from simulation.statistics.student_t import t_quantile
from symbolic.teachers import INFINITE, SPHERE, Teacher
from verification.claim import Claim, Evidence, Outcome, Preset, Settings
from verification.exhibits import Plot
from verification.figures.power_laws import power_laws


class Law(NamedTuple):
    constant: float
    exponent: float

    def at(self, alpha: Floats) -> Floats:
        return self.constant * alpha**self.exponent


LAWS = {
    "hebb": Law(1 / math.sqrt(2 * math.pi), -1 / 2),
    "perceptron": Law((2 / 3) ** (1 / 3) / math.pi, -1 / 3),
    "adatron": Law(3 / 2, -1),
    INFINITE: Law(0.8834, -1),
}

DRAWN = np.geomspace(0.5, 1600, 60)
LATE = np.array([1e6, 1e7])
ODE_TOLERANCE = 1e-4

SIMULATED = 800 / 2.0 ** np.arange(10)[::-1]
SIZE, RUNS = Preset(96, 256), Preset(40, 160)
TESTED = [-4, -1]
"""The places in SIMULATED of α = 100 and 800."""
ALLOWANCE = 0.04
"""In the log error, for finite N and for α not yet being infinite."""
FALSE_ALARM = 1e-5


def scope(allowance: float) -> str:
    return (
        r"The ODE at $\alpha=10^6$ and $10^7$, to a relative $10^{-4}$. The mean log error of "
        r"40 runs at $N=96$ (160 at $N=256$ with `--full`) at $\alpha=100$ and $800$, by a "
        rf"$t$ test at a false-alarm rate of $10^{{-5}}$, with {allowance} allowed for "
        r"finite $N$ and $\alpha$."
    )


@cache
def _ode(teacher: Teacher, student: Student | str) -> Floats:
    return numeric.curve(teacher, student, np.append(DRAWN, LATE)).error


@cache
def _log_errors(teacher: Teacher, student: Student | str, settings: Settings) -> Floats:
    """ln(error), as [run, α]."""
    size, runs = SIZE[settings], RUNS[settings]
    seed = settings.seed_for("sphere laws")
    examples = (SIMULATED * size).astype(np.int64)
    return np.log(simulation.learn(teacher, student, size, examples, range(runs), seed).error)


def check_law(
    teacher: Teacher, student: Student | str, allowance: float, law: Law, settings: Settings
) -> Outcome:
    """Whether both the ODE and the runs follow the law, as `scope` says."""
    late = _ode(teacher, student)[-2:]
    exponent = math.log(late[1] / late[0]) / math.log(LATE[1] / LATE[0])
    constant = late[1] / LATE[1] ** law.exponent
    ode_agrees = np.all(abs(late / law.at(LATE) - 1) <= ODE_TOLERANCE)

    logs, alpha = _log_errors(teacher, student, settings)[:, TESTED], SIMULATED[TESTED]
    gap = logs.mean(axis=0) - np.log(law.at(alpha))
    quantile = t_quantile(len(logs), FALSE_ALARM, tests=len(alpha))
    allowed = allowance + quantile * logs.std(axis=0, ddof=1) / math.sqrt(len(logs))
    slopes = (logs[:, 1] - logs[:, 0]) / math.log(alpha[1] / alpha[0])
    return Outcome(
        bool(ode_agrees and np.all(abs(gap) <= allowed)),
        f"The ODE has the exponent {exponent:.4f}, and beside the stated exponent the constant "
        f"{constant:.5g}. The runs have the exponent {slopes.mean():.3f} ± "
        f"{slopes.std(ddof=1) / math.sqrt(len(logs)):.3f}; at α = {alpha[1]:g} their log error is "
        f"off the law by {gap[1]:+.3f}, where ±{allowed[1]:.3f} is allowed.",
    )


def _exhibits(settings: Settings) -> Iterator[Plot]:
    theory = {student: _ode(SPHERE, student)[: len(DRAWN)] for student in LAWS}
    runs = {
        student: np.exp(_log_errors(SPHERE, student, settings).mean(axis=0)) for student in LAWS
    }
    laws = {student: law.at(DRAWN) for student, law in LAWS.items()}
    yield power_laws(DRAWN, theory, laws, SIMULATED, runs)


def _law(student: str, title: str, rule: str, law: str, wrong: dict[str, Law]) -> Claim:
    return Claim(
        id=f"sphere-{student}",
        title=title,
        statement=(
            "Not a claim of the paper, but a classical result of on-line learning that tests our "
            f"theory and our simulator. With a teacher drawn from the sphere, {rule} has, as "
            rf"$\alpha\to\infty$, the error $$e_g\simeq {law}.$$"
        ),
        evidence=Evidence.STATISTICAL,
        scope=scope(ALLOWANCE),
        rests_on=("eq-3",),
        implemented_by="numeric.curve",
        exhibits=_exhibits if student == INFINITE else None,
        check=partial(check_law, SPHERE, student, ALLOWANCE),
        printed=LAWS[student],
        wrong=wrong,
    )


hebb = _law(
    "hebb",
    "Outside check: Hebb's rule has the exponent −1/2",
    "Hebb's rule $F=1$",
    r"\frac{1}{\sqrt{2\pi\alpha}}\approx\frac{0.3989}{\sqrt{\alpha}}",
    {"the constant 1/π of a one-bit teacher": Law(1 / math.pi, -1 / 2)},
)
perceptron = _law(
    "perceptron",
    "Outside check: the perceptron rule has the exponent −1/3",
    r"the perceptron rule $F=\Theta(-\phi)$",
    r"\frac{1}{\pi}\left(\frac{2}{3\alpha}\right)^{1/3}",
    {"Hebb's exponent −1/2": Law(LAWS["perceptron"].constant, -1 / 2)},
)
adatron = _law(
    "adatron",
    "Outside check: AdaTron has the exponent −1",
    r"the AdaTron rule $F=-\sqrt{Q}\,\phi\,\Theta(-\phi)$",
    r"\frac{3}{2\alpha}",
    {"the constant 4/3, which needs steps 3/2 times as long": Law(4 / 3, -1)},
)
optimal = _law(
    INFINITE,
    "Outside check: the m → ∞ rule has the exponent −1",
    r"the limit $m\to\infty$ of rule (6)",
    r"\frac{0.8834}{\alpha}",
    {"half the constant": Law(0.4417, -1)},
)
