"""Writes the outcomes in a task's log as series, the form in which runs and baselines keep them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from opconform.model.outcome import NOT_RUN, CaseOutcome, spell_outcomes
from opconform.model.plan import CaseKey, Selection
from opconform.model.series import Series
from opconform.reduce.caselog import CaseLog


def series_of(log: CaseLog, selection: Selection, like: Series) -> Iterator[Series]:
    """A series for each dtype and seed of a log. ``like`` has what they all share."""
    cycle, inference = log.check.subject.dtypes, log.check.target.inference
    parts: dict[tuple[str, int], dict[int, CaseKey]] = defaultdict(dict)
    if not inference:
        for dtype in sorted(selection.taken.intersection(cycle.names)):
            parts[dtype, selection.seed] = {}
    for key in log.outcomes:
        parts[cycle.dtype_at(key[1]), key[0]][cycle.position_at(key[1])] = key
    for (dtype, seed), keys in parts.items():
        findings = defaultdict(list)
        for position, key in sorted(keys.items()):
            if key in log.findings:
                findings[log.findings[key]].append(position)
        yield replace(
            like,
            dtype=dtype,
            inference=inference,
            seed=seed,
            outcomes=_spelled(keys, log.outcomes),
            against=_spelled(keys, log.against) if log.against else "",
            findings={name: tuple(positions) for name, positions in findings.items()},
        )


def _spelled(keys: Mapping[int, CaseKey], outcomes: Mapping[CaseKey, CaseOutcome]) -> str:
    positions = range(max(keys, default=-1) + 1)
    return spell_outcomes(
        outcomes.get(keys[n], NOT_RUN) if n in keys else NOT_RUN for n in positions
    )
