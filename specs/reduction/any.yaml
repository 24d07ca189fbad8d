format: 1
op: any
summary: Whether some element is nonzero, over some axes or over all. NaN is nonzero.
draw:
  lone: {flag: false, trigger: false}   # one element decides
  spot: {int: [-40, 40]}
  x:
    tensor: any
    mostly: bool
    into: >-
      np.where(np.arange(x.size).reshape(x.shape) == spot % max(x.size, 1), x, 0)
      if lone else x
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  chosen-elements: {takes: [x], gives: [where]}
  spelling: {choice: [usual, other], weights: [2, 1], form: true}
terms: reduced(x, axis)
accuracy: exact
bindings:
  torch:
    - &no-mask
      when: where is not None
      absent: The function takes no mask.
    - torch.any(x, axis, keepdim=keepdims)
  tensorflow:
    - *no-mask
    - when: not is_bool(x)
      call: tf.experimental.numpy.any(x, axis, keepdims)
    - tf.math.reduce_any(x, axis, keepdims=keepdims)
  onnx:
    - *no-mask
    - when: not is_bool(x)
      absent: Of numbers, the op gives a number.
    - when: axis in (None, [])
      call: >-
        ReduceMax(x, [] if spelling == "other" else None, keepdims=keepdims,
                  noop_with_empty_axes=1 if axis == [] else None)
    - ReduceMax(x, list(np.ravel(axis)), keepdims=keepdims)
  keras:
    - *no-mask
    - ops.any(x, axis, keepdims)
  jax: jnp.any(x, axis, keepdims=keepdims, where=where)
differences:
  - dialect: torch
    when: x.dtype == "uint8"
    reason: For uint8 the dtype of the output is uint8 itself.
    docs: https://docs.pytorch.org/docs/stable/generated/torch.any.html
    returns: x.dtype
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [torch, tensorflow, jax]}
