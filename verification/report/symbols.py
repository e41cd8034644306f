"""Finding the mathematics in plain prose, such as 'at m_B = 3 it is off by 2e-15'.

Checks describe what they measured in text that a terminal can show. The page and the Comment
typeset it, by way of the LaTeX that is made here.
"""

import re
import unicodedata

_GREEK = "α-ωΓΔΘΛΞΠΣΥΦΨΩϕϵ"
_SUBSCRIPTS, _SUPERSCRIPTS = "₀-₉ₙ", "²³⁴"
_MARK = (
    rf"(?:_(?:[A-Za-z](?![a-z])|\d+)|\^(?:\w(?![a-z])|\d+|\([^()]+\))|\*|[{_SUBSCRIPTS}]+"
    rf"|[{_SUPERSCRIPTS}]|\u0302)"
)
# A Latin letter with no mark is a variable only if it cannot be a word, or name an appendix.
_VARIABLE = (
    rf"(?:[{_GREEK}ℓ]{_MARK}*|(?<![A-Za-z'’_.-])(?:[A-Za-z]{_MARK}+|[kmnpqNPQR])(?![A-Za-z_]))"
)
_NUMBER = r"(?:(?<![\w)])[-−+])?(?:∞|\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?(?:/\d+)?)"
_FORMULA = re.compile(
    rf"(?:√?{_VARIABLE})+(?:\(\d+\))?"
    rf"(?: [=≠<>≤≥→] (?:√?{_NUMBER}(?![\w^])|{_VARIABLE}))*"
    r"|√\d+"
    rf"|(?<![\w.])\d+\^(?:\w|\([^()]+\))"
    rf"|(?<![\w.)])(?:[-−+]?\d+(?:\.\d+)?e[-+]?\d+|-\d+(?:\.\d+)?(?:/\d+)?)(?!\w)"
)
_MACROS = {"ℓ": "ell", "∞": "infty", "→": "to", "≠": "ne", "≤": "le", "≥": "ge", "φ": "phi"}
_MACROS |= {"ϕ": "phi", "ε": "varepsilon", "ϵ": "epsilon", "λ": "lambda", "Λ": "Lambda"}


def split(prose: str) -> list[str]:
    r"""Words and LaTeX in turn, beginning and ending with words.

    >>> split("At m_B = 3 it is off by 2e-15.")
    ['At ', 'm_{B} = 3', ' it is off by ', '2\\times10^{-15}', '.']
    """
    parts = re.split(f"({_FORMULA.pattern})", prose)
    return [_latex(part) if index % 2 else part for index, part in enumerate(parts)]


def _latex(formula: str) -> str:
    for pattern, replacement in (
        (r"\^\((.+?)\)", r"^{\1}"),
        (r"([_^])(\d+|[^\W\d])", r"\1{\2}"),
        (f"[{_SUBSCRIPTS}]+", lambda marks: f"_{{{unicodedata.normalize('NFKC', marks[0])}}}"),
        (f"[{_SUPERSCRIPTS}]", lambda mark: f"^{{{unicodedata.normalize('NFKC', mark[0])}}}"),
        (r"\*\^\{(\w+)\}", r"^{\\star\1}"),
        (r"\*", r"^\\star "),
        ("(.)\u0302", r"\\hat{\1}"),
        (r"√(\d+|\w(?:_\{\w+\})?)", r"\\sqrt{\1}"),
        (r"(?<=\d)e\+?(-?)0*(\d+)", r"\\times10^{\1\2}"),
        (r"(?<=\d),(?=\d)", "{,}"),
        ("−", "-"),
        (f"[{_GREEK}{''.join(_MACROS)}]", lambda symbol: f"\\{_macro(symbol[0])} "),
    ):
        formula = re.sub(pattern, replacement, formula)
    return formula.strip()


def _macro(symbol: str) -> str:
    *kind, name = unicodedata.name(symbol).lower().split()
    return _MACROS.get(symbol) or (name.capitalize() if "capital" in kind else name)
