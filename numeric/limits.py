"""How far each lookup goes. A request past these limits is refused at once."""

from typing import Literal

from symbolic.inputs.arguments import Real, dilution_or

MAX_POINT_DILUTION = 100_001
"""m in the density, Υ, the amplitude, d^(m) and the disagreement."""

MAX_STUDENT = 10_001
"""The dilutions in an integral or a drift, and the student of a fixed point or a curve."""

MAX_TEACHER = 1_001
"""The teacher of a fixed point or a curve."""

MAX_ALPHA = 10**9

MAX_SECONDS = 180
"""One lookup's estimated time on a modest core. The estimate counts operations, not the clock."""

type Dilution = int | Literal["inf"]


def read_dilution(name: str, value: Real, limit: int) -> Dilution:
    """An odd m up to `limit`, or 'inf'."""
    m = dilution_or(name, value, limit, "inf")
    return m if isinstance(m, int) else "inf"
