"""TensorFlow in eager mode."""

from __future__ import annotations

from types import CodeType
from typing import Any

import numpy as np
import tensorflow as tf

from .adapter import Adapter, require_tensors
from .wire import Tensor


class TensorFlowEager(Adapter):
    def __init__(self) -> None:
        super().__init__(tf.__version__)
        tf.config.set_visible_devices([], "GPU")
        tf.config.threading.set_intra_op_parallelism_threads(1)
        tf.config.threading.set_inter_op_parallelism_threads(1)
        tf.constant(0)  # sets the runtime up here, outside any case's time limit

    def names(self, binding: CodeType) -> dict[str, Any]:
        return {"tf": tf}

    def tensor(self, name: str, operand: Tensor) -> Any:
        return tf.constant(operand.array.view(self.dtype(operand.dtype).as_numpy_dtype))

    def dtype(self, name: str) -> Any:
        return getattr(tf, name)

    def fetch(self, results: list[Any]) -> list[Tensor]:
        require_tensors(results, tf.Tensor)
        return [Tensor(result.dtype.name, np.asarray(result.numpy())) for result in results]
