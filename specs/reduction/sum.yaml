format: 1
op: sum
summary: The sum over some axes, or over all. Integers are added in 64 bits, unless a dtype is given.
draw:
  x: {tensor: any}
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  chosen-elements: {takes: [x], gives: [where]}
  initial-value: {takes: [x, where], gives: [initial]}
  widened: {flag: false, weights: [7, 1], trigger: true}
  wider-dtype: {takes: [widened, x], gives: [to]}
  spelling: {choice: [usual, other], weights: [2, 1], form: true}
terms: reduced(x, axis)
returns: to
accuracy:
  bound: (n + 1) u times the sum of absolute values, which holds for every order of summation.
bindings:
  torch:
    - &jax-only
      when: where is not None or initial is not None
      absent: The function takes no mask and no initial value.
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - torch.sum(x, axis, keepdim=keepdims, dtype=to)
  tensorflow:
    - *jax-only
    - when: to
      call: tf.experimental.numpy.sum(x, axis, to, keepdims)
    - tf.math.reduce_sum(x, axis, keepdims=keepdims)
  onnx:
    - *jax-only
    - &no-dtype
      when: to
      absent: There is no dtype argument.
    - when: axis in (None, [])
      call: >-
        ReduceSum(x, [] if spelling == "other" else None, keepdims=keepdims,
                  noop_with_empty_axes=1 if axis == [] else None)
    - when: opset < 11 and np.min(axis) < 0
      absent: Negative axes came with opset 11.
    - when: opset < 13
      call: ReduceSum(x, axes=list(np.ravel(axis)), keepdims=keepdims)
    - ReduceSum(x, list(np.ravel(axis)), keepdims=keepdims)
  keras:
    - *jax-only
    - *no-dtype
    - ops.sum(x, axis, keepdims)
  jax: >-
    jnp.sum(x, axis, to, keepdims=keepdims, initial=initial, where=where,
            promote_integers=spelling != "other" or is_bool(x))
  caffe2:
    - *jax-only
    - *no-dtype
    - when: axis == []
      absent: An empty list of axes means all of them.
    - ReduceSum(x, axes=None if axis is None else list(np.ravel(axis)), keepdims=keepdims)
differences:
  - dialect: tensorflow
    when: is_integer(x)
    reason: The result has the dtype of the input.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/reduce_sum
    options: {dtype: x.dtype}
  - dialect: onnx
    when: is_integer(x)
    reason: The input and the result share the type parameter T.
    docs: https://onnx.ai/onnx/operators/onnx__ReduceSum.html
    options: {dtype: x.dtype}
  - dialect: torch
    when: is_integer(x) and not to
    reason: Without a dtype argument, integers may be promoted to int64.
    docs: https://docs.pytorch.org/docs/stable/generated/torch.sum.html
    options: {dtype: dtype("int64")}
  - dialect: keras
    when: x.dtype.kind in "biu" and x.dtype.itemsize < 8
    reason: The op declares 32 bits for narrow integers, signed on torch, in Sum.compute_output_spec.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/ops/numpy.py
    options:
      dtype: dtype("uint32" if x.dtype.kind == "u" and backend != "keras:torch" else "int32")
  - dialect: caffe2
    when: is_integer(x)
    reason: The result has the type of the input.
    docs: https://github.com/pytorch/pytorch/blob/v1.10.2/caffe2/operators/reduce_ops.cc
    options: {dtype: x.dtype}
  - dialect: jax
    when: is_integer(x) and spelling == "other"
    reason: Without promote_integers, the result has the dtype of the input.
    docs: https://docs.jax.dev/en/latest/_autosummary/jax.numpy.sum.html
    options: {dtype: x.dtype}
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [torch, tensorflow, jax]}
