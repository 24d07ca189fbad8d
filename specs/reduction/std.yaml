format: 1
op: std
summary: The standard deviation over some axes, or over all. With no degrees of freedom it is NaN.
draw:
  x: {tensor: [float, complex]}
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  correction: {choice: [0, 1, 3], weights: [4, 2, 1]}
terms: reduced(x, axis)
accuracy:
  bound: That of a two-pass or updating variance, carried through the square root.
gradient: {cone: true}
bindings:
  torch:
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - torch.std(x, axis, correction=correction, keepdim=keepdims)
  tensorflow:
    - when: correction
      absent: There is no correction.
    - tf.math.reduce_std(x, axis, keepdims=keepdims)
  onnx: {absent: ONNX has no standard deviation operator.}
  keras:
    - when: correction
      absent: There is no correction.
    - ops.std(x, axis, keepdims)
  jax: jnp.std(x, axis, keepdims=keepdims, correction=correction)
differences:
  - dialect: torch
    when: correction
    reason: The divisor is max(0, N - correction).
    docs: https://docs.pytorch.org/docs/stable/generated/torch.std.html
    options: {divides_by_zero: true}
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [torch, tensorflow, jax]}
