format: 1
op: nanmax
summary: The largest number over some axes, or over all, and NaN if there is none.
draw:
  gaps: {choice: [none, some, most], weights: [2, 2, 1], trigger: false}
  x:
    tensor: [bool, real]
    mostly: float
    into: >-
      x if gaps == "none" or not is_float(x)
      else np.where((2 < x) & (x < 4) if gaps == "some" else np.isfinite(x) & (abs(x) > 0.5), np.nan, x)
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  chosen-elements: {takes: [x], gives: [where]}
  initial-value: {takes: [x, where], gives: [initial]}
require:   # an empty set has no maximum
  - initial is not None or where is None and reduced(x, axis) > 0
terms: reduced(x, axis)
accuracy: exact
bindings:
  torch: {absent: torch has no maximum that skips NaN along an axis.}
  tensorflow: {absent: TensorFlow has no maximum that skips NaN.}
  onnx: {absent: No ONNX reduction skips NaN.}
  keras:
    - when: initial is not None
      absent: There is no initial value, and no mask.
    - ops.nanmax(x, axis, keepdims)
  jax: jnp.nanmax(x, tuple(axis) if np.ndim(axis) else axis, keepdims=keepdims, initial=initial, where=where)
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [jax]}
