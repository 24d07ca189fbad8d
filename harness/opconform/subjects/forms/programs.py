"""Writes an op's binding in another form, or says why the dialect has no such form of it."""

import ast
import math
import re

import numpy as np

from opconform.model.case import Case
from opconform.model.triggers import TRANSPOSED_VIEW
from opconform.model.vocabulary import GUARD, Form
from opconform.oracle.expectation import Expectation
from opconform.presentations.call_form import (
    LAST_AXIS,
    STEPPED,
    TRANSPOSED,
    CallForm,
)
from opconform.subjects.derived import Binding, Program
from opconform.subjects.forms.retyping import retyped
from opconform_reference.answer import Array

_LEAST_GUARD = 8  # cells on each side of an `out`
# `{f}` is a function of the operands `{x}`, which are mapped over `{axis}`.
_VMAP = {
    "torch": "torch.vmap({f}, {axis})({x})",
    "jax": "jax.vmap({f}, {axis})({x})",
    "tensorflow": "tf.vectorized_map(lambda rows: {f}(*rows), [{x}])",
    "keras": "ops.vectorized_map(lambda rows: {f}(*rows), [{x}])",
}


def program_for(
    case: Case, form: CallForm, binding: Binding, due: Expectation, *, eager: bool
) -> Program | str:
    """The program of a form. ``due`` is what the op's own call gives."""
    if not set(form.operands) <= binding.tensors.keys():
        return "the binding does not pass the operand as a tensor"
    given = {name: case.operands[name] for name in binding.tensors}
    if form.dtype:
        given[form.operands[0]] = retyped(given[form.operands[0]], form)
    if form.form is Form.VMAP:
        return _mapped(form, binding, given)
    if form.form in (Form.SCALAR, Form.MIXED):
        numbers = {name: given[name].item() for name in form.operands if form.form is Form.SCALAR}
        return Program([*binding.statements, binding.template.source], given, numbers)
    call = ast.parse(binding.template.source, mode="eval").body
    if not (
        isinstance(call, ast.Call) and re.fullmatch(r"(torch|F)[.\w]+", ast.unparse(call.func))
    ):
        return "only a function of torch can write to a given tensor"
    if form.form is Form.OUT:
        program: Program | str = _into_buffers(call, due, form.layout, guarded=eager)
    else:
        program = _in_an_operand(case, form, call, due)
    if isinstance(program, str):
        return program
    return program._replace(lines=[*binding.statements, *program.lines])


def _in_an_operand(case: Case, form: CallForm, call: ast.Call, due: Expectation) -> Program | str:
    """The call that writes its result into an operand: in place, or as its ``out``."""
    first = ast.unparse(call.args[0]) if call.args else ""
    name = form.operands[0] if form.operands else first
    x = case.operands.get(name)
    results = [(each.dtype, each.value.shape) for each in due.outputs]
    if x is None or results != [(x.dtype, x.shape)]:
        return "the result does not fit the operand"
    if form.form is Form.ALIASED and not form.layout:
        return Program([_with_keyword(call, "out", name), name], written=[name])
    if name != first or not (statement := _in_place(call)):
        return "the function does not write to that operand"
    if not form.layout:
        return Program([statement, name], written=[name])
    other = form.operands[1]
    view = view_of(x.shape, case.operands[other].shape, form.layout)
    if view is None or eval_view(x, view).tobytes() != case.operands[other].tobytes():
        return "the operand is no view of the first"
    return Program(
        [f"{other}_view = {name}{view}", _renamed(statement, other), name], written=[name]
    )


def view_of(whole: tuple[int, ...], shape: tuple[int, ...], layout: str) -> str | None:
    """The source that makes a view of a shape: the transpose, or the first rows and columns."""
    if layout == TRANSPOSED_VIEW:
        return ".mT" if len(whole) > 1 and (*whole[:-2], whole[-1], whole[-2]) == shape else None
    dropped = len(whole) - len(shape)
    if dropped < 0 or 0 in whole or any(np.greater(shape, whole[dropped:])):
        return None
    return f"[{', '.join([*['0'] * dropped, *(f':{n}' for n in shape), '...'])}]"


def eval_view(x: Array, view: str) -> Array:
    """The values that a source from `view_of` picks."""
    return np.array(eval(f"x{view}", {"x": x}), order="C")


def _renamed(statement: str, name: str) -> str:
    """The statement with the view of an operand in that operand's place."""
    tree = ast.parse(statement)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id == name:
            node.id = f"{name}_view"
    return ast.unparse(tree)


