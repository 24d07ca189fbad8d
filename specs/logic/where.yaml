format: 1
op: where
summary: Elements of x where the condition holds, and of y elsewhere.
draw:
  x: {tensor: any}
  y: {tensor: x, broadcast: x}
  condition: {tensor: bool, broadcast: [x, y]}
accuracy: exact
bindings:
  torch: torch.where(condition, x, y)
  tensorflow: tf.where(condition, x, y)
  onnx: Where(condition, x, y)
  keras: ops.where(condition, x, y)
  jax: jnp.where(condition, x, y)
invalid:
  no-broadcast:
    when: x.ndim > 0 and x.shape[-1] > 1
    set: {y: "resized(y, x.shape[-1] + 1)"}
    rejected_by: all
    early: all
