"""Ends a task's run: shrinks and confirms its failures, and gives its findings."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from opconform.checks.check import Check
from opconform.checks.values import ValueCheck
from opconform.errors import SpecError
from opconform.model.case import Case
from opconform.model.finding import Finding
from opconform.model.results import Evidence
from opconform.model.triggers import BATCHED
from opconform.model.vocabulary import Kind, Outcome, Status
from opconform.oracle.verdict import Verdict
from opconform.presentations.invalid import valid_call
from opconform.reduce.causes import Cause
from opconform.reduce.confirmation import Confirmation
from opconform.reduce.failure import Failure, Predicate
from opconform.reduce.groups import FailureGroup
from opconform.reduce.measures import has_no_right_digit
from opconform.reduce.shrink import shrink
from opconform.reduce.triage import prune, triage
from opconform.runner.evidence import gather, with_expectation
from opconform.runner.splitting import only, split
from opconform.runner.task_run import TaskRun
from opconform.runner.traits import traits_of


def conclude(
    task: TaskRun,
    others: Sequence[ValueCheck],
    known: Sequence[Finding],
    old: Callable[[], Check] | None,
) -> None:
    """Add a task's findings to its result.

    The ``others`` give second opinions, and ``old`` gives the same task on the old build.
    """
    groups: list[FailureGroup] = []
    for whole in task.groups.distinct():
        shrunk = [each.failure for each in groups]
        parts = split(task.check, task.log, whole, known) or [(whole, task.check)]
        for group, fails in parts:
            group.failure = _shrunk(task, group.failure, fails, shrunk)
            groups.append(group)
    confirmed = Confirmation(task.log, known, old).confirm(groups)
    task.result.evidence.extend(_evidence(task, each, confirmed, others) for each in confirmed)
    task.result.evidence.extend(_lost_support(task))


def _shrunk(
    task: TaskRun, failure: Failure, fails: Predicate, shrunk: Sequence[Failure]
) -> Failure:
    if BATCHED in failure.trigger:
        return failure
    subject, budget = task.check.subject, task.check.budget
    try:
        small = shrink(subject, failure, fails, budget.shrinking, shrunk)
        # With smaller tensors, an op may have become needless.
        smaller = prune(subject, small, fails) if budget.quick else small
        return smaller if smaller.trigger == small.trigger else small
    except SpecError as error:
        task.result.errors[str(error)] += 1
        return failure


def _evidence(
    task: TaskRun, group: FailureGroup, groups: Sequence[FailureGroup], others: Sequence[ValueCheck]
) -> Evidence:
    status = Status.FLAKY if group.flaky else Status.REGRESSED if group.regressed else Status.NEW
    finding = replace(
        group.failure.finding(task.check, status, len(group.keys)),
        unstable=not group.flaky and any(task.log.outcomes[key].unstable for key in group.keys),
    )
    traits = traits_of(task.check, task.log, group, finding, groups)
    shown = group.regressed or (group.failure if finding.unstable else _most_telling(task, group))
    return gather(task.check, others, shown, finding, traits)


def _most_telling(task: TaskRun, group: FailureGroup) -> Failure:
    """The failure to show: one with no right digit, if a loss of accuracy goes so far.

    Triage ends at ordinary values, where log(1 + x) for log1p(x) is only a few ulp off.
    """
    check, failure, log = task.check, group.failure, task.log

    def has_no_digit(case: Case, verdict: Verdict) -> bool:
        return verdict.fails_like(failure.verdict) and has_no_right_digit(verdict)

    keys = [key for key in group.keys if key in log.without_a_digit]
    if not keys or group.flaky or failure.sequence or has_no_digit(failure.case, failure.verdict):
        return failure
    fails = partial(only, Cause("", keys, has_no_digit), check)
    case = log.failing_case(min(keys, key=log.sizes.__getitem__))
    if not (verdict := fails(case)).kind:
        return failure
    worse = triage(check.subject, case, verdict, fails, thorough=False)
    return replace(_shrunk(task, worse, fails, ()), trigger=failure.trigger) if worse else failure


def _lost_support(task: TaskRun) -> Iterator[Evidence]:
    """The evidence of lost support: for each dtype, the smallest case once taken, then refused."""
    check, log, lost = task.check, task.log, defaultdict(list)
    refused = (key for key, each in log.outcomes.items() if each.outcome is Outcome.UNSUPPORTED)
    for key in log.worse(refused):
        lost[check.subject.dtypes.dtype_at(key[1])].append(key)
    for keys in lost.values():
        case, symptom = valid_call(log.case(keys[0])), check.task.inference
        verdict = Verdict(Outcome.FAILED, Kind.SUPPORT_LOST, symptom, check(case).detail)
        failure = Failure(case, with_expectation(check, case, verdict), ())
        yield gather(check, (), failure, failure.finding(check, cases=len(keys)))
