"""The Python expressions in a spec: parsed and checked once, then evaluated for each case."""

import ast
import builtins
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from opconform.errors import SpecError, describe, unknown
from opconform.model.case import Case
from opconform.model.target import Target
from opconform.spec.functions import FUNCTIONS

MAX_LENGTH = 2000
MAX_DEPTH = 50

Scope = dict[str, Any]

_FORBIDDEN = (ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom)
# NumPy's methods import their Python halves through the caller's builtins.
_BUILTINS = FUNCTIONS | {"__import__": builtins.__import__}


def scope_of(values: Mapping[str, Any]) -> Scope:
    return {"__builtins__": _BUILTINS, **values}


def scope_for(case: Case, target: Target) -> Scope:
    """The scope of the expressions that may ask about the backend too."""
    return {"__builtins__": _BUILTINS, **target.facts, **case.arguments}


class Expression:
    """A compiled expression. ``place`` is its file and line, with which its errors start."""

    def __init__(self, tree: ast.expr, place: str) -> None:
        self.tree, self.place = tree, place
        try:
            self._code = compile(ast.fix_missing_locations(ast.Expression(tree)), place, "eval")
        except SyntaxError as error:  # the parser lets some through, such as a repeated keyword
            raise self.error(f"is not valid Python: {error.msg}") from None

    def __call__(self, scope: Scope) -> Any:
        try:
            return eval(self._code, scope)
        except Exception as error:
            raise self.error(f"raised {describe(error)}") from None

    def __str__(self) -> str:
        return ast.unparse(self.tree)

    @property
    def constant(self) -> Any:
        """The value of a bare literal, or else None."""
        return self.tree.value if isinstance(self.tree, ast.Constant) else None

    def error(self, problem: str) -> SpecError:
        return SpecError(f"{self.place}: `{self}` {problem}")

    def check_names(self, known: Collection[str]) -> None:
        for name in free_names(self.tree):
            if name not in known and name not in FUNCTIONS:
                raise SpecError(f"{self.place}: {unknown('name', name, [*FUNCTIONS, *known])}")


def parse(value: object, place: str) -> Expression:
    """Parse a YAML value: a string is Python, another scalar is itself, and a list holds either."""
    return Expression(_tree(value, place), place)


def _tree(value: object, place: str) -> ast.expr:
    if isinstance(value, list):
        return ast.List([_tree(item, place) for item in value], ast.Load())
    if value is None or isinstance(value, int | float):
        return ast.Constant(value)
    if not isinstance(value, str):
        raise SpecError(f"{place}: expected an expression; quote it if it holds a colon")
    if len(value) > MAX_LENGTH:
        raise SpecError(f"{place}: the expression is past the limit of {MAX_LENGTH} characters")
    try:
        tree = ast.parse(f"(\n{value}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        unclosed = value.count("(") > value.count(")")
        hint = "; quote an expression that holds a comma" if unclosed else ""
        reason = error.msg if isinstance(error, SyntaxError) else "nested too deeply"
        raise SpecError(f"{place}: cannot parse {value[:80]!r}: {reason}{hint}") from None
    _check_syntax(tree, place, 0)
    return tree


def _check_syntax(node: ast.AST, place: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise SpecError(
            f"{place}: the expression nests deeper than the limit of {MAX_DEPTH} levels"
        )
    if isinstance(node, _FORBIDDEN) or (isinstance(node, ast.Attribute) and node.attr[:2] == "__"):
        raise SpecError(f"{place}: `{ast.unparse(node)}` is not allowed in a spec")
    for child in ast.iter_child_nodes(node):
        _check_syntax(child, place, depth + 1)


def bound_names(node: ast.AST) -> set[str]:
    """The names that a comprehension or a lambda binds for its own body."""
    if isinstance(node, ast.Lambda):
        return {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
    targets = [loop.target for loop in getattr(node, "generators", [])]
    return {
        part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)
    }


def free_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    bound = bound_names(node)
    for child in ast.iter_child_nodes(node):
        yield from (name for name in free_names(child) if name not in bound)