def _in_place(call: ast.Call) -> str:
    """``x.add_(y)`` for ``torch.add(x, y)``, and ``inplace=True`` for a function of ``F``."""
    module, _, name = ast.unparse(call.func).rpartition(".")
    if module == "F":
        return _with_keyword(call, "inplace", "True")
    method = ast.Attribute(call.args[0], f"{name}_")
    return ast.unparse(ast.Call(method, call.args[1:], call.keywords)) if module == "torch" else ""


def _with_keyword(call: ast.Call, name: str, source: str) -> str:
    keyword = ast.keyword(name, ast.parse(source, mode="eval").body)
    return ast.unparse(ast.Call(call.func, call.args, [*call.keywords, keyword]))


def _into_buffers(call: ast.Call, due: Expectation, layout: str, *, guarded: bool) -> Program:
    """The call, with each result in the middle of a fed buffer.

    If it is ``guarded``, the results' own cells are filled again at the end, so a buffer that has
    changed shows a write outside them. A compiler would be tested on those steps, and not the op.
    """
    lines, buffers, outs = [], {}, [f"out_{n}" for n in range(len(due.outputs))]
    for out, expected in zip(outs, due.outputs, strict=True):
        shape, step = expected.value.shape, 2 if layout == STEPPED else 1
        inner = (shape[:n] if layout == TRANSPOSED else shape[n + 1 :] for n in range(len(shape)))
        strides = tuple(step * max(math.prod(each), 1) for each in inner)
        margin = max(step * expected.value.size, _LEAST_GUARD)
        buffers[f"around_{out}"] = np.full(3 * margin, GUARD).astype(expected.dtype)
        lines.append(f"{out} = around_{out}.as_strided({shape}, {strides}, {margin})")
    lines.append(_with_keyword(call, "out", ", ".join(outs)))
    if not guarded:
        return Program([*lines, f"[{', '.join(outs)}]"], buffers, written=buffers)
    lines.append(f"results = [{', '.join(f'{out}.clone()' for out in outs)}]")
    return Program([*lines, *(f"{out}.fill_({GUARD})" for out in outs), "results"], buffers)


def batches_of(form: CallForm, given: dict[str, Array]) -> dict[str, Array]:
    """The mapped operands, each with the other rows round it."""
    batches = {}
    for position, (name, rows) in enumerate(zip(form.operands, form.rows, strict=True)):
        others = retyped(rows, form) if form.dtype and not position else rows
        batches[name] = np.concatenate([others[: form.row], given[name][None], others[form.row :]])
    return batches


def _mapped(form: CallForm, binding: Binding, given: dict[str, Array]) -> Program | str:
    """The call on a batch, of which the case is one row, and the results of that row."""
    dialect, axis = binding.template.dialect.name, -1 if form.layout == LAST_AXIS else 0
    if axis and "{axis}" not in _VMAP[dialect]:
        return "it maps the first axis only"
    if dialect == "torch" and _maps_a_mask(form, binding, given):
        return "a mapped mask selects a shape that depends on its values"
    for name, batch in batches_of(form, given).items():
        given[name] = np.ascontiguousarray(np.moveaxis(batch, 0, axis))
    names = ", ".join(form.operands)
    before, results = _layer_built_first(binding.results)
    body = (f"    {line}" for line in (*binding.statements, f"return {results}"))
    mapped = _VMAP[dialect].format(f="call", x=names, axis=axis)
    return Program(
        [*before, f"def call({names}):", *body, f"[each[{form.row}] for each in {mapped}]"], given
    )


def _layer_built_first(source: str) -> tuple[list[str], str]:
    """The statements that build a call's Keras layer, and the call on that layer.

    A layer has variables, which a function that TensorFlow traces may not create.
    """
    calls = [ast.unparse(x) for x in ast.walk(ast.parse(source)) if isinstance(x, ast.Call)]
    made = next((each for each in calls if each.startswith("keras.layers.")), "")
    built = next((each for each in calls if each.startswith("layer.build(")), "")
    if not (made and built):
        return [], source
    return [f"layer = {made}", built], source.replace(made, "layer").replace(built, "None")


def _maps_a_mask(form: CallForm, binding: Binding, given: dict[str, Array]) -> bool:
    """Whether a mapped operand makes a boolean index, whose shape torch.vmap cannot batch."""
    tree = ast.parse("\n".join([*binding.statements, binding.template.source]))
    for index in (each.slice for each in ast.walk(tree) if isinstance(each, ast.Subscript)):
        nodes = list(ast.walk(index))
        mapped = {each.id for each in nodes if isinstance(each, ast.Name)} & set(form.operands)
        compares = any(isinstance(each, ast.Compare) for each in nodes)
        if any(compares or given[name].dtype == bool for name in mapped):
            return True
    return False
