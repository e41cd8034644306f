"""Learning runs at finite N, and their statistics.

Each name loads on first use, so that a lookup starts fast.
"""

lazy from simulation.adaptive_runs import AdaptiveRuns, learn_adaptive
lazy from simulation.adaptive_student import AdaptiveStudent, Belief, counting_bound
lazy from simulation.extrapolation import Extrapolation, bulirsch_stoer
lazy from simulation.probes import sample_drift, sample_sensitivity, sample_stabilities, upsilon
lazy from simulation.runs import Runs, learn
lazy from simulation.studies import simulate, sweep
lazy from simulation.summaries import time_to_reach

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
    "sample_drift",
    "sample_sensitivity",
    "sample_stabilities",
    "simulate",
    "sweep",
    "time_to_reach",
    "upsilon",
]
