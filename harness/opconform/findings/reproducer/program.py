"""The framework's part of a reproducer: the case, and the driver's code that runs it."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from opconform.backends.calls import computed_parts
from opconform.backends.worker.protocol import Call, DTypeName, Graph, Tensor
from opconform.compare.examiner import Examiner
from opconform.compare.oracle import Oracle
from opconform.findings.reproducer.excerpt import Excerpt, excerpt
from opconform.findings.reproducer.literals import literal
from opconform.findings.triage import Failure
from opconform.spec.expression import scope_of
from opconform.spec.template import Template

_RECORDS = ("Tensor", "Graph", "Node", "Message", "DTypeName", "Inferred")
_LONGEST_INLINE = 200


@dataclass(frozen=True)
class Program:
    """Source texts.

    Attributes:
        call: The binding, with the parts that the harness computed written in.
        body: Statements that set ``model`` and ``inputs``.
        start: The call that sets the framework up; ``run`` and ``infer`` take the case.
    """

    call: str
    driver: Excerpt
    body: list[str]
    start: str
    run: str
    infer: str


def program(examiner: Examiner, failure: Failure) -> Program | None:
    """None if the case is refused before it reaches the framework."""
    caller, backend = examiner.caller, examiner.backend
    invalid = failure.verdict.invalid
    call = caller.call(Oracle(examiner.spec, failure.case), invalid=invalid)
    template = caller.template(failure.case)
    if not (isinstance(call, Call) and isinstance(template, Template)):
        return None
    case = failure.case.broken() if invalid else failure.case
    parts = computed_parts(template, scope_of({**caller.facts, **case.arguments}))
    graph = isinstance(call.program, Graph)
    body = _graph_body(call) if graph else _function_body(call, parts)
    used = [node.id for node in ast.walk(ast.parse("\n".join(body))) if isinstance(node, ast.Name)]
    helpers = ("as_constant", "dtype_named", *template.dialect.modules)
    functions = ["start", backend.run.function, caller.task.function]
    functions += ["make_model"] if graph else [name for name in helpers if name in used]
    records = [name for name in _RECORDS if name in used] + ["Inferred"] * bool(
        failure.verdict.claims
    )
    driver = excerpt(backend.driver, functions, records)

    def spelled(function: str, *arguments: str) -> str:
        settings = (key for key in driver.keywords(function) if key in caller.facts)
        given = [*arguments, *(f"{key}={literal(caller.facts[key])}" for key in settings)]
        return f"{function}({', '.join(given)})"

    if graph:
        body.append(f"model = {spelled('make_model', 'graph', 'tensors')}")
    return Program(
        _written_in(template.source, parts, "{}"),
        driver,
        body,
        spelled("start"),
        spelled(backend.run.function, "model", "inputs"),
        spelled(caller.task.function, "model", "inputs") if caller.task.inference else "",
    )


def _graph_body(call: Call) -> list[str]:
    assert isinstance(call.program, Graph)
    nodes, *ends = call.program
    return [
        *_mapping("tensors", call.inputs | call.values),
        "nodes = [",
        *(f"    {literal(node)}," for node in nodes),
        "]",
        f"graph = Graph(nodes, {', '.join(map(literal, ends))})",
        "inputs = {name: tensors[name] for name in graph.inputs}",
    ]


def _function_body(call: Call, parts: Mapping[str, Any]) -> list[str]:
    assert isinstance(call.program, str)
    short = {name: v for name, v in parts.items() if len(literal(v)) <= _LONGEST_INLINE}
    lines = _mapping("inputs", call.inputs)
    for name, value in call.values.items():
        if isinstance(value, Tensor):
            lines.append(f"{name} = as_constant({literal(value)})")
        elif name not in short:
            named = isinstance(value, DTypeName)
            lines.append(f"{name} = {f'dtype_named({value.name!r})' if named else literal(value)}")
    [case] = ast.parse(call.program).body
    assert isinstance(case, ast.FunctionDef)
    model = _written_in(ast.unparse(case.body[0]), short, "dtype_named({!r})")
    return [*lines, "", *model.splitlines()]


def _mapping(name: str, tensors: Mapping[str, Any]) -> list[str]:
    return [f"{name} = {{", *(f"    {k!r}: {literal(v)}," for k, v in tensors.items()), "}"]


def _written_in(source: str, parts: Mapping[str, Any], dtype: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in parts:
            value = parts[node.id]
            text = dtype.format(value.name) if isinstance(value, DTypeName) else literal(value)
            node.id = text if len(text) <= _LONGEST_INLINE else "..."
    return ast.unparse(tree)
