format: 1
op: mean
summary: The mean over some axes, or over all. That of nothing is NaN, and that of integers is float64.
draw:
  x:
    tensor: any
    mostly: float
    seldom: is_complex(x) & ~np.isfinite(x)
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  chosen-elements: {takes: [x], gives: [where]}
  wider-float: {takes: [x], gives: [to]}
  spelling: {choice: [usual, other], weights: [2, 1], form: true}
terms: reduced(x, axis)
returns: to
accuracy:
  bound: >-
    The bound of the sum, divided by the count, and three roundings for the division. A sum that overflows
    is no excuse, since scaling the terms or a wider accumulator avoids it.
bindings:
  torch:
    - &no-mask
      when: where is not None
      absent: The function takes no mask.
    - when: x.dtype.kind in "biu" and not to
      absent: The input must be floating point or complex, or be given such a dtype.
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - torch.mean(x, axis, keepdim=keepdims, dtype=to)
  tensorflow:
    - *no-mask
    - when: to
      call: tf.experimental.numpy.mean(x, axis, to, keepdims=keepdims)
    - tf.math.reduce_mean(x, axis, keepdims=keepdims)
  onnx:
    - *no-mask
    - &no-dtype
      when: to
      absent: There is no dtype argument.
    - when: axis in (None, [])
      call: >-
        ReduceMean(x, [] if spelling == "other" else None, keepdims=keepdims,
                   noop_with_empty_axes=1 if axis == [] else None)
    - when: opset < 11 and np.min(axis) < 0
      absent: Negative axes came with opset 11.
    - when: opset < 18
      call: ReduceMean(x, axes=list(np.ravel(axis)), keepdims=keepdims)
    - ReduceMean(x, list(np.ravel(axis)), keepdims=keepdims)
  keras:
    - *no-mask
    - *no-dtype
    - ops.mean(x, axis, keepdims)
  jax: jnp.mean(x, axis, to, keepdims=keepdims, where=where)
  caffe2:
    - *no-mask
    - *no-dtype
    - when: axis == []
      absent: An empty list of axes means all of them.
    - ReduceMean(x, axes=None if axis is None else list(np.ravel(axis)), keepdims=keepdims)
differences:
  - dialect: onnx
    when: x.size == 0
    reason: Reduction over an empty set of values yields undefined.
    docs: https://onnx.ai/onnx/operators/onnx__ReduceMean.html
    undefined: true
  - dialect: tensorflow
    when: is_integer(x)
    reason: The result has the dtype of the input.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/reduce_mean
    options: {dtype: x.dtype}
  - dialect: onnx
    when: is_integer(x)
    reason: The input and the result share the type parameter T.
    docs: https://onnx.ai/onnx/operators/onnx__ReduceMean.html
    options: {dtype: x.dtype}
  - dialect: keras
    when: x.dtype.kind in "biu" and x.dtype.itemsize < 8
    reason: The op declares float32 for integers of up to 32 bits, in Mean.compute_output_spec.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/ops/numpy.py
    options: {dtype: dtype("float32")}
  - dialect: jax
    when: x.dtype.kind in "biu" and x.dtype.itemsize < 8
    reason: Integers of up to 32 bits are promoted to float32, not to NumPy's float64.
    docs: https://docs.jax.dev/en/latest/_autosummary/jax.numpy.mean.html
    options: {dtype: dtype("float32")}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: >-
      torch's notes on numerical accuracy say that a result which fits its dtype may overflow if an
      intermediate does.
  - frameworks: [tensorflow, jax, onnxruntime, openvino]
    kind: value
    trigger: magnitude
    reason: >-
      The docs refer to numpy.mean, which is "computed using the same precision the input has", and so may
      overflow in its sum.
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [torch, tensorflow, jax]}
