"""Carries out one call of a kernel: lays its operands out in memory, and reads what it did."""

import math
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.backends.calls import from_wire
from opconform.errors import describe
from opconform.kernels.tensors import Tensors, as_ours, framework_of
from opconform.model.dtypes import DTYPES
from opconform.model.observation import Misused, Observation, Raised, Returned
from opconform.model.vocabulary import GUARD
from opconform.worker.layouts import placement
from opconform.worker.protocol import Call, DTypeName, Tensor
from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact

KERNEL = "_kernel"  # its name in a call's source
_LEAST_MARGIN = 1024  # the elements of guarded memory after an operand
_MOST_FRAMES = 3


@dataclass(frozen=True)
class Kernel:
    """A user's function, and where its tensors come from."""

    function: Callable[..., Any]
    tensors: Tensors
    device: str

    def observe(self, call: Call, wide: bool) -> Observation:
        """What becomes of a call, in this thread. It is ``wide`` if its case is in 64 bits."""
        scope = {**vars(self.tensors), KERNEL: self.function}
        exec(call.program, scope)  # type: ignore[arg-type]
        try:
            with np.errstate(all="ignore"), self.tensors.setting(self.device, wide):
                made = {name: self._operand(x) for name, x in call.inputs.items()}
                before = {name: self._bytes(memory) for name, (_, memory) in made.items()}
                model = scope["case"](**{k: self.argument(x) for k, x in call.values.items()})
                result = model(*(operand for operand, _ in made.values()))
                results = result if isinstance(result, tuple | list) else [result]
                for each in results:
                    if not (framework_of(each) or isinstance(each, int | float | complex)):
                        return Misused(f"the kernel returned {type(each).__name__}, not a tensor")
                outputs = [np.asarray(as_ours(each)) for each in results]
                changed = (name for name in made if self._bytes(made[name][1]) != before[name])
                return Returned(outputs, tuple(changed))
        except BaseException as error:  # such as pytest's own, or SystemExit
            return Raised(_with_its_place(error))

    def argument(self, value: Any) -> Any:
        """An argument as the kernel gets it."""
        if isinstance(value, Tensor):
            return self._operand(value)[0]
        if isinstance(value, DTypeName):
            return self.tensors.dtype(value.name)
        return tuple(map(self.argument, value)) if isinstance(value, list) else value

    def _bytes(self, tensor: Any) -> bytes:
        return self.tensors.array(tensor).tobytes() if self.tensors.STRIDED else b""

    def _operand(self, operand: Tensor) -> tuple[Any, Any]:
        """The tensor, and all the memory that it lies in."""
        values = from_wire(operand)
        if not self.tensors.STRIDED:
            return self.tensors.placed(values, self.device), None
        strides = list(placement(values, operand.presentation).strides)
        memory = self.tensors.placed(_in_memory(values, strides), self.device)
        return self.tensors.view(memory, values.shape, strides), memory


def _in_memory(values: Array, strides: list[int]) -> Array:
    """The values, with NaN between and after them. A load or a store that lacks a mask shows."""
    extent = max(map(math.prod, zip(values.shape, strides, strict=True)), default=1)
    margin = max(_LEAST_MARGIN, *values.shape[-1:], 0)
    filler = np.nan if is_inexact(values.dtype) else GUARD
    memory = np.full(extent + margin, np.asarray(filler).astype(DTYPES[values.dtype.name]))
    steps = [n * memory.itemsize for n in strides]
    np.ndarray(values.shape, memory.dtype, memory, 0, steps)[...] = values
    return memory


def _with_its_place(error: BaseException) -> str:
    """The error, and the first frames below our own."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [each for each in frames if each.filename not in (__file__, "<string>")]
    return "".join([describe(error), "\n", *traceback.format_list(theirs[:_MOST_FRAMES])]).strip()
