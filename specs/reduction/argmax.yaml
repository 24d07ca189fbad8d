format: 1
op: argmax
summary: The index of the first largest element along an axis, or in the flattened tensor. NaN is largest.
draw:
  x: {tensor: [bool, real]}
  axis: {axis: x, when: x.ndim > 0, optional: true}
  keepdims: {flag: false}
require:   # nothing has no maximum
  - (x.size if axis is None else x.shape[axis]) > 0
accuracy: exact
bindings:
  torch: torch.argmax(x, axis, keepdim=keepdims)
  tensorflow:
    - when: keepdims
      absent: tf.math.argmax has no keepdims.
    - when: axis is None
      call: tf.math.argmax(tf.reshape(x, [-1]), 0)
    - tf.math.argmax(x, axis)
  onnx:
    - when: axis is None and keepdims
      absent: ArgMax keeps one axis only.
    - when: axis is None
      call: ArgMax(Reshape(x, [-1]), axis=0, keepdims=0)
    - ArgMax(x, axis=axis, keepdims=keepdims)
