format: 1
op: argmin
summary: The index of the first smallest element along an axis, or in the flattened tensor. NaN is smallest.
draw:
  # Small integers may lie all above 1, so that a vector's unused lanes must not count as 0 or 1.
  one_sided: {flag: true}
  x:
    tensor: [bool, real]
    into: np.maximum(abs(x), 2) if one_sided and is_integer(x) and ((-10 < x) & (x < 10)).all() else x
  axis: {axis: x, when: x.ndim > 0, optional: true}
  keepdims: {flag: false}
  last: {flag: false, weights: [4, 1]}
  spelling: {choice: [usual, other], weights: [2, 1], form: true}
require:   # an empty set has no minimum
  - np.size(x, axis) > 0
terms: reduced(x, axis)
accuracy: exact
bindings:
  torch:
    - &first
      when: last
      absent: Only ONNX can select the last of equal elements.
    - when: spelling == "other" and axis is not None
      call: torch.min(x, axis, keepdim=keepdims).indices
    - torch.argmin(x, axis, keepdim=keepdims)
  tensorflow:
    - *first
    - when: keepdims
      absent: tf.math.argmin has no keepdims.
    - when: axis is None
      call: tf.math.argmin(tf.reshape(x, [-1]), 0)
    - tf.math.argmin(x, axis, dtype("int32" if spelling == "other" else "int64"))
  onnx:
    - when: axis is None and keepdims
      absent: ArgMin keeps one axis only.
    - when: axis is None
      call: ArgMin(Reshape(x, [-1]), axis=0, keepdims=0, select_last_index=last or None)
    - when: opset < 11 and axis < 0
      absent: Negative axes came with opset 11.
    - ArgMin(x, axis=axis, keepdims=keepdims, select_last_index=last or None)
  keras:
    - *first
    - ops.argmin(x, axis, keepdims)
  jax:
    - *first
    - jnp.argmin(x, axis, keepdims=keepdims)
differences:
  - dialect: keras
    reason: The op declares int32 indices, in Argmin.compute_output_spec.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/ops/numpy.py
    returns: dtype("int32")
  - dialect: tensorflow
    when: spelling == "other" and axis is not None
    reason: The indices have the output_type that the call asks for.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/argmin
    returns: dtype("int32")
  - dialect: tensorflow
    when: is_float(x) and np.isnan(x).any()
    reason: It is "the index with the smallest value", which the smallest number is as well as NumPy's first NaN.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/argmin
    options: {may_skip_nan: true}
  - dialect: onnx
    when: backend == "openvino" and is_float(x)
    reason: OpenVINO converts the op to TopK, in which the order of NaN is implementation-defined.
    docs: https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/sort/top-k-11.rst
    undefined: np.isnan(x).any(axis, keepdims=keepdims)
invalid:
  axis-out-of-range: {takes: [axis, x]}
