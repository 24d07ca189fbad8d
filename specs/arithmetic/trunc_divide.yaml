format: 1
op: trunc_divide
summary: The quotient, rounded towards zero.
draw:
  x: {tensor: real}
  y:
    tensor: x
    broadcast: x
    seldom: is_integer(y) and y == 0   # one zero may fail the whole call
accuracy: exact
gradient:
  period: "[abs(y), abs(y) * np.fmin(abs(y / x), 1)]"
bindings:
  torch: torch.div(x, y, rounding_mode="trunc")
  tensorflow: tf.truncatediv(x, y)
  onnx:
    - when: is_integer(x) and (opset >= 7 or x.shape == y.shape)
      call: Div(x, y)
    - absent: Div truncates integers only, and broadcasts as NumPy does since opset 7.
  keras: {absent: Keras has no truncating division.}
  jax:
    - when: is_integer(x) and (x.ndim == y.ndim or 0 in (x.ndim, y.ndim))
      call: lax.div(x, y)
    - absent: lax.div truncates integers only, and takes operands of one rank.
  caffe2:
    - when: is_integer(x)
      call: Div(x, y)
    - absent: Div truncates integers only.
invalid:
  no-broadcast: {takes: [y, x]}
