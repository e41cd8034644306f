"""Turning a plot into files, in the house style."""

import csv
import io
from collections.abc import Sequence

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from verification.exhibits import Plot, Row, headings

WIDTH = 7.2
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]


def picture(plot: Plot, *formats: str) -> dict[str, bytes]:
    """The plot in each of matplotlib's `formats`, such as 'png'."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rc("axes", prop_cycle=cycler(color=COLOURS), titlesize=10)
        matplotlib.rc("axes.spines", top=False, right=False)
        matplotlib.rc("legend", frameon=False, fontsize=9)
        figure = Figure(figsize=(WIDTH, plot.height), dpi=150, layout="constrained")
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
