"""What counts as a formula, the ways to corrupt one, and the sample.

The corruptions are mutmut's. Its runner is not used: it skips decorated functions, which here are
all the compiled and the cached ones.
"""

import random
import re
from dataclasses import dataclass
from pathlib import Path

import libcst as cst
from libcst.metadata import PositionProvider
from mutmut.mutation.mutators import operator_number, operator_swap_op

LAYERS = ("symbolic", "numeric", "simulation")

NO_MATHEMATICS = (
    "symbolic/inputs/",
    "symbolic/outputs/",
    "symbolic/proofs/typesetting.py",
    "simulation/sweeps/",
    "simulation/threads.py",
)
"""These read arguments, write text and files, and share out work."""

EFFORT = re.compile(r"(?:\b|_)(seconds|cost|bits|digits|precision)(?:\b|_)", re.IGNORECASE)
"""A name with one of these words marks an estimate of time, or a choice of working precision."""

_ARITHMETIC = (
    *(cst.Add, cst.Subtract, cst.Multiply, cst.Divide, cst.FloorDivide, cst.Modulo, cst.Power),
    *(cst.AddAssign, cst.SubtractAssign, cst.MultiplyAssign, cst.DivideAssign, cst.Minus),
)
_NOT_FORMULAS = (cst.Raise, cst.FormattedString, cst.Annotation, cst.Decorator, cst.Parameters)


@dataclass(frozen=True)
class Mutant:
    """One token of one line, replaced."""

    file: str
    line: int
    before: str
    after: str
    statement: str
    """The first line of the statement that it is in."""

    @property
    def layer(self):
        return self.file.partition("/")[0]

    @property
    def name(self):
        """It has no line number, so that it outlasts edits elsewhere in the file."""
        return f"{self.file}: {self.after.strip()}"

    def apply(self, root):
        lines = (root / self.file).read_text("utf-8").split("\n")
        assert lines[self.line - 1] == self.before
        lines[self.line - 1] = self.after
        (root / self.file).write_text("\n".join(lines), "utf-8")


def population(root: Path):
    files = sorted(
        path.relative_to(root).as_posix()
        for layer in LAYERS
        for path in (root / layer).rglob("*.py")
    )
    return [
        *mutants_of(file, (root / file).read_text("utf-8"))
        for file in files
        if not file.startswith(NO_MATHEMATICS)
    ]


def sample(mutants, size, seed):
    """Each mutant is equally likely, and a larger sample begins with the smaller one."""
    return sorted(mutants, key=lambda each: random.Random(f"{seed} {each.name}").random())[:size]


def mutants_of(file, source):
    """Each arithmetic operator in a function is swapped, and each number beside one gains 1."""
    wrapper = cst.MetadataWrapper(cst.parse_module(source), unsafe_skip_copy=True)
    places, code = wrapper.resolve(PositionProvider), wrapper.module.code_for_node
    lines = source.split("\n")

    def mutant(token, text, statement):
        start, end = places[token].start, places[token].end
        line = lines[start.line - 1]
        after = line[: start.column] + text + line[end.column :]
        return Mutant(file, start.line, line, after, lines[places[statement].start.line - 1])

    def walk(node, statement, in_function):
        if isinstance(node, _NOT_FORMULAS) or any(map(EFFORT.search, _names_given(node, code))):
            return
        if isinstance(node, cst.BaseStatement):
            statement = node
        if in_function and isinstance(getattr(node, "operator", None), _ARITHMETIC):
            if EFFORT.search(code(node)):
                return
            for swapped in operator_swap_op(node):
                yield mutant(node.operator, code(swapped.operator).strip(), statement)
            for number in node.children:
                if isinstance(number, cst.BaseNumber):
                    for changed in operator_number(number):
                        yield mutant(number, changed.value, statement)
        for child in node.children:
            yield from walk(child, statement, in_function or isinstance(node, cst.FunctionDef))

    return list(walk(wrapper.module, None, False))


def _names_given(node, code):
    match node:
        case cst.FunctionDef(name=name) | cst.Arg(keyword=cst.Name() as name):
            return [name.value]
        case cst.Assign(targets=targets):
            return [code(target) for target in targets]
    return []
