format: 1
op: logsumexp
summary: The logarithm of the sum of exponentials over some axes, or over all. That of nothing is -inf.
draw:
  x: {tensor: float}
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  chosen-elements: {takes: [x], gives: [where]}
  weighted: {flag: false, weights: [11, 1], trigger: true}
  b: {tensor: x, shape: x.shape, between: [-1, 3], into: np.rint(2 * b) / 2, when: weighted}
  return_sign: {flag: false, when: weighted, else: false}
  spelling: {choice: [usual, other], weights: [2, 1], form: true}
terms: reduced(x, axis)
accuracy:
  bound: That of max + log(sum(exp(x - max))), with exp and log off by 3 ulp.
scale: unit
bindings:
  torch:
    - &jax-only
      when: where is not None or b is not None
      absent: The function takes no mask and no weights.
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - torch.logsumexp(x, list(range(x.ndim)) if axis is None else axis, keepdim=keepdims)
  tensorflow:
    - *jax-only
    - when: axis == []
      absent: An empty list of axes is documented to mean all of them.
    - tf.math.reduce_logsumexp(x, axis, keepdims=keepdims)
  onnx:
    - *jax-only
    - when: axis in (None, [])
      call: >-
        ReduceLogSumExp(x, [] if spelling == "other" else None, keepdims=keepdims,
                        noop_with_empty_axes=1 if axis == [] else None)
    - when: opset < 11 and np.min(axis) < 0
      absent: Negative axes came with opset 11.
    - when: opset < 18
      call: ReduceLogSumExp(x, axes=list(np.ravel(axis)), keepdims=keepdims)
    - ReduceLogSumExp(x, list(np.ravel(axis)), keepdims=keepdims)
  keras:
    - *jax-only
    - ops.logsumexp(x, axis, keepdims)
  jax: jax.nn.logsumexp(x, axis, b, keepdims, return_sign, where)
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [torch, tensorflow, jax]}
