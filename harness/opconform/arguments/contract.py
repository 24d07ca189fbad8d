"""Holds a user's arguments to the spec of their op, and gives those left out their defaults."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from opconform.arguments.drawable import Contradiction, drawable
from opconform.arguments.likeness import spelled
from opconform.errors import SpecError, UsageError
from opconform.spec import draws
from opconform.spec.expression import scope_of
from opconform.spec.spec import Spec
from opconform_reference.precision import DType


def held_to_spec(spec: Spec, given: Mapping[str, Any], dtype: DType) -> dict[str, Any]:
    """All arguments, with the defaults of those that are left out.

    Raises `UsageError`, which names the argument and a way out, if they contradict the spec.
    """
    try:
        return _settled(spec, given, dtype)
    except Contradiction as found:
        ways = ", or ".join(_remedies(spec, given, dtype))
        problem = f"{found.problem}; {ways}" if ways else found.problem
        raise UsageError(f"the arguments do not fit {spec.op}: {problem}") from None


def _remedies(spec: Spec, given: Mapping[str, Any], dtype: DType) -> Iterator[str]:
    """The changes of a single argument after which they all fit."""
    for name in spec.arguments:
        others = {key: value for key, value in given.items() if key != name}
        tried = {}
        for option in () if name in spec.forms else spec.file.draw[name].options:
            if isinstance(option, str | bool):
                tried[f"give {name}={spelled(option)}"] = others | {name: option}
        if name in given:
            tried[f"leave out {name}"] = others
        for advice, changed in tried.items():
            with suppress(Contradiction):
                _settled(spec, changed, dtype)
                yield advice
                break


def _settled(spec: Spec, given: Mapping[str, Any], dtype: DType) -> dict[str, Any]:
    return drawable(spec, with_usual(spec, given, dtype), dtype)


@cache
def _parameters_and_constants(spec: Spec) -> tuple[Mapping[str, inspect.Parameter], dict[str, Any]]:
    """The reference's parameters, and what a default may assume of the entries."""
    lets = {n: e.let.constant for n, e in spec.file.draw.items() if isinstance(e, draws.LetDraw)}
    known = {name: value for name, value in lets.items() if value is not None}
    return inspect.signature(spec.reference).parameters, known | dict.fromkeys(spec.arguments)


def with_usual(spec: Spec, given: Mapping[str, Any], dtype: DType) -> dict[str, Any]:
    """The arguments with their defaults. A form without a ``default`` is left out.

    Raises `Contradiction` if one that has no default is missing.
    """
    arguments, missing = dict(given), []
    for name in (name for name in spec.arguments if name not in given):
        if has_a_default(spec, name):
            arguments[name] = default_of(spec, name, arguments, dtype)
        elif name not in spec.forms:
            missing.append(name)
    if missing:
        raise Contradiction(f"missing a required argument: {', '.join(map(repr, missing))}")
    return arguments


def has_a_default(spec: Spec, name: str) -> bool:
    parameter = _parameters_and_constants(spec)[0].get(name)
    stated = parameter is not None and parameter.default is not parameter.empty
    return stated or spec.file.draw[name].default is not None


def default_of(spec: Spec, name: str, others: Mapping[str, Any], dtype: DType) -> Any:
    """The default of an argument that has one, beside the ``others`` that are known."""
    (parameters, known), entry = _parameters_and_constants(spec), spec.file.draw[name]
    scope = scope_of({**known, draws.CASE_DTYPE: dtype, **others})
    usual = None if entry.default else parameters[name].default
    # Another argument is at fault, and will be named; or it depends on what only helps to draw.
    with suppress(SpecError):
        if entry.default:
            usual = entry.default(scope)
        elif entry.when and not entry.when(scope):
            usual = entry.otherwise(scope) if entry.otherwise else None
    return list(usual) if isinstance(usual, tuple) else usual
