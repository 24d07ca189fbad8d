"""Known defects of the optimisers of the pinned releases, which the default cases must show."""

from functools import cache

import pytest

import opconform

# The backend and the motif; and of a finding its last ops, dtype and kind, and a tag that it needs.
KNOWN = """
onnxruntime reciprocal_times trunc_divide>multiply int32 value constant
onnxruntime reciprocal_times astype>divide>multiply float32 error no-op
onnxruntime transposed_left permute_dims>matmul float32 value input-rank
onnxruntime skip_layer_norm add>layer_norm float32 value other-axis
onnxruntime skip_layer_norm add>layer_norm float32 error constant-shape
openvino leaky_by_maximum multiply>maximum float32 shape constant-rank
openvino scaled_swish multiply>sigmoid>multiply float32 shape constant-rank
openvino softplus_spelt exp>add>log float32 shape constant-rank
openvino layer_norm_spelt pow>mean>add>sqrt>divide float16 value other-keepdims
openvino linear_then_divisor matmul>trunc_divide int32 value constant
openvino linear_then_divisor matmul>trunc_divide int32 value reversed-operands
tensorflow:graph leaky_by_maximum multiply>maximum float32 value other-constant
tensorflow:graph leaky_by_maximum multiply>maximum float32 shape constant-rank
tensorflow:graph squared_difference_spelt subtract>square int8 error plain
tensorflow:xla folded_operands logical_xor>astype>atan2 bool value plain
litert reduced_broadcast broadcast_to>sum float32 value other-axis
litert unit_vectors square>sum>rsqrt>multiply float32 value other-axis
litert unit_vectors square>sum>rsqrt>multiply float32 value other-keepdims
litert unit_vectors_floored square>sum>rsqrt>multiply float32 value magnitude
litert leaky_by_maximum multiply>maximum float32 error constant-rank
litert offset_before_linear add>matmul>add float32 error input-shape
litert channels_last_factor conv2d>permute_dims>multiply float32 error constant-rank
jax:jit squared_lengths sum float32 value long-axis
torch:compile running_sum_of_constant full>cumulative_sum int32 dtype other-to
torch:compile attention matmul>divide>softmax>matmul float32 value other-axes
torch:compile attention matmul>divide>softmax>matmul float32 value other-axis
"""
ROWS = [row.split() for row in KNOWN.strip().splitlines()]


def shows(findings, ops, dtype, kind, tag):
    return any(
        f.op.endswith(ops) and (f.dtype, f.kind) == (dtype, kind) and tag in f.tags
        for f in findings
    )


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    @cache
    def on(backend):
        motifs, out = [row[1] for row in ROWS if row[0] == backend], tmp_path_factory.mktemp("run")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TF_ENABLE_ONEDNN_OPTS", "1")  # which only some processors have by default
            return opconform.run(
                checks=["graphs"], ops=motifs, backends=[backend], out=out
            ).findings

    return on


def marked(row):
    slow = [pytest.mark.long] * (row[0] != "onnxruntime")
    return pytest.param(row, id=" ".join(row), marks=[pytest.mark.xdist_group(row[0]), *slow])


@pytest.mark.parametrize("row", list(map(marked, ROWS)))
def test_a_known_defect_of_an_optimiser_is_found(findings, row):
    assert shows(findings(row[0]), *row[2:])


@pytest.mark.long
def test_eager_torch_has_no_finding_in_twenty_thousand_graphs(tmp_path):
    result = opconform.run(checks=["graphs"], backends=["torch"], out=tmp_path)
    assert (result.exit_code, result.total().passed > 20_000) == (0, True)
