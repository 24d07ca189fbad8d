format: 1
op: sum
summary: The sum over some axes, or over all. Integers are added in 64 bits.
draw:
  x: {tensor: any}
  axis: {axes: x, optional: true}
  keepdims: {flag: false}
accuracy:
  bound: (n + 1) u times the sum of absolute values, which holds for every order of summation.
bindings:
  torch:
    - when: axis == []
      absent: An empty list of dimensions means all of them.
    - torch.sum(x, axis, keepdim=keepdims)
  tensorflow: tf.math.reduce_sum(x, axis, keepdims=keepdims)
  onnx:
    - when: axis == []
      call: ReduceSum(x, keepdims=keepdims, noop_with_empty_axes=1)
    - ReduceSum(x, axis, keepdims=keepdims)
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
    when: is_integer(x)
    reason: Without a dtype argument, integers may be promoted to int64.
    docs: https://docs.pytorch.org/docs/stable/generated/torch.sum.html
    options: {dtype: dtype("int64")}
