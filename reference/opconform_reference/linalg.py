"""Products and contractions."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import finite_size, float_format, is_inexact, roundoff, widen
from opconform_reference.summation import sum_of_products


def matmul(x: Array, y: Array) -> Answer:
    return sum_of_products(np.matmul, [x, y], x.shape[-1])


def einsum(equation: str, operands: Sequence[Array]) -> Answer:
    sizes = _label_sizes(equation, operands)
    summed = _summed_labels(equation)
    contract = partial(np.einsum, equation)
    answer = sum_of_products(contract, operands, math.prod(sizes[label] for label in summed))
    # An implementation may sum one operand alone, or multiply two, and store what it gets.
    terms = equation.split("->", maxsplit=1)[0].split(",")
    private = sum(sum(label in term for term in terms) == 1 for label in summed)
    stages = private + len(operands) - (2 if len(operands) > 1 else 1)
    if stages == 0 or not is_inexact(operands[0].dtype):
        return answer
    return _allow_stored_stages(answer, equation, operands, stages)


def _allow_stored_stages(
    answer: Answer, equation: str, operands: Sequence[Array], stages: int
) -> Answer:
    """Each stage is rounded to the operands' dtype, where it may also overflow or underflow."""
    assert answer.error is not None
    assert answer.undefined is not None
    dtype = operands[0].dtype
    form = float_format(dtype)
    wide = [widen(operand) for operand in operands]
    sizes = [finite_size(operand) for operand in wide]
    # No partial product is larger than this, and none is scaled up by more.
    reach = np.einsum(equation, *(np.maximum(size, 1) for size in sizes))
    rounding = 3 * roundoff(dtype) * np.einsum(equation, *sizes)
    underflow = form.smallest_normal * (form.eps if dtype == np.float16 else 1) * reach
    undefined = answer.undefined | (reach > form.largest / 2)
    if len(operands) > 1:
        # inf * (a + b) is not inf * a + inf * b.
        finite = np.einsum(equation, *(np.where(np.isinf(x), np.nan, 1.0) for x in wide))
        undefined = undefined | np.isnan(finite)
    return Answer(answer.value, answer.error + stages * (rounding + underflow), undefined)


def _label_sizes(equation: str, operands: Sequence[Array]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for term, operand in zip(equation.split("->", maxsplit=1)[0].split(","), operands, strict=True):
        head, _, tail = term.partition("...")
        sizes.update(zip(head, operand.shape, strict=False))
        sizes.update(zip(reversed(tail), reversed(operand.shape), strict=False))
    return sizes


def _summed_labels(equation: str) -> set[str]:
    inputs, arrow, output = equation.partition("->")
    labels = set(filter(str.isalpha, inputs))
    return labels - set(output) if arrow else {label for label in labels if inputs.count(label) > 1}
