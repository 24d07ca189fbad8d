"""The rules and the groups of entries that many specs share, each in a YAML file of this folder."""

from functools import cache
from pathlib import Path
from typing import Any

from opconform.errors import unknown
from opconform.spec.source import Source, Text, read_source

WORD = "stock"

_FILES = {file.stem: file for file in sorted(Path(__file__).parent.glob("*.yaml"))}


def with_stock(source: Source) -> Source:
    """The spec with its stock written out, on the lines that ask for it."""
    if not isinstance(source.data, dict):
        return source
    lines, data = dict(source.lines), dict(source.data)
    for key, section in source.data.items():
        if key.lower() in _WRITERS and isinstance(section, dict):
            data[key] = {}
            for name, entry in section.items():
                line = lines[key.lower(), name.lower()]
                for each, value in _WRITERS[key.lower()](source, name, entry, line).items():
                    if each in data[key]:
                        problem = f"{each!r} is defined here and in a stock group"
                        raise source.error((key, name), problem)
                    data[key][each] = value
                    lines[key.lower(), each.lower()] = line
    return Source(source.path, data, lines)


@cache
def stock(section: str, name: str) -> dict[str, Any] | None:
    file = _FILES.get(name.lower())
    return read_source(file).data.get(section) if file else None


def _entries(source: Source, name: str, entry: Any, line: int) -> dict[str, Any]:
    return _taken(source, "draw", name, line) if _is_word(entry) else {name: entry}


def _rule(source: Source, name: str, rule: Any, line: int) -> dict[str, Any]:
    if _is_word(rule):
        rule = {}
    elif not isinstance(rule, dict) or not stock("invalid", name):
        return {name: rule}
    own = {key.lower() for key in rule}
    if "set" in own:
        return {name: rule}
    usual = _taken(source, "invalid", name, line)
    return {name: {key: value for key, value in usual.items() if key not in own} | rule}


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and value.lower() == WORD


def _taken(source: Source, section: str, name: str, line: int) -> dict[str, Any]:
    if not stock(section, name):
        known = [each for each in _FILES if stock(section, each)]
        raise source.error((section, name), unknown("stock", name, known))
    taken: dict[str, Any] = _on_line(stock(section, name), line)
    return taken


def _on_line(value: Any, line: int) -> Any:
    if isinstance(value, dict):
        return {key: _on_line(item, line) for key, item in value.items()}
    if isinstance(value, list):
        return [_on_line(item, line) for item in value]
    if isinstance(value, str):
        value = Text(value)
        value.line = line
    return value


_WRITERS = {"draw": _entries, "invalid": _rule}
