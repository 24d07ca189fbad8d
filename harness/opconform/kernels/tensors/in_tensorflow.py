"""TensorFlow's tensors for a kernel."""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import tensorflow as tf

from opconform_reference.answer import Array

TYPES, STRIDED = (tf.Tensor, tf.Variable), False


def setting(device: str, wide: bool) -> AbstractContextManager[Any]:
    kind, _, number = device.upper().replace("CUDA", "GPU").partition(":")
    if int(number or 0) >= len(tf.config.list_logical_devices(kind)):
        raise LookupError("TensorFlow does not list it")
    scope: AbstractContextManager[Any] = tf.device(f"/{kind}:{number or 0}")
    return scope


def placed(array: Array, device: str) -> Any:
    return tf.identity(np.array(array))


def array(tensor: Any) -> Array:
    return np.array(tensor.numpy())


def dtype(name: str) -> Any:
    return getattr(tf, name)
