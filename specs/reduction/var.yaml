format: 1
op: var
summary: The variance over some axes, or over all. With no degrees of freedom it is NaN.
draw:
  x: {tensor: [float, complex]}
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  correction: {choice: [0, 1, 3, 1.5], weights: [6, 4, 1, 1]}
  chosen-elements: {takes: [x], gives: [where]}
  wider-float: {takes: [x], gives: [to]}
  spelling: {choice: [usual, other], weights: [2, 1], form: true}
require:   # the result is real
  - to is None or not is_complex(x)
terms: reduced(x, axis)
returns: to
accuracy:
  bound: >-
    That of a two-pass or updating variance, "using the same precision the input has" as in numpy.var. A sum
    that overflows is no excuse, since scaling or a wider accumulator avoids it.
bindings:
  torch:
    - &no-mask
      when: where is not None
      absent: The function takes no mask.
    - &no-dtype
      when: to
      absent: There is no dtype argument.
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - when: spelling == "other"
      call: torch.var_mean(x, axis, correction=correction, keepdim=keepdims)[0]
    - torch.var(x, axis, correction=correction, keepdim=keepdims)
  tensorflow:
    - *no-mask
    - when: correction % 1
      absent: ddof is an integer.
    - when: correction or to
      call: tf.experimental.numpy.var(x, axis, to, ddof=correction, keepdims=keepdims)
    - when: &moments spelling == "other" and is_float(x) and axis not in (None, [])
      call: tf.nn.moments(x, np.ravel(axis).tolist(), keepdims=keepdims)[1]
    - tf.math.reduce_variance(x, axis, keepdims=keepdims)
  onnx: {absent: ONNX has no variance operator.}
  keras:
    - *no-mask
    - *no-dtype
    - when: correction
      absent: There is no correction.
    - when: *moments
      call: ops.moments(x, np.ravel(axis).tolist(), keepdims)[1]
    - ops.var(x, axis, keepdims)
  jax:
    - when: spelling == "other"
      call: >-
        jnp.var(x, axis, to, ddof=correction, keepdims=keepdims, where=where,
                mean=jnp.mean(x, axis, to, keepdims=True, where=where))
    - jnp.var(x, axis, to, keepdims=keepdims, where=where, correction=correction)
differences:
  - dialect: torch
    when: correction
    reason: The divisor is max(0, N - correction).
    docs: https://docs.pytorch.org/docs/stable/generated/torch.var.html
    options: {divides_by_zero: true}
  - dialect: tensorflow
    when: correction
    reason: It is NumPy's var, which divides by zero where ddof is N or more.
    docs: https://www.tensorflow.org/api_docs/python/tf/experimental/numpy/var
    options: {divides_by_zero: true}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: >-
      torch's notes on numerical accuracy say that a result which fits its dtype may overflow if an
      intermediate does.
  - frameworks: [tensorflow, jax]
    kind: value
    trigger: magnitude
    reason: >-
      The docs refer to numpy.var, which is "computed using the same precision the input has", and so may
      overflow in its sum.
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [torch, tensorflow, jax]}
