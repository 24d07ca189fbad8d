format: 1
op: fmod
summary: The remainder of a division that rounds towards zero. It has the sign of the dividend.
draw:
  x: {tensor: real}
  y:
    tensor: x
    broadcast: x
    seldom: is_integer(y) and y == 0   # one zero may fail the whole call
accuracy: exact
bindings:
  torch: torch.fmod(x, y)
  tensorflow: tf.truncatemod(x, y)
  onnx: Mod(x, y, fmod=1)
  keras: ops.fmod(x, y)
  jax: jnp.fmod(x, y)
invalid:
  no-broadcast:
    when: x.ndim > 0 and x.shape[-1] > 1
    set: {y: "resized(y, x.shape[-1] + 1)"}
    rejected_by: all
    early: all
