"""All the roots of (10): that none is missing, and that the third one has a basin."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
lazy from matplotlib.figure import Figure

import numeric
import simulation
from numeric.floats import Floats
from verification.claim import Evidence, Outcome, Preset, Settings, claim
from verification.comparing import Formula, all_of, close, grid
from verification.exhibits import Plot, Table
from verification.routes import survey

QUICK_PAIRS = ((1, 3), (1, 9), (1, 13), (1, 45), (1, 49), (1, 51), (3, 11), (3, 27), (7, 5))
DIGITS = 10


def _pairs(settings: Settings) -> list[tuple[int, int]]:
    if not settings.full:
        return list(QUICK_PAIRS)
    return [(pair["teacher"], pair["student"]) for pair in survey.pairs(settings)]


@cache
def _enclosures(teacher: int, student: int) -> list[numeric.Enclosure]:
    return numeric.certified.roots(teacher, student, digits=DIGITS)


@cache
def _roots(teacher: int, student: int) -> list[float]:
    point = numeric.fixed_point(teacher, student, digits=DIGITS + 6)
    return [float(root) for root in (point.overlap, *point.later_fixed_points) if root < 1]


def _three_roots(settings: Settings) -> Iterator[Table]:
    yield Table(
        "The pairs that were proved to have several roots. A stable root has a positive rate.",
        [
            {
                "$m_B$": pair[0],
                "$m$": pair[1],
                "$R$": f"{float(root.overlap):.{DIGITS}f}",
                "error": float(root.error),
                "rate": float(root.rate),
            }
            for pair in _pairs(settings)
            if len(_enclosures(*pair)) > 1
            for root in numeric.roots(*pair, digits=DIGITS + 2)
        ],
    )


@claim(
    id="every-root",
    ours=True,
    title="No root of (10) is missing",
    statement=r"""The roots that `numeric.fixed_point` finds are all the roots of (10) on
$0 \le R < 1$. So its residual error is that of the first root, and at a resonance the drift is
positive all the way to $R = 1$.""",
    evidence=Evidence.CERTIFIED,
    assumptions="""The inequalities are evaluated in ball arithmetic. The argument that joins them
is in `docs/completeness.md`, and no machine has checked it.""",
    scope=rf"""Against the enclosures of `numeric.certified.roots`, to {DIGITS} digits, for
