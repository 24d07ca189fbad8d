"""The outcome of one case in a few bytes, and the rule by which one is worse than another."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from opconform.defaults import MOST_CASES
from opconform.model.vocabulary import DEATHS, OF_VALUES, Kind, Outcome

# A kernel that only sums in another order moves an error by less than this many powers of two.
_LARGER_ERROR = 4
_MORE_ELEMENTS = 4

_RUN = re.compile(r"([pusi~?-]|\([^()]*\))(\d{0,8})")


@dataclass(frozen=True, slots=True)
class CaseOutcome:
    """How a case came out. ``outcome`` is None if it was not run.

    Attributes:
        invalid: Whether the valid call passed, and the failure is that of the invalid one.
        error: Of wrong values, the binary exponent of the largest error, at unit scale.
        wrong: The number of wrong elements.
        unstable: Whether it belongs to an unstable defect, and so may come out otherwise next time.
        spared: Whether it was not run because the framework had refused all cases like it.
    """

    outcome: Outcome | None = None
    kind: Kind | None = None
    symptom: str = ""
    invalid: bool = False
    error: int = 0
    wrong: int = 0
    unstable: bool = False
    spared: bool = False

    @property
    def died(self) -> bool:
        return self.kind in DEATHS

    @property
    def words(self) -> str:
        """The outcome in words, as in ``passed``, ``crash`` or ``value (number->nan)``."""
        if self.kind is None:
            return "unstable" if self.unstable else str(self.outcome or "not run")
        return f"{self.kind} ({self.symptom})" if self.symptom else str(self.kind)

    def as_unstable(self) -> "CaseOutcome":
        return replace(self, unstable=True) if self.kind else UNSTABLE


NOT_RUN, UNSTABLE = CaseOutcome(), CaseOutcome(Outcome.PASSED, unstable=True)
SPARED = CaseOutcome(spared=True)
PLAIN_OUTCOMES = {each: CaseOutcome(each) for each in Outcome}
_BY_LETTER = {"-": NOT_RUN, "~": UNSTABLE, "?": SPARED} | {
    each[0]: PLAIN_OUTCOMES[each] for each in Outcome if each is not Outcome.FAILED
}
_LETTERS = {outcome: letter for letter, outcome in _BY_LETTER.items()}


def alike(one: Kind | None, other: Kind | None) -> bool:
    """Whether two kinds can be one defect: the same garbage is slight here and gross there."""
    return one is other or (one in OF_VALUES and other in OF_VALUES)


def is_worse(before: CaseOutcome, after: CaseOutcome) -> bool:
    """Whether a case did better before."""
    if after.outcome is Outcome.UNSUPPORTED:
        # An exception, a crash or a hang that has become a plain refusal takes nothing away.
        stopped = before.kind in (Kind.ERROR, *DEATHS) and not before.invalid
        return before.outcome in (Outcome.PASSED, Outcome.FAILED) and not stopped
    if after.kind is None:
        return False
    if before.outcome is Outcome.INCONCLUSIVE:
        # An inference that raises is blamed only if the run does not.
        return not (after.kind is Kind.ERROR and after.symptom)
    if before.kind is None:
        return before.outcome in (Outcome.PASSED, Outcome.UNSUPPORTED)
    if before.invalid != after.invalid:  # the invalid call is made only once the valid one passes
        return before.invalid
    if not alike(before.kind, after.kind):
        return after.kind is not Kind.STATIC_IMPRECISE
    if (before.kind, after.kind) == (Kind.ACCURACY, Kind.VALUE) or grew(before, after):
        return True
    milder = after.wrong < before.wrong or after.error <= before.error - _LARGER_ERROR
    return after.symptom != before.symptom and not milder


def grew(before: CaseOutcome, after: CaseOutcome) -> bool:
    """Whether wrong values have become much further off, or many more."""
    more = after.wrong > _MORE_ELEMENTS * before.wrong
    return bool(before.wrong) and (after.error >= before.error + _LARGER_ERROR or more)


def spell_outcomes(outcomes: Iterable[CaseOutcome]) -> str:
    """Encode outcomes: each a letter or a failure in brackets, with a count if it is repeated."""
    runs = [(outcome, len(list(run))) for outcome, run in groupby(outcomes)]
    if runs and runs[-1][0] == NOT_RUN:
        runs.pop()
    return "".join(_spelled(each) + (str(count) if count > 1 else "") for each, count in runs)


def _spelled(each: CaseOutcome) -> str:
    if each.kind is None:
        return _LETTERS[each]
    flags = ("~" if each.unstable else "") + ("!" if each.invalid else "")
    size = f" {each.error} {each.wrong}" if each.wrong else ""
    return f"({flags}{each.kind} {each.symptom}".rstrip() + f"{size})"


def read_outcomes(text: str) -> list[CaseOutcome]:
    """Decode what `spell_outcomes` wrote. Raises `ValueError` for any other text."""
    outcomes: list[CaseOutcome] = []
    for outcome, count in read_repeats(text):
        outcomes += [outcome] * count
    return outcomes


def read_repeats(text: str) -> list[tuple[CaseOutcome, int]]:
    """The outcomes of `read_outcomes`, each with the number of times that it comes in a row."""
    if stray := _RUN.sub("", text):
        raise ValueError(f"{stray[:20]!r} is no outcome")
    repeats = [(_BY_LETTER.get(w) or _failure(w), int(n or 1)) for w, n in _RUN.findall(text)]
    if sum(count for _, count in repeats) > MOST_CASES:
        raise ValueError(f"a dtype has more than {MOST_CASES:,} cases")
    return repeats


@lru_cache(4096)
def _failure(word: str) -> CaseOutcome:
    """Decode a failure such as ``(~!value number->nan -3 12)``. It may have only a kind."""
    kind, symptom, error, wrong = [*word.strip("()~!").split(" "), "", "", ""][:4]
    invalid, unstable = "!" in word[:3], "~" in word[:2]
    size = int(error or 0), int(wrong or 0)
    return CaseOutcome(Outcome.FAILED, Kind(kind), symptom, invalid, *size, unstable)
