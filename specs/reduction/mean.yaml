format: 1
op: mean
summary: The mean over some axes, or over all. The mean of nothing is NaN.
draw:
  x: {tensor: [float, complex]}
  axis: {axes: x, optional: true}
  keepdims: {flag: false}
accuracy:
  bound: The bound of the sum, divided by the count, and three roundings for the division.
bindings:
  torch:
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - torch.mean(x, axis, keepdim=keepdims)
  tensorflow: tf.math.reduce_mean(x, axis, keepdims=keepdims)
  onnx:
    - when: axis == []
      call: ReduceMean(x, keepdims=keepdims, noop_with_empty_axes=1)
    - when: opset < 11 and min(axis or [0]) < 0
      absent: Negative axes came with opset 11.
    - when: opset < 18
      call: ReduceMean(x, axes=axis, keepdims=keepdims)
    - ReduceMean(x, axis, keepdims=keepdims)
  keras: ops.mean(x, axis, keepdims)
  jax: jnp.mean(x, axis, keepdims=keepdims)
  caffe2:
    - when: axis == []
      absent: An empty list of axes means all of them.
    - ReduceMean(x, axes=axis, keepdims=keepdims)
differences:
  - dialect: onnx
    when: x.size == 0
    reason: Reduction over an empty set of values yields undefined.
    docs: https://onnx.ai/onnx/operators/onnx__ReduceMean.html
    undefined: true
invalid:
  axis-out-of-range:
    when: axis
    set: {axis: [x.ndim]}
    rejected_by: all
    early: all
  repeated-axis:
    when: axis
    set: {axis: "axis + axis[:1]"}
    rejected_by: [torch, tensorflow, jax]
    early: all
