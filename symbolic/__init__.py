"""Exact results: the teacher's field levels, the sensitivity polynomials, and proofs.

Each name loads on first use, so that a lookup starts fast.
"""

lazy from symbolic import proofs
lazy from symbolic.distance_sensitivity import (
    finite_sensitivity,
    sensitivity,
    sensitivity_coefficients,
    sensitivity_polynomial,
)
lazy from symbolic.estimate import estimated_integral, estimated_overlap, offsets
lazy from symbolic.field_levels import is_resonant, level_weight, level_weights, levels
lazy from symbolic.fourier_weights import coefficient, coefficients
lazy from symbolic.inputs import limits
lazy from symbolic.inputs.errors import AccuracyError, InputError
lazy from symbolic.outputs.rows import Rows
lazy from symbolic.teachers import SPHERE, Teacher

__all__ = [
    "SPHERE",
    "AccuracyError",
    "InputError",
    "Rows",
    "Teacher",
    "coefficient",
    "coefficients",
    "estimated_integral",
    "estimated_overlap",
    "finite_sensitivity",
    "is_resonant",
    "level_weight",
    "level_weights",
    "levels",
    "limits",
    "offsets",
    "proofs",
    "sensitivity",
    "sensitivity_coefficients",
    "sensitivity_polynomial",
]
