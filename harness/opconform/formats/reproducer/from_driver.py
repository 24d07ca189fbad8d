"""Writes a call with the driver's own code, for what has no plain form, such as a sequence."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from opconform.backends.backend import ONE_THREAD
from opconform.backends.calls import Lowered
from opconform.backends.joining import joined
from opconform.backends.messages import NO_GRAPH
from opconform.checks.caller import Caller
from opconform.formats.reproducer.excerpt import excerpt
from opconform.formats.reproducer.inlining import binding_of, inlined
from opconform.formats.reproducer.literals import literal
from opconform.formats.reproducer.program import Program, Reading
from opconform.model.case import Case
from opconform.presentations.invalid import Invalid
from opconform.reduce.failure import CallSequence, Failure
from opconform.worker.protocol import Call, DTypeName, Graph, Tensor

_RECORDS = ("Tensor", "Graph", "Node", "Message", "DTypeName")
_LONGEST_INLINE = 200
_READING = Reading(shape="{}.array.shape", array="{}.array", widened="{}.array", always_typed=False)
# A driver's own refusals, and then the frameworks'. Dynamo's `Unsupported` has an explanation.
_NO_KERNEL = (
    rf"^(BindingFault|Unsupported(?!: {NO_GRAPH}|.*\n  Explanation))"
    "|[Nn]ot ?[Ii]mplemented|NOT_IMPLEMENTED|Could not find device|No OpKernel|allowed values"
)


def from_driver(check: Caller, failure: Failure, own: Lowered) -> Program:
    """The program of a failure, whose failing call is ``own``."""
    backend, task, sequence = check.worker.backend, check.task, failure.sequence or CallSequence()
    call, template, wanted = own.call, own.template, ""
    assert template is not None
    lowered = (check.lower(case, invalid=invalid) for case, invalid in _calls_of(sequence))
    others = [each.call for each in lowered if isinstance(each, Lowered)]
    run = [backend.run.function, "model", "inputs"]
    if sequence.together and isinstance(call.program, Graph):
        wanted = f"[-{len(call.program.outputs)}:]"
        call, others = joined([*check.company(sequence.before), call]), []
    elif sequence.together:
        run = [f"{run[0]}_together", "[*(other() for other in OTHERS), (model, inputs)]"]
        wanted = "[-1]"
    graph = isinstance(call.program, Graph)
    bodies = [_graph_body(each) if graph else _function_body(each) for each in [call, *others]]
    tree = ast.parse("\n".join(line for body in bodies for line in body))
    used = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
    helpers = ("as_constant", "dtype_named", *template.dialect.modules)
    functions = ["start", run[0], *([task.function] if task.inference else [])]
    functions += ["make_model"] if graph else [name for name in helpers if name in used]
    driver = excerpt(backend.driver, functions, [name for name in _RECORDS if name in used])

    invalid = failure.verdict.invalid or any(map(Invalid.of, sequence.before))
    facts = dict(check.target.facts) | ({"valid": False} if invalid else {})

    def spelled(function: str, *arguments: str) -> str:
        settings = (key for key in driver.keywords(function) if key in facts)
        given = [*arguments, *(f"{key}={literal(facts[key])}" for key in settings)]
        return f"{function}({', '.join(given)})"

    names = ["case", *(f"other_{number}" for number in range(1, len(bodies)))]
    setup = [f"{source}\n" for source in driver.sources]
    for name, body in zip(names, bodies, strict=True):
        model = [f"model = {spelled('make_model', 'graph', 'tensors')}"] if graph else []
        lines = (*body, *model, "return model, inputs")
        setup += [f"def {name}():", *(f"    {line}" for line in lines), ""]
    setup += [f"OTHERS = [{', '.join(names[1:])}]"] if others else []
    inference = spelled(task.function, "model", "inputs") if task.inference else ""
    earlier = [
        "for other in OTHERS:  # the case passes as the first call of a process",
        f"    signal.alarm({check.worker.timeout:.0f} + 1)",
        "    with contextlib.suppress(Exception):",
        "        model, inputs = other()",
        f"        {inference or spelled(*run)}",
    ]
    # Without its own runtime, LiteRT's driver would silently take TensorFlow's.
    own_runtime = backend.driver == "litert" and not check.worker.version.startswith("built in")
    return Program(
        call=binding_of(own),
        inputs=own.call.inputs,
        imports=[*driver.imports, "import numpy as np", *["import ai_edge_litert"] * own_runtime],
        environment={**ONE_THREAD, **backend.environment},
        setup=[*setup, spelled("start")],
        earlier=earlier if others and not sequence.together else (),
        run=["model, inputs = case()", f"result = {spelled(*run)}{wanted}"],
        infer=["model, inputs = case()", f"inferred = {inference}"] if inference else (),
        listed=True,
        reading=_READING,
        operand="inputs['{}']",
        no_kernel=_NO_KERNEL,
    )


def _calls_of(sequence: CallSequence) -> Iterator[tuple[Case, bool]]:
    """Each case's valid call, and then its invalid one."""
    for case in sequence.before:
        yield case, False
        if Invalid.of(case):
            yield case, True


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


def _function_body(call: Call) -> list[str]:
    assert isinstance(call.program, str)
    spelled = {name: _spelled(value) for name, value in call.values.items()}
    plain = (name for name, value in call.values.items() if type(value) not in (Tensor, DTypeName))
    short = {name: spelled[name] for name in plain if len(spelled[name]) <= _LONGEST_INLINE}
    [case] = ast.parse(call.program).body
    assert isinstance(case, ast.FunctionDef)
    [model], kept = inlined(case.body[:1], short)
    variables = [f"{name} = {text}" for name, text in spelled.items() if name in kept]
    return [*_mapping("inputs", call.inputs), *variables, *model.splitlines()]


def _spelled(value: Any) -> str:
    if isinstance(value, Tensor):
        return f"as_constant({literal(value)})"
    return f"dtype_named({value.name!r})" if isinstance(value, DTypeName) else literal(value)


def _mapping(name: str, tensors: Mapping[str, Any]) -> list[str]:
    return [f"{name} = {{", *(f"    {k!r}: {literal(v)}," for k, v in tensors.items()), "}"]
