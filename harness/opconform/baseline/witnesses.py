"""Replays the witnesses of a baseline's findings on a backend."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from opconform.baseline.model import Baseline, Entry
from opconform.compare.examiner import Examiner
from opconform.compare.verdict import Verdict
from opconform.errors import UsageError
from opconform.findings.evidence import finding_of, gather, with_expectation
from opconform.findings.finding import Finding
from opconform.findings.repetition import TRIES, repeats
from opconform.findings.retrial import Retrial
from opconform.findings.tags import PLAIN
from opconform.findings.tally import Tally
from opconform.findings.triage import Failure
from opconform.history.outcome import alike
from opconform.vocabulary import Status

# How the reason begins for a witness that can no longer tell whether its defect is there.
UNUSABLE = "its witness cannot be used"


def replay_witnesses(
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
            tally.stale[entry.finding.id] = f"{UNUSABLE}; it no longer fits the spec: {error}"


def _replay(entry: Entry, retrial: Retrial, runners: Sequence[Examiner], tally: Tally) -> None:
    known, examiner = entry.finding, retrial.examiner
    trigger = () if known.trigger == PLAIN else (known.trigger,)
    seen = [each.finding for each in tally.evidence if each.finding.dtype == known.dtype]
    unseen = all(each.id != known.id for each in seen)
    verdict = _worst(retrial, known)
    failure = Failure(retrial.case, verdict, trigger, retrial.sequence)
    if _shows(verdict, known):
        if unseen:
            shown = replace(known, status=Status.NEW, issue="", note="")
            tally.evidence.append(gather(examiner, runners, failure, shown))
    elif retrial.mended(verdict):
        tally.stale[known.id] = "its witness passes"
        if unseen:
            failure = replace(failure, verdict=_as_recorded(retrial, verdict, known))
            fixed = replace(known, status=Status.FIXED, issue="", note="")
            tally.evidence.append(gather(examiner, (), failure, fixed))
    elif not verdict.kind:
        tally.stale[known.id] = f"{UNUSABLE}; it is {verdict.outcome}: {verdict.detail}"
    else:
        tally.stale[known.id] = (
            f"its witness fails in another way ({verdict.kind}): {verdict.detail}"
        )
        # A witness cannot be triaged, so the cases that were drawn speak first.
        if not any((each.kind, each.symptom) == (verdict.kind, verdict.symptom) for each in seen):
            examiner.worker.restart()
            if repeats(examiner, failure):
                other = finding_of(examiner, failure, Status.NEW, 0)
                tally.evidence.append(gather(examiner, runners, failure, other))


def _worst(retrial: Retrial, known: Finding) -> Verdict:
    """One pass could be luck, so a witness has to pass again in fresh workers."""
    verdict = retrial.verdict()
    for _ in range(TRIES - 1 if retrial.examiner.caller.pace.quick else 1):
        if _shows(verdict, known):
            break
        retrial.examiner.worker.restart()
        verdict = retrial.verdict()
    return verdict


def _shows(verdict: Verdict, finding: Finding) -> bool:
    if finding.unstable:
        return alike(verdict.kind, finding.kind)
    return (verdict.kind, verdict.symptom) == (finding.kind, finding.symptom)


def _as_recorded(retrial: Retrial, verdict: Verdict, known: Finding) -> Verdict:
    """What the reproducer of a fixed finding watches for."""
    verdict = replace(verdict, kind=known.kind, symptom=known.symptom, detail=known.detail)
    if retrial.case.invalid:
        return replace(verdict, invalid=True)
    return with_expectation(retrial.examiner, retrial.case, verdict)
