"""Splits a binding into the part that the framework runs and the parts that the harness computes.

In ``torch.roll(x, shift, axis or ())`` the harness computes ``axis or ()``. So a mistake there is
never charged to the framework, and a worker or a reproducer needs nothing of the vocabulary.
"""

import ast
import copy
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from opconform.model.case import Case, is_tensor_list
from opconform.spec.dialects import DIALECTS, Dialect
from opconform.spec.expression import Expression, bound_names, free_names, parse
from opconform.spec.functions import HELPERS

_METADATA = ("shape", "ndim", "size", "dtype")


@dataclass(frozen=True, eq=False)
class Template:
    """A binding that is ready to be filled in with the arguments of a case.

    Attributes:
        source: What the framework runs: an expression, after any lines that assign to names. It
            uses those that the dialect has ``provided``, the ``arguments`` and the keys of
            ``computed``.
        in_place: The arguments that the binding itself asks the framework to write to.
    """

    dialect: Dialect
    place: str
    source: str
    provided: frozenset[str]
    arguments: tuple[str, ...]
    computed: Mapping[str, Expression]
    in_place: frozenset[str]


def template_of(source: str, dialect: str, case: Case) -> Template:
    """The template of a binding that stands in no spec, for cases with these arguments."""
    tensors = [n for n, x in case.arguments.items() if n in case.operands or is_tensor_list(x)]
    return split(parse(source, f"`{source}`"), DIALECTS[dialect], case.arguments, tensors)


def split(
    call: Expression, dialect: Dialect, arguments: Collection[str], tensors: Collection[str]
) -> Template:
    provided = {n for n in free_names(call.tree) if n not in arguments and dialect.provides(n)}
    call.check_names([*arguments, *provided, *dialect.modules, *dialect.facts])
    splitter = _Splitter(call.place, set(tensors), provided, set(dialect.facts))
    if not splitter.needs_framework(call.tree, set()):
        raise call.error("does not call the framework")
    tree = splitter.visit(copy.deepcopy(call.tree))
    used = set(free_names(tree))
    return Template(
        dialect,
        call.place,
        ast.unparse(tree),
        frozenset(provided),
        tuple(name for name in arguments if name in used),
        splitter.computed,
        frozenset(tensors).intersection(_written_to(call.tree)),
    )


def _written_to(tree: ast.expr) -> Iterator[str | None]:
    """The names that a call writes to, by torch's ``x.add_(y)``, ``inplace=True`` and ``out=x``."""
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        keywords = {each.arg: each.value for each in call.keywords}
        inplace = getattr(keywords.get("inplace"), "value", "inplace" in keywords)
        if isinstance(call.func, ast.Attribute) and (
            inplace or re.search("[^_]_$", call.func.attr)
        ):
            module = _root(call.func.value) in ("torch", "F")
            yield from map(_viewed, call.args[:1] if module else [call.func.value])
        if "out" in keywords:
            yield _viewed(keywords["out"])


def _viewed(node: ast.expr) -> str | None:
    """The name that a chain such as ``x.view(-1)[0]`` starts from, unless it makes a copy."""
    match node:
        case ast.Attribute(value=inner, attr=method):
            return None if method == "clone" else _viewed(inner)
        case ast.Call(func=inner) | ast.Subscript(value=inner):
            return _viewed(inner)
    return getattr(node, "id", None)


def _root(node: ast.expr) -> str | None:
    """The first name of a dotted one."""
    return _root(node.value) if isinstance(node, ast.Attribute) else getattr(node, "id", None)


class _Splitter(ast.NodeTransformer):
    def __init__(self, place: str, tensors: set[str], provided: set[str], facts: set[str]) -> None:
        self._place, self._tensors, self._provided, self._facts = place, tensors, provided, facts
        self._loop_variables: set[str] = set()
        self.computed: dict[str, Expression] = {}

    def needs_framework(self, node: ast.AST, shadowed: set[str]) -> bool:
        names = set(free_names(node)) - shadowed
        if names & (self._provided | self._loop_variables):
            return True
        if isinstance(node, ast.Name):
            return bool(names & self._tensors)
        if isinstance(node, ast.Attribute) and node.attr in _METADATA:
            return False
        if isinstance(node, ast.Call) and _root(node.func) in HELPERS:
            return False
        shadowed = shadowed | bound_names(node)
        return any(self.needs_framework(child, shadowed) for child in ast.iter_child_nodes(node))

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr) and self._computable(node):
            name = f"_{len(self.computed)}"
            self.computed[name] = Expression(node, self._place)
            return ast.Name(name, ast.Load())
        outer = self._loop_variables
        self._loop_variables = outer | bound_names(node)
        self.generic_visit(node)
        self._loop_variables = outer
        return node

    def _computable(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return node.id in self._facts
        parts = node.elts if isinstance(node, ast.Tuple) else [node]
        if isinstance(node, ast.Starred) or any(isinstance(part, ast.Slice) for part in parts):
            return False  # not an expression on its own
        return any(free_names(node)) and not self.needs_framework(node, set())
