"""Claims' prose, with its $mathematics$ and `code`, as HTML, Markdown and terminal text."""

import re
from collections.abc import Callable
from functools import cache

from markupsafe import Markup, escape
from math_core import LatexToMathML
from pylatexenc import latex2text, latexwalker, macrospec

_SPECIAL = re.compile(r"\$\$(?P<display>.+?)\$\$|\$(?P<inline>.+?)\$|`(?P<code>.+?)`", re.DOTALL)
_MATHML = LatexToMathML(allow_unreliable_rendering=True)  # for \widetilde


def html(text: str) -> Markup:
    """Everything but the mathematics is escaped, so text stays text."""
    return Markup(
        _convert(
            text,
            prose=lambda part: str(escape(part)).replace("\n\n", '<span class="break"></span>'),
            display=lambda tex: f'<span class="display">{_mathml(tex, True)}</span>',
            inline=lambda tex: _mathml(tex, False),
            code=lambda part: f"<code>{escape(part)}</code>",
        )
    )


def markdown(text: str) -> str:
    """On one line, to fit a table cell or a list item, in GitHub's syntax for mathematics."""

    def formula(tex: str) -> str:
        return "$`" + tex.strip().replace(r"\|", r"\Vert ").replace("|", r"\vert ") + "`$"

    converted = _convert(
        text,
        prose=lambda part: re.sub(r"[\\*_|<\[`$]", r"\\\g<0>", part).replace("\n\n", " <br> "),
        display=lambda tex: " <br> " + formula(r"\displaystyle " + tex) + " <br> ",
        inline=formula,
        code=lambda part: f"`{part}`",
    )
    return " ".join(converted.split()).removesuffix(" <br>").replace("<br> <br>", "<br>")


def plain(text: str) -> str:
    converted = _convert(
        text,
        prose=lambda part: re.sub(r"(?<!\n)\n(?!\n)", " ", part),
        display=lambda tex: f"\n    {_unicode(tex)}\n",
        inline=_unicode,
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


@cache
def _mathml(tex: str, display: bool) -> str:
    return _MATHML.convert_with_local_state(tex, displaystyle=display)


def _unicode(tex: str) -> str:
    syntax, writer = _text_converter()
    return " ".join(writer.latex_to_text(tex, latex_context=syntax).split())


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"\w+", text.strip()) else f"({text})"


@cache
def _text_converter() -> tuple[macrospec.LatexContextDb, latex2text.LatexNodes2Text]:
    """pylatexenc, taught binomials and to keep a fraction's parts together."""

    def two_part(pattern: str, group: Callable[[str], str]) -> Callable[..., str]:
        return lambda node, l2tobj: pattern.format(
            *(group(l2tobj.node_arg_to_text(node, index)) for index in (0, 1))
        )

    macros = dict.fromkeys(["frac", "tfrac", "dfrac"], two_part(" {}/{} ", _bracketed))
    macros |= dict.fromkeys(["binom", "tbinom"], two_part("C({}, {})", str))
    syntax = latexwalker.get_default_latex_context_db()
    syntax.add_context_category(
        "two-part", [macrospec.MacroSpec(name, "{{") for name in macros], prepend=True
    )
    meanings = latex2text.get_default_latex_context_db()
    meanings.add_context_category(
        "two-part", [latex2text.MacroTextSpec(*macro) for macro in macros.items()], prepend=True
    )
    return syntax, latex2text.LatexNodes2Text(
        meanings, keep_braced_groups=True, strict_latex_spaces={"between-latex-constructs": True}
    )
