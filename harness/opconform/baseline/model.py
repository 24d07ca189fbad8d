"""What a baseline holds."""

import json
from collections.abc import Collection
from dataclasses import astuple, dataclass
from functools import cached_property

from opconform.findings.casefile import CaseFile, packed
from opconform.findings.finding import Cell, Finding
from opconform.generate.plan import FIRST_GENERATOR, Selection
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
class Control:
    """Cases of an op whose every failure on the backend is among the baseline's findings."""

    backend: str
    op: str
    selection: Selection


@dataclass(frozen=True)
class Baseline:
    entries: tuple[Entry, ...] = ()
    supported: frozenset[Cell] = frozenset()
    controls: frozenset[Control] = frozenset()

    def part(self, backends: Collection[str], ops: Collection[str]) -> "Baseline":
        def wanted(backend: str, op: str, _dtype: str = "") -> bool:
            return backend in backends and op in ops

        return Baseline(
            tuple(entry for entry in self.entries if wanted(*entry.finding.cell)),
            frozenset(cell for cell in self.supported if wanted(*cell)),
            frozenset(each for each in self.controls if wanted(each.backend, each.op)),
        )

    def control(self, backend: str, op: str) -> Selection | None:
        return next(
            (c.selection for c in self.controls if (c.backend, c.op) == (backend, op)), None
        )

    @cached_property
    def digest(self) -> str:
        """A hash of all that a run acts on, which the notes are no part of."""
        entries = (entry.finding.id + entry.witness for entry in self.entries)
        controls = map(_spell, self.controls)
        return digest(*sorted((*entries, *controls, *map(" ".join, self.supported))))


def _spell(control: Control) -> str:
    """Stored runs hold digests, so the first generator goes unnamed."""
    *selection, generator = astuple(control.selection)
    named = [] if generator == FIRST_GENERATOR else [generator]
    return str((control.backend, control.op, (*selection, *named)))
