"""Turning a plot into files, in the house style."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from verification.exhibits import Plot, Row, headings

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
# Each colour has its own dashes, which tell the lines apart in grey.
DASHES = ["-", "--", "-.", ":", (0, (8, 2)), (0, (4, 1.2, 1, 1.2, 1, 1.2)), (0, (1, 3))]

# A column of a journal is as wide as a phone, where 8 points are then about 11 pixels.
STYLE: dict[Any, Any] = {
    "axes.labelpad": 2,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=COLOURS, linestyle=DASHES),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlepad": 3,
    "axes.titlesize": 8,
    "figure.constrained_layout.use": True,
    "figure.dpi": 280,
    "font.size": 8,
    "legend.borderaxespad": 0.2,
    "legend.columnspacing": 1,
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "legend.handlelength": 2.4,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.25,
    "lines.linewidth": 1.1,
    "lines.markeredgewidth": 0.7,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # TrueType, since journals refuse Type 3 fonts
    "xtick.labelsize": 7.5,
    "xtick.major.size": 2.5,
    "ytick.labelsize": 7.5,
    "ytick.major.size": 2.5,
}


def picture(plot: Plot, *formats: str) -> dict[str, bytes]:
    """The plot in each of matplotlib's `formats`, such as 'png'."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)
        figure = Figure(figsize=(plot.width, plot.height))
        plot.draw(figure)
        files = {}
        for suffix in formats:
            buffer = io.BytesIO()
            figure.savefig(buffer, format=suffix)
            files[suffix] = buffer.getvalue()
            figure.set_layout_engine("none")  # laying out is half the cost; once is enough
    return files


def plotted_data(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, headings(rows))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
