"""Generating near misses of a formula: a constant off by 1%, a sign, a range off by one.

A formula is Python source, so a near miss is that source with one edit, compiled again. Edits reach
into the helpers that it calls, if they belong to the claims or to the printed formulas.
"""

import ast
import copy
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

FORMULAS = ("verification.claims.", "verification.printed.")
"""The packages whose source is edited."""


class Kind(StrEnum):
    CONSTANT = "constant"
    SIGN = "sign"
    RANGE = "range"


type Factor = float | Fraction
type Definition = ast.FunctionDef | ast.Lambda


@dataclass(frozen=True)
class Edit:
    kind: Kind
    place: str
    """The part of the formula that changes, as Python."""
    apply: Callable[[Factor], Any]
    """Makes the edited candidate. Only a constant uses the factor."""

    def then(self, wrap: Callable[[Any], Any]) -> Edit:
        """The same edit, to the larger candidate that `wrap` builds around the edited part."""
        return Edit(self.kind, self.place, lambda factor: wrap(self.apply(factor)))


def edits(candidate: Any, *, whole: bool = False) -> list[Edit]:
    """Every near miss of a candidate. A set, a name or a whole number has none.

    With `whole`, a function's value is changed and not its source, which may hold no formula.
    """
    if isinstance(candidate, tuple):
        return [
            edit.then(partial(_with_part, candidate, index))
            for index, part in enumerate(candidate)
            for edit in edits(part, whole=whole)
        ]
    if isinstance(candidate, float | Fraction):
        return _scalings(str(candidate), lambda factor: candidate * factor)
    if callable(candidate) and whole:
        return _scalings("value", partial(_scaled, candidate))
    return _source_edits(candidate)


def _with_part(parts: tuple[Any, ...], index: int, part: Any) -> tuple[Any, ...]:
    return tuple.__new__(type(parts), (*parts[:index], part, *parts[index + 1 :]))


def _scalings(place: str, scaled: Callable[[Factor], Any]) -> list[Edit]:
    return [Edit(Kind.CONSTANT, place, scaled), Edit(Kind.SIGN, place, lambda _: scaled(-1))]


def _scaled(formula: Callable[..., Any], factor: Factor) -> Callable[..., Any]:
    def scaled(*arguments: Any, **keywords: Any) -> Any:
        value = formula(*arguments, **keywords)
        if isinstance(value, bool | list | tuple):
            raise TypeError("only a number can be scaled")
        return value * factor

    return scaled


def _source_edits(formula: Any, callers: tuple[Any, ...] = ()) -> list[Edit]:
    if isinstance(formula, partial):
        return _bound_edits(formula, callers)
    function = inspect.unwrap(formula) if callable(formula) else None
    is_formula = isinstance(function, FunctionType) and function.__module__.startswith(FORMULAS)
    if not is_formula or function in callers or not (tree := _definition(function)):
        return []
    found = [
        Edit(kind, place, partial(_edited, function, tree, node, replacement))
        for node, kind, place, replacement in _replacements(tree)
    ]
    for path, helper in _helpers(function, tree).items():
        calling = partial(_calling, function, tree, path)
        found += (edit.then(calling) for edit in _source_edits(helper, (*callers, function)))
    return found


def _bound_edits(bound: partial[Any], callers: tuple[Any, ...]) -> list[Edit]:
    """A number that is bound to a keyword is edited there, since its default has no effect."""

    def rebound(name: str, factor: Factor) -> partial[Any]:
        return partial(bound, **{name: bound.keywords[name] * factor})

    overridden = tuple(f"{name}=" for name in bound.keywords)
    found = [
        edit.then(lambda function: partial(function, *bound.args, **bound.keywords))
        for edit in _source_edits(bound.func, callers)
        if not edit.place.startswith(overridden)
    ]
    for name, value in bound.keywords.items():
        if type(value) in (int, float) and value:
            found += _scalings(f"{name}={value}", partial(rebound, name))
    return found