$(m_B, m) = {", ".join(map(str, QUICK_PAIRS))}$. With `--full`, for every pair of Figure 2:
$m_B = 1, 3, 7$ and odd $m$ up to {survey.LARGEST.full}.""",
    rests_on=("eq-10",),
    implemented_by="numeric.certified.roots",
    exhibits=_three_roots,
    printed=_roots,
    wrong={
        "the first root is the only one": lambda *pair: _roots(*pair)[:1],
        "the roots lie a millionth higher": lambda *pair: [r + 1e-6 for r in _roots(*pair)],
    },
)
def every_root(roots: Formula, settings: Settings) -> Outcome:
    counts = []
    for teacher, student in _pairs(settings):
        listed, proved = roots(teacher, student), _enclosures(teacher, student)
        place = f"At m_B = {teacher}, m = {student}"
        if len(listed) != len(proved):
            return Outcome(False, f"{place} it lists {len(listed)}; Arb proves {len(proved)}.")
        for root, (lower, upper) in zip(listed, proved, strict=True):
            if not float(lower) <= root <= float(upper):
                return Outcome(False, f"{place} the root {root:.9f} lies outside its enclosure.")
        counts.append(len(proved))
    return Outcome(
        True,
        f"The list is proved complete for all {len(counts)} pairs: {counts.count(0)} with no root, "
        f"{counts.count(1)} with one, and {sum(count > 1 for count in counts)} with more.",
    )


TEACHER, STUDENT = 1, 45
STARTS = (0.993, 0.997, 0.9995)
"""Below the unstable root, between it and the third, and above the third."""
ALPHA = np.unique(np.geomspace(1, 600, 40).round())
LATE = ALPHA[-1] / 2 < ALPHA
SETTLED_ALPHA = 10**5
SIZE, RUNS = Preset(1201, 4001), Preset(7, 15)
TOLERANCE = 0.1


@cache
def _runs(start: float, settings: Settings) -> Floats:
    """The error, as [run, α]."""
    size, seed = SIZE[settings], settings.seed_for("third basin")
    examples = (ALPHA * size).astype(np.int64)
    runs = range(RUNS[settings])
    return simulation.learn(TEACHER, STUDENT, size, examples, runs, seed, start=start).error


def _end(start: float, *, below: int = 0, above: int = 2) -> float:
    """The error at the root with the index `below` or `above`, by the side of the unstable one."""
    roots = _roots(TEACHER, STUDENT)
    return math.acos(roots[below if start < roots[1] else above]) / math.pi


def _basins(settings: Settings) -> Iterator[Plot]:
    ode = {start: numeric.curve(TEACHER, STUDENT, ALPHA, start=start).error for start in STARTS}
    runs = {start: np.median(_runs(start, settings), axis=0) for start in STARTS}

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for root, name in zip(
            _roots(TEACHER, STUDENT), ("first", "unstable", "third"), strict=True
        ):
            error = math.acos(root) / math.pi
            axes.axhline(error, color="0.6", linewidth=0.6, linestyle=":")
            axes.text(1, error, f"{name} root", va="bottom", color="0.3", size="small")
        for start, marker in zip(STARTS, "os^", strict=True):
            (line,) = axes.plot(ALPHA, ode[start], "-")
            axes.plot(ALPHA, runs[start], marker, color=line.get_color(), ms=2.5, label=f"{start}")
        axes.set(xscale="log", xlabel=r"$\alpha$", ylabel="error", ylim=(0.008, 0.052))
        figure.legend(loc="outside upper center", ncols=len(STARTS), title="starting overlap")

    yield Plot(
        "third-basin",
        rf"""The two basins at $m_B = {TEACHER}$, $m = {STUDENT}$. Lines are the ODE, and marks the
median of {RUNS[settings]} runs at $N = {SIZE[settings]}$.""",
        [
            {"start": start, "alpha": alpha, "ode_error": theory, "median_error": median}
            for start in STARTS
            for alpha, theory, median in zip(
                ALPHA.tolist(), ode[start].tolist(), runs[start].tolist(), strict=True
            )
        ],
        draw,
    )


@claim(
    id="third-basin",
    ours=True,
    title="A student that starts beyond the unstable root ends at the third",
    statement=rf"""For $m_B = {TEACHER}$ and $m = {STUDENT}$, the second root of (10), at
$R = 0.9960$, divides two basins. A student that starts below it ends at the first root, with an
error of 0.0470. One that starts above it ends at the third, with 0.0177.""",
    evidence=Evidence.STATISTICAL,
    assumptions="""At finite $N$ a run can cross the unstable root by chance, and small networks
do.""",
    scope=rf"""From the overlaps {", ".join(map(str, STARTS))}. The ODE at $\alpha = 10^5$, to a
relative $10^{{-6}}$. The median over {RUNS} runs at $N$ = {SIZE} of the mean error for
$300 < \alpha \le 600$, to {TOLERANCE:.0%}. That threshold is fixed, more than five standard errors
from a typical result; the run does not measure its false-alarm rate.""",
    rests_on=("eq-8", "every-root"),
    implemented_by="numeric.curve",
    exhibits=_basins,
    printed=_end,
    wrong={
        "every start ends at the first root": lambda start: _end(start, above=0),
        "every start ends at the third root": lambda start: _end(start, below=2),
    },
)
def third_basin(end: Formula, settings: Settings) -> Outcome:
    def ode(start: float) -> float:
        return float(numeric.curve(TEACHER, STUDENT, [SETTLED_ALPHA], start=start).error[0])

    def simulated(start: float) -> float:
        return float(np.median(_runs(start, settings)[:, LATE].mean(axis=1)))

    starts = grid(start=STARTS)
    return all_of(
        close(end, ode, starts, relative=1e-6, by="the ODE"),
        close(end, simulated, starts, relative=TOLERANCE, by="the runs"),
    )
