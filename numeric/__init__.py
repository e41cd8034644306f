"""The theory at N → ∞: Υ, integrals, drift, fixed points and learning curves.

Each name loads on first use, so that a lookup starts fast.
"""

lazy from numeric import arrays, certified, limits
lazy from numeric.certified import Enclosure
lazy from numeric.curves import Curve, curve
lazy from numeric.estimates import estimated_error, estimated_integral
lazy from numeric.fixed_points import FixedPoint, fixed_point
lazy from numeric.generalization import disagreement, error, sensitivity_limit
lazy from numeric.integrals import drift, integral
lazy from numeric.rules import ADATRON, PERCEPTRON, PHI, Q, R, Rule, V
lazy from numeric.stability import amplitude, density, upsilon

__all__ = [
    "ADATRON",
    "PERCEPTRON",
    "PHI",
    "Curve",
    "Enclosure",
    "FixedPoint",
    "Q",
    "R",
    "Rule",
    "V",
    "amplitude",
    "arrays",
    "certified",
    "curve",
    "density",
    "disagreement",
    "drift",
    "error",
    "estimated_error",
    "estimated_integral",
    "fixed_point",
    "integral",
    "limits",
    "sensitivity_limit",
    "upsilon",
]
