"""Convolutions, channels first. As in every framework, the kernel is not flipped."""

import math
from dataclasses import replace

from opconform_reference.answer import Answer, Array
from opconform_reference.causal import causal_conv1d
from opconform_reference.deformable import deform_conv2d
from opconform_reference.filters import filtered
from opconform_reference.precision import DType
from opconform_reference.spreading import (
    col2im,
    conv_transpose1d,
    conv_transpose2d,
    conv_transpose3d,
)
from opconform_reference.windows import Sizes, Windows

__all__ = [
    "causal_conv1d",
    "col2im",
    "conv1d",
    "conv2d",
    "conv3d",
    "conv_transpose1d",
    "conv_transpose2d",
    "conv_transpose3d",
    "convolution",
    "deform_conv2d",
    "depthwise_conv2d",
    "extract_patches",
]


def convolution(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    strides: Sizes | None = None,
    dilations: Sizes | None = None,
    groups: int = 1,
    padding: str = "valid",
    pads: Sizes | None = None,
    *,
    dtype: DType | None = None,
) -> Answer:
    """A convolution over any number of axes.

    ``weight`` has the axes (filter, channel / groups, *kernel). ``dtype`` is the result's.
    """
    kernel = weight.shape[2:]
    ones = [1] * len(kernel)
    windows = Windows(kernel, strides or ones, dilations or ones, padding, pads)
    if x.shape[1] != groups * weight.shape[1] or not all(weight.shape):
        raise ValueError("each filter has the channels of one group")
    filters, terms = len(weight), math.prod(weight.shape[1:])

    def convolve(image: Array, weights: Array) -> Array:
        patches = windows.of(image, 0)
        batch, positions = len(image), patches.shape[3:]
        columns = patches.reshape(batch, groups, terms, math.prod(positions))
        sums = weights.reshape(groups, filters // groups, terms) @ columns
        return sums.reshape(batch, filters, *positions)

    return filtered(convolve, x, weight, bias, dtype)


conv1d = conv3d = convolution


def conv2d(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    strides: Sizes | None = None,
    dilations: Sizes | None = None,
    groups: int = 1,
    padding: str = "valid",
    pads: Sizes | None = None,
    to: DType | None = None,
    x_zero_point: Array | None = None,
    weight_zero_point: Array | None = None,
    *,
    dtype: DType | None = None,
) -> Answer:
    """`convolution` over two axes, in the wider dtype ``to`` if one is given.

    Zero points are subtracted first. That of the weight is one number, or one for each filter.
    """
    if to is not None:
        x, weight = x.astype(to), weight.astype(to)
    if x_zero_point is not None:
        x = x - x_zero_point
    if weight_zero_point is not None:
        weight = weight - weight_zero_point.reshape(-1, 1, 1, 1)
    return convolution(x, weight, bias, strides, dilations, groups, padding, pads, dtype=dtype)


def depthwise_conv2d(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    strides: Sizes = (1, 1),
    dilations: Sizes = (1, 1),
    padding: str = "valid",
    pads: Sizes | None = None,
    *,
    may_raise: bool = False,
) -> Answer:
    answer = convolution(x, weight, bias, strides, dilations, x.shape[1], padding, pads)
    return replace(answer, may_raise=may_raise)


def extract_patches(
    x: Array,
    kernel: Sizes,
    strides: Sizes = (1, 1),
    dilations: Sizes = (1, 1),
    padding: str = "valid",
    pads: Sizes | None = None,
    *,
    channel_last: bool = False,
    flat: bool = False,
) -> Array:
    """The window at each position, with the axes (batch, element of the patch, *positions).

    A patch lists one channel after another, or with ``channel_last`` one pixel after another.
    ``flat`` makes one axis of the positions.
    """
    patches = Windows(kernel, strides, dilations, padding, pads).of(x, 0)
    batch, channels, pixels, *positions = patches.shape
    patches = patches.swapaxes(1, 2) if channel_last else patches
    return patches.reshape(
        batch, channels * pixels, *([math.prod(positions)] if flat else positions)
    )
