"""Reads YAML into plain data, keeping line numbers and refusing what is too large."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode
from ruamel.yaml.reader import ReaderError

from opconform.errors import SpecError

MAX_BYTES = 128 * 1024
MAX_DEPTH = 20
MAX_NODES = 10_000

_TAG = "tag:yaml.org,2002:"
Trail = tuple[str | int, ...]


class Text(str):
    """A string that knows the line it came from."""

    line = 1


@dataclass(frozen=True)
class Source:
    """A YAML file as plain data, with the line of each key."""

    path: Path
    data: Any
    lines: dict[Trail, int]

    def place(self, trail: Iterable[str | int]) -> str:
        """The file and line of a trail of keys. Steps that the file does not spell are passed."""
        found: Trail = ()
        for step in trail:
            if (longer := (*found, str(step).lower())) in self.lines:
                found = longer
        return f"{self.path}:{self.lines[found]}"

    def error(self, trail: Iterable[str | int], message: str) -> SpecError:
        return SpecError(f"{self.place(trail)}: {message}")


def read_source(path: Path) -> Source:
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_DEPTH
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SpecError(f"{path}:1: the file is larger than the limit of {MAX_BYTES} bytes")
        content = path.read_bytes()
        root = yaml.compose(content)
    except OSError as error:
        raise SpecError(f"{path}: {error.strerror}") from None
    except ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise SpecError(
            f"{path}:{line}: not Unicode text ({error.reason}); save it as UTF-8"
        ) from None
    except MarkedYAMLError as error:
        problem = f"invalid YAML: {', '.join(filter(None, [error.context, error.problem]))}"
        if isinstance(error, MaxDepthExceededError):
            problem = f"nested deeper than the limit of {MAX_DEPTH} levels"
        raise SpecError(f"{path}:{error.problem_mark.line + 1}: {problem}") from None
    except (AssertionError, OverflowError, ValueError) as error:
        # ruamel raises these, with no line, for an unknown %YAML and an escape beyond Unicode.
        raise SpecError(f"{path}: invalid YAML: {error}") from None
    if root is None:
        raise SpecError(f"{path}:1: the file is empty")
    reader = _Reader(path, yaml, root)
    return Source(path, reader.convert(root, ()), reader.lines)


class _Reader:
    def __init__(self, path: Path, yaml: YAML, root: Node) -> None:
        self._path, self._yaml, self._nodes = path, yaml, 0
        self.lines: dict[Trail, int] = {(): root.start_mark.line + 1}

    def convert(self, node: Node, trail: Trail) -> Any:
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise self._error(node, f"past the limit of {MAX_NODES} values, aliases expanded")
        if len(trail) > MAX_DEPTH:
            raise self._error(node, f"aliases nest deeper than the limit of {MAX_DEPTH} levels")
        if isinstance(node, MappingNode):
            return self._mapping(node, trail)
        if isinstance(node, SequenceNode):
            return [self._child(item, item, trail, str(i)) for i, item in enumerate(node.value)]
        tag = str(node.tag).removeprefix(_TAG)
        if tag in ("int", "float", "bool", "null"):
            try:
                return self._yaml.constructor.construct_object(node)
            except (ValueError, KeyError):
                raise self._error(node, f"{node.value[:40]!r} is not a valid {tag}") from None
        if tag not in ("str", "timestamp", "value", "merge"):
            raise self._error(node, f"the YAML tag {tag!r} is not allowed")
        text = Text(node.value)
        text.line = node.start_mark.line + 1
        return text

    def _mapping(self, node: MappingNode, trail: Trail) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key.value, str):
                raise self._error(key, "a key must be a name")
            if key.value in mapping:
                raise self._error(key, f"repeated key {key.value!r}")
            mapping[key.value] = self._child(key, value, trail, key.value.lower())
        return mapping

    def _child(self, start: Node, node: Node, trail: Trail, step: str) -> Any:
        self.lines[(*trail, step)] = start.start_mark.line + 1
        return self.convert(node, (*trail, step))

    def _error(self, node: Node, message: str) -> SpecError:
        return SpecError(f"{self._path}:{node.start_mark.line + 1}: {message}")
