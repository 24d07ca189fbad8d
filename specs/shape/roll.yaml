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
