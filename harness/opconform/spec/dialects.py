"""The languages in which bindings are written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Dialect:
    """``facts`` are what a backend reports for conditions to use, with the values `check` tries."""

    modules: tuple[str, ...] = ()
    capitalised_operators: bool = False
    facts: Mapping[str, Any] = field(default_factory=dict)

    def provides(self, name: str) -> bool:
        return name in self.modules or (self.capitalised_operators and name[0].isupper())


DIALECTS = {
    "tensorflow": Dialect(modules=("tf",)),
    "torch": Dialect(modules=("torch", "F")),
    "onnx": Dialect(capitalised_operators=True, facts={"opset": 21}),
}
