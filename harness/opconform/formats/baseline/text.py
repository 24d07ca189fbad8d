"""The text of a baseline: sorted TOML, which people review and edit. It is never executed."""

import re
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import tomli_w
from pydantic import AfterValidator, Field, StrictBool, StringConstraints

from opconform.errors import UsageError, explain, newer_format
from opconform.formats.baseline.model import Baseline, Entry
from opconform.model.dtypes import DTYPES, expand
from opconform.model.finding import Finding
from opconform.model.vocabulary import Form, Kind, Status, kind_named
from opconform.scrubbing.scrubber import Scrubber
from opconform.spec.fields import Section, complaint

FORMAT = 2

_PREAMBLE = """\
# The findings and the support that opconform takes as known. `opconform baseline` rewrites this
# file: it keeps what you put in `issue` and `note`, but no comments. Commit its record with it.
# An issue or a note on one finding stands for all that have the same `defect`.
"""
_IDENTITY = ("backend", "op", "dtype", "kind", "trigger", "symptom")
_WORDS = ("defect", "detail", "issue", "note")
CONFLICT = re.compile(r"^(<{7}|>{7})( |$)", re.MULTILINE)

# tomllib's time and memory grow with the square of a key's parts. Ours have three at most.
_MOST_KEY_PARTS = 200
_KEY_PART = r"""\s*+(?:[\w-]++|"(?>(?:[^"\\]|\\.)*)"|'[^']*+')\s*+\."""
_LONG_KEY = re.compile(rf"(?:^\s*+\[*+|[{{,])(?:{_KEY_PART}){{{_MOST_KEY_PARTS}}}")


def _backend(name: str) -> str:
    """Normalise a backend's name. An option keeps its letter case, as a provider's must."""
    mode, at, options = name.strip().partition("@")
    return mode.lower() + at + options


def _defect(name: str) -> str:
    if not re.fullmatch(r"(d[0-9a-z]+)?", name):
        raise complaint("it must be empty or the id of a defect, a d with letters and digits")
    return name


def _dtypes(text: str) -> tuple[str, ...]:
    try:
        return expand(tuple(text.replace(",", " ").split()))
    except UsageError as error:
        raise complaint(str(error)) from None


_Word = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
_Backend = Annotated[str, AfterValidator(_backend)]


class Words(Section):
    """What people write on a finding or a defect."""

    issue: str = Field(default="", coerce_numbers_to_str=True)
    note: str = ""


class _Defect(Words):
    """A ``[[defect]]`` table of a compact baseline. Only its id and its words are read."""

    id: _Word
    backends: Any = None
    ops: Any = None
    findings: Any = None
    example: Any = None


class _Finding(Words):
    """A ``[[finding]]`` table."""

    id: _Word
    backend: _Backend
    op: _Word
    motif: _Word = ""
    form: Annotated[_Word, AfterValidator(lambda name: name and Form(name).value)] = ""
    dtype: _Word
    kind: _Word
    trigger: Annotated[str, StringConstraints(strip_whitespace=True)]
    symptom: _Word
    defect: Annotated[_Word, AfterValidator(_defect)] = ""
    detail: str = ""
    unstable: StrictBool = False
    witness: str


class _File(Section):
    """The whole file. Format 1 has no record; its controls named cases but not their outcomes."""

    format: int
    record: _Word = ""
    control: Any = None
    compact: StrictBool = False
    defect: list[_Defect] = []  # noqa: RUF012
    supported: dict[_Backend, dict[_Word, Annotated[str, AfterValidator(_dtypes)]]] = {}  # noqa: RUF012
    finding: list[dict[str, Any]] = []  # noqa: RUF012
    end: dict[str, Any] | None = None


class Reviewed(NamedTuple):
    """What the reviewed file holds: a baseline without its record, or the words on each defect.

    ``record`` is the hash of its record, which format 1 lacks.
    """

    baseline: Baseline
    record: str = ""
    words: Mapping[str, Words] = {}


def table_text(fields: Mapping[str, str | int]) -> str:
    """The keys of a TOML table. A text spans lines only where it would be read back the same."""
    texts = map(str, fields.values())
    plain = not any("\r" in text or CONFLICT.search(text) for text in texts)
    return tomli_w.dumps(fields, multiline_strings=plain)


