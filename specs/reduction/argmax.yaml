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
    - when: opset < 11 and axis < 0
      absent: Negative axes came with opset 11.
    - ArgMax(x, axis=axis, keepdims=keepdims)
  keras: ops.argmax(x, axis, keepdims)
  jax: jnp.argmax(x, axis, keepdims=keepdims)
  caffe2:
    - when: axis is None
      absent: ArgMax needs an axis.
    - when: axis < -1
      absent: Of the negative axes, ArgMax documents only -1.
    - ArgMax(x, axis=axis, keepdims=keepdims)
differences:
  - dialect: keras
    reason: The op declares int32 indices, in Argmax.compute_output_spec.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/ops/numpy.py
    returns: dtype("int32")
invalid:
  axis-out-of-range:
    when: axis is not None
    set: {axis: x.ndim}
    rejected_by: all
    early: all
