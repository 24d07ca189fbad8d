"""Shows the tensors of a case in a few lines, with the wrong values always among them."""

import textwrap
from collections.abc import Iterator

import numpy as np

from opconform.formats.casefile import CaseFile
from opconform.model.case import Case
from opconform.model.tensors import portable
from opconform.model.triggers import EXTREME
from opconform.presentations.call_form import CallForm
from opconform.subjects.forms.retyping import retyped
from opconform_reference.answer import Array

# Of a larger tensor a window is shown, which starts just before the first wrong element.
_MOST_SHOWN, _BEFORE, _WINDOW = 48, 3, 12

# By the shape of a result, the flat position of its first wrong element.
Focus = dict[tuple[int, ...], int]


def inputs_of(record: CaseFile) -> str:
    case, focus = _as_given(record.last_call()), _focus(record)
    invalid = record.invalid.changes if record.invalid else {}
    lines = [
        f"{name}:\n{textwrap.indent(value, '    ')}"
        if isinstance(value, str) and "\n" in value
        else f"{name} = {_preview(value, focus)}{' (invalid)' if name in invalid else ''}"
        for name, value in case.arguments.items()
    ]
    return "\n".join([*lines, *(words for each in case.presentations for words in each.in_words())])


def _as_given(case: Case) -> Case:
    """The case with the values that the framework gets, where a form gives one in another dtype."""
    form = CallForm.of(case)
    if not (form and form.dtype and (name := form.operands[0]) in case.operands):
        return case
    with np.errstate(all="ignore"):
        return case.with_operands({name: retyped(case.operands[name], form)})


def expected_of(record: CaseFile) -> str:
    if record.invalid:
        return "anything but a crash" if record.invalid.rule == EXTREME else "an exception"
    otherwise = "\n".join(record.to_infer) or ("an inference" if record.inference else "a result")
    return "\n".join(_outputs(record, observed=False)) or otherwise


def observed_of(record: CaseFile) -> str:
    """The result or the inference that the framework gave. Empty, if it gave neither."""
    return "\n".join(_outputs(record, observed=True)) or "\n".join(record.inferred)


def _outputs(record: CaseFile, *, observed: bool) -> Iterator[str]:
    firsts = dict(_first_wrong(record))
    for position, tensor in enumerate(record.observed if observed else record.expected):
        array = tensor.array()
        yield _preview(array, {array.shape: firsts[position]} if position in firsts else {})


def _focus(record: CaseFile) -> Focus:
    return {tuple(record.expected[position].shape): at for position, at in _first_wrong(record)}


def _first_wrong(record: CaseFile) -> Iterator[tuple[int, int]]:
    """For each output that differs, where. One that is held to a property has no wrong element."""
    for position, pair in enumerate(zip(record.expected, record.observed, strict=False)):
        expected, observed = (portable(each.array()) for each in pair)
        if expected.size > _MOST_SHOWN and expected.shape == observed.shape:
            named = (each.index for each in record.wrong if each.output == position)
            differs = (expected != observed) & ((expected == expected) | (observed == observed))
            if index := next(named, None) or next(iter(np.argwhere(differs).tolist()), None):
                yield position, int(np.ravel_multi_index(index, expected.shape))


def _preview(value: object, focus: Focus) -> str:
    if isinstance(value, list) and any(isinstance(item, np.ndarray) for item in value):
        return "\n".join(_preview(item, focus) for item in value)
    if not isinstance(value, np.ndarray):
        return str(value)
    heading = f"{value.dtype}, shape {value.shape}"
    if value.size <= _MOST_SHOWN:
        return f"{heading}\n{_numbers(value)}"
    start = max(min(focus.get(value.shape, 0) - _BEFORE, value.size - _WINDOW), 0)
    window = f"flat elements {start} to {start + _WINDOW - 1}"
    return f"{heading}, {window}\n{_numbers(value.ravel()[start : start + _WINDOW])}"


def _numbers(array: Array) -> str:
    return np.array2string(portable(array), 10**6, separator=", ", formatter={"all": str})
