"""General causes: those that lie outside any one op, and so show alike in very many.

A runtime that computes float64 as float32 is an example, and so is one that misreads constants.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from opconform.model.dtypes import DTYPES
from opconform.model.finding import Finding
from opconform.model.presentation import OperandPresentation
from opconform.model.triggers import NOT_FINITE
from opconform.model.vocabulary import Kind
from opconform.presentations import kinds
from opconform_reference.precision import is_inexact

# A few kernels may each go wrong alike for a reason of their own. So many show a general rule.
_MANY_OPS = 12
_NARROWED = "is cut down to 32 bits as"
_RESIZED = "has a dtype of the wrong width, as has"
_PRESENTED = "mistakes the same sort of operand as"
_A_DTYPE = re.compile(rf"\b(?:{'|'.join(DTYPES)})\b")


class Sign(NamedTuple):
    """What the findings of one general cause have in common, and the words for that."""

    reason: str
    key: Hashable


def signs_of(finding: Finding) -> Iterator[Sign]:
    if finding.traits.narrowed:
        yield Sign(_NARROWED, is_inexact(DTYPES[finding.dtype]))
    if finding.kind in (Kind.DTYPE, Kind.STATIC_TYPE):
        named = [DTYPES[name] for name in _A_DTYPE.findall(finding.detail)]
        # The two differ in width alone.
        if len(named) == 2 and len({_category(each.name) for each in named}) == 1:
            ratio = named[0].itemsize / named[1].itemsize
            yield Sign(_RESIZED, (finding.kind, finding.symptom, ratio))
    # Errors have their messages to go by, and graphs their passes.
    if finding.kind is not Kind.ERROR and not (finding.motif or finding.of_inference):
        for each in kinds():
            if issubclass(each, OperandPresentation) and each.tag in finding.tags:
                yield Sign(_PRESENTED, (each.tag, finding.kind, finding.symptom))


def of_a_general_cause(sign: Sign, findings: Sequence[Finding]) -> list[Finding]:
    """Those of the findings with a sign that many ops show to have one cause."""
    ops = defaultdict(set)
    for each in findings:
        # Any overflow or underflow fits 32 bits, so only ordinary floats are evidence.
        if sign.reason != _NARROWED or each.tags.isdisjoint(("magnitude", *NOT_FINITE)):
            ops[each.tags if sign.reason == _PRESENTED else frozenset()].add(each.op)
    needs = [tags for tags, own in ops.items() if len(own) >= _MANY_OPS]
    return [each for each in findings if any(tags <= each.tags for tags in needs)]


def _category(dtype: str) -> str:
    return re.sub(r"^b(?=float)|\d+$", "", dtype)
