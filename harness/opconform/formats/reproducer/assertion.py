"""The end of a reproducer: the expected value, and the one test of the framework's answer.

The test accepts all that the expectation does. Of the forms that do so and still tell the recorded
failure, it is the one that is quickest to read.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from opconform.formats.reproducer.closeness import closeness_test
from opconform.formats.reproducer.literals import array_literal, literal
from opconform.formats.reproducer.program import Program
from opconform.model.dtypes import name_of
from opconform.model.tensors import portable
from opconform.model.vocabulary import OF_VALUES, Kind
from opconform.oracle import acceptance
from opconform.oracle.expectation import Expectation
from opconform.oracle.expected import Expected, distinct
from opconform.oracle.folded import Folded, Unmade
from opconform.oracle.verdict import OTHER_ZERO, Verdict
from opconform.spec.code import with_callees
from opconform.worker.protocol import Tensor
from opconform_reference.answer import Array

# Of a larger result, only some elements are checked: those that were wrong, if any were.
_MOST_CHECKED, _SAMPLED = 32, 8
_WITHIN = (
    "def within(x, *ranges):  # each element is in one of them, where NaN stands for itself",
    "    return np.any([(a <= x) & (x <= b) | (x != x) & (a != a) for a, b in ranges], 0).all()",
    "",
)


@dataclass(frozen=True)
class Assertion:
    """The test of a script.

    Attributes:
        lines: Statements that set ``right``.
        failing: The exit code if that is false.
        message: The inside of an f-string that says what is wrong.
        functions: Those of the harness or the reference whose source it needs.
    """

    lines: Sequence[str]
    failing: str
    message: str
    functions: Sequence[object] = ()


def on_results(program: Program, verdict: Verdict, expectation: Expectation) -> Assertion:
    """The test of a call's results: their dtypes and shapes, and then their values."""
    read, outputs, listed = program.reading, expectation.outputs, program.listed is not False
    names = [f"result[{i}]" if listed else "result" for i in range(len(outputs))]

    def each(form: str, wanted: Sequence[str]) -> tuple[str, str]:
        if listed:
            return f"[{form.format('each')} for each in result]", f"[{', '.join(wanted)}]"
        return form.format("result"), wanted[0]

    dtypes = [read.named.format(name_of(x.dtype)) for x in outputs]
    shapes = each(read.shape, [str(x.shape) for x in outputs])
    types = each(
        f"({read.dtype}, {read.shape})".replace("{}", "{0}"),
        [f"({dtype}, {x.shape})" for dtype, x in zip(dtypes, outputs, strict=True)],
    )
    arrays = [read.as_array(n, name_of(x.dtype)) for n, x in zip(names, outputs, strict=True)]
    for position, x in enumerate(outputs):
        if isinstance(x, Folded) and x.runs:
            arrays[position] = f"extremes({arrays[position]}, {list(x.runs)})"
    lines, tests, message = _of_values(verdict, expectation, arrays)
    if tests or verdict.kind in (*OF_VALUES, Kind.SHAPE, Kind.DTYPE):
        lines.append(f"alike = {types[0]} == {types[1]}")
        lines.append(f"right = {' and '.join(['alike', *tests])}")
    else:
        lines.append(f"right = {types[0]} == {types[1]}")
    other_shapes = f"{shapes[0]} != {shapes[1]}"
    failing = "1 if alike else 125" if verdict.kind in OF_VALUES else "125"
    if verdict.kind is Kind.SHAPE:
        failing = f"1 if {other_shapes} else 125"
    elif verdict.kind is Kind.DTYPE:
        failing = f"125 if alike or {other_shapes} else 1"
    if verdict.kind in (Kind.SHAPE, Kind.DTYPE):
        message = f"expected {types[1]}, observed {{{types[0]}}}"
    checker, functions = expectation.checker, list[object]()
    if checker and tests:
        functions = [*with_callees(checker.check), acceptance.without_subnormals]
        functions.append(acceptance.violation)
    return Assertion(lines, failing, message or "observed {result}", functions)


