format: 1
op: nansum
summary: The sum over some axes, or over all, with NaN counted as zero.
draw:
  with-gaps: {gives: [x]}
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  chosen-elements: {takes: [x], gives: [where]}
  initial-value: {takes: [x, where], gives: [initial]}
  widened: {flag: false, weights: [7, 1], trigger: true}
  wider-dtype: {takes: [widened, x], gives: [to]}
terms: reduced(x, axis)
returns: to
accuracy:
  bound: That of sum.
bindings:
  torch:
    - &jax-only
      when: where is not None or initial is not None
      absent: The function takes no mask and no initial value.
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - torch.nansum(x, axis, keepdim=keepdims, dtype=to)
  tensorflow:
    - *jax-only
    - tf.experimental.numpy.nansum(x, axis, to, keepdims)
  onnx: {absent: No ONNX reduction skips NaN.}
  keras:
    - *jax-only
    - when: to
      absent: There is no dtype argument.
    - ops.nansum(x, axis, keepdims)
  jax:
    - when: where is None and initial is None
      call: jnp.nansum(x, axis, to, keepdims=keepdims)
    - jnp.nansum(x, tuple(axis) if np.ndim(axis) else axis, to, keepdims=keepdims, initial=initial, where=where)
differences:
  - dialect: torch
    when: is_integer(x) and not to
    reason: Without a dtype argument, get_dtype_from_self promotes every integer to int64.
    docs: https://github.com/pytorch/pytorch/blob/main/aten/src/ATen/native/ReduceOpsUtils.h
    options: {dtype: dtype("int64")}
  - dialect: keras
    when: x.dtype.kind in "biu" and x.dtype.itemsize < 8
    reason: The op declares 32 bits for narrow integers, signed on torch, in Nansum.compute_output_spec.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/ops/numpy.py
    options:
      dtype: dtype("uint32" if x.dtype.kind == "u" and backend != "keras:torch" else "int32")
  - dialect: tensorflow
    when: is_half(x)
    reason: The NumPy-style function refers to numpy.nansum, whose accumulator has the result's dtype.
    docs: https://numpy.org/doc/stable/reference/generated/numpy.nansum.html
    options: {narrow: true}
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [torch, tensorflow, jax]}
