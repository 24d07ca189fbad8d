"""The verdict on a cell, in the words that a run's report and the site share."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from opconform.model.counts import Counts
from opconform.model.finding import Finding
from opconform.model.triggers import PLAIN
from opconform.model.vocabulary import Kind, Severity, Status

# More than one round of the strata.
LEAST_PASSED = 16


class Support(StrEnum):
    """The verdict on a cell. Of several cells, the first of these that any has stands for all."""

    FAILS_PLAIN = "fails-on-plain-input"
    FAILS_TRIGGERS = "fails-on-triggers"
    INEXACT = "inexact"
    THINLY_TESTED = "thinly-tested"
    CONFORMS = "conforms"
    UNTESTED = "untested"
    UNSUPPORTED = "unsupported"

    @property
    def checked(self) -> bool:
        return self not in (Support.UNTESTED, Support.UNSUPPORTED)

    @property
    def right(self) -> bool:
        return self in (Support.CONFORMS, Support.THINLY_TESTED)

    @property
    def fails(self) -> bool:
        return self in (Support.FAILS_PLAIN, Support.FAILS_TRIGGERS)


class Wording(NamedTuple):
    """How a page shows a verdict."""

    sign: str
    name: str
    short: str
    meaning: str


# In the order of a legend.
WORDS = {
    Support.CONFORMS: Wording(
        "✓",
        "conforms",
        "conforms",
        f"Every case was right: at least {LEAST_PASSED}, among them ordinary values, special "
        "values and a long axis.",
    ),
    Support.THINLY_TESTED: Wording(
        "◔",
        "thinly tested",
        "thin",
        "Right so far, on too little to say that it conforms.",
    ),
    Support.INEXACT: Wording(
        "≈",
        "inexact",
        "inexact",
        "Some results are outside the op's accuracy model, by no more than a few roundings.",
    ),
    Support.FAILS_TRIGGERS: Wording(
        "!",
        "fails on named triggers",
        "triggers",
        "It fails only with what its findings name, such as a NaN, an empty axis or a mode.",
    ),
    Support.FAILS_PLAIN: Wording(
        "✗",
        "fails on plain input",
        "fails",
        "It fails on some ordinary values with default options.",
    ),
    Support.UNSUPPORTED: Wording(
        "∅",
        "unsupported",
        "unsupported",
        "The framework has no such call or kernel. It counts neither as passed nor as failed.",
    ),
    Support.UNTESTED: Wording(
        "?",
        "untested",
        "untested",
        "No case came to a verdict. It counts neither as passed nor as failed.",
    ),
}


def _stands(finding: Finding) -> bool:
    """Whether a finding shows a failure of the release that was run."""
    return (
        finding.status not in (Status.FIXED, Status.STALE) and finding.kind is not Kind.SUPPORT_LOST
    )


def support_of(counts: Counts, findings: Iterable[Finding]) -> Support:
    """The verdict on one backend, op and dtype, from its counts and findings."""
    wrong = [each for each in findings if _stands(each) and not each.of_inference]
    grave = [each for each in wrong if each.kind is not Kind.ACCURACY]
    if any(PLAIN in each.tags and each.status is not Status.FLAKY for each in grave):
        return Support.FAILS_PLAIN
    if wrong:
        return Support.FAILS_TRIGGERS if grave else Support.INEXACT
    # An empty input may be dealt with before any kernel, and so pass where there is none.
    if counts.passed and (counts.accepted or not counts.unsupported):
        return Support.CONFORMS if _tested_enough(counts) else Support.THINLY_TESTED
    undecided = counts.inconclusive + counts.skipped - counts.unsampled
    return Support.UNSUPPORTED if counts.unsupported > undecided else Support.UNTESTED


def behind_the_verdict(findings: Iterable[Finding]) -> Finding:
    """Of some findings on results, the worst of those that give their cell its verdict."""
    verdicts, severities = list(Support), list(Severity)
    return min(
        findings,
        key=lambda f: (verdicts.index(support_of(Counts(), [f])), severities.index(f.severity)),
    )


def _tested_enough(counts: Counts) -> bool:
    """Whether a cell has passed enough to conform. Of a format-1 run only the number is known."""
    reached = (counts.passed_ordinary, counts.passed_special, counts.passed_long)
    if not any(reached):
        return counts.accepted > 0 and counts.passed >= LEAST_PASSED
    large = counts.passed_long == counts.passed  # as all cases of the check of scale are
    return (all(reached) or large) and counts.passed >= LEAST_PASSED


def overall(verdicts: Iterable[Support]) -> Support:
    given = set(verdicts)
    return next((each for each in Support if each in given), Support.UNTESTED)
