"""Reads a graph from its text, which has the syntax of Python's assignments and calls."""

import ast
import math
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import count
from typing import Any

from opconform.errors import UsageError, unknown
from opconform.model.dtypes import DTYPES
from opconform.subjects.graph.graph import Graph, Step
from opconform.subjects.graph.signature import NotValid, Signature

MAX_STEPS, MAX_LENGTH, MAX_DEPTH = 100, 20_000, 150

# Gives the op of a name, and raises `UsageError` if there is none.
Ops = Callable[[str], Signature]

_WORDS = {**DTYPES, "inf": math.inf, "nan": math.nan}


def read_graph(text: str, ops: Ops, leaves: Collection[str]) -> tuple[Graph, dict[str, ast.expr]]:
    """The graph, and the numbers that stand in it for tensors. Raises `NotValid`.

    Nothing is evaluated: options and numbers stay syntax trees.
    """
    if len(text) > MAX_LENGTH:
        raise NotValid(f"the graph is past the limit of {MAX_LENGTH} characters")
    try:
        lines = ast.parse("\n".join(line.strip() for line in text.splitlines())).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = (getattr(error, "text", None) or text)[:80].strip()
        raise NotValid(f"cannot parse {line!r}: {getattr(error, 'msg', 'too deep')}") from None
    level: list[ast.AST] = list(lines)
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise NotValid(f"the graph nests deeper than the limit of {MAX_DEPTH} levels")
    reader = _Reader(ops, set(leaves))
    for line in lines[:-1]:
        reader.assignment(line)
    outputs = reader.outputs(lines[-1] if lines else ast.Pass())
    graph = Graph(tuple(reader.steps), outputs)
    for name in set(outputs).difference(graph.results):
        raise NotValid(f"the output {name} is the result of no op")
    return graph, reader.numbers


def read_stored(text: str, ops: Ops, leaves: Collection[str]) -> Graph:
    """The graph of a case, whose options are plain values. Raises `NotValid`."""
    graph, numbers = read_graph(text, ops, leaves)
    for tree in numbers.values():
        raise NotValid(f"`{ast.unparse(tree)}` is no tensor of the case")
    require_live(graph)
    steps = (replace(s, options={k: _plain(v) for k, v in s.options.items()}) for s in graph.steps)
    return replace(graph, steps=tuple(steps))


def require_live(graph: Graph) -> None:
    live = set(graph.live().results)
    for name in (name for name in graph.results if name not in live):
        raise NotValid(f"no output needs {name}")


def _plain(tree: ast.expr) -> Any:
    match tree:
        case ast.List(items):
            return list(map(_plain, items))
        case ast.UnaryOp(ast.USub(), inner) if isinstance(number := _plain(inner), int | float):
            return -number
        case ast.Name(word) if word in _WORDS:
            return _WORDS[word]
        case ast.Constant(value):
            return value
    raise NotValid(f"`{ast.unparse(tree)}` is no plain value")


class _Reader:
    """Collects the steps of a graph's lines. A nested call or a number gets a fresh name."""

    def __init__(self, ops: Ops, known: set[str]) -> None:
        self._ops, self._known, self._fresh = ops, known, map("_{}".format, count())
        self.steps: list[Step] = []
        self.numbers: dict[str, ast.expr] = {}

    def assignment(self, line: ast.stmt) -> tuple[str, ...]:
        match line:
            case ast.Assign([ast.Name() | ast.Tuple() as target], ast.Call() as call):
                names = tuple(map(ast.unparse, getattr(target, "elts", [target])))
                for name in names:
                    if name in self._known or names.count(name) > 1:
                        raise NotValid(f"{name} is defined twice")
                    if not (name.isidentifier() and name[0] != "_"):
                        raise NotValid(f"{name!r} cannot be the name of a value")
                self._step(call, names)
                return names
        raise NotValid(f"expected NAME = OP(...), not `{ast.unparse(line)[:80]}`")

    def outputs(self, line: ast.stmt) -> tuple[str, ...]:
        if not (isinstance(line, ast.Expr | ast.Return) and line.value):
            return self.assignment(line)
        parts = line.value.elts if isinstance(line.value, ast.Tuple) else [line.value]
        return tuple(dict.fromkeys(map(self._tensor, parts)))

    def _step(self, call: ast.Call, results: tuple[str, ...]) -> None:
        try:
            op = self._ops(ast.unparse(call.func).lower())
        except UsageError as error:
            raise NotValid(str(error)) from None
        if len(call.args) > len(op.parameters):
            raise NotValid(f"{op.name} takes only {', '.join(op.parameters)}")
        given = dict(zip(op.parameters, call.args, strict=False))
        for keyword in call.keywords:
            if (name := str(keyword.arg).lower()) not in op.parameters:
                raise NotValid(f"{op.name}: {unknown('argument', name, op.parameters)}")
            if given.setdefault(name, keyword.value) is not keyword.value:
                raise NotValid(f"{op.name} is given {name} twice")
        operands = {}
        for name in (name for name in op.tensors if name in given):
            tree = given.pop(name)
            if name in op.lists and not (isinstance(tree, ast.List) and tree.elts):
                raise NotValid(f"{op.name} takes a list of tensors as {name}")
            if getattr(tree, "value", tree) is not None:
                items = tree.elts if name in op.lists and isinstance(tree, ast.List) else [tree]
                operands[name] = tuple(map(self._tensor, items))
        if len(self.steps) == MAX_STEPS:
            raise NotValid(f"the graph is past the limit of {MAX_STEPS} ops")
        self.steps.append(Step(results, op, operands, given))
        self._known.update(results)

    def _tensor(self, tree: ast.expr) -> str:
        if isinstance(tree, ast.Name) and tree.id in self._known:
            return tree.id
        name = next(self._fresh)
        if isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name):
            self._step(tree, (name,))
        else:
            self.numbers[name] = tree
        return name
