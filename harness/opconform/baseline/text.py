"""The baseline file: sorted TOML, which people review and edit. It is data, and never executed."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomli_w

from opconform.baseline.model import Baseline, Control, Entry
from opconform.dtypes import DTYPES, expand
from opconform.errors import UsageError, explain, newer_format, unknown
from opconform.findings.finding import Cell, Finding
from opconform.generate.plan import FIRST_GENERATOR, Selection
from opconform.vocabulary import Kind, Status, kind_named

FORMAT = 1
MAX_BYTES = 64 * 2**20

_PREAMBLE = """\
# The findings and the support that opconform takes as known. `opconform baseline` rewrites this
# file: it keeps what you put in `issue` and `note`, but no comments.
"""
_IDENTITY = ("backend", "op", "dtype", "kind", "trigger", "symptom")
_WORDS = ("detail", "issue", "note")
_CONFLICT = re.compile(r"^(<{7}|>{7})( |$)", re.MULTILINE)


def baseline_text(baseline: Baseline) -> str:
    supported: dict[str, dict[str, str]] = {}
    for backend, op in sorted({cell[:2] for cell in baseline.supported}):
        dtypes = (dtype for dtype in DTYPES if (backend, op, dtype) in baseline.supported)
        supported.setdefault(backend, {})[op] = " ".join(dtypes)
    blocks = [_PREAMBLE + tomli_w.dumps({"format": FORMAT, "supported": supported})]
    blocks += _control_blocks(baseline)
    for entry in sorted(baseline.entries, key=_place):
        fields = {name: str(getattr(entry.finding, name)) for name in ("id", *_IDENTITY, *_WORDS)}
        # A literal string spares the JSON's quotation marks a backslash each.
        witness = entry.witness.replace("'", r"\u0027").replace("\n", " ")
        plain = not any("\r" in text or _CONFLICT.search(text) for text in fields.values())
        table = tomli_w.dumps(fields, multiline_strings=plain)
        blocks.append(f"[[finding]]\n{table}witness = '{witness}'\n")
    return "\n".join([*blocks, "[end]\n"])


def read_baseline(path: Path) -> Baseline:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"the file is larger than the limit of {MAX_BYTES} bytes")
        text = path.read_text(encoding="utf-8-sig")
        if mark := _CONFLICT.search(text):
            line = text.count("\n", 0, mark.start()) + 1
            raise ValueError(f"line {line} is a merge-conflict mark; resolve the conflict first")
        return _baseline(tomllib.loads(text))
    except FileNotFoundError:
        problem = f"no such file; make it with: opconform baseline RUN --write {path}"
    except OSError as error:
        problem = str(error.strerror)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = f"line {line} is not UTF-8 text; save the file as UTF-8"
    except tomllib.TOMLDecodeError as error:
        problem = f"not valid TOML, so it is damaged, truncated or no baseline: {error}"
    except RecursionError:
        problem = "nested too deeply to be a baseline"
    except (ValueError, UsageError) as error:
        problem = str(error)
    raise UsageError(f"{path}: {problem}")


def _control_blocks(baseline: Baseline) -> Iterator[str]:
    """Mostly there is one, so that a new seed changes one line."""
    groups: dict[Selection, dict[str, list[str]]] = {}
    for each in sorted(baseline.controls, key=lambda control: (control.backend, control.op)):
        groups.setdefault(each.selection, {}).setdefault(each.backend, []).append(each.op)
    for selection, backends in groups.items():
        table = {
            "generator": selection.generator,
            "seed": selection.seed,
            "cases": selection.cases,
            "dtypes": "any" if selection.dtypes == tuple(DTYPES) else " ".join(selection.dtypes),
            "excluded": " ".join(selection.excluded),
        }
        ops = {backend: " ".join(ops) for backend, ops in backends.items()}
        yield f"[[control]]\n{tomli_w.dumps(table)}[control.ops]\n{tomli_w.dumps(ops)}"


def _place(entry: Entry) -> list[str]:
    order = ("op", "backend", "kind", "trigger", "symptom", "dtype")
    return [getattr(entry.finding, name) for name in order]


def _baseline(document: dict[str, Any]) -> Baseline:
    stated = next((value for key, value in document.items() if key.lower() == "format"), None)
    if stated is None:
        raise ValueError("not a baseline: it has no 'format'")
    if stated != FORMAT:
        raise ValueError(newer_format(stated, FORMAT))
    parts = _table(document, "the file", ("format", "supported", "control", "finding", "end"))
    if "end" not in parts:
        raise ValueError("the file is truncated: its last line, [end], is missing")
    if parts["end"] != {}:
        raise ValueError("nothing may follow the line [end]")
    entries: dict[str, Entry] = {}
    for number, table in enumerate(_tables(parts, "finding"), 1):
        try:
            entry = _entry(table)
            if entries.setdefault(entry.finding.id, entry) is not entry:
                raise ValueError("it is in the file twice; keep one")
        except (ValueError, UsageError) as error:
            name = table.get("id") if isinstance(table, dict) else None
            raise ValueError(f"finding {name or f'number {number}'}: {error}") from None
    controls = {(c.backend, c.op): c for each in _tables(parts, "control") for c in _controls(each)}
    supported = _supported(parts.get("supported", {}))
    return Baseline(tuple(entries.values()), supported, frozenset(controls.values()))


def _entry(table: object) -> Entry:
    fields = _table(table, "a finding", ("id", *_IDENTITY, *_WORDS, "witness"))
    if isinstance(fields.get("issue"), int):
        fields["issue"] = str(fields["issue"])
    for name in ("id", *_IDENTITY, *_WORDS, "witness"):
        if name not in fields and name not in _WORDS:
            raise ValueError(f"{name!r} is missing")
        _text(fields.setdefault(name, ""), name)
    finding = Finding(
        backend=_backend(fields["backend"]),
        op=fields["op"].strip().lower(),
        dtype=fields["dtype"].strip().lower(),
        kind=kind_named(fields["kind"]),
        trigger=fields["trigger"].strip(),
        symptom=fields["symptom"].strip().lower(),
        status=Status.KNOWN,
        cases=0,
        **{name: fields[name] for name in _WORDS},
    )
    if finding.id != fields["id"].strip().lower() or finding.kind is Kind.SUPPORT_LOST:
        raise ValueError(f"the id is not that of its {', '.join(_IDENTITY)}; undo the edit")
    entry = Entry(finding, fields["witness"])
    try:
        entry.case_file()
    except ValueError as error:
        raise ValueError(f"the witness is damaged: {explain(error)}") from None
    return entry


def _supported(backends: object) -> frozenset[Cell]:
    cells = set()
    for backend, ops in _table(backends, "supported").items():
        for op, text in _table(ops, f"supported.{backend}").items():
            dtypes = _dtypes(text, f"supported.{backend}.{op}")
            cells |= {(_backend(backend), op.lower(), dtype) for dtype in dtypes}
    return frozenset(cells)


def _controls(table: object) -> Iterator[Control]:
    fields = _table(table, "a control", ("generator", "seed", "cases", "dtypes", "excluded", "ops"))
    if not isinstance(generator := fields.get("generator", FIRST_GENERATOR), int):
        raise ValueError("a control's generator must be a whole number")
    seed, cases = fields.get("seed"), fields.get("cases")
    if not (isinstance(seed, int) and isinstance(cases, int) and cases > 0):
        raise ValueError("a control needs a whole number as its seed, and a positive one of cases")
    dtypes, excluded = (_dtypes(fields.get(k, ""), f"control.{k}") for k in ("dtypes", "excluded"))
    for backend, ops in _table(fields.get("ops"), "control.ops").items():
        for op in _text(ops, f"control.ops.{backend}").lower().split():
            yield Control(
                _backend(backend), op, Selection(seed, cases, dtypes, excluded, generator)
            )


def _dtypes(value: object, place: str) -> tuple[str, ...]:
    try:
        return expand(tuple(_text(value, place).replace(",", " ").split()))
    except UsageError as error:
        raise ValueError(f"{place}: {error}") from None


def _tables(parts: dict[str, Any], name: str) -> list[object]:
    if not isinstance(tables := parts.get(name, []), list):
        raise ValueError(f"each {name} starts with the line [[{name}]]")
    return tables


def _backend(name: str) -> str:
    """The value of an option keeps its letter case, which matters in a provider's name."""
    mode, at, options = name.strip().partition("@")
    return mode.lower() + at + options


def _table(value: object, name: str, keys: tuple[str, ...] = ()) -> dict[str, Any]:
    """With ``keys``, those are the only ones, and they may come in any letter case."""
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a table")
    if not keys:
        return value
    table: dict[str, Any] = {}
    for key, item in value.items():
        if key.lower() not in keys:
            raise ValueError(unknown("key", key, keys))
        if key.lower() in table:
            raise ValueError(f"the key {key!r} is repeated")
        table[key.lower()] = item
    return table


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be text in quotation marks")
    return value
