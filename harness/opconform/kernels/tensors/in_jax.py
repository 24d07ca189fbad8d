"""JAX's arrays for a kernel."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from opconform_reference.answer import Array

TYPES, STRIDED = (jax.Array,), False


def setting(device: str, wide: bool) -> AbstractContextManager[Any]:
    return jax.enable_x64(True) if wide else nullcontext()


def placed(array: Array, device: str) -> Any:
    platform, _, number = device.partition(":")
    try:
        return jax.device_put(array, jax.devices(platform)[int(number or 0)])
    except RuntimeError as error:
        raise LookupError(str(error)) from None


def array(tensor: Any) -> Array:
    return np.array(tensor)


def dtype(name: str) -> Any:
    return getattr(jnp, name)
