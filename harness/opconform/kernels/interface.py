"""Reads from a kernel's signature which of an op's arguments it takes."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter, signature
from typing import Any

from opconform.errors import UsageError
from opconform.kernels.calling import KERNEL

_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_ANY_INPUT = ("input", "inputs")  # what modules and layers call their first tensor


@dataclass(frozen=True)
class Interface:
    """How a kernel is called.

    Attributes:
        positional: The arguments that it gets by position, and ``keywords`` by name.
        optional: Those whose default is None. The others are never None, unless they are fixed.
        lists: Those whose default or annotation is a list. The others are one only if they must.
    """

    positional: tuple[str, ...]
    keywords: tuple[str, ...]
    optional: frozenset[str]
    lists: frozenset[str]

    @property
    def names(self) -> tuple[str, ...]:
        return *self.positional, *self.keywords

    @property
    def source(self) -> str:
        """The call, as a binding would have it."""
        passed = [*self.positional, *(f"{name}={name}" for name in self.keywords)]
        return f"{KERNEL}({', '.join(passed)})"


def parameters_of(function: Callable[..., Any]) -> Mapping[str, Parameter]:
    """The parameters of a function, or of the method that a module or a layer has for its call."""
    for each in (function, getattr(function, "forward", None), getattr(function, "call", None)):
        try:
            parameters = signature(each).parameters  # type: ignore[arg-type]
        except (TypeError, ValueError):  # there is none, or it is written in C
            continue
        if any(p.kind not in _VARIADIC for p in parameters.values()):
            return parameters
        if each is function and not hasattr(function, "forward") and not hasattr(function, "call"):
            return parameters
    return {"args": Parameter("args", Parameter.VAR_POSITIONAL)}


def interface_of(
    kernel: Callable[..., Any],
    bound: Collection[str],
    op: str,
    arguments: Collection[str],
    required: Sequence[str],
) -> Interface:
    """What a kernel takes of an op's arguments.

    Its ``bound`` parameters have their values already. ``required`` are the tensors that it must
    take.
    """
    parameters = parameters_of(kernel).values()
    kinds = {each.kind for each in parameters}
    named = [each for each in parameters if each.kind not in _VARIADIC]
    names = [each.name for each in named]
    positional = []
    if required and names and names[0] in _ANY_INPUT and required[0] not in names:
        positional.append(required[0])
    for each in named[len(positional) :]:
        if each.name not in (*arguments, *bound) and each.default is each.empty:
            known = ", ".join(arguments)
            raise UsageError(f"the kernel needs {each.name!r}, and {op} has only {known}")
    taken = [each for each in named if each.name in arguments]
    positional += [each.name for each in taken if each.kind is Parameter.POSITIONAL_ONLY]
    keywords = [each.name for each in taken if each.name not in positional]
    if rest := [name for name in required if name not in (*positional, *keywords)]:
        if Parameter.VAR_POSITIONAL in kinds and not named:
            positional = rest
        elif Parameter.VAR_KEYWORD in kinds:
            keywords += rest
        else:
            raise UsageError(f"the kernel has no parameter {rest[0]!r}, which {op} needs")
    optional = frozenset(each.name for each in taken if each.default is None)
    lists = frozenset(each.name for each in taken if _takes_a_list(each))
    return Interface(tuple(positional), tuple(keywords), optional, lists)


def _takes_a_list(parameter: Parameter) -> bool:
    stated = f"{type(parameter.default)} {parameter.annotation}"
    return bool(re.search("list|tuple|sequence", stated, re.IGNORECASE))
