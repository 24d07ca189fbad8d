"""The text of a baseline's record: JSON Lines, with a line for each op, backend and machine."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from pydantic import BaseModel

from opconform.errors import explain, newer_format
from opconform.model.outcome import read_repeats
from opconform.model.series import Series
from opconform.spec.code import digest

FORMAT = 1

_NAME, _END = "opconform record", '{"end":true}'
_SHARED = ("op", "backend", "machine", "seed", "digest", "limits", "build", "version")


class _Line(BaseModel):
    """A line of a record. ``findings`` is by dtype, and ``cases`` by dtype and any inference."""

    op: str
    backend: str
    machine: str
    seed: int
    digest: str
    limits: str = ""
    build: str
    version: str
    cases: dict[str, str]
    findings: dict[str, str]


def record_text(series: Iterable[Series]) -> str:
    groups: dict[tuple[object, ...], list[Series]] = {}
    for each in sorted(series, key=lambda s: (s.op, s.backend, s.machine, s.dtype, s.inference)):
        groups.setdefault(tuple(getattr(each, name) for name in _SHARED), []).append(each)
    lines = (
        _Line(
            **dict(zip(_SHARED, shared, strict=True)),  # type: ignore[arg-type]
            cases={f"{each.dtype} {each.inference}".strip(): each.outcomes for each in group},
            findings={
                each.dtype: " ".join(sorted(each.findings)) for each in group if each.findings
            },
        ).model_dump_json()
        for shared, group in groups.items()
    )
    return "\n".join([json.dumps({_NAME: FORMAT}), *lines, _END, ""])


def record_hash(text: str) -> str:
    """The hash by which a baseline names its record. The JSON's layout makes no difference."""
    return digest(*(json.dumps(json.loads(line), sort_keys=True) for line in _lines(text)))


def read_record(text: str) -> Mapping[str, tuple[Series, ...]]:
    """Read a record into its series by op. Raises `ValueError` with the cause."""
    first, *rest = _lines(text) or [""]
    opening = f'{{"{_NAME}"'
    if not first.startswith(opening) and not opening.startswith(first):
        raise ValueError("it is not a record of opconform")
    if "".join(rest[-1:]).replace(" ", "") != _END:
        raise ValueError("it is truncated: its last line is missing")
    if (stated := json.loads(first)[_NAME]) != FORMAT:
        raise ValueError(newer_format(stated, FORMAT))
    record: dict[str, tuple[Series, ...]] = {}
    for number, text_of_line in enumerate(rest[:-1], 2):
        try:
            line = _Line.model_validate_json(text_of_line)
            record[line.op] = (*record.get(line.op, ()), *_series(line))
        except ValueError as error:
            raise ValueError(f"line {number} is damaged: {explain(error)}") from None
    return record


def _series(line: _Line) -> Iterator[Series]:
    shared = Series(**line.model_dump(include={*_SHARED}), dtype="", inference="", outcomes="")
    for name, outcomes in line.cases.items():
        read_repeats(outcomes)
        dtype, _, inference = name.partition(" ")
        ids = dict.fromkeys(line.findings.get(name, "").split(), ())
        yield replace(shared, dtype=dtype, inference=inference, outcomes=outcomes, findings=ids)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]
