"""Learning runs at finite N, and their statistics.

Each name loads on first use, so that a lookup starts fast.
"""

lazy from simulation.adaptive.runs import AdaptiveRuns, learn_adaptive
lazy from simulation.adaptive.student import AdaptiveStudent, Belief, counting_bound
lazy from simulation.probes import sample_drift, sample_sensitivity, sample_stabilities, upsilon
lazy from simulation.runs import Runs, learn
lazy from simulation.statistics.extrapolation import Extrapolation, bulirsch_stoer
lazy from simulation.statistics.summaries import time_to_reach
lazy from simulation.sweeps.running import load, simulate, sweep

__all__ = [
    "AdaptiveRuns",
    "AdaptiveStudent",
    "Belief",
    "Extrapolation",
    "Runs",
    "bulirsch_stoer",
    "counting_bound",
    "learn",
    "learn_adaptive",
    "load",
    "sample_drift",
    "sample_sensitivity",
    "sample_stabilities",
    "simulate",
    "sweep",
    "time_to_reach",
    "upsilon",
]
