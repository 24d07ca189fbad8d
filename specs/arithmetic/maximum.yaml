format: 1
op: maximum
summary: The larger of each pair of elements, and NaN if either is NaN.
draw:
  x: {tensor: [bool, real]}
  y: {tensor: x, broadcast: x}
accuracy: exact
bindings:
  torch: torch.maximum(x, y)
  tensorflow: tf.math.maximum(x, y)
  onnx: Max(x, y)
