"""Maps of a relative error over pairs of dilutions and over R, for (19) and (21)."""

from collections.abc import Mapping
from itertools import cycle, product

lazy from matplotlib.figure import Figure

from verification.exhibits import Plot, Row
from verification.routes.trusted_region import (
    PAIRS,
    PARAMETERS,
    TOLERANCE,
    Error,
    is_trusted,
    overlap_at,
)


def error_map(name: str, caption: str, panels: Mapping[str, Error]) -> Plot:
    """One panel for each error, with a curve for each pair."""
    curves = {
        (title, teacher, m): [error(teacher, m, overlap_at(m, x)) for x in PARAMETERS]
        for (title, error), (teacher, m) in product(panels.items(), PAIRS)
    }

    def draw(figure: Figure) -> None:
        column = figure.subplots(len(panels), sharex=True, sharey=True, squeeze=False)[:, 0]
        for axes, title in zip(column, panels, strict=True):
            for (teacher, m), marker in zip(PAIRS, cycle("os^Dv<")):
                axes.loglog(
                    PARAMETERS,
                    curves[title, teacher, m],
                    marker=marker,
                    markersize=3,
                    markevery=[is_trusted(teacher, m, x) for x in PARAMETERS],
                    label=f"{teacher}, {m}",
                )
            axes.axhline(TOLERANCE, color="0.6", linewidth=0.8, linestyle=":")
            axes.set(title=title, ylabel="relative error")
            axes.minorticks_off()
        column[-1].set_xlabel("$m(1-R^2)/R^2$")
        column[0].set_ylim(bottom=2e-4)
        curves_only = column[0].lines[:-1]
        figure.legend(handles=curves_only, title="$m_B$, $m$", loc="outside upper center", ncols=3)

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
    caption += " Symbols mark the points of the stated region; the level line is at 5%."
    return Plot(name, caption, rows, draw, height=0.9 + 1.7 * len(panels))
