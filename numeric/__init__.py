"""The theory at N → ∞: Υ, integrals, drift, fixed points and learning curves.

Each name loads on first use, so that a lookup starts fast.
"""

lazy from numeric import arrays, certified, limits
lazy from numeric.certified import Enclosure
lazy from numeric.lookups.collapse import CollapsedState, collapsed_state, plateau_exits
lazy from numeric.lookups.curves import Curve, curve
lazy from numeric.lookups.estimates import Estimates, estimated_error, estimated_integral, estimates
lazy from numeric.lookups.fixed_points import FixedPoint, Root, fixed_point, roots
lazy from numeric.lookups.generalization import disagreement, error, sensitivity_limit
lazy from numeric.lookups.integrals import drift, integral
lazy from numeric.lookups.pointwise import amplitude, density, upsilon
lazy from numeric.rules import ADATRON, ALPHA, PERCEPTRON, PHI, Q, R, Rule, Upsilon, V
lazy from symbolic.teachers import SPHERE, Teacher

__all__ = [
    "ADATRON",
    "ALPHA",
    "PERCEPTRON",
    "PHI",
    "SPHERE",
    "CollapsedState",
    "Curve",
    "Enclosure",
    "Estimates",
    "FixedPoint",
    "Q",
    "R",
    "Root",
    "Rule",
    "Teacher",
    "Upsilon",
    "V",
    "amplitude",
    "arrays",
    "certified",
    "collapsed_state",
    "curve",
    "density",
    "disagreement",
    "drift",
    "error",
    "estimated_error",
    "estimated_integral",
    "estimates",
    "fixed_point",
    "integral",
    "limits",
    "plateau_exits",
    "roots",
    "sensitivity_limit",
    "upsilon",
]
