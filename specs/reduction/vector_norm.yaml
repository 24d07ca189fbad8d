format: 1
op: vector_norm
summary: The norm of the elements along some axes, or of all, as one vector.
draw:
  far-from-one: {gives: [x]}
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  ord: {choice: [2, 1, .inf, -.inf, 0, 3, 0.5, -1, 40], weights: [6, 3, 1, 1, 1, 1, 1, 1, 1]}
  wider-float: {takes: [x], gives: [to]}
  spelling: {choice: [usual, other], weights: [2, 1], form: true}
require:   # an empty set has no extreme
  - ord == 0 or 0 < ord < np.inf or x.size > 0 or axis is not None and all(x.shape[a] for a in np.ravel(axis))
terms: reduced(x, axis)
returns: to and np.finfo(to).dtype
accuracy:
  bound: >-
    That of the sum of powers, carried through the root. A general power may be off by 16 ulp, as in pow.
    Powers that leave the range of the dtype are no excuse, since scaling avoids them, as in BLAS's nrm2.
signed_zeros: The array API defines the norms by abs, which makes -0 into +0.
gradient: {cone: true}
bindings:
  torch:
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - torch.linalg.vector_norm(x, ord, axis, keepdims, dtype=to)
  tensorflow:
    - &no-dtype
      when: to
      absent: There is no dtype argument.
    - when: ord == 2 and (spelling != "other" or np.ndim(axis))
      call: tf.math.reduce_euclidean_norm(x, axis, keepdims=keepdims)
    - when: ord <= 0 or np.ndim(axis) and len(axis) != 1
      absent: tf.norm takes a positive order, and one axis or all.
    - tf.norm(x, ord, None if axis is None else np.ravel(axis)[0], keepdims)
  onnx:
    - *no-dtype
    - when: ord not in (1, 2)
      absent: There are only ReduceL1 and ReduceL2.
    - when: opset < 11 and np.min(axis or 0) < 0
      absent: Negative axes came with opset 11.
    - when: opset < 18 and axis != []
      call: >-
        (ReduceL1 if ord == 1 else ReduceL2)(
          x, axes=None if axis is None else list(np.ravel(axis)), keepdims=keepdims)
    - >-
      (ReduceL1 if ord == 1 else ReduceL2)(
        x, None if axis in (None, []) else list(np.ravel(axis)), keepdims=keepdims,
        noop_with_empty_axes=1 if axis == [] else None)
  keras:
    - *no-dtype
    - when: (x.ndim if axis is None else np.size(axis)) != 1
      absent: ops.norm takes one axis for a vector, and two for a matrix.
    - ops.norm(x, ord, None if axis is None else np.ravel(axis)[0], keepdims)
  jax:
    - *no-dtype
    - jnp.linalg.vector_norm(x, axis=tuple(axis) if np.ndim(axis) else axis, keepdims=keepdims, ord=ord)
differences:
  - dialect: tensorflow
    when: is_complex(x) and ord == 2
    reason: The Euclidean norm has the dtype of the input.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/reduce_euclidean_norm
    returns: x.dtype
conventions:
  - frameworks: [onnxruntime, openvino]
    kind: value
    trigger: magnitude
    reason: The function body of ReduceL2 squares the values as they are.
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: &extremal >-
      torch's notes on numerical accuracy say that a result which fits its dtype may overflow if an
      intermediate does.
  - {frameworks: torch, kind: value, trigger: ord=40, reason: *extremal}
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [torch, jax]}
