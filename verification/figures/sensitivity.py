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
        left, right = figure.subplots(1, 2)
        for m, curve in curves.items():
            left.plot(p, curve, label=f"m = {m}")
            right.plot(p, (limit - curve) / float(proved_rate(m)))
        left.plot(p, limit, "k--", label="m → ∞")
        left.set(xlabel="p", ylabel="sensitivity")
        left.legend()
        right.set(xlabel="p", ylabel="gap to the limit / proved bound", ylim=(0, 1))

    columns = {"p": p, "limit": limit} | {f"m = {m}": curve for m, curve in curves.items()}
    yield Plot(
        "sensitivity-limit",
        "The curves (31) rise with $m$ to the arccosine (left), and stay within the proved bound "
        "of it (right).",
        rows_of(columns),
        draw,
        height=3.2,
    )
