format: 1
op: argmax
summary: The index of the first largest element along an axis, or in the flattened tensor. NaN is largest.
draw:
  # Small integers may lie all below 0, so that a vector's unused lanes must not count as 0 or 1.
  one_sided: {flag: true}
  x:
    tensor: [bool, real]
    into: -abs(x) if one_sided and x.dtype.kind == "i" and ((-10 < x) & (x < 10)).all() else x
  axis: {axis: x, when: x.ndim > 0, optional: true}
  keepdims: {flag: false}
  last: {flag: false, weights: [4, 1]}
  spelling: {choice: [usual, other], weights: [2, 1], form: true}
require:   # an empty set has no maximum
  - np.size(x, axis) > 0
terms: reduced(x, axis)
accuracy: exact
bindings:
  torch:
    - &first
      when: last
      absent: Only ONNX can select the last of equal elements.
    - when: spelling == "other" and axis is not None
      call: torch.max(x, axis, keepdim=keepdims).indices
    - torch.argmax(x, axis, keepdim=keepdims)
  tensorflow:
    - *first
    - when: keepdims
      absent: tf.math.argmax has no keepdims.
    - when: axis is None
      call: tf.math.argmax(tf.reshape(x, [-1]), 0)
    - tf.math.argmax(x, axis, dtype("int32" if spelling == "other" else "int64"))
  onnx:
    - when: axis is None and keepdims
      absent: ArgMax keeps one axis only.
    - when: axis is None
      call: ArgMax(Reshape(x, [-1]), axis=0, keepdims=0, select_last_index=last or None)
    - when: opset < 11 and axis < 0
      absent: Negative axes came with opset 11.
    - ArgMax(x, axis=axis, keepdims=keepdims, select_last_index=last or None)
  keras:
    - *first
    - ops.argmax(x, axis, keepdims)
  jax:
    - *first
    - jnp.argmax(x, axis, keepdims=keepdims)
  caffe2:
    - *first
    - when: axis is None
      absent: ArgMax needs an axis.
    - when: axis < -1
      absent: Of the negative axes, ArgMax documents only -1.
    - ArgMax(x, axis=axis, keepdims=keepdims)
differences:
  - dialect: keras
    reason: The op declares int32 indices, in Argmax.compute_output_spec.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/ops/numpy.py
    returns: dtype("int32")
  - dialect: tensorflow
    when: spelling == "other" and axis is not None
    reason: The indices have the output_type that the call asks for.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/argmax
    returns: dtype("int32")
  - dialect: tensorflow
    when: is_float(x) and np.isnan(x).any()
    reason: It is "the index with the largest value", which the largest number is as well as NumPy's first NaN.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/argmax
    options: {may_skip_nan: true}
  - dialect: onnx
    when: backend == "openvino" and is_float(x)
    reason: OpenVINO converts the op to TopK, in which the order of NaN is implementation-defined.
    docs: https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/sort/top-k-11.rst
    undefined: np.isnan(x).any(axis, keepdims=keepdims)
invalid:
  axis-out-of-range: {takes: [axis, x]}
