"""The paper's claims, their verdicts, and the report.

Each name loads on first use, so that a lookup starts fast.
"""

lazy from verification import catalogue
lazy from verification.claim import Evidence, Verdict
lazy from verification.cross_checks import CrossCheck, cross_check
lazy from verification.report.folder import write_report
lazy from verification.report.pages import errata
lazy from verification.runner import Audit, verify

__all__ = [
    "Audit",
    "CrossCheck",
    "Evidence",
    "Verdict",
    "catalogue",
    "cross_check",
    "errata",
    "verify",
    "write_report",
]
