"""Which of two verdicts is the graver. A loss of accuracy yields to every other failure."""

from opconform.model.vocabulary import Kind
from opconform.oracle.verdict import Verdict


def slighter(verdict: Verdict, than: Verdict) -> bool:
    """Whether a verdict is only a loss of accuracy, and so cannot account for the other."""
    return verdict.kind is Kind.ACCURACY and than.kind is not Kind.ACCURACY


def graver(verdict: Verdict, than: Verdict) -> bool:
    """Whether a verdict is a failure, and the other is none or a slighter one."""
    return verdict.kind is not None and (than.kind is None or slighter(than, verdict))
