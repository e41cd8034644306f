"""The simulated residual errors against 1/N."""

from collections.abc import Iterator

import numpy as np
lazy from matplotlib.figure import Figure

from verification.claim import Settings
from verification.exhibits import Plot, Row, Table
from verification.routes.experiments import SIZE
from verification.routes.scaling import BACKGROUNDS, PAIRS, STUDENTS, scaling
from verification.routes.survey import estimate, root


def against_inverse_size(settings: Settings) -> Iterator[Plot | Table]:
    fits, controls = (
        {pair: scaling(settings, *pair, background) for pair in PAIRS} for background in BACKGROUNDS
    )

    def draw(figure: Figure) -> None:
        panels = dict(zip(STUDENTS, figure.subplots(1, 3, sharey=True), strict=True))
        ends = np.array([0, 1 / SIZE])
        for (teacher, student), fit in fits.items():
            axes, colour = panels[teacher], f"C{STUDENTS[teacher].index(student)}"
            axes.errorbar(1 / fit.sizes, fit.error, 2 * fit.error_se, fmt="o", ms=2.5, c=colour)
            axes.plot(ends, fit.limit + fit.slope * ends, "-", color=colour, lw=0.9)
            control = controls[teacher, student]
            axes.plot(1 / control.sizes, control.error, "x", ms=3.5, color="black", mew=0.5)
            exact, printed = root(teacher, student), estimate(teacher, student)
            axes.plot(0, exact, "*", color=colour, ms=7, mec="black", mew=0.4, zorder=3)
            beside = -0.0025 * (1 + STUDENTS[teacher].index(student))
            axes.plot([0, beside], [exact, printed], ":", color=colour, lw=0.8)
            axes.plot(beside, printed, "s", color=colour, ms=3.5, mfc="white")
            place = (0.0125, fit.limit + 0.0125 * fit.slope + 0.004)
            axes.annotate(f"$m={student}$", place, color=colour, ha="center", size=7)
        for teacher, axes in panels.items():
            axes.set(title=f"$m_B={teacher}$", xlabel="$1/N$", xlim=(-0.01, 0.023))
            axes.set_xticks([0, 0.02], ["0", "0.02"])
        panels[1].set(ylabel="residual error", ylim=(0, None))
        styles = {"root of (10)": "k*", "eq. (23)": "ks", "±1 inputs": "ko", "Gaussian": "kx"}
        for label, style in styles.items():
            panels[1].plot([], [], style, mfc="white" if "23" in label else "k", ms=4, label=label)
        figure.legend(loc="outside upper center", ncols=4, handlelength=1)

    points: list[Row] = [
        {"teacher": teacher, "student": student, "size": int(size), "error": error, "error_se": se}
        | {"limit": fit.limit, "root": root(teacher, student), "eq23": estimate(teacher, student)}
        | {"gaussian_error": control}
        for (teacher, student), fit in fits.items()
        for size, error, se, control in zip(
            fit.sizes, fit.error, fit.error_se, controls[teacher, student].error, strict=True
        )
    ]
    largest = fits[PAIRS[0]].sizes[-1]
    caption = (
        f"The late error against $1/N$, for $N$ from 51 to {largest:,}, with two standard errors. "
        r"The lines are fitted to $N\ge101$, and end on the roots of (10). The estimates (23) are "
        "drawn beside them. The crosses are runs with a Gaussian background."
    )
    yield Plot("finite-size", caption, points, draw, height=3.2)
    yield Table(
        "The extrapolated errors, with what finite size adds at $N=51$ and what (23) is off by.",
        [
            {
                "$m_B$": pair[0],
                "$m$": pair[1],
                r"$N\to\infty$": f"{fit.limit:.5f} ± {fit.limit_se:.5f}",
                "root of (10)": f"{root(*pair):.5f}",
                "eq. (23)": f"{estimate(*pair):.5f}",
                "$N=51$ minus root": f"{fit.error[0] - root(*pair):+.4f}",
                "the same, Gaussian": f"{controls[pair].error[0] - root(*pair):+.4f}",
                "(23) minus root": f"{estimate(*pair) - root(*pair):+.4f}",
            }
            for pair, fit in fits.items()
        ],
    )
