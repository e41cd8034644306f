"""Filling the templates."""

import base64
from datetime import date
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError
from verification.causes import by_cause
from verification.exhibits import Table
from verification.report import entries, markup
from verification.report.overview import Overview

KEY_FIGURE = "figure-4"
_ERRATA = {"markdown": "errata.md", "latex": "latex/errata_table.tex"}


def page(name: str, run: Overview) -> str:
    """One file of the report, such as 'index.html' or 'comment.tex'."""
    template = f"latex/{name}" if name.startswith("comment") else name
    key_figure = run.pictures.get(KEY_FIGURE)
    return _render(template, run=run, audit=run.audit, causes=run.causes, key_figure=key_figure)


def errata(format: str = "markdown") -> str:
    """The errata on record, by cause: a page of 'markdown', or a table in 'latex'."""
    if format not in _ERRATA:
        raise InputError(f"format must be markdown or latex; got {shown(format)}")
    return _render(_ERRATA[format], causes=by_cause())


def _render(template: str, **context: object) -> str:
    templates = _templates()
    if template.startswith("latex/"):  # braces and percent signs are LaTeX's own
        templates = templates.overlay("<%", "%>", "<<", ">>", "<#", "#>")
    return templates.get_template(template).render(context)


@jinja2.pass_context
def _html(context: Any, text: str) -> Markup:
    """With links to the claims that this report holds."""
    return markup.html(text, context["audit"].findings)


def _counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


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
        "html": _html,
        "latex": markup.latex,
        "markdown": markup.markdown,
        "markdown_literal": markup.markdown_literal,
        "remedy": entries.remedy,
        "equation": entries.equation,
        "place": entries.place,
        "counted": _counted,
        "base64": lambda contents: base64.b64encode(contents).decode(),
    }
    templates.tests["table"] = lambda exhibit: isinstance(exhibit, Table)
    templates.globals |= {
        "year": date.today().year,
        "verdicts": entries.VERDICT_MEANINGS,
        "kinds_of_evidence": entries.EVIDENCE_MEANINGS,
        "remedy_labels": entries.REMEDY_LABELS,
    }
    return templates
