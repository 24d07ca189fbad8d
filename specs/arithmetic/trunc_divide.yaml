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
bindings:
  torch: torch.div(x, y, rounding_mode="trunc")
  tensorflow: tf.truncatediv(x, y)
  onnx:
    - when: is_integer(x)
      call: Div(x, y)
    - absent: Div truncates integers only.
