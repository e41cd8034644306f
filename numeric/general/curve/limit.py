"""The learning curve of any rule: the ODE in R and Q, in the limit N → ∞."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from numeric.courses import Course
from numeric.floats import Floats
from numeric.general.averages import log_of_extreme_constant
from numeric.general.curve.trajectory import DEEPEST, Stuck, Trajectory
from numeric.general.features.gauges import Kind
from numeric.general.features.in_state import scan_path, state_features
from numeric.general.flow import flow
from numeric.general.quadrature import Unresolved
from numeric.general.work import Work, counted
from numeric.hebb import HebbEngine
from numeric.rules import Rule
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.teachers import Teacher

MIN_ALPHA = 1e-30
"""The least α, other than 0."""

ACCURACY = 1e-7
"""Of ln(1 − R²), and relative to it once it is below −1. The tests hold closed forms to this."""

_TOLERANCE = ACCURACY / 100
"""For each of the solver's steps, whose errors add up."""

_FIRST_OVERLAPS = ((1e-8, 1e-11), (1e-20, 1e-30), (1e-60, 1e-90))
"""Pairs of 1/√N, in units of the least α or R that matters. The first pair whose curves agree
gives the limit. Most rules forget N in proportion to 1/√N, and need only the first."""

_AGREEMENT = 1e-6
"""Between such a pair. The second curve is nearer to the limit by a further power of N."""

_NO_OVERLAP = 1e-15
"""An R below this, that still falls with N, is 0 in the limit."""

_DEEP, _Q_NUDGE = 12.0, 1e-6
"""Beyond this artanh R, the rounding of Q may be what keeps a student from the teacher. It is, if
changing ln Q by this much changes the drift by as much as its own terms."""

_FURTHEST_FEATURE = 1000.0
"""In artanh R, where 1 − R² is 1e-868."""


def rule_course(teacher: Teacher, rule: Rule, alpha: Floats, start: Fraction | None) -> Course:
    """From the overlap `start` with Q = 1, or else from J = 0 and one step with F = 1.

    As in a simulation, that step leaves α = Q = 1/N and R² = ⟨x⟩²/N. The curve is the limit N → ∞,
    and a rule for which that depends on how N grows is refused.
    """
    times, places = np.unique(alpha, return_inverse=True)
    y, doubt, later = np.full_like(times, _artanh(start or 0)), np.zeros_like(times), times > 0
    if later.any():
        with counted(f"the curve of the rule {rule}") as work:
            y[later], doubt[later] = _Problem(teacher, rule, start, work).limit(times[later])
    y, doubt = (column[places].reshape(alpha.shape) for column in (y, doubt))
    near = np.minimum(abs(y), DEEPEST)
    log_variance = -2 * (np.log1p(2 * np.sinh(near / 2) ** 2) + (abs(y) - near))
    uncertainty = ACCURACY * np.maximum(abs(log_variance), 1) + 2 * doubt
    return Course(log_variance, uncertainty, np.copysign(1, y))


def _artanh(overlap: Fraction | int) -> float:
    return math.log1p(2 * overlap / (1 - overlap)) / 2


