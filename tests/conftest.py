"""Hypothesis profiles: `ci` is seeded and quick, `thorough` draws afresh and at length."""

import signal

import pytest
from hypothesis import HealthCheck, settings

# No deadlines: the first example pays for compilation.
settings.register_profile(
    "ci",
    max_examples=25,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "thorough", settings.get_profile("ci"), max_examples=400, derandomize=False, print_blob=True
)
settings.load_profile("ci")


@pytest.fixture(autouse=True)
def _ctrl_c_works():
    """A runner started in the background ignores SIGINT, and would pass that on to its children."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
