format: 1
op: prod
summary: The product over some axes, or over all. Integers are multiplied in 64 bits, unless a dtype is given.
draw:
  factors: {gives: [x]}
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  chosen-elements: {takes: [x], gives: [where]}
  initial-value: {takes: [x, where], gives: [initial]}
  widened: {flag: false, weights: [7, 1], trigger: true}
  wider-dtype: {takes: [widened, x], gives: [to]}
  spelling: {choice: [usual, other], weights: [2, 1], form: true}
terms: reduced(x, axis)
returns: to
accuracy:
  bound: >-
    n u times the result, and what underflow may lose, which holds for every order of multiplication. A partial
    product may overflow, though for halves not short of float32's range: the array API has special cases handled
    "as if the operation is implemented by successive application of multiply".
scale: own
signed_zeros: IEEE 754 gives a product the sign of its factors' product, in any order.
bindings:
  torch:
    - &jax-only
      when: where is not None or initial is not None
      absent: The function takes no mask and no initial value.
    - when: axis is None and not keepdims
      call: torch.prod(x, dtype=to)
    - when: axis is None or np.size(axis) != 1
      absent: torch.prod takes one dimension, or none and then no keepdim.
    - torch.prod(x, np.ravel(axis)[0], keepdim=keepdims, dtype=to)
  tensorflow:
    - *jax-only
    - when: to
      call: tf.experimental.numpy.prod(x, axis, to, keepdims)
    - tf.math.reduce_prod(x, axis, keepdims=keepdims)
  onnx:
    - *jax-only
    - when: to
      absent: There is no dtype argument.
    - when: axis in (None, [])
      call: >-
        ReduceProd(x, [] if spelling == "other" else None, keepdims=keepdims,
                   noop_with_empty_axes=1 if axis == [] else None)
    - when: opset < 11 and np.min(axis) < 0
      absent: Negative axes came with opset 11.
    - when: opset < 18
      call: ReduceProd(x, axes=list(np.ravel(axis)), keepdims=keepdims)
    - ReduceProd(x, list(np.ravel(axis)), keepdims=keepdims)
  keras:
    - *jax-only
    - ops.prod(x, axis, keepdims, to)
  jax: >-
    jnp.prod(x, axis, to, keepdims=keepdims, initial=initial, where=where,
             promote_integers=spelling != "other" or is_bool(x))
differences:
  - dialect: tensorflow
    when: is_integer(x)
    reason: The result has the dtype of the input.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/reduce_prod
    options: {dtype: x.dtype}
  - dialect: onnx
    when: is_integer(x)
    reason: The input and the result share the type parameter T.
    docs: https://onnx.ai/onnx/operators/onnx__ReduceProd.html
    options: {dtype: x.dtype}
  - dialect: torch
    when: is_integer(x) and not to
    reason: Without a dtype argument, get_dtype_from_self promotes every integer to int64.
    docs: https://github.com/pytorch/pytorch/blob/main/aten/src/ATen/native/ReduceOpsUtils.h
    options: {dtype: dtype("int64")}
  - dialect: keras
    when: x.dtype.kind in "biu" and x.dtype.itemsize < 8 and not to
    reason: The op declares 32 bits for narrow integers, signed on torch, in Prod.compute_output_spec.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/ops/numpy.py
    options:
      dtype: dtype("uint32" if x.dtype.kind == "u" and backend != "keras:torch" else "int32")
  - dialect: jax
    when: is_integer(x) and spelling == "other"
    reason: Without promote_integers, the result has the dtype of the input.
    docs: https://docs.jax.dev/en/latest/_autosummary/jax.numpy.prod.html
    options: {dtype: x.dtype}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [tensorflow, jax]}
