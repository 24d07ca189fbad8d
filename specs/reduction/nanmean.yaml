format: 1
op: nanmean
summary: The mean of the numbers over some axes, or over all. That of no number is NaN, and that of integers is float64.
draw:
  with-gaps: {gives: [x]}
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  chosen-elements: {takes: [x], gives: [where]}
  wider-float: {takes: [x], gives: [to]}
terms: reduced(x, axis)
returns: to
accuracy:
  bound: That of mean, for as many terms as are not NaN.
bindings:
  torch:
    - &no-mask
      when: where is not None
      absent: The function takes no mask.
    - when: x.dtype.kind in "biu"
      absent: The input must be floating point or complex.
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - torch.nanmean(x, axis, keepdim=keepdims, dtype=to)
  tensorflow:
    - *no-mask
    - tf.experimental.numpy.nanmean(x, axis, to, keepdims)
  onnx: {absent: No ONNX reduction skips NaN.}
  keras:
    - *no-mask
    - when: to
      absent: There is no dtype argument.
    - ops.nanmean(x, axis, keepdims)
  jax: jnp.nanmean(x, tuple(axis) if np.ndim(axis) else axis, to, keepdims=keepdims, where=where)
differences:
  - dialect: keras
    when: x.dtype.kind in "biu" and x.dtype.itemsize < 8
    reason: The op declares float32 for integers of up to 32 bits, in Nanmean.compute_output_spec.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/ops/numpy.py
    options: {dtype: dtype("float32")}
  - dialect: jax
    when: x.dtype.kind in "biu" and x.dtype.itemsize < 8
    reason: Integers of up to 32 bits are promoted to float32, not to NumPy's float64.
    docs: https://docs.jax.dev/en/latest/_autosummary/jax.numpy.mean.html
    options: {dtype: dtype("float32")}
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
      The docs refer to numpy.nanmean, which is "computed using the same precision the input has", and so may
      overflow in its sum.
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [torch, tensorflow, jax]}
