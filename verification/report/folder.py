"""The files that `verify` writes."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from symbolic.inputs.errors import InputError
from symbolic.outputs.files import require_writable, write_together
from verification.claim import Outcome
from verification.exhibits import Table
from verification.report import pages
from verification.report.entries import Entry, remedy
from verification.report.overview import Overview
from verification.runner import Audit

FORMAT = 1
_PAGES = ("index.html", "report.md", "comment.tex", "comment.bib")
_RECORD = "report.json"


def write_report(audit: Audit, out: str | os.PathLike[str] = "report") -> Path:
    """Write the report under `out` and return its front page. An earlier report is replaced."""
    folder = Path(out)
    run = Overview(audit)
    files = {name: pages.page(name, run).encode() for name in _PAGES}
    for name, picture in run.pictures.items():
        files |= {f"figures/{name}.{suffix}": data for suffix, data in picture.files.items()}
    check_report_folder(folder, files)
    # Figures that an earlier run left here stay ours, so that a later run may replace them.
    ours = _written_earlier(folder) | {name: _digest(data) for name, data in files.items()}
    record = json.dumps(_record(run) | {"files": ours}, indent=2, ensure_ascii=False)
    write_together("out", folder, {_RECORD: record.encode()} | files)
    return folder / _PAGES[0]


def check_report_folder(folder: Path, names: Iterable[str] = _PAGES) -> None:
    """Refuse a folder that we cannot write to, or where `names` would replace somebody's work."""
    require_writable("out", folder)
    ours = _written_earlier(folder).keys() | ({_RECORD} if _earlier_record(folder) else set())
    for name in (*names, _RECORD):
        if os.path.lexists(folder / name) and name not in ours:
            raise InputError(
                f"out holds a file {name} that twoteachers did not write, or that was edited "
                "since; move it, or choose another folder"
            )


def _written_earlier(folder: Path) -> dict[str, str]:
    """The files in `folder` that are still as an earlier run wrote them, with their digests."""
    record = _earlier_record(folder)
    if "files" in record:
        listed = record["files"].items()
        return {name: digest for name, digest in listed if _digest(_read(folder / name)) == digest}
    # Release 0.1.0 recorded no digests. Its pages name it, and its record names its figures.
    names = [name for name in _PAGES if record and b"twoteachers 0.1.0, " in _read(folder / name)]
    figures = [*claim["figures"] for claim in record.get("claims", [])]
    names += [f"figures/{name}.{suffix}" for name in figures for suffix in ("png", "pdf", "csv")]
    return {name: _digest(_read(folder / name)) for name in names}


def _earlier_record(folder: Path) -> dict[str, Any]:
    """The folder's report.json if it is one of ours, and otherwise nothing."""
    with suppress(ValueError):
        match json.loads(_read(folder / _RECORD)):
            case {"format": int(), "provenance": {"libraries": _}, "claims": list()} as record:
                return dict(record)
    return {}


def _read(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def _record(run: Overview) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "provenance": run.audit.provenance,
        "passed": run.audit.passed,
        "claims": [_claim_record(entry) for entry in run.entries],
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
        "cause": claim.cause or None,
        "harmless": claim.harmless,
        "assumptions": claim.assumptions or None,
        "scope": claim.scope,
        "rests_on": claim.rests_on,
        "implemented_by": claim.implemented_by or None,
        "printed": _outcome(finding.printed),
        "corrected": _outcome(finding.corrected),
        "caveat": _outcome(finding.caveat),
        "wrong_variants": {name: _outcome(outcome) for name, outcome in finding.wrong.items()},
        "near_misses": [asdict(miss) for miss in finding.near_misses],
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
