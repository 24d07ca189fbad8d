"""The calls that a binding makes of its framework, with the arguments that it gives them."""

import ast
from typing import NamedTuple

from opconform_specs.native_names import functions_of


class Call(NamedTuple):
    """A call's arguments: the source of a constant, or None for one that depends on the case.

    Attributes:
        unpacks: Whether it has a `*` or `**`, which may give any of the later parameters.
    """

    positional: list[str | None]
    keywords: dict[str, str | None]
    unpacks: bool


def calls_in(template):
    """Each call in a binding, with the name of its function."""

    def constant(node):
        names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        varies = names - set(template.dialect.modules) or isinstance(node, ast.Lambda)
        return None if varies else ast.unparse(node)

    nodes = ast.walk(ast.parse(template.source))
    for node in (each for each in nodes if isinstance(each, ast.Call)):
        for function in functions_of(node.func, template.provided):
            own = [None] if function.startswith("Tensor.") else []
            starred = [isinstance(each, ast.Starred) for each in node.args]
            plain = node.args[: starred.index(True)] if any(starred) else node.args
            keywords = {each.arg: constant(each.value) for each in node.keywords}
            unpacks = any(starred) or None in keywords
            yield function, Call([*own, *map(constant, plain)], keywords, unpacks)
