format: 1
op: nextafter
summary: The neighbour of x in the direction of y, or y if they are equal.
draw:
  x: {tensor: float}
  compared-with-x: {takes: [x], gives: [y]}
accuracy: exact
signed_zeros: The array API gives y for two zeros.
gradient:
  # At x = y the result is y, as it is for both neighbours of x, so a slope of 0 is as right as one
  # of 1. torch gives 0 on purpose: https://github.com/pytorch/pytorch/pull/148820
  when: not np.any(x == y)
bindings:
  torch: torch.nextafter(x, y)
  tensorflow: tf.math.nextafter(x, y)
  onnx: {absent: ONNX has no nextafter operator.}
  keras: ops.nextafter(x, y)
  jax: jnp.nextafter(x, y)
invalid:
  no-broadcast: {takes: [y, x]}
