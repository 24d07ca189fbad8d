"""Reads the folded results of a large call, and words a failure in terms of the real ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from opconform.checks.wrong_element import wrong_element
from opconform.model.observation import Returned
from opconform.model.vocabulary import Kind
from opconform.oracle.expectation import Expectation
from opconform.oracle.folded import Folded
from opconform.oracle.verdict import Verdict
from opconform.worker.recipes import repeats_of


@dataclass(frozen=True)
class Summary(Returned):
    """The folded results of a large call, and ``where`` they are wrong: see `recipes.summary`."""

    where: Sequence[int] = ()

    @staticmethod
    def of(returned: Returned) -> "Summary":
        *outputs, where = returned.outputs
        return Summary(outputs, returned.overwritten, where.tolist())


def unfolded(verdict: Verdict, expectation: Expectation, summary: Summary) -> str:
    """The detail of a failure, in the shapes and indices of the real results."""
    if verdict.kind is Kind.SHAPE:
        for observed, expected in zip(summary.outputs, expectation.outputs, strict=False):
            if observed.shape != expected.value.shape:
                return verdict.detail.replace(str(expected.value.shape), str(expected.shape), 1)
    if (element := wrong_element(verdict)) is None:
        return verdict.detail
    expected = expectation.outputs[element.output]
    if not (isinstance(expected, Folded) and expected.runs):
        return verdict.detail
    place = element.place[1:]  # the first axis holds the least and the greatest of the repeats
    flat = np.ravel_multi_index(place, expected.value.shape[1:])
    if list(summary.where[:2]) == [element.output, flat]:
        wrong, repeats, *first = summary.where[2:]
        aside = f" ({wrong:,} of its {repeats:,} repeats are wrong)" if repeats > 1 else ""
    else:
        cuts = repeats_of(place, expected.runs)
        first = [cut.start for cut in cuts]
        repeated = any(cut.stop - cut.start > cut.step for cut in cuts)
        aside = " or a repeat of it" if repeated else ""
    return f"{element.words} at {first}{aside} of {expected.shape}"
