"""The sensitivity curves on their way to the arccosine."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
lazy from matplotlib.figure import Figure

import symbolic
from verification.claim import Settings
from verification.exhibits import Plot, rows_of
from verification.printed.series import proved_rate


def approach_to_the_limit(settings: Settings) -> Iterator[Plot]:
    shares = [Fraction(k, 60) ** 2 / 2 for k in range(61)]  # dense near 0, where the curves bend
    p = np.array(shares, dtype=float)
    limit = np.arccos(1 - 2 * p) / np.pi
    curves = {
        m: np.array([symbolic.sensitivity(m, share) for share in shares], dtype=float)
        for m in (1, 3, 9, 101)
    }

    def draw(figure: Figure) -> None:
        upper, lower = figure.subplots(2, sharex=True)
        for m, curve in curves.items():
            upper.plot(p, curve, label=f"$m={m}$")
            lower.plot(p, (limit - curve) / float(proved_rate(m)))
        upper.plot(p, limit, "k-", linewidth=0.5, label=r"$m\to\infty$")
        upper.set(ylabel="sensitivity")
        upper.legend()
        lower.set(xlabel="$p$", ylabel="gap / proved bound", ylim=(0, 1))

    columns = {"p": p, "limit": limit} | {f"m = {m}": curve for m, curve in curves.items()}
    yield Plot(
        "sensitivity-limit",
        "The curves (31) rise with $m$ to the arccosine (above), and stay within the proved bound "
        "of it (below).",
        rows_of(columns),
        draw,
        height=3.8,
    )
