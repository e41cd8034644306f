"""Filling the templates."""

import base64
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import groupby

import jinja2

from verification import catalogue
from verification.causes import by_cause
from verification.claim import Section, Verdict
from verification.exhibits import Table
from verification.judging import Picture
from verification.report import markup
from verification.report.entries import EVIDENCE_MEANINGS, VERDICT_MEANINGS, Entry, remedy
from verification.runner import Audit

KEY_FIGURE = "figure-4"


def entries(audit: Audit) -> list[Entry]:
    return [Entry(claim, audit.findings[claim.id], audit.settings) for claim in audit.claims]


def pictures(audit: Audit) -> dict[str, Picture]:
    exhibits = (exhibit for finding in audit.findings.values() for exhibit in finding.exhibits)
    return {exhibit.name: exhibit for exhibit in exhibits if isinstance(exhibit, Picture)}


def counts(listed: Iterable[Entry]) -> dict[Verdict, int]:
    """The paper's claims by computed verdict."""
    tally = Counter(entry.finding.verdict for entry in listed if not entry.is_ours)
    return {verdict: tally[verdict] for verdict in Verdict if tally[verdict]}


def page(template: str, audit: Audit) -> str:
    """The whole report, as 'index.html' or 'report.md'."""
    listed = entries(audit)
    confirmed = [entry.claim for entry in listed if entry.finding.passed]
    headlines = [claim for claim in confirmed if claim.headline]
    headlines.sort(key=lambda claim: claim.section != Section.CONCLUSIONS)
    papers = [claim for claim in headlines if not claim.ours]
    standing = (Verdict.HOLDS, Verdict.GAP)
    return _render(
        template,
        audit=audit,
        entries=listed,
        sections={
            section: list(group) for section, group in groupby(listed, lambda e: e.claim.section)
        },
        counts=counts(listed),
        is_partial=len(listed) < len(catalogue.claims()),
        headlines={
            "What stands": [claim for claim in papers if claim.verdict in standing],
            "What needs care": [claim for claim in papers if claim.verdict not in standing],
            "What we add": [claim for claim in headlines if claim.ours],
        },
        errata=[*cause.claims for cause in by_cause(confirmed)],
        key_figure=pictures(audit).get(KEY_FIGURE),
    )


def errata() -> str:
    """The errata on record, as Markdown."""
    recorded = [*cause.claims for cause in by_cause()]
    return _render("errata.md", errata=recorded)


def _render(template: str, **context: object) -> str:
    return _templates().get_template(template).render(context)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("verification.report"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "html": markup.html,
        "markdown": markup.markdown,
        "markdown_literal": markup.markdown_literal,
        "remedy": remedy,
        "base64": lambda contents: base64.b64encode(contents).decode(),
    }
    templates.tests["table"] = lambda exhibit: isinstance(exhibit, Table)
    templates.globals |= {"verdicts": VERDICT_MEANINGS, "kinds_of_evidence": EVIDENCE_MEANINGS}
    return templates
