"""Lets a kernel give indices and counts in int32, where the op has them in int64."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from opconform.oracle.expectation import Expectation
from opconform_reference.answer import Array


def with_wide_indices(
    outputs: Sequence[Array], expectation: Expectation, dtype: str, arguments: Mapping[str, Any]
) -> list[Array]:
    """The results, with each int32 one in int64 if that is due.

    A call that has int64 as its ``dtype``, or among its ``arguments``, computes in it. Its results
    stay as they are, so that int32 is the wrong dtype.
    """
    named = (value for value in arguments.values() if isinstance(value, np.dtype))
    if "int64" in (dtype, *map(str, named)):
        return list(outputs)
    wide = {n for n, due in enumerate(expectation.outputs) if due.dtype == "int64"}
    return [
        x.astype(np.int64) if n in wide and x.dtype == "int32" else x for n, x in enumerate(outputs)
    ]
