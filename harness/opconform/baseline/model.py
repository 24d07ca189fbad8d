"""What a baseline holds."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from opconform.findings.casefile import CaseFile, packed
from opconform.findings.finding import Cell, Finding
from opconform.spec.code import digest

_WITNESS = {"arguments", "presentations", "hidden", "invalid", "inference"}


@dataclass(frozen=True)
class Entry:
    """A known finding. ``witness`` is a case that shows it, as one line of JSON."""

    finding: Finding
    witness: str

    def case_file(self) -> CaseFile:
        """Raises `ValueError` if the witness is damaged."""
        witness, known = json.loads(self.witness), self.finding
        if not isinstance(witness, dict) or witness.keys() - _WITNESS:
            raise ValueError(f"it must be a JSON object with keys among {sorted(_WITNESS)}")
        names = ("id", "backend", "op", "dtype", "kind", "trigger", "symptom", "detail")
        return CaseFile(format=1, **witness, **{name: getattr(known, name) for name in names})


def witness_of(case_json: str) -> str:
    record = CaseFile.model_validate_json(case_json)
    parts = record.model_dump(mode="json", include=_WITNESS, exclude_defaults=True)
    return json.dumps(packed(parts))


@dataclass(frozen=True)
class Baseline:
    entries: tuple[Entry, ...] = ()
    supported: frozenset[Cell] = frozenset()

    def within(self, wanted: Callable[[str, str, str], bool]) -> "Baseline":
        """The part whose backend, op and dtype are wanted."""
        return Baseline(
            tuple(entry for entry in self.entries if wanted(*entry.finding.cell)),
            frozenset(cell for cell in self.supported if wanted(*cell)),
        )

    def of_op(self, op: str) -> "Baseline":
        return self.within(lambda _backend, its_op, _dtype: its_op == op)

    @property
    def digest(self) -> str:
        """A hash of all that a run acts on, which the notes are no part of."""
        entries = sorted(entry.finding.id + entry.witness for entry in self.entries)
        return digest(*entries, *sorted(map(" ".join, self.supported)))
