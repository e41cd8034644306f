"""What one example does to the overlap: the quantity that (3) averages."""

from typing import Any

import sympy

B, F, PHI = sympy.symbols("b F phi", real=True)
Q, R = sympy.symbols("Q R", positive=True)


def overlap_rate(amplitude: Any, *, noise: Any = sympy.S.Half, shrink: Any = R) -> Any:
    """The bracket of (3), with B for the mean of |b|. The keywords make wrong variants."""
    return amplitude / sympy.sqrt(Q) * (B - shrink * PHI) - noise * R * amplitude**2 / Q
