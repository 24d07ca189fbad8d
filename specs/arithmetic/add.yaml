format: 1
op: add
summary: The sum of two tensors, correctly rounded. Integers wrap around, as in NumPy.
draw:
  x: {tensor: any}
  y: {tensor: x, broadcast: x}
  variadic: {flag: false, weights: [3, 1], form: true}
accuracy: exact
rounding: abs(x) + abs(y)
bindings:
  torch: torch.add(x, y)
  tensorflow:
    - when: variadic and x.shape == y.shape and not is_bool(x)
      call: tf.math.add_n([x, y])
    - tf.math.add(x, y)
  onnx:
    - when: opset < 7 and x.shape != y.shape
      absent: NumPy's broadcasting came with opset 7.
    - when: variadic and is_float(x) and opset >= 8
      call: Sum(x, y)
    - Add(x, y)
  keras: ops.add(x, y)
  jax: jnp.add(x, y)
  caffe2: Add(x, y)
invalid:
  no-broadcast: {takes: [y, x]}
