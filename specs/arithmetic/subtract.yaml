format: 1
op: subtract
summary: The difference of two tensors, correctly rounded. Integers wrap around, as in NumPy.
draw:
  x: {tensor: numeric}
  y: {tensor: x, broadcast: x}
accuracy: exact
rounding: abs(x) + abs(y)
bindings:
  torch: torch.sub(x, y)
  tensorflow: tf.math.subtract(x, y)
  onnx: Sub(x, y)
  keras: ops.subtract(x, y)
  jax: jnp.subtract(x, y)
invalid:
  no-broadcast: {takes: [y, x]}
