"""Another way to write a call: in place, with ``out=``, with a number, or under ``vmap``."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

from opconform.model.case import Case
from opconform.model.dtypes import DTYPES
from opconform.model.presentation import FormPresentation, Rule
from opconform.model.triggers import MAPPED, OPERAND, VIEWS
from opconform.model.vocabulary import CheckName, Form
from opconform_reference.answer import Array
from opconform_reference.precision import is_float

STEPPED, TRANSPOSED, LAST_AXIS = "stepped-out", "transposed-out", "last-axis"
INEXACT, BEYOND_RANGE = "inexact", "beyond-range"

_LAYOUTS = {
    Form.OUT: (STEPPED, TRANSPOSED),
    Form.ALIASED: VIEWS,
    Form.VMAP: (LAST_AXIS,),
}
_KINDS = {"b": "bool", "i": "integer", "u": "integer", "c": "complex"}


@dataclass(frozen=True)
class CallForm(FormPresentation):
    """A form of a call. Its ``operands`` are tensors, by their `operand_name`.

    For ``scalar`` and ``mixed``, the one operand is the number, or the tensor of another dtype.
    For ``aliased``, the first is written to, and a second is a view of it. ``vmap`` maps them all.

    Attributes:
        layout: How an ``out`` or a view lies in memory, or where ``vmap`` has its axis.
        dtype: That in which the first operand is given, if it is not its own.
        values: Whether it is then given values that its own dtype does not hold.
        rows: For each mapped operand, the other rows of the batch, along a first axis.
        row: The place of the case itself among those.
    """

    check = CheckName.FORMS

    layout: str = ""
    dtype: str = ""
    values: str = ""
    rows: tuple[Array, ...] = ()
    row: int = 0

    def __post_init__(self) -> None:
        known = (_LAYOUTS.get(self.form, ()), DTYPES, (INEXACT, BEYOND_RANGE))
        for word, words in zip((self.layout, self.dtype, self.values), known, strict=True):
            if word and word not in words:
                raise ValueError(f"the form {self.form} has no {word!r}")
        if self.form in (Form.SCALAR, Form.MIXED) and not self.dtype:
            raise ValueError(f"the form {self.form} needs a dtype")
        needed = 2 if self.layout in VIEWS else int(self.form not in (Form.IN_PLACE, Form.OUT))
        if len(self.operands) < max(needed, bool(self.dtype)):
            raise ValueError(f"the form {self.form} needs more operands")

    def tags(self) -> tuple[str, ...]:
        named = ((MAPPED if self.form is Form.VMAP else OPERAND) + name for name in self.operands)
        tags = (self.form.value, self.layout, *named, self._other_dtype, self.values)
        return tuple(filter(None, tags))

    @property
    def _other_dtype(self) -> str:
        if not self.dtype:
            return ""
        dtype = DTYPES[self.dtype]
        return f"as={'float' if is_float(dtype) else _KINDS[dtype.kind]}"

    def without(self, tag: str, case: Case) -> Self | None:
        if tag == self.values:
            return replace(self, values="")
        if tag == self.layout and self.form is not Form.ALIASED:
            return replace(self, layout="")
        if self.form is Form.VMAP and tag == self._other_dtype:
            return replace(self, dtype="", values="")
        name = tag.removeprefix(MAPPED)
        if name != tag and self.operands[1:] and not (self.dtype and name == self.operands[0]):
            kept = [pair for pair in zip(self.operands, self.rows, strict=True) if pair[0] != name]
            names, rows = zip(*kept, strict=True)
            return replace(self, operands=names, rows=rows)
        return self

    def refitted(self, case: Case, rules: Mapping[str, Rule]) -> Self | None:
        return self if set(self.operands) <= case.operands.keys() else None

    def in_words(self) -> Iterator[str]:
        given = f"{self.operands[0]} is given as {self.dtype}" if self.dtype else ""
        yield ", ".join(filter(None, (*self.tags(), given)))