@dataclass(frozen=True)
class _Problem:
    teacher: Teacher
    rule: Rule
    start: Fraction | None
    work: Work

    def limit(self, times: Floats) -> tuple[Floats, Floats]:
        """artanh R at each α, and its doubt. N is raised until it no longer matters."""
        if times[0] < MIN_ALPHA:
            raise InputError(
                f"alpha must be 0 or at least {MIN_ALPHA:g} for a rule; got {times[0]:g}"
            )
        first = min(times[0], 1)
        unit = min(first, self._earliest_feature(times[-1]))
        compared = np.array([first])  # N is mostly forgotten at once, which is cheap to confirm
        times_and_first = np.union1d(first, times)
        for attempt, (rough, fine) in enumerate(_FIRST_OVERLAPS):
            other = self._solve(compared, rough * unit, 10 * _TOLERANCE, strict=attempt > 0)
            curve = self._solve(times_and_first, fine * unit, _TOLERANCE, strict=attempt > 0)
            y = curve.y[: len(compared)]
            agrees = abs(other.y - y) <= _AGREEMENT * abs(y) + other.doubt
            not_yet = abs(other.y) < _NO_OVERLAP  # a rule that waits, such as one on a schedule
            if agrees[-1] and (agrees | not_yet).all():
                curve.y[: len(compared)][~agrees] = 0
                return curve.y[-len(times) :], curve.doubt[-len(times) :]
            if attempt and abs(y[-1]) < _NO_OVERLAP * unit and not self._has_extreme_constant:
                break  # nothing in the rule is small enough to be what holds R so low
            compared = times_and_first
        origin = f"R = {float(self.start or 0):g}"
        advice = (
            "keep it finite at α = 0" if self.start else "give it an amplitude of order √Q there"
        )
        raise AccuracyError(
            f"the rule {self.rule} has no learning curve at N → ∞ up to α = {times[-1]:g}: when it "
            f"leaves {origin} depends on N; {advice}"
        )

    @property
    def _has_extreme_constant(self) -> bool:
        return log_of_extreme_constant(self.rule.relative_step) > -math.log(_NO_OVERLAP) / 2

    def _earliest_feature(self, last_alpha: float) -> float:
        """The least R or α at which the rule has a feature: the curve must begin before it.

        A schedule that changes too often is found here too, before any time is spent on it.
        """
        features = state_features(self.rule.relative_step)
        try:
            features.schedule.cut(partial(scan_path, 1.0, 0.0), np.log([MIN_ALPHA / 2, last_alpha]))
        except Unresolved as failure:
            raise InputError(
                f"the rule {self.rule} {failure.problem} to be followed to α = {last_alpha:g}; "
                "ask for a smaller alpha"
            ) from None
        return features.watch.least_scale()

    def _solve(self, times: Floats, small: float, tolerance: float, *, strict: bool) -> Trajectory:
        """The curve for N = 1/`small`². If not `strict`, errors below the first R are let pass."""
        log_alpha = 2 * math.log(small)
        if self.start is None:
            state = [small * math.sqrt(HebbEngine(self.teacher).rate), log_alpha, log_alpha]
        else:
            state = [_artanh(self.start) or small, 0, log_alpha]
        floor = state[0] * tolerance if strict else min(state[0] / 10, tolerance / 10)
        moving = True, not self.rule.scale_free, self.rule.scheduled
        features = state_features(self.rule.relative_step)
        try:
            curve = Trajectory(
                self._flow, features, moving, np.array(state), np.log(times), tolerance, floor
            )
        except Stuck as stuck:
            raise AccuracyError(
                f"the curve of the rule {self.rule} cannot be followed past "
                f"{_place(stuck.state)}: {stuck.cause}"
            ) from None
        except Unresolved as failure:
            raise AccuracyError(
                f"the rule {self.rule} {failure.problem} near {self.work.place}"
            ) from None
        if abs(curve.state[0]) > DEEPEST:
            self._require_settled(curve.state)
        return curve

    def _flow(self, state: Floats) -> Floats:
        self.work.place = _place(state)
        y, log_q, log_alpha = state
        y, log_q = min(max(y, -DEEPEST), DEEPEST), 0 if self.rule.scale_free else log_q
        rate, size, growth = flow(self.teacher, self.rule, y, log_q, log_alpha)
        if abs(y) > _DEEP and not self.rule.scale_free:
            nudged = flow(self.teacher, self.rule, y, log_q + _Q_NUDGE, log_alpha).rate
            if abs(nudged - rate) > size:
                raise AccuracyError(
                    f"past α = {math.exp(log_alpha):.3g} the curve of the rule {self.rule} depends "
                    "on more digits of Q than float64 has; ask for a smaller alpha"
                )
        alpha = math.exp(log_alpha)
        return np.array([alpha * rate, 0 if self.rule.scale_free else alpha * growth, 1], float)

    def _require_settled(self, last: Floats) -> None:
        """The flow was held constant beyond `DEEPEST`. See that it is."""
        edge = math.copysign(DEEPEST, last[0])
        before, held = (self._flow(np.array([y, *last[1:]]))[0] for y in (edge / 2, edge))
        watch = state_features(self.rule.relative_step).watch
        ends = np.array([edge, np.clip(last[0], -_FURTHEST_FEATURE, _FURTHEST_FEATURE)])
        changes = watch.where(lambda gauge: gauge.kind is not Kind.BASE).restless(
            *np.hsplit(scan_path(ends, *last[1:]), 2)
        )
        if changes.any() or not abs(before - held) <= ACCURACY * abs(held):
            raise AccuracyError(
                f"the error of the rule {self.rule} falls below 1e-30 at a rate that has not "
                "settled; ask for a smaller alpha"
            )


def _place(state: Floats) -> str:
    return f"α = {math.exp(state[2]):.6g}, R = {math.tanh(state[0]):.6g}"
