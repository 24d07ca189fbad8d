"""The words in which a kernel's failure is told."""

from collections.abc import Iterator, Mapping
from textwrap import indent
from typing import Any

import numpy as np

from opconform.model import phrases
from opconform.model.case import Case
from opconform.model.presentation import form_of
from opconform.model.tensors import portable
from opconform.model.traits import Magnitude
from opconform.model.triggers import BY, INVALID
from opconform.model.vocabulary import OF_VALUES, Kind
from opconform.oracle.verdict import Verdict
from opconform.presentations.invalid import last_call
from opconform.presentations.strided import Strided
from opconform.reduce.failure import Failure
from opconform_reference.answer import Array

# A kernel's operands have guarded memory round them, and `where` has the word "contiguous".
_DOES = phrases.KINDS | {Kind.OVERWRITES_INPUT: "overwrites an input, or the memory beside it"}
_NEEDS = phrases.TAGS | {
    "strided": "an operand that is not contiguous",
    "magnitude": phrases.VALUES[Magnitude.ORDINARY],
    "large-int": "integers beyond 16",
}
_UNREPEATED = "The case passed when it was repeated: a race, or an earlier call is the cause."
_SHORT = 6  # a longer axis has survived shrinking for a reason


def layouts_of(case: Case) -> Mapping[str, str]:
    """How each operand lies in memory, for those that are not contiguous."""
    return strided.operands if (strided := Strided.of(case)) else {}


def in_brief(case: Case) -> str:
    """A case in one line, without its values."""
    layouts = layouts_of(case)
    shapes = {
        name: _Text(f"{x.dtype}{list(x.shape)} {layouts.get(name, '')}".strip())
        for name, x in case.operands.items()
    }
    given = case.arguments_with(shapes).items()
    return ", ".join(f"{name}={_spelled(x)}" for name, x in given if x is not None)


def failure_text(kernel: str, op: str, failure: Failure, *, repeats: bool) -> str:
    """What the kernel does, what that needs, and the smallest case."""
    case, verdict = failure.case, failure.verdict
    assert verdict.kind is not None
    subject = phrases.FORMS.get(form_of(case), "{}").format(kernel)
    lines = [
        f"{subject} {_DOES[verdict.kind]}, as {op} in {case.dtype}:",
        _indented(verdict.detail),
    ]
    if not repeats:
        lines += [_UNREPEATED, "The case:"]
    elif verdict.kind is Kind.TIMEOUT:  # which is not shrunk
        lines.append("The case:")
    else:
        needs = ", ".join(_needs(failure)) or "nothing unusual"
        lines += [f"It needs: {needs}.", "The smallest case:"]
    return "\n".join([*lines, *map(_indented, _arguments(last_call(case))), *results(verdict)])


def results(verdict: Verdict) -> Iterator[str]:
    """What was due and what was given, of the outputs that are wrong."""
    if verdict.kind in OF_VALUES and verdict.expectation and not verdict.expectation.checker:
        for got, due in zip(verdict.outputs, verdict.expectation.outputs, strict=True):
            if not due.accepts(got):
                yield _indented(f"expected {_values(due.value)}\nobserved {_values(got)}")


def _needs(failure: Failure) -> Iterator[str]:
    for tag in failure.trigger:
        if tag.startswith(BY):
            yield f"the derivative by {tag.removeprefix(BY)}"
        elif tag.startswith(INVALID):
            yield f"a call that breaks the rule {tag.removeprefix(INVALID)}"
        elif tag != form_of(failure.case):
            yield _NEEDS.get(tag, tag)
    shapes = [x.shape for x in failure.case.operands.values()]
    for length in sorted({n for shape in shapes for n in shape if n > _SHORT}):
        yield f"an axis of {length}"


def _arguments(case: Case) -> Iterator[str]:
    layouts = layouts_of(case)
    for name, x in case.operands.items():
        layout = f" {layouts[name]} in memory" if name in layouts else ""
        yield f"{name} = {x.dtype}{list(x.shape)}{layout} {_values(x)}"
    plain = case.arguments_with(dict.fromkeys(case.operands))
    options = {n: x for n, x in plain.items() if x is not None and not _only_none(x)}
    if options:
        yield ", ".join(f"{name} = {_spelled(x)}" for name, x in options.items())


def _only_none(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(each is None for each in value)


def _values(x: Array) -> str:
    text = np.array2string(portable(x), separator=", ", threshold=24, formatter={"all": str})
    return " ".join(text.split())


def _spelled(value: Any) -> str:
    return str(value) if isinstance(value, np.dtype) else repr(value)


def _indented(text: str) -> str:
    return indent(text, "    ")


class _Text(str):
    """A string that is shown without quotes, in a list too."""

    def __repr__(self) -> str:
        return str(self)
