format: 1
op: softmax
summary: exp(x) divided by its sum along an axis.
draw:
  x: {tensor: float, rank: [1, 5]}
  axis: {axis: x}
accuracy:
  bound: The roundings of x - max, of each exponential, of their sum and of the division.
bindings:
  torch: torch.softmax(x, axis)
  tensorflow: tf.nn.softmax(x, axis)
  onnx:
    - when: (opset < 13 and axis % x.ndim != x.ndim - 1) or (opset < 11 and axis < 0)
      absent: Before opset 13 Softmax spans all later axes too, and before 11 no axis is negative.
    - Softmax(x, axis=axis)
  keras: ops.softmax(x, axis)
  jax: jax.nn.softmax(x, axis)
  caffe2:
    - when: axis % x.ndim != x.ndim - 1
      absent: Softmax spans all later axes too.
    - Softmax(x, axis=axis)
invalid:
  axis-out-of-range:
    set: {axis: x.ndim}
    rejected_by: [torch, tensorflow, onnx, keras, jax]
    early: all
