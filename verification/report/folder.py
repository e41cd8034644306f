"""The files that `verify` writes."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from symbolic.inputs.errors import InputError
from symbolic.outputs.files import require_writable, write_together
from verification.claim import Outcome
from verification.exhibits import Table
from verification.report import pages
from verification.report.entries import Entry, remedy
from verification.runner import Audit

FORMAT = 1
_PAGES = ("index.html", "report.md")
_RECORD = "report.json"


def write_report(audit: Audit, out: str | os.PathLike[str] = "report") -> Path:
    """Write the report under `out` and return its front page. An earlier report is replaced."""
    folder = Path(out)
    check_report_folder(folder)
    files = {_RECORD: json.dumps(_record(audit), indent=2, ensure_ascii=False).encode()}
    files |= {name: pages.page(name, audit).encode() for name in _PAGES}
    for name, picture in pages.pictures(audit).items():
        files |= {f"figures/{name}.{suffix}": data for suffix, data in picture.files.items()}
    write_together("out", folder, files)
    return folder / _PAGES[0]


def check_report_folder(folder: Path) -> None:
    """Refuse a folder that we cannot write to, or whose files of our names are somebody else's."""
    require_writable("out", folder)
    taken = [name for name in (*_PAGES, _RECORD) if (folder / name).exists()]
    if taken and not _is_our_record(folder / _RECORD):
        raise InputError(
            f"out holds a {taken[0]} that twoteachers did not write; choose another folder"
        )


def _is_our_record(path: Path) -> bool:
    try:
        return {"format", "provenance", "claims"} <= set(json.loads(path.read_bytes()))
    except OSError, ValueError, TypeError:
        return False


def _record(audit: Audit) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "provenance": audit.provenance,
        "passed": audit.passed,
        "claims": [_claim_record(entry) for entry in pages.entries(audit)],
    }


def _claim_record(entry: Entry) -> dict[str, Any]:
    claim, finding = entry.claim, entry.finding
    return {
        "id": claim.id,
        "verdict": finding.verdict,
        "evidence": claim.evidence,
        "passed": finding.passed,
        "seconds": round(finding.seconds, 4),
        "on_record": claim.verdict,
        "problem": entry.alarm or None,
        "title": claim.title,
        "section": claim.section,
        "in_paper": not entry.is_ours,
        "statement": claim.statement,
        "remedy": remedy(claim) or None,
        "consequence": claim.consequence or None,
        "harmless": claim.harmless,
        "assumptions": claim.assumptions or None,
        "scope": claim.scope,
        "rests_on": claim.rests_on,
        "implemented_by": claim.implemented_by or None,
        "printed": _outcome(finding.printed),
        "corrected": _outcome(finding.corrected),
        "caveat": _outcome(finding.caveat),
        "wrong_variants": {name: _outcome(outcome) for name, outcome in finding.wrong.items()},
        "proof": finding.proof and asdict(finding.proof),
        "tables": [
            {"caption": table.caption, "headings": table.headings, "cells": table.cells}
            for table in finding.exhibits
            if isinstance(table, Table)
        ],
        "figures": [shown.name for shown in finding.exhibits if not isinstance(shown, Table)],
        "command": entry.command,
    }


def _outcome(outcome: Outcome | None) -> dict[str, Any] | None:
    return {"agrees": bool(outcome.agrees), "detail": outcome.detail} if outcome else None
