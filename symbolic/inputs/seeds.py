"""Seeds: reading one, drawing one, and writing one where a spreadsheet will read it."""

lazy import secrets

from symbolic.inputs.arguments import Real, whole

MAX_SEED = 2**128 - 1

SHORT_SEEDS = 2**31
"""A seed below this is an integer to JSON readers and to netCDF, and a spreadsheet, which rounds
what it shows and saves from 12 digits on, keeps it whole."""


def read_seed(seed: Real) -> int:
    return whole("seed", seed, 0, MAX_SEED)


def seed_or_drawn(seed: Real | None) -> int:
    """The user's seed, or else a fresh short one."""
    return secrets.randbelow(SHORT_SEEDS) if seed is None else read_seed(seed)


def for_spreadsheet(seed: int) -> int | str:
    """A long seed in groups of digits: text to a spreadsheet, a number to `--seed` and `int`.

    >>> for_spreadsheet(42), for_spreadsheet(2**53 + 1)
    (42, '9_007_199_254_740_993')
    """
    return seed if seed < SHORT_SEEDS else f"{seed:_}"
