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
  onnx:
    - when: opset < 7 and x.shape != y.shape
      absent: NumPy's broadcasting came with opset 7.
    - Add(x, y)
  keras: ops.add(x, y)
  jax: jnp.add(x, y)
  caffe2: Add(x, y)
invalid:
  no-broadcast:
    when: x.ndim > 0 and x.shape[-1] > 1
    set: {y: "resized(y, x.shape[-1] + 1)"}
    rejected_by: all
    early: all
