"""Figure 2 redrawn, and other plots of the true fixed point beside the estimate (23)."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

import numeric
from verification.claim import Settings
from verification.exhibits import Plot, Table, rows_of
from verification.printed.large_dilution import ThetaForm
from verification.routes.survey import TEACHERS, TRUSTED, Residual, imperfect, residuals

PARAMETER = "$m(1-R^2)/R^2$"
RATIO = r"$\sqrt{m/m_B}$"


def _row(pair: Residual, **more: float) -> dict[str, float]:
    return {"teacher": pair.teacher, "student": pair.student, "sqrt_ratio": pair.ratio} | more


def draw_figure_2(settings: Settings) -> Iterable[Plot]:
    def theta(pair: Residual) -> float:
        return ThetaForm().error(pair.teacher, pair.student)

    def draw(figure: Figure) -> None:
        for axes, teacher in zip(figure.subplots(len(TEACHERS)), TEACHERS, strict=True):
            pairs = residuals(settings, [teacher])
            ratios = [pair.ratio for pair in pairs]
            errors, estimates = [p.error for p in pairs], [p.estimate for p in pairs]
            dot = 3.2 if len(pairs) < 50 else 1.8
            axes.plot(ratios, errors, "ko", mfc="none", mew=0.5, ms=dot, label="root of (10)")
            axes.plot(ratios, [*map(theta, pairs)], "C0-", linewidth=0.9, label="theta form")
            axes.plot(ratios, estimates, "C1--", label="eq. (23)", zorder=1)
            axes.set_xticks(range(1, int(ratios[-1]) + 1, 1 if ratios[-1] < 8 else 2))
            axes.text(1, 1, f"$m_B$ = {teacher}", ha="right", va="top", transform=axes.transAxes)
        figure.legend(handles=figure.axes[0].lines, loc="outside upper center", ncols=3)
        figure.axes[1].set_ylabel("residual error")
        figure.axes[-1].set_xlabel(RATIO)

    yield Plot(
        "figure-2",
        r"""Figure 2 redrawn. Circles are the fixed point that learning really reaches, for each odd
$m$; the lines join the values of (23) and of our theta form. The zeros of (23) are right, and its
heights between them are not.""",
        [
            _row(pair, error=pair.error, eq23_error=pair.estimate, theta_error=theta(pair))
            for pair in residuals(settings)
        ],
        draw,
        height=4.6,
    )


def assumption_map(settings: Settings) -> Iterable[Plot]:
    def draw(figure: Figure) -> None:
        column = figure.subplots(len(TEACHERS), sharex=True)
        for axes, teacher in zip(column, TEACHERS, strict=True):
            pairs = residuals(settings, [teacher])
            students = [pair.student for pair in pairs]
            true = [pair.parameter(pair.error) for pair in pairs]
            estimated = [pair.parameter(pair.estimate) for pair in pairs]
            axes.plot(students, true, ".-", label="at the root of (10)")
            axes.plot(students, estimated, ".--", linewidth=1, label=r"at the $R^*$ of (23)")
            axes.axhspan(0, TRUSTED, color="0.88")
            axes.set(ylabel=PARAMETER, title=f"$m_B$ = {teacher}")
        column[-1].set_xlabel("$m$")
        figure.legend(handles=column[0].lines, loc="outside upper center", ncols=2)

    yield Plot(
        "map-eq-16",
        "The parameter that (16) takes to be small. It is so only in the grey band.",
        [
            _row(pair, at_root=pair.parameter(pair.error), at_eq23=pair.parameter(pair.estimate))
            for pair in residuals(settings)
        ],
        draw,
        height=4.0,
    )


def estimate_map(settings: Settings) -> Iterable[Plot]:
    def draw(figure: Figure) -> None:
        upper, lower = figure.subplots(2, sharey=True)
        for teacher, marker in zip(TEACHERS, "os^", strict=True):
            pairs = imperfect(settings, [teacher])
            misses = [100 * pair.miss for pair in pairs]
            style: dict[str, Any] = {"marker": marker, "markersize": 3, "linestyle": ""}
            style["fillstyle"] = "none" if marker == "s" else "full"
            upper.plot([pair.ratio for pair in pairs], misses, **style, label=f"$m_B$ = {teacher}")
            lower.plot([pair.parameter(pair.estimate) for pair in pairs], misses, **style)
        for axes in (upper, lower):
            axes.set_ylabel("error of (23), in %")
            axes.axhline(0, color="0.7", linewidth=0.6, zorder=0)
        lower.axvspan(0, TRUSTED, color="0.88", zorder=0)
        upper.set(xlabel=RATIO)
        lower.set(xlabel=PARAMETER + r" at the $R^*$ of (23)")
        figure.legend(loc="outside upper center", ncols=len(TEACHERS))

    yield Plot(
        "map-eq-23",
        """The residual error by (23), relative to the true one, for the pairs that are not
resonant. It can be trusted in the grey band.""",
        [
            _row(pair, parameter=pair.parameter(pair.estimate), relative_error=pair.miss)
            for pair in imperfect(settings)
        ],
        draw,
        height=4.0,
    )


def several_roots(pairs: list[Residual]) -> Iterable[Table | Plot]:
    yield Table(
        r"The pairs with more than one root of (10), and $\arccos(R)/\pi$ at each root.",
        [
            {
                "$m_B$": pair.teacher,
                "$m$": pair.student,
                "reached": pair.error,
                **dict(zip(("unstable", "stable, not reached"), pair.later, strict=True)),
                "by (23)": pair.estimate,
            }
            for pair in pairs
        ],
    )
    pair = pairs[0]
    errors = np.linspace(0.88 * pair.later[-1], 1.25 * pair.error, 120)
    overlaps = np.cos(np.pi * errors)
    drifts = numeric.arrays.drift(pair.teacher, pair.student, overlaps)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axhline(0, color="0.7", linewidth=0.6)
        axes.plot(overlaps, 1e3 * drifts)
        roots = np.cos(np.pi * np.array([pair.error, *pair.later]))
        axes.plot(roots[0], 0, "o", color="C1", label="stable: where learning stops")
        axes.plot(roots[1], 0, "o", color="k", markerfacecolor="w", label="unstable")
        axes.plot(roots[2], 0, "s", color="k", label="stable, but not reached")
        axes.axvline(math.cos(math.pi * pair.estimate), color="C2", linestyle="--", label="(23)")
        axes.set(xlabel="overlap $R$", ylabel=r"$1000\,dR^2/d\alpha$")
        axes.locator_params("x", nbins=4)
        axes.legend(loc="lower left")

    yield Plot(
        "drift-with-three-roots",
        rf"""The drift (8) for $m_B = {pair.teacher}$ and $m = {pair.student}$. Learning comes from
the left and stops at the first root, while (23) lies near the last.""",
        rows_of({"overlap": overlaps, "drift": drifts}),
        draw,
        height=2.6,
    )
