"""A model's weights as arrays. One in a file is mapped, so that it takes no memory of its own."""

import math

import numpy as np

from opconform.backends.calls import from_wire
from opconform.errors import UsageError
from opconform.model.dtypes import DTYPES
from opconform.worker.protocol import Stored, Tensor
from opconform_reference.answer import Array


def array_of(weight: Tensor | Stored) -> Array:
    """A weight as an array, in which integers of four bits are bytes."""
    if isinstance(weight, Tensor):
        return from_wire(weight)
    nibbles, size = weight.dtype.endswith("int4"), math.prod(weight.shape)
    dtype = DTYPES[weight.dtype.replace("int4", "int8")]
    try:
        flat = np.memmap(weight.file, dtype, "r", weight.offset, -(-size // 2) if nibbles else size)
    except (OSError, ValueError) as error:
        raise UsageError(f"a weight of the shape {weight.shape} cannot be read: {error}") from None
    # The low half of a byte comes first. Shifting it up and down again extends its sign.
    values = np.stack([flat << 4 >> 4, flat >> 4], -1).ravel()[:size] if nibbles else flat
    return np.asarray(values).reshape(weight.shape)
