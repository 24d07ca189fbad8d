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
  onnx: Softmax(x, axis=axis)
