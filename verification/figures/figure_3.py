"""Figure 3 redrawn: the learning curves."""

from collections.abc import Iterator

lazy from matplotlib.figure import Figure

from symbolic.teachers import INFINITE
from verification.claim import Settings
from verification.exhibits import Plot
from verification.routes.experiments import FIGURE_3_STUDENTS, experiment


def draw_figure_3(settings: Settings) -> Iterator[Plot]:
    results = experiment(settings, FIGURE_3_STUDENTS)
    curves = {student: results.sel(student=student) for student in FIGURE_3_STUDENTS}
    columns = ("examples", "alpha", "error_mean", "error_se", "ode_error")
    rows = [
        {"student": student} | dict(zip(columns, line, strict=True))
        for student, curve in curves.items()
        for line in zip(*(curve[name].values.tolist() for name in columns), strict=True)
    ]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        time = results.alpha.values**0.25
        names = {"hebb": "Hebb", INFINITE: r"$m=\infty$"}
        for (student, curve), marker in zip(curves.items(), "os^Dv<x+", strict=True):
            label = names.get(str(student), f"$m={student}$")
            axes.plot(time, curve.error_mean, f"{marker}-", ms=3, markevery=0.09, label=label)
            if student in names:
                axes.lines[-1].set(color="0.55", markeredgecolor="0.3", markersize=4)
        theory = axes.plot(time, results.ode_error.values.T, "k-", lw=0.4)
        theory[0].set_label(r"ODE, $N\to\infty$")
        axes.set(xlabel=r"$\alpha^{1/4}$", ylabel=r"$e_g=\arccos(R)/\pi$")
        axes.set(xlim=(0.8, time[-1]), ylim=(-0.005, 0.25))
        axes.legend(ncols=2, handlelength=1.6)

    caption = (
        "Figure 3, redrawn. Symbols mark means of 50 runs with $m_B=1$ and $N=51$; thin black "
        "lines solve the ODE (8). They part in two ways: $m=5$ rises as its weights collapse "
        "(`gaussian-ansatz`), and the drops of $m=9$, $25$ and $27$ are smeared, since they come "
        "at a different time in each run."
    )
    yield Plot("figure-3", caption, rows, draw, height=3.2)
