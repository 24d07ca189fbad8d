"""A user's arguments are held to the spec, so that no framework is charged for them."""

import numpy as np
import pytest

import opconform
from driving import long
from opconform import UsageError
from opconform.arguments.fitting import case_of
from opconform.generate.cases import draw_case


def ones(*shape):
    return np.ones(shape, "f4")


CONV = {"x": ones(1, 1, 4, 4), "weight": ones(1, 1, 3, 3)}
POOL = {"x": ones(1, 1, 4, 4), "kernel": [2, 2]}
NORM = {"x": ones(2, 3), "mean": ones(3), "variance": ones(3)}


def test_pads_without_explicit_padding_are_bad_usage_and_no_finding(tmp_path):
    given, usual = CONV | {"pads": [1] * 4}, {"backend": "onnxruntime", "out": tmp_path / "a.json"}
    with pytest.raises(
        UsageError, match=r"pads does not go with .*; give padding=explicit, or lea"
    ):
        opconform.check_op("conv2d", given | {"strides": [1, 1], "dilations": [1, 1]}, **usual)
    assert opconform.check_op("conv2d", given | {"padding": "explicit"}, **usual).exit_code == 0


@pytest.mark.parametrize(
    ("op", "given", "message"),
    [
        ("conv2d", CONV | {"padding": "same_upper", "pads": [1] * 4}, "or leave out pads"),
        ("conv2d", CONV | {"padding": "explicit", "pads": [1, 1]}, r"pads is \[1, 1\], and"),
        ("conv2d", CONV | {"padding": "explicit", "pads": [-1] * 4}, "of pads must be at least 0"),
        ("conv2d", CONV | {"strides": [0, 1]}, "strides must be at least 1"),
        ("conv2d", CONV | {"dilations": [2, 2]}, "of x must be at least 5, not 4"),
        ("conv2d", CONV | {"x": ones(1, 4, 4)}, r"x has the shape \[1, 4, 4\]"),
        ("max_pool2d", POOL | {"ceil_mode": True}, "ceil_mode is true, .*give padding=explicit"),
        ("max_pool2d", POOL | {"padding": "explicit", "pads": [2] * 4}, "must satisfy .*p < k"),
        ("batch_norm", NORM | {"momentum": 0.5}, "momentum does not go .*give training=true"),
        (
            "batch_norm",
            NORM | {"scale": ones(1)},
            r"scale has the shape \[1\], and must have \[3\]",
        ),
        ("batch_norm", NORM | {"mean": np.ones(3)}, "mean is float64, and must be float32"),
        ("resize", {"x": ones(1, 1, 2), "sizes": [4], "scales": [2]}, "leave out scales"),
        ("pad", {"x": [1], "before": 1, "after": 1, "mode": "edge", "value": 2}, "mode=constant"),
        ("eigh", {"x": ones(2, 1)}, r"x has the shape \[2, 1\]"),
        ("cumulative_sum", {"x": [1], "axis": 1}, "axis names no axis"),
        ("cumulative_sum", {"x": [1], "reverse": True}, "give reverse=false"),
        ("sum", {"x": [1], "keepdims": 2}, "keepdims must be false or true"),
        ("elu", {"x": [1], "alpha": "big"}, "alpha must be a number"),
        ("searchsorted", {"x": [2, 1], "values": [1]}, "must satisfy"),
    ],
)
def test_arguments_that_contradict_the_spec_are_named(catalogue, op, given, message):
    with pytest.raises(UsageError, match=message):
        case_of(catalogue.spec(op), given)


@pytest.mark.parametrize(
    ("op", "given", "settled"),
    [
        ("conv2d", CONV, {"strides": [1, 1], "dilations": [1, 1], "padding": "valid"}),
        ("max_pool2d", POOL, {"strides": [1, 1], "dilations": [1, 1]}),
        ("max_pool2d", POOL | {"padding": "explicit"}, {"pads": [0, 0, 0, 0]}),
        ("softmax", {"x": [1]}, {"axis": -1}),
        ("eye", {"x": ones(2, 2)}, {"to": np.dtype("f4")}),
        ("slice", {"x": [1, 2], "start": 0, "stop": 1}, {"start": [0], "step": [1]}),
        ("unstack", {"x": ones(3, 2)}, {"num": 3}),
        ("eigh", {"x": [[1, 0], [2, 1]]}, {"mirrored": False}),
        ("stft", {"x": np.ones(4, "c8"), "frame_length": 2, "step": 1}, {"onesided": False}),
        # ONNX takes neither an integer for a float, nor more digits than float32 has.
        ("elu", {"x": [1], "alpha": 2}, {"alpha": 2.0}),
        ("leaky_relu", {"x": [1]}, {"alpha": float(np.float32(0.01))}),
    ],
)
def test_arguments_get_their_usual_defaults_and_types(catalogue, op, given, settled):
    arguments = case_of(catalogue.spec(op), given).arguments
    assert repr({name: arguments[name] for name in settled}) == repr(settled)


@pytest.mark.parametrize(
    ("op", "given"),
    [
        ("conv2d", {"x": ones(40, 1, 400, 99), "weight": ones(99, 1, 11, 11), "strides": [32, 32]}),
        ("conv2d", CONV | {"padding": "explicit", "pads": [9, 8, 7, 6], "dilations": [6, 6]}),
        ("concat", {"arrays": [ones(99)] * 20}),
        ("det", {"x": ones(3, 5, 200, 200)}),
        ("softmax", {"x": ones(*[1] * 7), "axis": 6}),
        ("elu", {"x": ones(1), "alpha": 17.5}),
        ("tril", {"x": ones(2, 2), "k": -99}),
        ("cumulative_sum", {"x": ones(2), "axis": 0, "reverse": True, "exclusive": True}),
    ],
)
def test_values_that_the_generator_merely_does_not_draw_are_taken(catalogue, op, given):
    arguments = case_of(catalogue.spec(op), given).arguments
    assert repr({name: arguments[name] for name in given}) == repr(given)


@pytest.mark.parametrize(
    ("to", "endpoint", "fitting", "too_large"),
    [("int8", True, 127, 128), ("uint8", False, 256, 257), ("int32", True, 2**31 - 128, 2**31)],
)
def test_linspace_takes_only_ends_whose_numbers_fit(catalogue, to, endpoint, fitting, too_large):
    def case(start, stop):
        ends = {"start": np.array(start, "f4"), "stop": np.array(stop, "f4")}
        return case_of(
            catalogue.spec("linspace"), ends | {"num": 3, "endpoint": endpoint, "to": np.dtype(to)}
        )

    assert case(0, fitting).arguments["stop"] == fitting
    for ends in (0, too_large), (too_large, 0):
        with pytest.raises(UsageError, match=r"must satisfy .*iinfo"):
            case(*ends)


@pytest.mark.parametrize("indices", [range(4), *long(range(4, 60))])
def test_every_op_takes_the_arguments_that_its_generator_draws(catalogue, indices):
    for spec in map(catalogue.spec, catalogue.ops):
        for drawn in (draw_case(spec, 0, index) for index in indices):
            case = case_of(spec, drawn.arguments)
            assert case.dtype == drawn.dtype
            expected = dict(drawn.arguments)
            if spec.op in ("add", "subtract") and expected["alpha"] == 0.1:
                expected["alpha"] = float(np.float32(0.1))  # as docs/own-data.md says of attributes
            assert plainly([*case.arguments.items()]) == plainly([*expected.items()]), spec.op


def plainly(value):
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    return [type(value), *map(plainly, value)] if isinstance(value, list | tuple) else repr(value)
