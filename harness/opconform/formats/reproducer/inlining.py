"""Writes the values of a case into a binding, so that it reads as a call that a person wrote."""

import ast
from collections.abc import Mapping, Sequence

from opconform.backends.calls import Lowered
from opconform.formats.reproducer.literals import literal
from opconform.worker.protocol import DTypeName

_LONGEST_PART = 200


def binding_of(lowered: Lowered) -> str:
    """The binding of a call, with the parts that the harness has computed written in."""
    assert lowered.template is not None
    parts = lowered.parts.items()
    texts = {n: repr(v.name) if isinstance(v, DTypeName) else literal(v) for n, v in parts}
    short = {name: "..." if len(text) > _LONGEST_PART else text for name, text in texts.items()}
    return "\n".join(inlined(ast.parse(lowered.template.source).body, short)[0])


def inlined(
    statements: Sequence[ast.stmt], values: Mapping[str, str]
) -> tuple[list[str], set[str]]:
    """The statements with the source of ``values`` for their names, and the names that remain."""
    nodes = [node for each in statements for node in ast.walk(each)]
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    inliner = _Inliner({name: text for name, text in values.items() if name not in bound})
    written = [inliner.visit(each) for each in statements]
    names = {node.id for each in written for node in ast.walk(each) if isinstance(node, ast.Name)}
    return list(map(ast.unparse, written)), names


class _Inliner(ast.NodeTransformer):
    """Also decides the conditions, and opens the ``*`` and ``**``, that the values settle."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return (
            ast.parse(self._values[node.id], mode="eval").body if node.id in self._values else node
        )

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        self.generic_visit(node)
        try:
            return node.body if ast.literal_eval(node.test) else node.orelse
        except ValueError:
            return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        arguments, keywords = list[ast.expr](), list[ast.keyword]()
        for argument in node.args:
            match argument:
                case ast.Starred(ast.List(items) | ast.Tuple(items)):
                    arguments += items
                case _:
                    arguments.append(argument)
        for keyword in node.keywords:
            match keyword:
                case ast.keyword(None, ast.Dict(keys, items)) if all(map(_is_a_name, keys)):
                    keywords += map(ast.keyword, map(ast.literal_eval, filter(None, keys)), items)
                case _:
                    keywords.append(keyword)
        return ast.Call(node.func, arguments, keywords)


def _is_a_name(key: ast.expr | None) -> bool:
    return isinstance(key, ast.Constant) and isinstance(key.value, str) and key.value.isidentifier()
