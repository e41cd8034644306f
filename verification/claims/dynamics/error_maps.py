"""Maps of a relative error over pairs of dilutions and over R, for (19) and (21)."""

import math
from collections.abc import Callable, Mapping
from itertools import product

import numpy as np
lazy from matplotlib.figure import Figure

from verification.claim import Outcome, Settings
from verification.claims.dynamics import sawtooth
from verification.exhibits import Plot, Row

Error = Callable[[int, int, float], float]
"""A relative error, given m_B, m and R."""

PAIRS = [(9, 9), (1, 27), (1, 13), (1, 3), (3, 11), (7, 1)]
PARAMETERS = np.geomspace(1e-3, 1, 13).tolist()
"""Values of m(1 − R²)/R², which (16) takes to be small."""
TOLERANCE = 0.05
REGION = r"""$m_B \le m + 2$, $R \ge 0.999$ and $m(1-R^2)/R^2 \le \epsilon^2/25$, where
$\epsilon = 1 - \max_k\sqrt m\,|\delta^\star_{m,k}|$ says how far the teacher's levels keep from the
jumps of the student's $\Upsilon$"""
SCOPE = r"""Six pairs $(m_B, m)$ (with `--full`, all with $m_B \le 7$ and
$m \le 51$), and $m(1-R^2)/R^2$ from 0.001 to 1. Within the stated region the error must be below
5%."""


def overlap_at(m: int, parameter: float) -> float:
    return 1 / math.sqrt(1 + parameter / m)


def is_trusted(teacher: int, m: int, parameter: float) -> bool:
    """Whether the point lies in REGION."""
    epsilon = 1 - math.sqrt(m) * float(abs(sawtooth.nearest_offsets(teacher, m)).max())
    return teacher <= m + 2 and overlap_at(m, parameter) >= 0.999 and parameter <= epsilon**2 / 25


def good_where_trusted(error: Error, settings: Settings) -> Outcome:
    pairs = product(range(1, 8, 2), range(1, 52, 2)) if settings.full else PAIRS
    errors = [
        (error(teacher, m, overlap_at(m, parameter)), teacher, m, overlap_at(m, parameter))
        for (teacher, m), parameter in product(pairs, PARAMETERS)
        if is_trusted(teacher, m, parameter)
    ]
    worst, teacher, m, overlap = max(errors)
    return Outcome(
        all(value <= TOLERANCE for value, *_ in errors),
        f"At {len(errors)} points of the region the error reaches {worst:.1%} "
        f"(m_B = {teacher}, m = {m}, R = {overlap:.5f}).",
    )


def error_map(name: str, caption: str, panels: Mapping[str, Error]) -> Plot:
    """One panel for each error, with a curve for each pair."""
    curves = {
        (title, teacher, m): [error(teacher, m, overlap_at(m, x)) for x in PARAMETERS]
        for (title, error), (teacher, m) in product(panels.items(), PAIRS)
    }

    def draw(figure: Figure) -> None:
        row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        for axes, title in zip(row, panels, strict=True):
            for teacher, m in PAIRS:
                axes.loglog(
                    PARAMETERS,
                    curves[title, teacher, m],
                    marker="o",
                    markersize=4,
                    markevery=[is_trusted(teacher, m, x) for x in PARAMETERS],
                    label=f"{teacher}, {m}",
                )
            axes.axhline(TOLERANCE, color="0.6", linewidth=0.8, linestyle=":")
            axes.set(title=title, xlabel="m (1 − R²)/R²")
            axes.minorticks_off()
        row[0].set_ylabel("relative error")
        row[0].set_ylim(bottom=2e-4)
        figure.legend(handles=row[0].lines[:-1], title="$m_B$, $m$", loc="outside right center")

    rows: list[Row] = [
        {
            "quantity": title,
            "teacher": teacher,
            "student": m,
            "overlap": overlap_at(m, x),
            "parameter": x,
            "relative_error": value,
        }
        for (title, teacher, m), values in curves.items()
        for x, value in zip(PARAMETERS, values, strict=True)
    ]
    caption += " Dots mark the points of the stated region; the dotted line is at 5%."
    return Plot(name, caption, rows, draw, height=3.6)
