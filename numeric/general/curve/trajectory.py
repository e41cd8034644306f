"""Solving the ODE of a rule without stepping over any of the rule's features.

The state is (artanh R, ln Q, ln α), and time is ln α, since curves are power laws at both ends.
The solver is left to take its own steps. Each is then checked by `features.in_state`, and one that
has gone too far ends the *leg*: the solver starts afresh from the last place that is sound.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from scipy.integrate import BDF, LSODA, DenseOutput
from scipy.optimize import brentq

from numeric.floats import Floats
from numeric.general.curve.walls import Flow, Wall
from numeric.general.features.gauges import Kind
from numeric.general.features.in_state import SLIVER, StateFeatures, Watch, magnitudes, scan_path

DEEPEST = 70.0
"""The flow is taken to be constant beyond this artanh R, where the error is 1e-30."""

_LONGEST_STEP = 4.0
"""In ln α. A longer one could leap from where nothing moves yet to where all is over."""

_FIRST_STEP = 1e-4
"""Of a leg, as a fraction of the time in which the state changes or relaxes."""

_FINEST = 1e-12
"""The relative error allowed in a step just after a feature: well above the quadrature's noise."""

_NUDGE, _LEG_NUDGE = 1e-6, 1e-4
"""The Jacobian's differences, relative to the state, and at most this much of the leg so far."""

_SHRUNK = 1e-6
"""A leg ends when R falls to this fraction, since counting from its origin loses digits of R."""

_SHORTEST_SPELL = 1e-7
"""In ln α, between two jumps of a schedule. Slivers would blur a shorter one's seventh digit."""

_LARGEST_BATCH = 32
"""Steps are checked together, since a check costs about the same for many as for one."""

_PATIENCE, _LEAST_ADVANCE = 1000, 1e-5
"""So many steps must lengthen a leg by this fraction, or the curve is taken to end there."""

_VANISHING, _STAND_OFF = 0.1, 1e4
"""A drift that is this much smaller beside a wall than so many slivers away vanishes at it."""

_LONGEST_DELAY = 1e-3
"""In ln α. A curve whose timing is less certain than this is refused."""

_CROWDED = "two of the rule's breaks are closer than float64 can resolve"


class Stuck(ArithmeticError):
    """The curve cannot be followed beyond a state."""

    def __init__(self, state: Floats, cause: str) -> None:
        self.state, self.cause = state, cause


class Step(NamedTuple):
    """One of the solver's. Its times and states count from `origin`, to keep their digits."""

    origin: Floats
    moved: DenseOutput
    begin: float
    end: float

    def path(self, times: Floats) -> Floats:
        moved = self.moved(times)
        return self.origin[:, None] + np.vstack([moved, *[0 * times] * (2 - len(moved)), times])

    def at(self, time: float) -> Floats:
        return self.path(np.array([time]))[:, 0]

    def watched(self, times: Floats) -> Floats:
        states = self.path(times)
        states[0] = np.clip(states[0], -DEEPEST, DEEPEST)
        return states


