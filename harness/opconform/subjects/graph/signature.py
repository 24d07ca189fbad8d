"""An op as a step of a graph takes it: its parameters, and the dtypes that its operands need."""

import inspect
from collections.abc import Mapping
from typing import Any

from opconform.arguments.contract import with_usual
from opconform.arguments.drawable import Contradiction, drawable
from opconform.model.case import Case
from opconform.model.dtypes import DTYPES, GROUPS, NAMES, expand
from opconform.subjects.op.subject import Op
from opconform_reference.precision import DType


class NotValid(Exception):
    """A graph whose parts do not fit together. The message says why."""


class Signature:
    """The parameters of one op.

    Attributes:
        parameters: Those of the reference in its order, and then the forms.
        tensors: The parameters that take tensors, of which the ``lists`` take several.
    """

    def __init__(self, op: Op) -> None:
        self.op, self.name, spec = op, op.name, op.spec
        own = (n for n in inspect.signature(spec.reference).parameters if n in spec.arguments)
        self.parameters = (*own, *sorted(spec.forms))
        self.tensors = tuple(name for name in self.parameters if name in spec.tensors)
        self.lists = {name for name, entry in spec.tensors.items() if entry.count}
        self._forms = {n: next(iter(spec.file.draw[n].options), None) for n in spec.forms}
        self._first = next(iter(spec.tensors))
        self._like: dict[str, str] = {}
        self._allowed: dict[str, list[DType]] = {}
        for name, entry in spec.tensors.items():
            if all(word.lower() in DTYPES or word.lower() in GROUPS for word in entry.tensor):
                self._allowed[name] = [DTYPES[each] for each in expand(entry.tensor)]
            elif entry.tensor[0] in spec.arguments:
                self._like[name] = entry.tensor[0]

    def dtype_for(self, parameter: str, given: Mapping[str, Any], usual: DType) -> DType:
        """The dtype of a tensor that is made for a parameter, beside the arguments ``given``."""
        lead = self._like.get(parameter, parameter)
        for name in (lead, *(name for name, other in self._like.items() if other == lead)):
            if dtypes := _dtypes_in(given.get(name)):
                return dtypes[0]
        allowed = self._allowed.get(lead, [usual])
        return usual if usual in allowed or lead == self._first else allowed[0]

    def call(self, given: Mapping[str, Any], *, drawn_so: bool = False) -> Case:
        """The op's case for some arguments. Raises `NotValid` if their dtypes do not fit.

        With ``drawn_so``, they must also have a form that the spec draws.
        """
        for name in self.tensors:
            dtypes = _dtypes_in(given.get(name))
            like = _dtypes_in(given.get(self._like.get(name, name)))[:1]
            if any(
                x not in (like or dtypes) or x not in self._allowed.get(name, [x]) for x in dtypes
            ):
                raise NotValid(f"{self.name} does not take {name} as {dtypes[-1]} here")
        spec, leading = self.op.spec, _dtypes_in(given.get(self._first))
        if not leading:
            raise NotValid(f"{self.name} needs {self._first}")
        try:
            arguments = with_usual(spec, given, leading[0])
            if drawn_so:
                drawable(spec, arguments, leading[0])
        except Contradiction as found:
            raise NotValid(f"{self.name}: {found.problem}") from None
        return Case(NAMES[leading[0]], self._forms | arguments)


def _dtypes_in(value: Any) -> list[DType]:
    """The dtype of a tensor, those of a list of them, or a dtype itself."""
    items: list[Any] = value if isinstance(value, list) else [] if value is None else [value]
    return [getattr(each, "dtype", each) for each in items]
