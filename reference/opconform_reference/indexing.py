"""Gathering and scattering by index tensors."""

import numpy as np

from opconform_reference.answer import Array


def gather_nd(x: Array, indices: Array, batch_dims: int = 0) -> Array:
    """Each row of ``indices`` picks a slice of ``x``, within its own batch."""
    rows = indices.shape[:-1]
    batches = np.indices(rows, sparse=True)[:batch_dims]
    return np.asarray(x[(*batches, *np.moveaxis(indices, -1, 0))])
