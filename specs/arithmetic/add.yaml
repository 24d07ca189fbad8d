format: 1
op: add
summary: The sum of two tensors, correctly rounded. Integers wrap around, as in NumPy.
draw:
  x: {tensor: any}
  y: {tensor: x, broadcast: x}
accuracy: exact
bindings:
  torch: torch.add(x, y)
  tensorflow: tf.math.add(x, y)
  onnx: Add(x, y)
