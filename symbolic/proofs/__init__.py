"""Proofs for every odd m. Each takes the formula to be proved, so a wrong one fails in it.

A candidate is a Python function of sympy expressions. The result is a `symbolic.proof.Proof`,
which ends at the first step that does not check.
"""

from symbolic.proofs.alternating_sum import closed_form
from symbolic.proofs.dynamics import completed_square, hebb_curve
from symbolic.proofs.large_dilution import arccos_limit, weights_limit
from symbolic.proofs.level_sharing import resonance, vanishing_offsets
from symbolic.proofs.series import concavity, decrease, normalisation, ordering, positivity

__all__ = [
    "arccos_limit",
    "closed_form",
    "completed_square",
    "concavity",
    "decrease",
    "hebb_curve",
    "normalisation",
    "ordering",
    "positivity",
    "resonance",
    "vanishing_offsets",
    "weights_limit",
]