class Trajectory:
    """The curve from `state`, followed to the last of `times`, which are values of ln α.

    `moving` says which coordinates the flow depends on. The error allowed in a step is `tolerance`
    times the distance covered in its leg, plus `floor` in artanh R on the first leg.
    """

    def __init__(
        self,
        flow: Flow,
        features: StateFeatures,
        moving: tuple[bool, bool, bool],
        state: Floats,
        times: Floats,
        tolerance: float,
        floor: float,
    ) -> None:
        self._flow, self._features, self._moving = flow, features, np.array(moving)
        self._times, self._tolerance = times, tolerance
        self._floors = np.array([floor, tolerance])
        self._wall: Wall | None = None
        self._delay = 0.0
        self.state = state.astype(float)
        self.y = np.full_like(times, state[0])
        """artanh R at each of the times."""
        self.doubt = np.zeros_like(times)
        """What the uncertain timing of slow passages adds to the error of `y`."""
        for end, resumed in [*self._scheduled_breaks(), (times[-1], times[-1])]:
            stop = end
            while self.state[2] < end:
                before = self.state[0]
                stop = end if (next_stop := self._leg(stop)) is None else next_stop
                if abs(self.state[0]) >= _SHRUNK * abs(before):
                    self._floors = _FINEST * magnitudes(self.state)[:2]
            self.state[2] = resumed

    def _scheduled_breaks(self) -> Floats:
        """The slivers of ln α in which the rule jumps. The solver need not look beyond one."""
        span = np.array([self.state[2], self._times[-1]])
        path = partial(scan_path, self.state[0], 0.0)
        _, breaks = self._features.schedule.switches.cut(path, span)
        for (low, high), gap in zip(breaks, np.diff(breaks[:, 0], append=np.inf), strict=True):
            before, after = path(np.array([low, high])).T
            if gap < _SHORTEST_SPELL or len(self._features.walls_between(before, after)) > 1:
                raise Stuck(before, _CROWDED)
        return breaks

    def _leg(self, end: float) -> float | None:
        """Go on to ln α = `end`, or less far. Returns where the next leg must stop, if known."""
        known = [gauge.expression for gauge in self._features.schedule.switches.gauges]
        known += [self._wall.switch] if self._wall else []
        watch = self._features.watch.where(
            lambda gauge: gauge.kind is not Kind.SWITCH or gauge.expression not in known
        )
        last = None
        for step, restless in self._checked(self._steps(end), watch):
            if restless:
                ends = np.array([step.begin, step.end])
                edges, slivers = watch.smooth.cut(step.watched, ends)
                reach = min(edges[edges > step.begin], default=step.end)
                _, breaks = watch.switches.cut(step.watched, np.array([step.begin, reach]))
                if len(breaks):
                    self._cross(step, *breaks[0])
                    return None
                stop = float(step.origin[2] + reach)
                if (watch.too_narrow(step.watched, slivers) < reach).any() or stop <= self.state[2]:
                    raise Stuck(self.state, "a feature there is narrower than float64 can resolve")
                if reach < step.end:  # the solver has not looked at what lies before `reach`
                    return stop
            if self._wall and self._wall.grip(step.at(step.end)) <= 0:
                self._leave(step, self._wall)
                return None
            self._record(last := step)
            if abs(self.state[0]) < _SHRUNK * abs(step.origin[0]):
                return end
        assert last
        self.state[2] = end
        self._note_timing(last)
        return None

    def _steps(self, end: float) -> Iterator[Step]:
        origin, size, length = self.state, 2 if self._moving[1] else 1, end - self.state[2]
        flow = self._wall.sliding if self._wall else self._flow

        def state_at(time: float, moved: Floats) -> Floats:
            state = np.array(origin)
            state[:size] += moved
            state[2] = min(origin[2] + time, end)  # rounding must not carry it over a break
            return state

        def slope(time: float, moved: Floats) -> Floats:
            if not np.isfinite(moved).all():
                raise Stuck(self.state, "R or Q blows up")
            return flow(state_at(time, moved))[:size]

        def jacobian(time: float, moved: Floats) -> Floats:
            # LSODA's own differences are relative, and drown in rounding where ln Q settles at 0.
            scale = np.maximum(magnitudes(state_at(time, moved)), magnitudes(origin))[:size]
            sizes = np.clip(_LEG_NUDGE * abs(moved), _FINEST * scale, _NUDGE * scale)
            nudges = -np.copysign(sizes, moved)  # backwards, away from the next feature
            changed = np.array([slope(time, moved + nudge) for nudge in np.diag(nudges)])
            return np.asarray((changed - slope(time, moved)).T / nudges)

        options: dict[str, Any] = {"max_step": _LONGEST_STEP, "jac": jacobian}
        options |= {"rtol": self._tolerance, "atol": self._floors[:size]}
        # LSODA's own first step ignores stiffness, and fails if a leg begins on a fixed point.
        still = np.zeros(size)
        pace = abs(slope(0, still)) / magnitudes(origin)[:size] + abs(jacobian(0, still).diagonal())
        first = min(length, _FIRST_STEP / max(*pace, 1))
        solver: LSODA | BDF = LSODA(slope, 0.0, still, length, first_step=first, **options)
        milestone = 0.0
        for steps in count(1):
            begin = solver.t
            failed = bool(solver.step())
            if steps % _PATIENCE == 0:
                failed = failed or solver.t < milestone * (1 + _LEAST_ADVANCE)
                milestone = solver.t
            if failed:
                raise Stuck(state_at(solver.t, solver.y), "R or Q blows up, or changes too fast")
            yield Step(origin, solver.dense_output(), begin, solver.t)
            if solver.status == "finished":
                return
            # LSODA takes a Jacobian once the equation is stiff, and trusts it for many steps. A
            # schedule can shrink it by orders of magnitude meanwhile, and wrong steps would pass.
            if self._moving[2] and isinstance(solver, LSODA) and solver.njev:
                first = min(solver.t - begin, length - solver.t)
                solver = BDF(slope, solver.t, solver.y, length, first_step=first, **options)

    def _checked(self, steps: Iterator[Step], watch: Watch) -> Iterator[tuple[Step, bool]]:
        """Each step, and whether it may have passed a feature."""
        for taken in count():
            batch, failure = [], None
            try:
                for step in islice(steps, min(2**taken, _LARGEST_BATCH)):
                    batch.append(step)
            except Exception as error:  # perhaps only because an earlier step went too far
                failure = error
            if batch and watch.gauges:
                ends = np.dstack([step.watched(np.array([step.begin, step.end])) for step in batch])
                yield from zip(batch, watch.restless(ends[:, 0], ends[:, 1]), strict=True)
            else:
                yield from ((step, False) for step in batch)
            if failure:
                raise failure
            if not batch:
                return

    def _cross(self, step: Step, low: float, high: float) -> None:
        """Keep the step up to a break between two of its times, and go on from the far side."""
        self._record(step := step._replace(end=high))
        before, after = step.watched(np.array([low, high])).T
        walls = [Wall(each, self._flow) for each in self._features.walls_between(before, after)]
        walls = [wall for wall in walls if wall != self._wall]
        if len(walls) > 1:
            raise Stuck(before, _CROWDED)
        for wall in walls:
            if not self._moving[1:].any() and self._ends_at(wall, before, after):
                self.y[self._times >= self.state[2]] = self.state[0]
                self.state[2] = self._times[-1]
                return
            self._note_timing(step, before)
            if wall.grip(after) > 0:
                self._wall = wall
        if self._wall and self._wall.grip(self.state) <= 0:
            self.state, self._wall = self._wall.release(self.state), None

    def _ends_at(self, wall: Wall, before: Floats, after: Floats) -> bool:
        """For a flow of R alone: whether it turns back at the wall, or vanishes there."""
        direction = np.sign(wall.normal(before)[0] * self._flow(before)[0])
        near, far = (self._flow(wall.beside(before, -direction, n))[0] for n in (1, _STAND_OFF))
        return bool(near * self._flow(after)[0] <= 0 or abs(near) < _VANISHING * abs(far))

    def _leave(self, step: Step, wall: Wall) -> None:
        """Keep the step up to where the wall lets go of the curve."""
        end = step.begin
        if wall.grip(step.at(end)) > 0:
            end = brentq(lambda time: wall.grip(step.at(time)), end, step.end, xtol=SLIVER)
        self._record(step._replace(end=end))
        self.state, self._wall = wall.release(self.state), None

    def _note_timing(self, step: Step, state: Floats | None = None) -> None:
        """Where the curve is slow, a small error in its position is a large one in its timing."""
        if self.state[2] >= self._times[-1]:
            return
        state = self.state if state is None else state
        errors = self._tolerance * abs(state - step.origin) + np.append(self._floors, SLIVER)
        speeds = abs(self._flow(state))
        self._delay += 1 / max((speeds / errors)[self._moving].max(), 1)
        if self._delay > _LONGEST_DELAY:
            raise Stuck(state, "it is too slow there to tell when it moves on")

    def _record(self, step: Step) -> None:
        since = self._times - step.origin[2]
        within = (step.begin < since) & (since <= step.end)
        self.state = step.at(step.end)
        if within.any():
            self.y[within] = step.path(since[within])[0]
            self.doubt[within] = self._delay * abs(step.at(step.begin) - self.state)[0]
            self.doubt[within] /= step.end - step.begin
        self.y[since > step.end] = self.state[0]
