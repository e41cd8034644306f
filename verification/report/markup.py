"""Claims' prose, with its $mathematics$ and `code`, as HTML, Markdown and terminal text."""

import re
from collections.abc import Callable

from markupsafe import Markup, escape

from verification.report import formulas

_SPECIAL = re.compile(r"\$\$(?P<display>.+?)\$\$|\$(?P<inline>.+?)\$|`(?P<code>.+?)`", re.DOTALL)


def html(text: str) -> Markup:
    """Everything but the mathematics is escaped, so text stays text."""
    return Markup(
        _convert(
            text,
            prose=lambda part: str(escape(part)).replace("\n\n", '<span class="break"></span>'),
            display=lambda tex: f'<span class="display">{formulas.mathml(tex, True)}</span>',
            inline=lambda tex: formulas.mathml(tex, False),
            code=lambda part: f"<code>{escape(part)}</code>",
        )
    )


def markdown(text: str) -> str:
    """On one line, to fit a table cell or a list item, in GitHub's syntax for mathematics."""

    def formula(tex: str) -> str:
        return f"$`{formulas.github(tex)}`$"

    converted = _convert(
        text,
        prose=lambda part: markdown_literal(part).replace("\n\n", " <br> "),
        display=lambda tex: " <br> " + formula(r"\displaystyle " + tex) + " <br> ",
        inline=formula,
        code=lambda part: f"`{part}`",
    )
    return " ".join(converted.split()).removesuffix(" <br>").replace("<br> <br>", "<br>")


def markdown_literal(text: str) -> str:
    """Text that holds no mathematics, such as the message of a crash."""
    return re.sub(r"[\\*_|<\[`$]", r"\\\g<0>", text)


def plain(text: str) -> str:
    converted = _convert(
        text,
        prose=lambda part: re.sub(r"(?<!\n)\n(?!\n)", " ", part),
        display=lambda tex: f"\n    {formulas.text(tex)}\n",
        inline=formulas.text,
        code=str,
    )
    return re.sub(r"\n (?=\S)", "\n", converted).strip("\n")


def _convert(text: str, *, prose: Callable[[str], str], **special: Callable[[str], str]) -> str:
    parts, position = [], 0
    for match in _SPECIAL.finditer(text):
        kind = str(match.lastgroup)
        parts += [prose(text[position : match.start()]), special[kind](match[kind])]
        position = match.end()
    return "".join([*parts, prose(text[position:])])
