"""Uniform, normal and χ² numbers from eight streams at once.

Each takes the generators' state and returns it advanced by a fixed number of words, so that a
lane's numbers never depend on the other lanes.
"""

import math

from simulation.simd.compiling import inlined
from simulation.simd.lanes import Lanes, as_reals, sqrt, where, which
from simulation.simd.random_bits import WARM_UP, State, next_words
from simulation.simd.special_functions import log, sin_pi

_FAR_AHEAD = 1 << 62
"""Added to a stream's counter, it starts a side stream that the main one never reaches."""


@inlined
def uniform(state: State) -> tuple[Lanes, State]:
    """Strictly between 0 and 1, from the highest 52 bits of a word."""
    words, state = next_words(state)
    return (as_reals(words >> 12) + 0.5) * 2.0**-52, state


@inlined
def normal(state: State) -> tuple[Lanes, State]:
    """By Box and Muller's method. Half a turn gives the sine the same law as a whole one."""
    radial, state = uniform(state)
    angular, state = uniform(state)
    return sqrt(-2 * log(radial)) * sin_pi(angular - 0.5), state


@inlined
def chi_squared(state: State, freedom: float) -> tuple[Lanes, State]:
    """With 2 or more degrees of freedom. A rejected lane tries again on a side stream."""
    value, state = _attempt(state, freedom)
    if which(value == 0):
        side = state[0], state[1], state[2], state[3] + _FAR_AHEAD
        for _ in range(WARM_UP):
            _, side = next_words(side)
        while which(value == 0):
            again, side = _attempt(side, freedom)
            value = where(value == 0, again, value)
    return value, state


@inlined
def _attempt(state: State, freedom: float) -> tuple[Lanes, State]:
    """Marsaglia and Tsang's cubed normal for the gamma law, or 0 where it is rejected."""
    x, state = normal(state)
    chance, state = uniform(state)
    shape = freedom / 2 - 1 / 3
    root = 1 + x * (1 / math.sqrt(9 * shape))
    cube = root * root * root
    accepted = log(chance) < 0.5 * x * x + shape * (1 - cube + log(cube))
    return where(accepted, 2 * shape * cube, 0), state
