"""Theorems for every odd m, derived in a small kernel. `docs/proofs.md` says what they rest on.

Each name is an `Argument`. Call it with a candidate, such as a Python function of sympy
expressions, to get a `symbolic.proof.Proof` of what that candidate asserts, or the refused step.

>>> resonance(lambda q: 2 * q + 1).holds, resonance(lambda q: 4 * q + 1).holds
(True, False)
"""

lazy from symbolic.proofs.theorems.alternating_sum import closed_form
lazy from symbolic.proofs.theorems.coefficients import decrease, normalisation, positivity
lazy from symbolic.proofs.theorems.hebb import hebb_curve
lazy from symbolic.proofs.theorems.large_dilution import arccos_limit, weights_limit
lazy from symbolic.proofs.theorems.levels import no_ties, resonance, vanishing_offsets
lazy from symbolic.proofs.theorems.majority import sensitivity_series
lazy from symbolic.proofs.theorems.motion import (
    completed_square,
    first_order,
    mismatched_motion,
    optimal_amplitude,
    separation,
)
lazy from symbolic.proofs.theorems.shape import concave_and_ordered, concavity, ordering

__all__ = [
    "arccos_limit",
    "closed_form",
    "completed_square",
    "concave_and_ordered",
    "concavity",
    "decrease",
    "first_order",
    "hebb_curve",
    "mismatched_motion",
    "no_ties",
    "normalisation",
    "optimal_amplitude",
    "ordering",
    "positivity",
    "resonance",
    "sensitivity_series",
    "separation",
    "vanishing_offsets",
    "weights_limit",
]
