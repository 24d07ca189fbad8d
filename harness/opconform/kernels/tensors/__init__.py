"""Makes each framework's tensors for a kernel, and reads them back. It changes no global setting.

A module here imports its framework, so only the one that a user names is imported.
"""

from contextlib import AbstractContextManager
from importlib import import_module
from typing import Any, Protocol, cast

import numpy as np

from opconform.errors import BackendError, UsageError, describe, unknown
from opconform.model.dtypes import DTYPES
from opconform_reference.answer import Array

FRAMEWORKS = ("torch", "tensorflow", "jax", "numpy")


class Tensors(Protocol):
    """One framework's module.

    Attributes:
        TYPES: Those of its tensors.
        STRIDED: Whether a tensor is a view of memory, with strides of its own.
    """

    TYPES: tuple[type, ...]
    STRIDED: bool

    def setting(self, device: str, wide: bool) -> AbstractContextManager[Any]:
        """What a call runs in. It is ``wide`` if its case is in 64 bits."""

    def placed(self, array: Array, device: str) -> Any:
        """A copy of an array on a device. Raises `LookupError` if there is no such device."""

    def view(self, memory: Any, shape: tuple[int, ...], strides: list[int]) -> Any:
        """A view of a flat tensor, if they are ``STRIDED``. The strides count elements."""

    def array(self, tensor: Any) -> Array: ...

    def dtype(self, name: str) -> Any: ...


def tensors_of(framework: str) -> Tensors:
    if framework not in FRAMEWORKS:
        raise UsageError(unknown("framework", framework, FRAMEWORKS))
    try:
        return cast(Tensors, import_module(f"{__name__}.in_{framework}"))
    except ImportError as error:
        raise BackendError(f"{framework} cannot be imported: {describe(error)}") from None


def framework_of(value: object) -> str | None:
    """The framework whose tensor a value is, or an instance of a subclass of one."""
    packages = {each.__module__.partition(".")[0] for each in type(value).__mro__}
    if "jaxlib" in packages:
        packages.add("jax")
    names = (name for name in FRAMEWORKS if name in packages)
    return next((name for name in names if isinstance(value, tensors_of(name).TYPES)), None)


def as_ours(value: Any) -> Any:
    """A user's argument, with arrays for any framework's tensors and NumPy's dtypes for its own."""
    if isinstance(value, list | tuple):
        return list(map(as_ours, value))
    if framework := framework_of(value):
        return tensors_of(framework).array(value)
    if isinstance(value, type | np.dtype) or type(value).__name__.lower().endswith("dtype"):
        name = getattr(value, "name", getattr(value, "__name__", str(value))).rpartition(".")[2]
        return DTYPES.get(name, value)
    return value
