format: 1
op: copysign
summary: The magnitude of x with the sign bit of y.
draw:
  x: {tensor: float}
  y: {tensor: x, broadcast: x}
accuracy: exact
signed_zeros: The array API gives every result the sign of y.
gradient:
  # Every neighbourhood of (0, 0) holds jumps, so the chain rule says nothing of copysign(t, t):
  # https://docs.pytorch.org/docs/stable/notes/autograd.html#gradients-for-non-differentiable-functions
  when: not np.any((x == 0) & (y == 0))
bindings:
  torch: torch.copysign(x, y)
  tensorflow: {absent: TensorFlow has no copysign.}
  onnx: {absent: ONNX has no copysign operator.}
  keras: ops.copysign(x, y)
  jax: jnp.copysign(x, y)
invalid:
  no-broadcast: {takes: [y, x]}