def baseline_text(baseline: Baseline, record: str) -> str:
    """The reviewed file of a baseline, which names its record by the hash ``record``."""
    supported: dict[str, dict[str, str]] = {}
    for backend, op in sorted({cell[:2] for cell in baseline.supported}):
        dtypes = (dtype for dtype in DTYPES if (backend, op, dtype) in baseline.supported)
        supported.setdefault(backend, {})[op] = " ".join(dtypes)
    blocks = [
        _PREAMBLE + tomli_w.dumps({"format": FORMAT, "record": record, "supported": supported})
    ]
    for entry in sorted(baseline.entries, key=place):
        fields = {name: str(getattr(entry.finding, name)) for name in ("id", *_IDENTITY, *_WORDS)}
        fields |= {key: text for key in ("motif", "form") if (text := getattr(entry.finding, key))}
        # A literal string spares the JSON's quotation marks a backslash each.
        witness = entry.witness.replace("'", r"\u0027").replace("\n", " ")
        table = table_text(fields) + ("unstable = true\n" if entry.finding.unstable else "")
        blocks.append(f"[[finding]]\n{table}witness = '{witness}'\n")
    return "\n".join([*blocks, "[end]\n"])


def parse_baseline(text: str) -> Reviewed:
    """Read the reviewed file. Raises `ValueError` with the cause."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") >= _MOST_KEY_PARTS and _LONG_KEY.search(line):
            raise ValueError(f"line {number} has a key past the limit of {_MOST_KEY_PARTS} parts")
    document = tomllib.loads(text)
    stated = next((value for key, value in document.items() if key.lower() == "format"), None)
    if stated is None:
        raise ValueError("not a baseline: it has no 'format'")
    if stated not in (1, FORMAT):
        raise ValueError(newer_format(stated, FORMAT))
    file = _File.model_validate(document)
    if file.end is None:
        raise ValueError("the file is truncated: its last line, [end], is missing")
    if file.end:
        raise ValueError("nothing may follow the line [end]")
    if stated == FORMAT and not file.record:
        raise ValueError("the line that names its record is missing")
    if (file.finding or file.supported) if file.compact else file.defect:
        raise ValueError("a compact baseline has only [[defect]] tables, and a plain one has none")
    words: dict[str, Words] = {}
    for each in file.defect:
        if words.setdefault(each.id, each) is not each:
            raise ValueError(f"defect {each.id}: it is in the file twice; keep one")
    entries: dict[str, Entry] = {}
    scrub = Scrubber()  # format 1 has the messages as they came
    for number, table in enumerate(file.finding, 1):
        try:
            entry = _entry(_Finding.model_validate(table), scrub)
            if entries.setdefault(entry.finding.id, entry) is not entry:
                raise ValueError("it is in the file twice; keep one")
        except (ValueError, UsageError) as error:
            name = table.get("id") or f"number {number}"
            raise ValueError(f"finding {name}: {explain(error)}") from None
    by_op = ((backend, *each) for backend, ops in file.supported.items() for each in ops.items())
    supported = frozenset((backend, op, dtype) for backend, op, dtypes in by_op for dtype in dtypes)
    baseline = Baseline(tuple(entries.values()), supported, compact=file.compact)
    return Reviewed(baseline, file.record, words)


def place(entry: Entry) -> list[str]:
    """The key by which the file sorts its findings."""
    order = ("subject", "op", "form", "backend", "kind", "trigger", "symptom", "dtype")
    return [getattr(entry.finding, name) for name in order]


def _entry(table: _Finding, scrub: Scrubber) -> Entry:
    fields = table.model_dump(exclude={"id", "witness"})
    fields |= {"kind": kind_named(table.kind), "detail": scrub(table.detail)}
    entry = Entry(Finding(**fields, status=Status.KNOWN, cases=0), table.witness)
    if entry.finding.id != table.id or entry.finding.kind is Kind.SUPPORT_LOST:
        raise ValueError(f"the id is not that of its {', '.join(_IDENTITY)}; undo the edit")
    try:
        entry.case_file()
    except ValueError as error:
        raise ValueError(f"the witness is damaged: {explain(error)}") from None
    return entry
