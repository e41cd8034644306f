"""What noisy labels do to the residual error, and what a wrong guess costs."""

import numpy as np
lazy from matplotlib.figure import Figure

import numeric
from symbolic import SPHERE, Teacher
from verification.comparing import Formula
from verification.exhibits import Plot, Row

FLIPS = np.geomspace(1e-5, 0.2, 17).round(7)


def residual_against_flips(law: Formula) -> Plot:
    students = {"$m = 1$": Teacher(1), "$m = 9$": Teacher(9), "$m = 25$": Teacher(25)}
    students |= {"$m = 7$": Teacher(7), r"$m \to \infty$": SPHERE}
    errors = {
        name: [float(numeric.fixed_point(Teacher(1, flip=f), m, digits=3).error) for f in FLIPS]
        for name, m in students.items()
    }
    small = FLIPS[FLIPS < 3e-4]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for (name, error), marker in zip(errors.items(), "os^Dv", strict=True):
            axes.loglog(FLIPS, error, marker=marker, markersize=2, label=name)
        for m in (1, 9, 25):
            values = [law(1, m, flip) for flip in small]
            axes.plot(small, values, "-", color="0.8", linewidth=3, zorder=0)
        axes.set(xlabel="share of flipped labels", ylabel="residual error")
        axes.legend(loc="lower right")

    rows: list[Row] = [
        {"student": str(m), "flip": float(flip), "error": error}
        for name, m in students.items()
        for flip, error in zip(FLIPS, errors[name], strict=True)
    ]
    caption = (
        "The first root of (10) for a one-bit teacher with flipped labels. The resonant students "
        "1, 9 and 25 follow the square-root law (grey), until for 9 and 25 the noise closes the "
        "bottleneck on the way and the error jumps to that of any other student."
    )
    return Plot("noise-resonances", caption, rows, draw)


def cost_of_guesses(teacher: Teacher, flips: list[float], dilutions: list[int]) -> Plot:
    alpha = np.linspace(0, 30, 121)
    panels = {
        "the right $m$, with a guessed flip rate": {
            f"{flip:g}": Teacher(teacher.noiseless.label, flip=flip) for flip in flips
        },
        "the right flip rate, with a guessed $m$": {
            f"{m}": Teacher(m, flip=teacher.flip) for m in dilutions
        },
    }
    errors = {
        guess: numeric.curve(teacher, guess, alpha).error
        for guesses in panels.values()
        for guess in guesses.values()
    }

    def draw(figure: Figure) -> None:
        both = figure.subplots(2, 1, sharex=True, sharey=True)
        for axes, (title, guesses) in zip(both, panels.items(), strict=True):
            for name, guess in guesses.items():
                axes.semilogy(alpha, errors[guess], label=name)
            axes.set(title=title, ylabel="error", ylim=(1e-4, 0.6))
            axes.legend(loc="lower left")
        both[-1].set(xlabel=r"$\alpha$")

    rows: list[Row] = [
        {"student": str(guess), "alpha": float(time), "error": float(error)}
        for guess, curve in errors.items()
        for time, error in zip(alpha, curve, strict=True)
    ]
    caption = (
        f"Learning a majority of {teacher.dilution} inputs with {float(teacher.flip):.0%} flipped "
        "labels, by rule (6) made for a guessed teacher. A wrong flip rate only delays the fall, "
        "unless it is 0. A wrong $m$ ends it."
    )
    return Plot("noise-guesses", caption, rows, draw, height=3.8)
