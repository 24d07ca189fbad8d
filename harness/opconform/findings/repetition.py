"""Tells a failure that keeps happening from one that comes and goes."""

from opconform.compare.examiner import Examiner
from opconform.findings.triage import Failure
from opconform.vocabulary import Kind

TRIES = 3


def repeats(examiner: Examiner, failure: Failure, tries: int = TRIES) -> bool:
    """Whether the case fails alike so many times in a row, or else in so many fresh workers.

    The caller sees to it that the worker is fresh for the first try.
    """

    def fails(*, afresh: bool = False) -> bool:
        if afresh:
            examiner.worker.restart()
        return examiner.examine(failure.case).fails_like(failure.verdict)

    if not fails():
        return False
    if failure.verdict.kind is Kind.TIMEOUT or not examiner.caller.pace.quick:
        return True  # each further try would take seconds
    more = range(tries - 1)
    return all(fails() for _ in more) or all(fails(afresh=True) for _ in more)
