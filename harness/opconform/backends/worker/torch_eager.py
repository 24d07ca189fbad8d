"""PyTorch in eager mode."""

from __future__ import annotations

from types import CodeType
from typing import Any

import torch

from .adapter import Adapter, Unsupported, require_tensors
from .wire import Tensor


class TorchEager(Adapter):
    def __init__(self) -> None:
        super().__init__(str(torch.__version__))
        torch.set_num_threads(1)

    def names(self, binding: CodeType) -> dict[str, Any]:
        return {"torch": torch, "F": torch.nn.functional}

    def tensor(self, name: str, operand: Tensor) -> Any:
        dtype = self.dtype(operand.dtype)
        if operand.dtype == "bfloat16":
            tensor = torch.from_numpy(operand.array.view("int16")).view(dtype)
        else:
            tensor = torch.from_numpy(operand.array)
        if operand.presentation == "transposed":
            axes = list(reversed(range(tensor.ndim)))
            return torch.empty(tensor.shape[::-1], dtype=dtype).permute(axes).copy_(tensor)
        if operand.presentation == "stepped":
            return torch.zeros((*tensor.shape, 2), dtype=dtype)[..., 1].copy_(tensor)
        # NumPy's memory is aligned by chance, and some kernels take another path by alignment.
        return torch.empty(tensor.shape, dtype=dtype).copy_(tensor)

    def dtype(self, name: str) -> Any:
        if not hasattr(torch, name):
            raise Unsupported(f"this release has no {name}")
        return getattr(torch, name)

    def fetch(self, results: list[Any]) -> list[Tensor]:
        require_tensors(results, torch.Tensor)
        return [_to_wire(result.detach().resolve_conj().resolve_neg()) for result in results]


def _to_wire(tensor: Any) -> Tensor:
    dtype = str(tensor.dtype).removeprefix("torch.")
    return Tensor(dtype, (tensor.view(torch.int16) if dtype == "bfloat16" else tensor).numpy())
