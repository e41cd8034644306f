"""Breaking long formulas, which neither browsers nor LaTeX's displays do by themselves.

For the page, a formula becomes nested boxes that wrap as words do. The outer boxes part at the
weakest joints, so a line breaks at `=` sooner than at `+`, and outside brackets sooner than inside.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from verification.report.formulas import RELATIONS, SUMS, mathml, parsed

LINE, SHORT, STUB = 20, 12, 4
"""In em: a phone's line; what fits it in any font; and what is too little for a line of its own."""

_OPENING, _CLOSING = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉")
_LARGE = frozenset("∑∏∫∬")
_SCRIPTED = ("msub", "msup", "msubsup")
_STACKED = ("mfrac", "munder", "mover", "munderover", "mtable")


@cache
def html(tex: str, display: bool) -> str:
    """The formula as MathML in pieces, between which a browser may break the line."""
    if _width(parsed(tex, display)) <= SHORT:
        return mathml(tex, display)
    return _boxed([*_opened(parsed(_loosened(tex, display), display))], display)


def latex(tex: str) -> str:
    """A displayed formula, for text mode, where TeX breaks lines. It may break products too."""
    joints = r"(?=\\(?:left|bigg?l|int|sum|prod)(?![a-z]))|(?<=\\,)"
    tex = re.sub(joints, r"\\penalty900 ", " ".join(_loosened(tex, True).split()))
    return re.sub(r"\\q?quad", r"\\allowbreak\g<0>", tex)  # better than any of them


def _loosened(tex: str, display: bool) -> str:
    r"""Nothing between \left and \right can break, so long groups get brackets of a fixed size."""
    tokens = re.findall(r"\\[a-zA-Z]+|\\.|.", tex, re.DOTALL)
    braces, lefts = 0, []
    for index, token in enumerate(tokens):
        braces += (token == "{") - (token == "}")
        if token == r"\left":
            lefts.append(index)
        elif token == r"\right":
            left = lefts.pop()
            inside = "".join(tokens[left:index])
            if braces or r"\middle" in inside or _width(parsed(inside + r"\right.")) <= SHORT:
                continue
            is_tall = display and re.search(r"\\(frac|binom|sum|prod|int)", inside)
            size = r"\bigg" if is_tall else r"\big"
            tokens[left], tokens[index] = size + "l", size + "r"
    return "".join(tokens)


def _opened(row: Element) -> Iterator[Element]:
    """The members of a row, with inner rows spliced in unless their brackets stretch over them."""
    for node in row:
        stretches = any(
            child.text in _OPENING | _CLOSING | {"|", "‖"}
            and not {"stretchy", "minsize"} & child.attrib.keys()
            for child in node
        )
        if node.tag == "mrow" and not stretches and _width(node) > SHORT:
            yield from _opened(node)
        else:
            yield node


def _boxed(nodes: Sequence[Element], display: bool) -> str:
    width = sum(map(_width, nodes))
    joints = dict(_joints(nodes))
    if len(joints) > 1:
        joints = {at: joints[at] for at in joints if sum(map(_width, nodes[:at])) > STUB} or joints
    if width <= SHORT or not joints:
        piece = Element("math", displaystyle=str(display).lower())
        piece.extend(nodes)
        if nodes[0].tag == "mo" and nodes[0].text not in _OPENING | _CLOSING:
            nodes[0].set("form", "infix")  # it keeps its spacing, although it now comes first
        if width > SHORT:  # the style sheet shrinks it to the line
            piece.set("style", f"--width:{width:.0f}")
        return tostring(piece, "unicode", short_empty_elements=False)
    weakest = min(joints.values())
    cuts = [0, *(index for index, joint in joints.items() if joint == weakest), len(nodes)]
    return "".join(_piece(nodes[start:end], display) for start, end in pairwise(cuts))


def _piece(nodes: Sequence[Element], display: bool) -> str:
    """A box longer than the line would take whole lines to itself, so such a part gets none."""
    contents = _boxed(nodes, display)
    is_long = sum(map(_width, nodes)) > LINE and contents.startswith("<span")
    return contents if is_long else f'<span class="piece">{contents}</span>'


def _joints(nodes: Sequence[Element]) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each index before which a line may break, with its depth in brackets and its strength."""
    depth = 0
    for index, (before, after) in enumerate(pairwise(nodes), 1):
        last, first = _symbol(before), _symbol(after)
        depth += (last in _OPENING) - (last in _CLOSING)
        if last in _OPENING | RELATIONS | SUMS or first in _CLOSING or _is_punctuation(after):
            continue
        if after.tag == "mspace" or (index == 1 and before.tag == "mspace"):
            continue
        if last in {",", ";"} or (before.tag == "mspace" and _width(before) >= 1):
            yield index, (depth, 0)
        elif first in RELATIONS:
            yield index, (depth, 1)
        elif first in SUMS:
            yield index, (depth, 2)
        elif before.tag == "mspace" or first in _LARGE | set("×·⋅") or last in _CLOSING:
            yield index, (depth, 3)
        elif _width(before) > 2 or _width(after) > 2:  # two factors, not a name and its argument
            yield index, (depth, 4)


def _is_punctuation(node: Element) -> bool:
    return "".join(node.itertext()) in {",", ".", ";", "!"}


def _symbol(node: Element) -> str:
    """The operator that a node is, whatever its scripts."""
    if node.tag in (*_SCRIPTED, "munder", "munderover"):
        return _symbol(node[0])
    return node.text or "" if node.tag == "mo" else ""


def _width(node: Element) -> float:
    """A rough width in em, from the typical advance of each kind of symbol."""
    widths = [_width(child) for child in node]
    if node.tag in _SCRIPTED:
        return widths[0] + 0.7 * max(widths[1:])
    if node.tag in _STACKED:
        return max(widths)
    if node.tag == "mspace":
        return float(node.get("width", "0").removesuffix("em"))
    if node.text in RELATIONS | SUMS | _LARGE and node.get("lspace") != "0":
        return 1.3
    return sum(widths) + 0.6 * len(node.text or "") + (node.tag in ("msqrt", "mroot"))
