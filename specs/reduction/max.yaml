format: 1
op: max
summary: The largest element over some axes, or over all, and NaN if there is one.
draw:
  x: {tensor: [bool, real]}
  axis: {axes: x, optional: true}
  keepdims: {flag: false}
require:   # the array API leaves the maximum of nothing to the implementation
  - x.size > 0 or (axis is not None and all(x.shape[a] for a in axis))
accuracy: exact
bindings:
  torch:
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - torch.amax(x, axis or (), keepdim=keepdims)
  tensorflow: tf.math.reduce_max(x, axis, keepdims=keepdims)
  onnx:
    - when: axis == []
      call: ReduceMax(x, keepdims=keepdims, noop_with_empty_axes=1)
    - when: opset < 11 and min(axis or [0]) < 0
      absent: Negative axes came with opset 11.
    - when: opset < 18
      call: ReduceMax(x, axes=axis, keepdims=keepdims)
    - ReduceMax(x, axis, keepdims=keepdims)
  keras: ops.max(x, axis, keepdims)
  jax: jnp.max(x, axis, keepdims=keepdims)
  caffe2:
    - when: axis == []
      absent: An empty list of axes means all of them.
    - ReduceMax(x, axes=axis, keepdims=keepdims)
invalid:
  axis-out-of-range:
    when: axis
    set: {axis: [x.ndim]}
    rejected_by: all
    early: all
  repeated-axis:
    when: axis
    set: {axis: "axis + axis[:1]"}
    rejected_by: [torch, tensorflow, jax]
    early: all
