"""One LaTeX formula as MathML, as plain text, and in GitHub's dialect.

Plain text is made from the MathML, whose converter refuses what it does not know. So an unknown
macro is an error in every format, and is never dropped.
"""

import re
from functools import cache
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexToMathML

_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)  # for \widetilde

RELATIONS = frozenset("=≠<>≤≥⩽⩾≈≃∼≡≢≪≫≲≳∝→↦⇒⟹⇔⟺∈∉⊂⊆≔")
SUMS = frozenset("+−±∓")
_APPLY = "\N{FUNCTION APPLICATION}"
_COMBINING = {"ˆ": "\u0302", "˜": "\u0303", "~": "\u0303", "¯": "\u0304", "‾": "\u0304"}
_COMBINING |= {"ˉ": "\u0304", "\u0332": "\u0304", "˙": "\u0307", "¨": "\u0308", "→": "\u20d7"}


@cache
def mathml(tex: str, display: bool) -> str:
    converted = _CONVERTER.convert_with_local_state(tex, displaystyle=display)
    return converted.replace("&ApplyFunction;", _APPLY).replace("&InvisibleTimes;", "")


def parsed(tex: str, display: bool = False) -> Element:
    return fromstring(mathml(tex, display))


def github(tex: str) -> str:
    """GitHub refuses a few macros, and takes | for the end of a table cell."""
    mathml(tex, False)
    tex = re.sub(r"\\operatorname\*?\s*(\{[^{}]*\})", r"\\mathop{\\mathrm\1}", tex)
    if refused := re.search(r"\\(operatorname|[hv]?phantom|newcommand|def)\b", tex):
        raise ValueError(f"GitHub does not show {refused[0]}, in {tex}")
    return tex.strip().replace(r"\|", r"\Vert ").replace("|", r"\vert ")


def text(tex: str) -> str:
    r"""The formula on one line, in Unicode.

    >>> text(r"\frac{a+b}{2} \ne x^{n+1} \pmod{4}")
    '(a+b)/2 ≠ x^{n+1} (mod 4)'
    """
    line = " ".join(_text(parsed(tex)).replace("\N{VARIATION SELECTOR-1}", "").split())
    return re.sub(r"(?<=[(\[⟨]) | (?=[)\]⟩,.;^_])", "", line)


def _text(node: Element) -> str:
    parts = [_text(child) for child in node]
    match node.tag, parts:
        case "mo", []:
            return _operator(node)
        case "mi" | "mn" | "mtext", []:
            return node.text or ""
        case "mspace", []:
            return " " if node.get("width", "-")[0] != "-" else ""
        case "math" | "mrow" | "mstyle" | "mpadded" | "mtd", _:
            return "".join(parts)
        case "mfrac", [above, below] if node.get("linethickness") == "0":
            return f"{above} choose {below}"
        case "mfrac", [above, below]:
            return f" {_grouped(above)}/{_grouped(below)} "
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))} "
        case "mroot", [radicand, degree]:
            return f"{_grouped(radicand)}^{{1/{degree}}}"
        case "mover", [base, accent] if node.get("accent") and accent.strip() in _COMBINING:
            return _grouped(base) + _COMBINING[accent.strip()]
        case "msub" | "munder", [base, below]:
            return base + _script("_", below)
        case "msup" | "mover", [base, above]:
            return base + _script("^", above)
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script("_", below) + _script("^", above)
        case "mtr", _:
            return ", ".join(parts)
        case "mtable", _:
            return "; ".join(parts)
    raise ValueError(f"the MathML element {node.tag} has no plain form")


def _operator(node: Element) -> str:
    symbol = node.text or ""
    if symbol == _APPLY:
        return " " if node.get("lspace") else ""
    if symbol in RELATIONS | SUMS and node.get("lspace") != "0":
        return f" {symbol} "
    return ", " if symbol == "," and node.get("rspace") != "0" else symbol


def _grouped(part: str) -> str:
    part = part.strip()
    return part if re.fullmatch(r"[\d.]+|\w[\u0300-\u036f]?(_\w)?", part) else f"({part})"


def _script(mark: str, part: str) -> str:
    part = " ".join(part.split())
    if mark == "^" and set(part) == {"′"}:
        return part
    # The space keeps what follows from being read as more of the script.
    return f"{mark}{part} " if len(part) == 1 else f"{mark}{{{part}}}"
