"""Copies out of a driver the definitions that some names need, so that a script runs the same."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from opconform.backends import worker

_DRIVERS = Path(worker.__file__).with_name("drivers")


@dataclass
class Excerpt:
    """``imports`` are absolute, and each of ``definitions`` follows those that it uses."""

    imports: dict[str, None] = field(default_factory=dict)
    definitions: dict[str, ast.stmt] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)

    def keywords(self, function: str) -> list[str]:
        """The settings that a function takes."""
        definition = self.definitions[function]
        assert isinstance(definition, ast.FunctionDef)
        return [each.arg for each in definition.args.kwonlyargs]


def excerpt(driver: str, names: Iterable[str], records: Iterable[str]) -> Excerpt:
    """``names`` are the driver's, and ``records`` the protocol's."""
    found, seen = Excerpt(), set()

    def add(path: Path, name: str, alias: str) -> None:
        if (path, name) in seen:
            return
        seen.add((path, name))
        lines, statements = _module(path)
        for node in statements:
            if isinstance(node, ast.Import):
                for each in node.names:
                    if (each.asname or each.name.partition(".")[0]) == name:
                        found.imports[ast.unparse(ast.Import([each]))] = None
            elif isinstance(node, ast.ImportFrom):
                for each in (each for each in node.names if (each.asname or each.name) == name):
                    if node.level:
                        add(path.parents[node.level - 1] / f"{node.module}.py", each.name, alias)
                    else:
                        found.imports[ast.unparse(ast.ImportFrom(node.module, [each], 0))] = None
            elif _defined(node) == name:
                for used in _globals_of(node):
                    add(path, used, used)
                first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
                text = "\n".join(lines[first - 1 : node.end_lineno])
                found.definitions[alias] = node
                found.sources.append(text.replace(f"def {name}(", f"def {alias}(", 1))

    for name in records:
        add(_DRIVERS.with_name("protocol.py"), name, name)
    for name in names:
        add(_DRIVERS / f"{driver}.py", name, name)
    return found


@cache
def _module(path: Path) -> tuple[list[str], list[ast.stmt]]:
    text = path.read_text(encoding="utf-8")
    return text.splitlines(), ast.parse(text).body


def _defined(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
            return name
    return None


@cache
def _globals_of(node: ast.stmt) -> list[str]:
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    local = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    local |= {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    return list(dict.fromkeys(each.id for each in names if each.id not in local))
