format: 1
op: median
summary: The middle element over some axes, or half way between the two, and NaN if there is one.
draw:
  x: {tensor: real, mostly: float}
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
require:   # an empty set has no median
  - x.size > 0 or axis is not None and all(x.shape[a] for a in np.ravel(axis))
accuracy:
  bound: >-
    Exact for an odd count; else one rounding of the sum or the difference of the two elements. That may not
    overflow, since halving them first avoids it.
gradient: {picks: true}
bindings:
  torch:
    - when: axis is None and not keepdims
      call: torch.median(x)
    - when: axis is None or np.size(axis) != 1
      absent: torch.median takes one dimension, or none and then no keepdim.
    - torch.median(x, np.ravel(axis)[0], keepdim=keepdims).values
  tensorflow: {absent: The median is in TensorFlow Probability.}
  onnx: {absent: ONNX has no median.}
  keras: ops.median(x, axis, keepdims)
  jax: jnp.median(x, axis, keepdims=keepdims)
differences:
  - dialect: torch
    reason: Of an even number of elements, the lower of the two medians is returned.
    docs: https://docs.pytorch.org/docs/stable/generated/torch.median.html
    options: {lower: true}
  - dialect: keras
    when: x.dtype.kind in "biu" and x.dtype.itemsize < 8
    reason: The op declares float32 for integers of up to 32 bits, in Median.compute_output_spec.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/ops/numpy.py
    options: {dtype: dtype("float32")}
  - dialect: jax
    when: x.dtype.kind in "biu" and x.dtype.itemsize < 8
    reason: Integers of up to 32 bits are promoted to float32, not to NumPy's float64.
    docs: https://docs.jax.dev/en/latest/_autosummary/jax.numpy.mean.html
    options: {dtype: dtype("float32")}
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [jax]}
