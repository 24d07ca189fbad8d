"""Ends a lane: shrinks and confirms its failures, and puts findings and outcomes in its tally."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from opconform.compare.examiner import Examiner
from opconform.errors import SpecError
from opconform.execution.lane import Lane
from opconform.findings.caselog import CaseLog
from opconform.findings.confirmation import Confirmation
from opconform.findings.evidence import Evidence, finding_of, gather, with_expectation
from opconform.findings.finding import Finding
from opconform.findings.group import Group
from opconform.findings.shrink import shrink
from opconform.findings.tags import BATCHED
from opconform.findings.triage import Failure
from opconform.generate.plan import CaseKey, Selection
from opconform.generate.strata import dtype_at, position_at
from opconform.history.outcome import NOT_RUN, CaseOutcome, spell_outcomes
from opconform.history.series import Series
from opconform.vocabulary import Kind, Outcome, Status


def conclude(
    lane: Lane,
    runners: Sequence[Examiner],
    known: Sequence[Finding],
    old: Callable[[], Examiner] | None,
) -> None:
    """``runners`` give second opinions, and ``old`` the lane's task on the old build."""
    groups: list[Group] = []
    for sighting in lane.sightings.distinct():
        failure = _shrunk(lane, sighting.smallest, [each.failure for each in groups])
        groups.append(Group(failure, sighting.keys))
    for group in Confirmation(lane.log, known, old).confirm(groups):
        lane.tally.evidence.append(_evidence(lane.log, group, runners))
    lane.tally.evidence.extend(_lost_support(lane.log))


def _shrunk(lane: Lane, failure: Failure, shrunk: Sequence[Failure]) -> Failure:
    if BATCHED in failure.trigger:
        return failure
    try:
        return shrink(lane.log.examiner, failure, shrunk)
    except SpecError as error:
        lane.tally.errors[str(error)] += 1
        return failure


def _evidence(log: CaseLog, group: Group, runners: Sequence[Examiner]) -> Evidence:
    status = Status.FLAKY if group.flaky else Status.REGRESSED if group.regressed else Status.NEW
    finding = replace(
        finding_of(log.examiner, group.failure, status, len(group.keys)),
        unstable=not group.flaky and any(log.outcomes[key].unstable for key in group.keys),
    )
    return gather(log.examiner, runners, group.regressed or group.failure, finding)


def _lost_support(log: CaseLog) -> Iterator[Evidence]:
    """For each dtype, the smallest case that was taken before and is refused now."""
    examiner, lost = log.examiner, defaultdict(list)
    refused = (key for key, each in log.outcomes.items() if each.outcome is Outcome.UNSUPPORTED)
    for key in log.worse(refused):
        lost[dtype_at(examiner.spec, key[1])].append(key)
    for keys in lost.values():
        case = replace(log.case(keys[0]), invalid=None)
        verdict = replace(
            examiner.examine(case),
            outcome=Outcome.FAILED,
            kind=Kind.SUPPORT_LOST,
            symptom=examiner.caller.task.inference,
        )
        failure = Failure(case, with_expectation(examiner, case, verdict), ())
        yield gather(examiner, (), failure, finding_of(examiner, failure, Status.NEW, len(keys)))


def series_of(log: CaseLog, selection: Selection, like: Series) -> Iterator[Series]:
    """One for each dtype and seed. ``like`` has what they all share."""
    spec, inference = log.examiner.spec, log.examiner.caller.task.inference
    parts: dict[tuple[str, int], dict[int, CaseKey]] = defaultdict(dict)
    for dtype in () if inference else sorted(selection.taken.intersection(spec.dtypes)):
        parts[dtype, selection.seed] = {}
    for key in log.outcomes:
        parts[dtype_at(spec, key[1]), key[0]][position_at(spec, key[1])] = key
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
