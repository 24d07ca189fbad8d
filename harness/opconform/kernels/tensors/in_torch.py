"""torch's tensors for a kernel."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import torch

from opconform_reference.answer import Array
from opconform_reference.precision import BFLOAT16

TYPES, STRIDED = (torch.Tensor,), True


def setting(device: str, wide: bool) -> AbstractContextManager[Any]:
    if device.startswith("cuda") and int(device[5:] or 0) >= torch.cuda.device_count():
        raise LookupError(f"torch counts {torch.cuda.device_count()}")
    # Triton launches on the current device, and not on that of its operands.
    return torch.cuda.device(device) if device.startswith("cuda:") else nullcontext()


def placed(array: Array, device: str) -> Any:
    half = array.dtype == BFLOAT16
    tensor = torch.from_numpy(np.array(array.view(np.int16) if half else array))
    try:
        return (tensor.view(torch.bfloat16) if half else tensor).to(device, copy=True)
    except (AssertionError, RuntimeError) as error:
        raise LookupError(str(error)) from None


def view(memory: Any, shape: tuple[int, ...], strides: list[int]) -> Any:
    return memory.as_strided(shape, strides)


def array(tensor: Any) -> Array:
    plain = tensor.detach().to("cpu", copy=True).resolve_conj().resolve_neg().contiguous()
    if plain.dtype == torch.bfloat16:
        return np.array(plain.view(torch.int16).numpy()).view(BFLOAT16)
    return np.asarray(plain.numpy())


def dtype(name: str) -> Any:
    return getattr(torch, name)
