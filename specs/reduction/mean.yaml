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
    - ReduceMean(x, axis, keepdims=keepdims)
differences:
  - dialect: onnx
    when: x.size == 0
    reason: Reduction over an empty set of values yields undefined.
    docs: https://onnx.ai/onnx/operators/onnx__ReduceMean.html
    undefined: true
