"""Claims' prose, with its $mathematics$ and `code`, as HTML, LaTeX, Markdown and terminal text."""

import re
from collections.abc import Callable, Container

from markupsafe import Markup, escape
lazy from pylatexenc.latexencode import unicode_to_latex

from verification.report import formulas
lazy from verification.report import line_breaks, symbols

_SPECIAL = re.compile(r"\$\$(?P<display>.+?)\$\$|\$(?P<inline>.+?)\$|`(?P<code>.+?)`", re.DOTALL)
_MENTION = re.compile(r"(?<![\w)])\((?P<eq>\d+)\)|\bFig(?:ure|\.)\s(?P<fig>\d)\b")
_CONTINUED = re.compile(r"\$\$\s+\$\$(?=\s*(?:[-+=]|\\times))")
"""A break made by hand, which the page leaves out, since its width is not known."""
_MATH = r"<math(?:(?!</math>).)*</math>"
_PUNCTUATED = re.compile(rf"\({_MATH}[.,;:)]*|{_MATH}[.,;:)]+")


def html(text: str, ids: Container[str] = ()) -> Markup:
    """Everything but the mathematics is escaped, so text stays text.

    A mention of a claim among `ids`, such as (17), Figure 4 or `hebb`, becomes a link to it.
    """

    def link(id: str, label: str) -> str:
        return f'<a href="#{id}">{label}</a>' if id in ids else label

    def mention(match: re.Match[str]) -> str:
        kind = str(match.lastgroup)
        return link(f"{kind}-{match[kind]}", match[0])

    def words(part: str) -> str:
        return _MENTION.sub(mention, escape(part)).replace("\n\n", '<span class="break"></span>')

    def inline(tex: str) -> str:
        if re.fullmatch(r"-[\d./]+", tex):  # in the font of the positive numbers beside it
            return tex.replace("-", "−")
        return line_breaks.html(tex, False)

    converted = _convert(
        _CONTINUED.sub(" ", text),
        prose=_typeset(words, inline),
        display=lambda tex: f'<span class="display">{line_breaks.html(tex, True)}</span>',
        inline=inline,
        code=lambda part: link(part, f"<code>{escape(part)}</code>"),
    )
    converted = converted.replace("<mo>′</mo>", '<mo class="prime">′</mo>')
    # A browser would start a line with the comma that follows a formula.
    return Markup(_PUNCTUATED.sub(r'<span class="joined">\g<0></span>', converted))


def latex(text: str) -> str:
    """For a column of any width; a displayed formula breaks into centred lines."""

    def words(part: str) -> str:
        escaped: str = unicode_to_latex(part, unknown_char_policy="fail")
        return re.sub(r"\b(Eq\.|eq\.|Equation|Figure|Section|Appendix)\s", r"\1~", escaped)

    def inline(tex: str) -> str:
        return f"${' '.join(tex.split())}$"

    return _convert(
        text.strip(),
        prose=_typeset(words, inline),
        display=lambda tex: (
            r"\par{\smallskip\centering$\displaystyle "
            + line_breaks.latex(tex)
            + r"$\par\smallskip}\noindent\ignorespaces "
        ),
        inline=inline,
        code=lambda part: rf"\texttt{{{words(part).replace('-', r'-\allowbreak{}')}}}",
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


def _typeset(words: Callable[[str], str], inline: Callable[[str], str]) -> Callable[[str], str]:
    """A converter of prose that also typesets the symbols in it."""
    return lambda prose: "".join(
        (inline if index % 2 else words)(part) for index, part in enumerate(symbols.split(prose))
    )