def _replacements(tree: Definition) -> Iterator[tuple[ast.AST, Kind, str, ast.expr]]:
    """Each node that can be spoilt, and what takes its place. `FACTOR` scales a constant."""
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    defaults = dict(zip(tree.args.args[::-1], tree.args.defaults[::-1], strict=False))
    named = {id(value): f"{name.arg}={ast.unparse(value)}" for name, value in defaults.items()}
    # A parameter that is 0 by default is there for a wrong variant. Its sign changes nothing.
    idle = {name.arg for name, value in defaults.items() if ast.unparse(value) == "0"}
    counts = {part for node in ast.walk(tree) for part in _counting(node)}

    def place(node: ast.AST, text: str) -> str:
        return named.get(id(node)) or named.get(id(parents[node])) or text

    for node in ast.walk(tree):
        text = ast.unparse(node) if isinstance(node, ast.expr) else ""
        match node:
            case ast.Constant(int() | float() | complex() as value) if value and node not in counts:
                if not isinstance(value, bool):
                    parent = parents[node]
                    within = f" in {ast.unparse(parent)}" if isinstance(parent, ast.expr) else ""
                    scaled = ast.BinOp(node, ast.Mult(), ast.Name("FACTOR"))
                    yield node, Kind.CONSTANT, place(node, text + within), scaled
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right) if node not in counts:
                if ast.unparse(right) not in idle:
                    other = ast.Sub() if isinstance(sign, ast.Add) else ast.Add()
                    yield node, Kind.SIGN, text, ast.BinOp(left, other, right)
            case ast.UnaryOp(ast.USub(), operand) if node not in counts:
                yield node, Kind.SIGN, place(node, text), operand
            case ast.Call(ast.Name("range") | ast.Attribute(attr="arange")):
                for short in (ast.Slice(lower=ast.Constant(1)), ast.Slice(upper=ast.Constant(-1))):
                    shorter = ast.Subscript(node, short)
                    yield node, Kind.RANGE, ast.unparse(shorter), shorter


def _counting(node: ast.AST) -> list[ast.AST]:
    """The parts of a node that count or index things, and so cannot be off by 1%."""
    match node:
        case ast.Call(ast.Name("range") | ast.Attribute(attr="arange"), arguments):
            return [*ast.walk(argument) for argument in arguments]
        case ast.BinOp(op=ast.FloorDiv()):
            return list(ast.walk(node))
        case ast.Subscript(slice=part) | ast.keyword("axis" | "digits", part):
            return list(ast.walk(part))
    return []


def _edited(function: Any, tree: Definition, old: ast.AST, new: ast.expr, factor: Factor) -> Any:
    # `deepcopy` takes an entry of its memo as the finished copy of that node.
    edited = copy.deepcopy(tree, {id(old): new})
    return _compiled(function, edited, {"FACTOR": factor})


def _calling(function: Any, tree: Definition, path: str, helper: Any) -> Any:
    """The function with another helper in place of the one at `path`."""
    name, _, attribute = path.partition(".")
    if attribute:
        helper = SimpleNamespace(vars(_scope(function)[name]) | {attribute: helper})
    return _compiled(function, tree, {name: helper})


def _helpers(function: Any, tree: Definition) -> dict[str, Any]:
    """What the function refers to, as `name` or `module.name`."""
    scope, found = _scope(function), {}
    for node in ast.walk(tree):
        match node:
            case ast.Name(name) if name in scope:
                found[name] = scope[name]
            case ast.Attribute(ast.Name(name), member) if isinstance(scope.get(name), ModuleType):
                found[f"{name}.{member}"] = vars(scope[name]).get(member)
    return found


def _scope(function: Any) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {**function.__globals__, **{name: cell.cell_contents for name, cell in cells}}


def _compiled(function: Any, tree: Definition, changed: dict[str, Any]) -> Any:
    """A new function in a copy of the old one's scope, so that no other claim sees the edit."""
    scope = _scope(function) | changed
    if isinstance(tree, ast.Lambda):
        return eval(ast.unparse(tree), scope)
    exec(ast.unparse(tree), scope)
    return scope[tree.name]


def _definition(function: Any) -> Definition | None:
    """Its syntax tree: the innermost definition that spans all of its instructions."""
    code = function.__code__
    places = [(line, column) for line, _, column, end in code.co_positions() if end]
    spanning = [
        node
        for node in _definitions(code.co_filename)
        if getattr(node, "name", "<lambda>") == code.co_name
        and (node.lineno, node.col_offset) <= min(places)
        and max(places) <= (node.end_lineno, node.end_col_offset)
    ]
    return spanning[-1] if spanning else None


@cache
def _definitions(file: str) -> list[Definition]:
    """The outer ones come first."""
    tree = ast.parse(Path(file).read_text("utf-8"))
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda)]
