"""Writes out the fragments that a spec uses: rules and groups of entries that many specs share.

Each is a file of ``specs/fragments/`` that says what it ``takes`` from the spec and, if it is a
group of entries, what it ``gives``. The spec repeats that where it uses the fragment, so that it
can be read alone, and it sees no entry of the fragment that it has not listed. Under ``defaults``
are the entries that stand in for those that it takes and the spec lacks.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import opconform_specs

from opconform.errors import unknown
from opconform.spec.fields import listed
from opconform.spec.source import Source, Text, read_source

SUFFIX = ".fragment.yaml"
# In format 1 this word may stand for a whole fragment, all of whose entries are then visible.
WHOLE = "stock"

_FOLDER = Path(opconform_specs.__file__).with_name("fragments")


@dataclass
class Visibility:
    """Which entries of a spec's fragments are for those fragments alone.

    Attributes:
        owners: By entry, the fragment that it comes from.
        private: Those of them that the spec has not listed under ``gives``.
    """

    owners: dict[str, str] = field(default_factory=dict)
    private: set[str] = field(default_factory=set)

    def among(self, names: Iterable[str], seen_from: str = "") -> list[str]:
        """The names that an entry, or else the spec as a whole, may use."""
        own = self.owners.get(seen_from)
        return [name for name in names if name not in self.private or self.owners[name] == own]


@cache
def fragments(section: str) -> dict[str, Path]:
    """The files of the fragments for ``draw`` or for ``invalid``, by name."""
    files = sorted(_FOLDER.glob(f"*{SUFFIX}"))
    found = (file for file in files if f"\n{section}:" in file.read_text(encoding="utf-8"))
    return {file.name.removesuffix(SUFFIX): file for file in found}


def with_fragments(source: Source) -> tuple[Source, Visibility]:
    """The spec with its fragments written out, on the lines that ask for them."""
    visibility = Visibility()
    if not isinstance(source.data, dict):
        return source, visibility
    lines, data = dict(source.lines), dict(source.data)
    for key, section in source.data.items():
        if key.lower() not in ("draw", "invalid") or not isinstance(section, dict):
            continue
        data[key] = {}
        for name, entry in section.items():
            if key.lower() == "draw":
                written = _entries(source, name, entry, visibility, data[key])
            else:
                written = {name: _rule(source, name, entry)}
            for each, value in written.items():
                if each in data[key]:
                    raise source.error((key, name), f"{each!r} is defined here and in a fragment")
                data[key][each] = value
                lines[key.lower(), each.lower()] = source.lines[key.lower(), name.lower()]
    return Source(source.path, data, lines), visibility


def _entries(
    source: Source, name: str, entry: Any, visibility: Visibility, earlier: Iterable[str]
) -> dict[str, Any]:
    use = _keys(entry)
    if use is None or (use and "gives" not in use):
        return {name: entry}
    fragment = _fragment(source, "draw", name, use)
    for key in use:
        if key not in ("takes", "gives"):
            raise source.error(("draw", name, key), unknown("key", key, ("takes", "gives")))
    defined = {each.lower() for each in earlier}
    defaults = fragment.get("defaults", {})
    lacking = {key: default for key, default in defaults.items() if key not in defined}
    entries: dict[str, Any] = lacking | fragment["draw"]
    if use:
        for each in listed(use["gives"]):
            if each not in fragment["gives"]:
                problem = unknown(f"entry of {name}", str(each), fragment["gives"])
                raise source.error(("draw", name, "gives"), problem)
        visibility.owners |= dict.fromkeys(entries, name)
        visibility.private |= entries.keys() - set(listed(use["gives"]))
    return entries


def _rule(source: Source, name: str, rule: Any) -> Any:
    """Write out a rule. One that does not say what it sets takes keys from its fragment."""
    use = _keys(rule)
    if use is None or "set" in use:
        return rule
    if use and "takes" not in use and name.lower() not in fragments("invalid"):
        return rule
    usual = _fragment(source, "invalid", name, use)["invalid"]
    return usual | {key: value for key, value in use.items() if key != "takes"}


def _keys(entry: Any) -> dict[str, Any] | None:
    """The keys of an entry in lower case: none for a whole fragment, and None for a non-mapping."""
    if isinstance(entry, dict) and entry:
        return {key.lower(): value for key, value in entry.items()}
    return {} if isinstance(entry, str) and entry.lower() == WHOLE else None


def _fragment(source: Source, section: str, name: str, use: dict[str, Any]) -> dict[str, Any]:
    known = fragments(section)
    if name.lower() not in known:
        raise source.error((section, name), unknown("fragment", name, known))
    fragment: dict[str, Any] = _on_line(
        _read(known[name.lower()]), source.lines[section, name.lower()]
    )
    stated = {str(each) for each in listed(use.get("takes", []))}
    if use.keys() & {"takes", "gives"} and stated != set(fragment["takes"]):
        wanted = f"takes: [{', '.join(fragment['takes'])}]"
        raise source.error((section, name, "takes"), f"{name} needs the line {wanted}")
    return fragment


@cache
def _read(file: Path) -> Any:
    return read_source(file).data


def _on_line(value: Any, line: int) -> Any:
    if isinstance(value, dict):
        return {key: _on_line(item, line) for key, item in value.items()}
    if isinstance(value, list):
        return [_on_line(item, line) for item in value]
    if isinstance(value, str):
        value = Text(value)
        value.line = line
    return value