def _of_values(
    verdict: Verdict, expectation: Expectation, arrays: Sequence[str]
) -> tuple[list[str], list[str], str]:
    """The statements that come first, the conditions, and the message."""
    outputs = expectation.outputs
    if checker := expectation.checker:
        # The source of a property is long, and a failure of another kind can do without it.
        if verdict.kind not in OF_VALUES:
            return [], [], ""
        given = f"{checker.check.__name__}, [{', '.join(arrays)}], arguments, {checker.tiny!r}"
        arguments = checker.arguments
        spelled = literal(dict(arguments.recipes if isinstance(arguments, Unmade) else arguments))
        lines = [f"arguments = {spelled}"]
        return lines, [f"not (problem := violation({given}))"], "{problem if alike else result}"
    lines, tests, message = [], [], ""
    compared = verdict.kind in OF_VALUES and len(verdict.outputs) == len(outputs)
    for position, (expected, array) in enumerate(zip(outputs, arrays, strict=True)):
        wrong = np.full(expected.value.size, verdict.kind in OF_VALUES)
        if compared:
            judge = expected.other_zeros if verdict.symptom == OTHER_ZERO else expected.wrong_in
            wrong = judge(verdict.outputs[position]).ravel()
        if not (where := _checked(expected, wrong)).size:
            continue
        suffix = f"_{position}" if len(outputs) > 1 else ""
        name = f"expected{suffix}"
        shape = expected.value.shape
        if where.size != expected.value.size:
            shape = where.shape
            array += f".ravel()[{where.tolist()}]"
        value = portable(expected.value).ravel()[where]
        parts = (-1, 2) if value.dtype.kind == "c" else (-1,)
        ranges = distinct(
            [(a.reshape(parts)[where], b.reshape(parts)[where]) for a, b in expected.ranges]
        )
        seen = portable(verdict.outputs[position]).ravel()[where] if compared else None
        if verdict.kind in OF_VALUES and not array.isidentifier():
            lines.append(f"observed{suffix} = {array}")
            array = f"observed{suffix}"
        lines.append(f"{name} = {array_literal(value.reshape(shape))}")
        if test := closeness_test(value, ranges, wrong[where], seen):
            tests.append(test.format(array, name))
        else:
            if _WITHIN[0] not in lines:
                lines[:0] = _WITHIN
            ends = (", ".join(array_literal(_end(end, value)) for end in each) for each in ranges)
            lines += [f"ranges{suffix} = [", *(f"    ({each})," for each in ends), "]"]
            flat = f"np.ravel({array})"
            if value.dtype.kind == "c":
                flat += f".view(np.{value.real.dtype})"
            tests.append(f"within({flat}, *ranges{suffix})")
        if wrong.any() and verdict.symptom == OTHER_ZERO:
            tests.append(f"np.all((np.signbit({array}) == np.signbit({name})) | ({name} != 0))")
        if wrong.any() and not message:
            message = f"expected {{{name}.tolist()}}, observed {{{array}.tolist()}}"
    return lines, tests, message


def _checked(expected: Expected, wrong: Array) -> Array:
    """The flat positions of the elements to check."""
    defined = np.ones(wrong.size, bool) if expected.masked is None else ~expected.masked.ravel()
    if wrong.size <= _MOST_CHECKED or not defined.any():
        return np.flatnonzero(defined)
    among = np.flatnonzero(wrong & defined if (wrong & defined).any() else defined)
    return np.unique(among[np.linspace(0, among.size - 1, _SAMPLED).astype(int)])


def _end(end: Array, value: Array) -> Array:
    """One end of a range, flat, and in the result's own dtype where that holds it."""
    narrow = end.astype(value.real.dtype)
    return (narrow if np.array_equal(narrow, end, equal_nan=True) else end).ravel()


def on_inputs(program: Program, before: dict[str, Tensor]) -> Assertion:
    """The test that a call has left these inputs as they were."""
    lines, tests, shown = [], [], []
    for name, x in before.items():
        array = program.reading.as_array(program.operand.format(name), x.dtype)
        lines.append(f"{name}_before = {array_literal(x.array)}")
        tests.append(f"np.array_equal({array}, {name}_before, equal_nan=True)")
        shown.append(f"{name} was {{{name}_before}}, and is now {{{array}}}")
    return Assertion([*lines, f"right = {' and '.join(tests)}"], "1", "; ".join(shown))
