"""What a worker needs to know about a framework."""

from __future__ import annotations

from abc import ABC, abstractmethod
from types import CodeType
from typing import Any

from .wire import Tensor


class BindingFault(Exception):
    """The binding is at fault, not the framework."""


class Unsupported(Exception):
    """This release of the framework has no way to take the case."""


class Adapter(ABC):
    """Its module imports the framework, before the fork. It is made after the fork."""

    def __init__(self, version: str, **facts: Any) -> None:
        self.version, self.facts = version, facts

    @abstractmethod
    def names(self, binding: CodeType) -> dict[str, Any]:
        """The framework's names for one evaluation of a binding."""

    @abstractmethod
    def tensor(self, name: str, operand: Tensor) -> Any:
        """The framework's form of an operand."""

    @abstractmethod
    def dtype(self, name: str) -> Any:
        """The framework's form of a dtype."""

    @abstractmethod
    def fetch(self, results: list[Any]) -> list[Tensor]:
        """The values of what a binding evaluated to."""


def require_tensors(results: list[Any], tensor_type: type) -> None:
    for result in results:
        if not isinstance(result, tensor_type):
            raise BindingFault(f"the binding gave a {type(result).__name__}, not a tensor")
