"""A sequence: the other calls that a failure needs, and how to replay them."""

from dataclasses import dataclass

from opconform.case import Case
from opconform.compare.examiner import Examiner
from opconform.compare.oracle import Oracle
from opconform.compare.verdict import Verdict


@dataclass(frozen=True)
class CallSequence:
    """What happens in a fresh worker, up to the failure of a case.

    Attributes:
        before: The cases that come first. Their results are not judged.
        together: Whether they are in one model with the case, and not called before it.
        rounds: The case is called until it fails, at most this many times.
    """

    before: tuple[Case, ...] = ()
    together: bool = False
    rounds: int = 1


def play(examiner: Examiner, case: Case, sequence: CallSequence) -> tuple[Verdict, int]:
    """The first failing verdict on the case, or else the last; and the round that gave it."""
    examiner.worker.restart()
    if sequence.together and examiner.caller.batches:
        return examiner.examine_in_company(case, sequence.before), 1
    for each in sequence.before:
        examiner.examine(each)
    oracle, rounds = Oracle(examiner.spec, case), 0
    while True:
        [verdict], rounds = examiner.examine_batch([oracle]), rounds + 1
        if verdict.kind or rounds >= sequence.rounds:
            return verdict, rounds
