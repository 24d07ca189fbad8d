"""Puts the baseline to a backend: replays its witnesses, and looks for the support that it has."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

from opconform import defaults
from opconform.baseline.model import Baseline, Entry
from opconform.case import Case
from opconform.compare.examiner import Examiner
from opconform.compare.oracle import Oracle
from opconform.compare.verdict import Verdict
from opconform.errors import UsageError
from opconform.findings.evidence import gather
from opconform.findings.finding import Finding
from opconform.findings.repetition import TRIES, repeats
from opconform.findings.retrial import Retrial
from opconform.findings.tags import PLAIN
from opconform.findings.tally import Tally, shows_support
from opconform.findings.triage import Failure
from opconform.generate.cases import draw_case
from opconform.generate.strata import indices
from opconform.vocabulary import Kind, Outcome, Status

# A supported cell takes on a tenth of its cases or more, so this many leave no room for chance.
_PROBES = 150


def examine_baseline(
    baseline: Baseline,
    dtypes: Collection[str],
    runner: Examiner,
    runners: Sequence[Examiner],
    tally: Tally,
) -> None:
    """Add to a unit's tally. A finding that only a witness shows has no ``cases``."""
    for entry in (entry for entry in baseline.entries if entry.finding.dtype in dtypes):
        try:
            _replay(entry, Retrial.of(entry.case_file(), runner), runners, tally)
        except UsageError as error:
            tally.stale[entry.finding.id] = f"its witness no longer fits the spec: {error}"
    for _, _, dtype in sorted(baseline.supported):
        counts = tally.by_dtype.get(dtype)
        if counts and counts.unsupported and not counts.accepted and (lost := _loss(runner, dtype)):
            tally.evidence.append(gather(runner, (), lost, Status.NEW, counts.unsupported))


def _replay(entry: Entry, retrial: Retrial, runners: Sequence[Examiner], tally: Tally) -> None:
    known, examiner = entry.finding, retrial.examiner
    trigger = () if known.trigger == PLAIN else (known.trigger,)
    seen = [each.finding for each in tally.evidence if each.finding.dtype == known.dtype]
    unseen = all(each.id != known.id for each in seen)
    verdict = _worst(retrial, known)
    failure = Failure(retrial.case, verdict, trigger)
    if _shows(verdict, known):
        if unseen:
            tally.evidence.append(gather(examiner, runners, failure, Status.NEW, 0))
    elif retrial.mended(verdict):
        tally.stale[known.id] = "its witness passes"
        if unseen:
            failure = replace(failure, verdict=_as_recorded(retrial, verdict, known))
            tally.evidence.append(gather(examiner, (), failure, Status.FIXED, 0))
    else:
        what = f"fails in another way ({verdict.kind})" if verdict.kind else f"is {verdict.outcome}"
        tally.stale[known.id] = f"its witness {what}: {verdict.detail}"
        # A witness cannot be triaged, so the cases that were drawn speak first.
        if verdict.kind and not any(_shows(verdict, each) for each in seen):
            examiner.worker.restart()
            status = Status.NEW if repeats(examiner, failure) else Status.FLAKY
            tally.evidence.append(gather(examiner, runners, failure, status, 0))


def _worst(retrial: Retrial, known: Finding) -> Verdict:
    """One pass could be luck, so a witness has to pass again in fresh workers."""
    verdict = retrial.verdict()
    for _ in range(TRIES - 1 if retrial.examiner.caller.pace.quick else 1):
        if _shows(verdict, known) or not retrial.mended(verdict):
            break
        retrial.examiner.worker.restart()
        verdict = retrial.verdict()
    return verdict


def _shows(verdict: Verdict, finding: Finding) -> bool:
    return (verdict.kind, verdict.symptom) == (finding.kind, finding.symptom)


def _as_recorded(retrial: Retrial, verdict: Verdict, known: Finding) -> Verdict:
    """What the reproducer of a fixed finding watches for."""
    verdict = replace(verdict, kind=known.kind, symptom=known.symptom, detail=known.detail)
    if retrial.case.invalid or retrial.examiner.caller.task.inference:
        return replace(verdict, invalid=bool(retrial.case.invalid))
    return _with_expectation(retrial.examiner, retrial.case, verdict)


def _with_expectation(examiner: Examiner, case: Case, verdict: Verdict) -> Verdict:
    oracle, facts = Oracle(examiner.spec, case), examiner.caller.facts
    strict = oracle.expectation(examiner.backend.dialect, facts)
    return replace(verdict, expectation=oracle.allowing_flushes(strict, facts))


def _loss(runner: Examiner, dtype: str) -> Failure | None:
    """A refused case, if the backend takes on none of many. Few cases were drawn, perhaps."""
    refusals = []
    for index in islice(indices(runner.spec, [dtype]), _PROBES):
        drawn = draw_case(runner.spec, defaults.SEED, index)
        case = replace(drawn, presentations={}, hidden={}, invalid=None)
        if not all(operand.size for operand in case.operands.values()):
            continue
        verdict = runner.examine(case)
        if shows_support(case, verdict) or verdict.fault:
            return None
        if verdict.outcome is Outcome.UNSUPPORTED:
            refusals.append((isinstance(runner.caller.template(case), str), case, verdict))
    if not refusals:
        return None
    # The framework's own refusal says more than a binding's.
    _, case, verdict = min(refusals, key=lambda each: (each[0], each[1].size))
    verdict = replace(verdict, outcome=Outcome.FAILED, kind=Kind.SUPPORT_LOST)
    return Failure(case, _with_expectation(runner, case, verdict), ())
