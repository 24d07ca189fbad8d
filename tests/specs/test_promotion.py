"""Our tables of promotion, against what the frameworks say of their own."""

import json
import os
import subprocess
import sys
from itertools import product

import pytest
from opconform_specs.promotion import RULES, Role

from opconform.model.dtypes import DTYPES

NUMBERS = {"bool": "True", "int64": "1", "float64": "1.5", "complex128": "1j"}
# How to make an operand of a dtype and a shape, and to ask for the dtype of two.
QUESTIONS = {
    "torch": (
        "import torch",
        "torch.ones({shape}, dtype=torch.{dtype})",
        "str(torch.result_type({}, {})).removeprefix('torch.')",
    ),
    "jax": (
        "import jax, jax.numpy as jnp; jax.config.update('jax_enable_x64', True)",
        "jax.ShapeDtypeStruct({shape}, '{dtype}')",
        "jnp.result_type({}, {}).name",
    ),
    "keras": ("import keras", "'{dtype}'", "keras.backend.result_type({}, {})"),
}


def operand(dialect, dtype, role):
    if role is Role.NUMBER:
        return f"type({NUMBERS[dtype]})" if dialect == "keras" else NUMBERS[dtype]
    return QUESTIONS[dialect][1].format(dtype=dtype, shape=(2,) if role is Role.TENSOR else ())


@pytest.mark.parametrize("dialect", QUESTIONS)
def test_a_rule_gives_the_frameworks_own_dtype(dialect):
    tensors = list(product(DTYPES, (Role.TENSOR, Role.ZERO_DIMENSIONAL)))
    pairs = product(tensors, [*tensors, *((dtype, Role.NUMBER) for dtype in NUMBERS)])
    ours = {pair: dtype for pair in pairs if (dtype := RULES[dialect](pair))}
    start, _, question = QUESTIONS[dialect]
    asked = (question.format(*(operand(dialect, *each) for each in pair)) for pair in ours)
    script = f"{start}; import json; print(json.dumps([{', '.join(asked)}]))"
    environment = os.environ | {"KERAS_BACKEND": "jax"}
    printed = subprocess.check_output([sys.executable], input=script, text=True, env=environment)
    assert len(ours) > 400
    assert dict(zip(ours, json.loads(printed), strict=True)) == ours


@pytest.mark.parametrize(
    ("first", "second", "dtype"),
    [
        (("float16", Role.TENSOR), ("float64", Role.NUMBER), "float16"),
        (("int32", Role.TENSOR), ("float64", Role.NUMBER), None),
        (("float64", Role.NUMBER), ("float32", Role.TENSOR), None),
        (("float32", Role.TENSOR), ("float64", Role.ZERO_DIMENSIONAL), None),
    ],
)
def test_tensorflow_converts_only_a_later_number(first, second, dtype):
    assert RULES["tensorflow"]([first, second]) == dtype
