format: 1
op: roll
summary: Shift elements along axes, or along the flattened tensor, wrapping around.
draw:
  x: {tensor: any}
  axis: {axes: x, when: x.ndim > 0, count: [1, 3], repeat: true, optional: true}
  shift:
    ints:
      - -2 * (x.shape[axis[i]] if axis else x.size) - 1
      - 2 * (x.shape[axis[i]] if axis else x.size) + 1
    length: len(axis) if axis else 1
accuracy: exact
bindings:
  torch: torch.roll(x, shift, axis or ())
  tensorflow:
    - when: axis is None
      absent: tf.roll needs an axis.
    - tf.roll(x, shift, axis)
  onnx: {absent: ONNX has no roll operator.}
  keras:
    - when: axis is None
      call: ops.roll(x, shift[0])
    - ops.roll(x, shift, axis)
  jax: jnp.roll(x, shift if axis else shift[0], axis)
invalid:
  scalar-input:
    when: axis
    set: {x: "resized(x, [])", axis: "[0] * len(axis)"}
    rejected_by: tensorflow
    early: all
  matrix-shift:
    when: axis
    set: {shift: "array([shift], 'int32')"}
    rejected_by: tensorflow
    early: all
  matrix-axis:
    when: axis
    set: {axis: "array([axis], 'int32')"}
    rejected_by: tensorflow
    early: all
  length-mismatch:
    when: axis
    set: {shift: "array(shift + [1], 'int32')"}
    rejected_by: tensorflow
    early: all
  surplus-shift:
    when: axis
    set: {shift: "shift + [1]"}
    rejected_by: [torch, tensorflow]   # JAX broadcasts instead
    early: all
