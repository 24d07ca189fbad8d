"""Convolutions, channels first. As in every framework, the kernel is not flipped."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import finite_size, is_half, roundoff, widen
from opconform_reference.summation import sum_of_products
from opconform_reference.windows import Windows


def conv2d(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    strides: Sequence[int] = (1, 1),
    dilations: Sequence[int] = (1, 1),
    groups: int = 1,
    padding: str = "valid",
    pads: Sequence[int] | None = None,
) -> Answer:
    windows = Windows(weight.shape[2:], strides, dilations, padding, pads)
    filters, terms = weight.shape[0], math.prod(weight.shape[1:])

    def convolve(image: Array, kernel: Array, offset: Array | None = None) -> Array:
        patches = windows.of(image, 0).transpose(0, 1, 4, 5, 2, 3)
        batch, height, width = len(image), *patches.shape[-2:]
        columns = patches.reshape(batch, groups, terms, height * width)
        sums = kernel.reshape(groups, filters // groups, terms) @ columns
        result = sums.reshape(batch, filters, height, width)
        return result if offset is None else result + offset[:, None, None]

    operands = [x, weight] if bias is None else [x, weight, bias]
    answer = sum_of_products(convolve, operands, terms + len(operands) - 2)
    if answer.error is None:
        return answer
    if bias is not None and is_half(x.dtype):
        # The bias may be added to a sum that was already rounded, and may have overflowed.
        unbiased = finite_size(convolve(widen(x), widen(weight)))
        overflowed = np.isinf(unbiased.astype(x.dtype))
        error = answer.error + roundoff(x.dtype) * unbiased
        answer = replace(answer, error=error, undefined=answer.undefined | overflowed)
    wild = ~np.isfinite(widen(weight))
    if wild.any():
        # Padding is multiplied by the weight in some implementations and skipped in others.
        on_padding = np.einsum("fckl,hwkl->fhw", wild, ~windows.inside(x)[0, 0])
        answer = replace(answer, undefined=answer.undefined | on_padding)
    return answer
