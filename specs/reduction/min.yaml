format: 1
op: min
summary: The smallest element over some axes, or over all, and NaN if there is one.
draw:
  # Small integers may lie all above 1, so that a vector's unused lanes must not count as 0 or 1.
  one_sided: {flag: true}
  x:
    tensor: [bool, real]
    into: np.maximum(abs(x), 2) if one_sided and is_integer(x) and ((-10 < x) & (x < 10)).all() else x
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  chosen-elements: {takes: [x], gives: [where]}
  initial-value: {takes: [x, where], gives: [initial]}
  spelling: {choice: [usual, other, paired], weights: [4, 2, 1], form: true}
require:   # a mask may leave nothing
  - where is None or initial is not None
terms: reduced(x, axis)
accuracy: exact
bindings:
  torch:
    - &no-initial
      when: initial is not None
      absent: There is no initial value, and no mask.
    - &nothing
      when: initial is None and x.size == 0 and (axis is None or 0 in [x.shape[a] for a in np.ravel(axis)])
      absent: Only ONNX defines the minimum of nothing, as the highest value of the dtype.
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - when: spelling == "other" and axis is None and not keepdims
      call: torch.min(x)
    - when: spelling == "other" and np.ndim(axis) == 0 and axis is not None
      call: torch.min(x, axis, keepdim=keepdims).values
    - when: spelling == "paired" and np.ndim(axis) == 0
      call: torch.aminmax(x, dim=axis, keepdim=keepdims).min
    - torch.amin(x, () if axis is None else axis, keepdim=keepdims)
  tensorflow:
    - *no-initial
    - *nothing
    - tf.math.reduce_min(x, axis, keepdims=keepdims)
  onnx:
    - *no-initial
    - when: axis in (None, [])
      call: >-
        ReduceMin(x, [] if spelling == "other" else None, keepdims=keepdims,
                  noop_with_empty_axes=1 if axis == [] else None)
    - when: opset < 11 and np.min(axis) < 0
      absent: Negative axes came with opset 11.
    - when: opset < 18
      call: ReduceMin(x, axes=list(np.ravel(axis)), keepdims=keepdims)
    - ReduceMin(x, list(np.ravel(axis)), keepdims=keepdims)
  keras:
    - when: where is not None
      absent: The function takes no mask.
    - *nothing
    - ops.min(x, axis, keepdims, initial)
  jax:
    - *nothing
    - jnp.min(x, axis, keepdims=keepdims, initial=initial, where=where)
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [torch, tensorflow, jax]}
