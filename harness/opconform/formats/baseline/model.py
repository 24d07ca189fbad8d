"""What a baseline holds."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

from opconform.formats.casefile import CaseFile
from opconform.formats.tensors import packed, require_within_limits
from opconform.model.finding import Cell, Finding
from opconform.model.series import Series
from opconform.model.vocabulary import CheckName
from opconform.spec.code import digest

_WITNESS = {"arguments", "presentations", "hidden", "invalid", "call_form", "inference", "sequence"}


@dataclass(frozen=True)
class Entry:
    """A known finding. ``witness`` is a case that shows it, as one line of JSON."""

    finding: Finding
    witness: str

    def case_file(self) -> CaseFile:
        """The witness as a case file. Raises `ValueError` if it is damaged."""
        witness, known = json.loads(self.witness), self.finding
        if not isinstance(witness, dict) or witness.keys() - _WITNESS:
            raise ValueError(f"it must be a JSON object with keys among {sorted(_WITNESS)}")
        require_within_limits(witness)
        names = ("id", "backend", "op", "motif", "dtype", "kind", "trigger", "symptom", "detail")
        return CaseFile(format=1, **witness, **{name: getattr(known, name) for name in names})


def witness_of(case_json: str) -> str:
    record = CaseFile.model_validate_json(case_json)
    parts = record.model_dump(mode="json", include=_WITNESS, exclude_defaults=True)
    return json.dumps(packed(parts))


@dataclass(frozen=True)
class Baseline:
    """Known findings and support, which people review, and each case's ``record``, by op.

    Of a ``compact`` one, people review only the defects.
    """

    entries: tuple[Entry, ...] = ()
    supported: frozenset[Cell] = frozenset()
    record: Mapping[str, tuple[Series, ...]] = field(default_factory=dict)
    compact: bool = False

    @property
    def findings(self) -> list[Finding]:
        return [entry.finding for entry in self.entries]

    @property
    def series(self) -> list[Series]:
        return [each for of_op in self.record.values() for each in of_op]

    def part(
        self,
        backends: Collection[str],
        ops: Collection[str],
        checks: Collection[CheckName] = tuple(CheckName),
    ) -> "Baseline":
        """Some of it. Each finding has the words on its defect, wherever those were written."""
        backends, ops = set(backends), set(ops)
        named = (each for each in self.entries if each.finding.subject in ops)
        kept = (e for e in named if e.finding.backend in backends and e.finding.check in checks)
        return Baseline(
            tuple(map(self.with_shared_words, kept)),
            frozenset(cell for cell in self.supported if cell[1] in ops and cell[0] in backends),
            {
                op: tuple(each for each in self.record[op] if each.backend in backends)
                for op in sorted(self.record.keys() & ops)
            },
        )

    def with_shared_words(self, entry: Entry) -> Entry:
        """The entry, with this baseline's issue and note on its defect where it has none."""
        shared = self._words.get(entry.finding.defect, {})
        lacking: dict[str, Any] = {k: v for k, v in shared.items() if not getattr(entry.finding, k)}
        return replace(entry, finding=replace(entry.finding, **lacking)) if lacking else entry

    @cached_property
    def _words(self) -> dict[str, dict[str, str]]:
        words: dict[str, dict[str, str]] = {}
        for finding, key in product(self.findings, ("issue", "note")):
            if finding.defect and (text := getattr(finding, key)):
                words.setdefault(finding.defect, {}).setdefault(key, text)
        return words

    @cached_property
    def machines(self) -> dict[str, set[str]]:
        """The kinds of machine that have shown each steady finding, by its id."""
        kinds: dict[str, set[str]] = {}
        for series in self.series:
            for name in series.findings:
                kinds.setdefault(name, set()).add(series.machine)
        return kinds

    @cached_property
    def digest(self) -> str:
        """A hash of all that a run acts on, which the notes are no part of."""
        entries = (f"{e.finding.id}{e.finding.unstable}{e.witness}" for e in self.entries)
        return digest(*sorted((*entries, *map(repr, self.series), *map(" ".join, self.supported))))
