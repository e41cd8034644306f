"""Terms and statements in LaTeX, exactly as the kernel holds them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from symbolic.proofs.kernel import rules
from symbolic.proofs.kernel.terms import Refused, Term, expanded, free, parts, substitute

_SUM, _PRODUCT, _FRACTION, _ATOM = range(4)
"""How tightly a piece of LaTeX holds together."""
_RELATIONS = {"=": "=", "<": "<", "<=": r"\le"}
_TURNED = {"<": ">", "<=": r"\ge"}
_ZERO = Term("integer", 0)


def sentence(statement: Term) -> str:
    """Prose with displayed formulas: first the domain, then what holds on it."""
    match statement:
        case ("all", variables, conditions, conclusion):
            return f"{_domain(variables, conditions)} {sentence(conclusion)}".strip()
        case ("and", *each) if any(part[0] == "all" for part in each):
            return "\n\n".join(map(sentence, each))
    return " ".join(f"$${formula}$$" for formula in _formulas(statement))


def functions(term: Term) -> Iterator[Term]:
    """The functions that a term uses, each after those that its own definition uses."""
    if term[0] in ("explicit", "recursive"):
        for body in term[3:]:
            yield from functions(body)
        if term[1]:
            yield term
    for part in parts(term):
        yield from functions(part)


def variables(term: Term) -> frozenset[Term]:
    """Free or bound, but not the parameters of its functions."""
    return free(term).union(*map(variables, parts(term)))


def require_distinct_names(symbols: Iterable[Term]) -> None:
    """The kernel tells a whole x from a real x, and one f from another. A reader could not."""
    for name, count in Counter(symbol[1] for symbol in symbols).items():
        if count > 1:
            raise Refused(f"two different things are named `{name}`")


def definition(function: Term) -> str:
    """The displayed equations that define a function."""
    parameters = parts(function[2])
    if function[0] == "explicit":
        return f"$${tex(function(*parameters))} = {tex(function[3])}$$"
    if _is_sum(function):
        arguments = Term("whole", "J"), *parameters[1:]
        return f"$${tex(function(*arguments))} = {_sum(function, *arguments)}$$"
    equations = (rules.statement(each)[3] for each in rules.definition(function))
    return " ".join(f"$${tex(equation)}$$" for equation in equations)


def tex(term: Term, at_least: int = _SUM) -> str:
    """In brackets, if it holds together less tightly than asked."""
    text, tightness = _typeset(term)
    return text if tightness >= at_least else _bracketed(text)


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)" if re.search(r"\\(frac|sum|binom)", text) else f"({text})"


def _typeset(term: Term) -> tuple[str, int]:
    match term:
        case ("integer", value):
            return str(value), _ATOM if value >= 0 else _SUM
        case ("whole" | "real", name):
            return name, _ATOM
        case ("pi",):
            return r"\pi", _ATOM
        case ("-", ("integer", 0), a):
            return f"-{tex(a, _PRODUCT)}", _SUM
        case ("+", a, b):
            return f"{tex(a)} + {tex(b, _PRODUCT if tex(b).startswith('-') else _SUM)}", _SUM
        case ("-", a, b):
            return f"{tex(a)} - {tex(b, _PRODUCT)}", _SUM
        case ("*", a, b):
            left, right = tex(a, _PRODUCT), tex(b, _PRODUCT)
            left = _bracketed(left) if _ends_in_a_sum(a) else left
            is_numeral = right[0].isdigit() or (left[-1].isdigit() and right.startswith(r"\frac"))
            return left + (r" \cdot " if is_numeral else " ") + right, _PRODUCT
        case ("/", a, b):
            return rf"\frac{{{tex(a)}}}{{{tex(b)}}}", _FRACTION
        case ("^", a, b):
            return f"{tex(a, _ATOM)}^{{{tex(b)}}}", _FRACTION
        case ("binomial", n, k):
            return rf"\binom{{{tex(n)}}}{{{tex(k)}}}", _ATOM
        case ("sqrt", a):
            return rf"\sqrt{{{tex(a)}}}", _FRACTION
        case ("factorial", a):
            return f"{tex(a, _ATOM)}!", _FRACTION
        case ("floor", a):
            return rf"\left\lfloor {tex(a)} \right\rfloor", _ATOM
        case ("sgn" | "arccos" as name, a):
            return rf"\operatorname{{{name}}}{_bracketed(tex(a))}", _FRACTION
        case ("call", function, *arguments):
            return _call(function, arguments)
        case ("slope", function, *arguments):
            return _slope(function, *arguments), _FRACTION
        case ("all" | "and", *_):
            return _chain(term), _SUM
        case ("tends", (_, index), moving, limit):
            return rf"\lim_{{{tex(index)} \to \infty}} {tex(moving, _PRODUCT)} = {tex(limit)}", _SUM
    return f"{tex(term[1])} {_RELATIONS[term[0]]} {tex(term[2])}", _SUM


def _call(function: Term, arguments: list[Term]) -> tuple[str, int]:
    """A name may leave out an argument only while that argument is the parameter itself."""
    name = function[1]
    if function[0] == "unknown":
        name += "" if "<0>" in name else "(<0>)"
    else:
        pairs = enumerate(zip(parts(function[2]), arguments, strict=True))
        if not name or any(f"<{i}>" not in name and own != given for i, (own, given) in pairs):
            if function[0] == "explicit":
                return _typeset(expanded(function, arguments))
            if _is_sum(function):
                return _sum(function, *arguments), _PRODUCT
            name = rf"\left[{name}\right]({', '.join(f'<{i}>' for i in range(len(arguments)))})"
    text = re.sub(r"<(\d)>", lambda place: tex(arguments[int(place[1])]), name)
    return text, _FRACTION if "^" in name else _ATOM


def _slope(function: Term, point: Term, *rest: Term) -> str:
    """With a prime if the name is of the form f(x), and otherwise as d/dx."""
    x = Term("real", "x")
    while any(x[1] == each[1] for argument in (point, *rest) for each in free(argument)):
        x = Term("real", x[1] + "'")
    general = function(x, *rest)
    if function[1].endswith("(<0>)") and tex(general) == function[1].replace("<0>", x[1]):
        return f"{function[1].removesuffix('(<0>)')}'({tex(point)})"
    return rf"\left[\frac{{d}}{{d{x[1]}}} {tex(general, _ATOM)}\right]_{{{x[1]} = {tex(point)}}}"


def _ends_in_a_sum(factor: Term) -> bool:
    """A factor written after it would look like a part of its summand."""
    return _ends_in_a_sum(factor[2]) if factor[0] == "*" else tex(factor).startswith(r"\sum")


def _is_sum(function: Term) -> bool:
    _, _, (_, _, *rest), base, step = function
    adds = base == _ZERO and step[:2] == ("+", Term("previous", *rest))
    return bool(adds and not _recurs(step[2]))


def _recurs(term: Term) -> bool:
    return bool(term[0] == "previous" or any(map(_recurs, parts(term))))


def _sum(function: Term, count: Term, *arguments: Term) -> str:
    _, _, (_, index, *rest), _, (_, _, summand) = function
    shown = index
    while any(shown in free(each) for each in (count, *arguments)):
        shown = Term("whole", shown[1] + "'")
    body = substitute(summand, dict(zip(rest, arguments, strict=True)) | {index: shown})
    last = count[1] if count[0] == "+" and count[2] == ("integer", 1) else count - 1
    return rf"\sum_{{{tex(shown)}=0}}^{{{tex(last)}}} {tex(body, _PRODUCT)}"


def _formulas(statement: Term) -> list[str]:
    """Its relations, with a < b and b < c joined as a < b < c, and a lone 0 < a turned round."""
    chains: list[list[Term]] = []
    for relation in parts(statement) if statement[0] == "and" else [statement]:
        last = chains[-1][-1] if chains else relation
        if chains and last[0] in _TURNED and relation[0] in _TURNED and last[2] == relation[1]:
            chains[-1].append(relation)
        else:
            chains.append([relation])
    return [_chain(*chain) for chain in chains]


def _chain(first: Term, *rest: Term) -> str:
    match first:
        case ("and", *_):
            return ", ".join(_formulas(first))
        case ("all", variables, conditions, conclusion):
            names, domain = ", ".join(map(tex, parts(variables))), _chain(conditions)
            return rf"\forall {names}\ ({domain}):\ {_chain(conclusion)}"
        case ("<" | "<=" as head, left, right) if not rest and not free(left):
            return f"{tex(right)} {_TURNED[head]} {tex(left)}"
    return tex(first) + "".join(f" {_RELATIONS[each[0]]} {tex(each[2])}" for each in rest)


def _domain(variables: Term, conditions: Term) -> str:
    """Bounds stay in the line. An equation or a limit among the conditions is displayed."""
    kinds = []
    for sort, word in [("whole", "integers"), ("real", "real")]:
        if names := [tex(each) for each in parts(variables) if each[0] == sort]:
            kinds.append(f"{word} ${', '.join(names)}$")
    bounds = [each for each in parts(conditions) if each[0] in _TURNED]
    others = [each for each in parts(conditions) if each[0] not in _TURNED]
    text = f"For all {' and '.join(kinds)}" if kinds else ""
    if bounds:
        text += " with " + ", ".join(f"${each}$" for each in _formulas(Term("and", *bounds)))
    if others:
        return f"{text}, if {' '.join(f'$${_chain(each)}$$' for each in others)} then"
    return text and f"{text}:"
