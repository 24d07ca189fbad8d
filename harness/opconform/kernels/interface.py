"""Reads from a kernel's signature which of an op's arguments it takes."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opconform.errors import UsageError
from opconform.kernels.calling import KERNEL

_P = inspect.Parameter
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
        return f"{KERNEL}({', '.join([*self.positional, *(f'{n}={n}' for n in self.keywords)])})"


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """Those of a function, or of the method that a module or a layer has for its call."""
    for each in (function, getattr(function, "forward", None), getattr(function, "call", None)):
        try:
            parameters = inspect.signature(each).parameters  # type: ignore[arg-type]
        except (TypeError, ValueError):  # there is none, or it is written in C
            continue
        if any(p.kind not in (_P.VAR_POSITIONAL, _P.VAR_KEYWORD) for p in parameters.values()):
            return parameters
        if each is function and not hasattr(function, "forward") and not hasattr(function, "call"):
            return parameters
    return {"args": _P("args", _P.VAR_POSITIONAL)}


def interface_of(
    kernel: Callable[..., Any], op: str, arguments: Collection[str], required: Sequence[str]
) -> Interface:
    """What a kernel takes of some arguments. ``required`` are the tensors that it must take."""
    parameters = parameters_of(kernel).values()
    kinds = {each.kind for each in parameters}
    named = [p for p in parameters if p.kind not in (_P.VAR_POSITIONAL, _P.VAR_KEYWORD)]
    first = [required[0]] if required and named and named[0].name in _ANY_INPUT else []
    first = first if set(first).isdisjoint(each.name for each in named) else []
    for each in named[len(first) :]:
        if each.name not in arguments and each.default is each.empty:
            known = ", ".join(arguments)
            raise UsageError(f"the kernel needs {each.name!r}, and {op} has only {known}")
    taken = [each for each in named if each.name in arguments]
    positional = first + [each.name for each in taken if each.kind is _P.POSITIONAL_ONLY]
    keywords = [each.name for each in taken if each.name not in positional]
    if rest := [name for name in required if name not in (*positional, *keywords)]:
        if _P.VAR_POSITIONAL in kinds and not named:
            positional = rest
        elif _P.VAR_KEYWORD in kinds:
            keywords += rest
        else:
            raise UsageError(f"the kernel has no parameter {rest[0]!r}, which {op} needs")
    optional = frozenset(each.name for each in taken if each.default is None)
    about = {each.name: f"{type(each.default)} {each.annotation}" for each in taken}
    lists = frozenset(name for name in about if re.search("(?i)list|tuple|sequence", about[name]))
    return Interface(tuple(positional), tuple(keywords), optional, lists)
