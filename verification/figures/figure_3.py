"""Figure 3 redrawn: the learning curves."""

from collections.abc import Iterator

lazy from matplotlib.figure import Figure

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
        references = {"hebb": ("Hebb", (0, (5, 2))), "inf": (r"$m=\infty$", (0, (4, 1.5, 1, 1.5)))}
        for student, curve in curves.items():
            if student in references:
                label, dashes = references[str(student)]
                axes.plot(time, curve.error_mean, color="0.5", linestyle=dashes, lw=2, label=label)
            else:
                axes.plot(time, curve.error_mean, lw=2.6, alpha=0.85, label=f"$m={student}$")
        theory = axes.plot(time, results.ode_error.values.T, color="black", lw=0.6)
        theory[0].set_label(r"ODE, $N\to\infty$")
        axes.set(xlabel=r"$\alpha^{1/4}$", ylabel=r"$e_g=\arccos(R)/\pi$")
        axes.set(xlim=(0.8, time[-1]), ylim=(-0.005, 0.25))
        axes.legend(ncols=3)

    caption = (
        "Figure 3, redrawn. Thick lines are means of 50 runs with $m_B=1$ and $N=51$; thin black "
        "lines solve the ODE (8). They part in two ways: $m=5$ rises as its weights collapse "
        "(`gaussian-ansatz`), and the drops of $m=9$, $25$ and $27$ are smeared, since they come "
        "at a different time in each run."
    )
    yield Plot("figure-3", caption, rows, draw)
