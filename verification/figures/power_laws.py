"""Learning curves for a teacher from the sphere, beside their classical power laws."""

lazy from matplotlib.figure import Figure

from numeric.floats import Floats
from symbolic.teachers import INFINITE
from verification.exhibits import Plot, Row

NAMES = {"hebb": "Hebb", "perceptron": "perceptron", "adatron": "AdaTron", INFINITE: "m → ∞"}

type Errors = dict[str, Floats]
"""By student."""


def power_laws(
    alpha: Floats, theory: Errors, laws: Errors, run_alpha: Floats, runs: Errors
) -> Plot:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for (student, name), marker in zip(NAMES.items(), "os^D", strict=True):
            (line,) = axes.loglog(alpha, theory[student], "-")
            axes.plot(run_alpha, runs[student], marker, color=line.get_color(), ms=3, label=name)
            axes.plot(alpha, laws[student], ":", color=line.get_color(), linewidth=1)
        axes.set(xlabel=r"$\alpha$", ylabel="error", ylim=(None, 0.6))
        axes.legend()

    rows: list[Row] = [
        {"student": student, "source": source, "alpha": float(time), "error": float(error)}
        for source, times, errors in (("ODE", alpha, theory), ("runs", run_alpha, runs))
        for student in NAMES
        for time, error in zip(times, errors[student], strict=True)
    ]
    caption = (
        "Four rules with a teacher drawn from the sphere: the ODE (lines), the geometric mean of "
        "the runs (points) and the power laws (dotted). The perceptron and AdaTron rules reach "
        "both engines as one sympy expression each, as a user's rule does."
    )
    return Plot("sphere-laws", caption, rows, draw, height=2.8)
