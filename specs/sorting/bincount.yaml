format: 1
op: bincount
summary: How often each number from 0 to the largest occurs in a vector or in each row, or whether, or the sum of its weights.
draw:
  bins: {size: [1, 4100], usually: [1, 9]}
  batched: {flag: false, weights: [4, 1], trigger: true}
  rows: {size: [1, 9], usually: [1, 3], when: batched}
  n: {size: [0, 70_001], usually: [1, 9]}
  x:
    tensor: integer
    mostly: [int32, int64]
    shape: "[rows, n] if batched else [n]"
    into: x.astype("int64") % min(bins, np.iinfo(x.dtype).max + 1)
    opaque: true
    sizing: true
  weighted: {flag: false, trigger: true}
  weights: {tensor: [float32, float64, float16, int32, int64], shape: x.shape, when: weighted}
  padded: {flag: false, trigger: true}
  minlength: {int: [0, 20], when: padded, else: 0}
  capped: {flag: false, weights: [4, 1], trigger: true}
  maxlength: {int: [minlength, minlength + 9], when: capped}
  binary: {flag: false, weights: [4, 1], when: weights is None, else: false}
  narrow: {flag: false, form: true}   # counts of 32 bits
require:
  - (rows or 1) * n <= 70_001
domain:
  - maxlength is None or maxlength >= minlength
terms: x.shape[-1]
returns: dtype("int64" if weights is None or x.size == 0 else "float64")   # as in NumPy
accuracy:
  bound: (n + 1) u times the sum of absolute values, which holds for every order of summation.
bindings:
  torch:
    - when: x.ndim > 1 or binary or maxlength is not None
      absent: torch.bincount counts all elements of one vector.
    - torch.bincount(x, weights, minlength)
  tensorflow:
    - when: weights is None
      call: >-
        tf.math.bincount(x, None, minlength or None, maxlength, tf.int32 if narrow else tf.int64,
                         axis=-1 if x.ndim > 1 else None, binary_output=binary)
    - tf.math.bincount(x, weights, minlength or None, maxlength, axis=-1 if x.ndim > 1 else None)
  onnx: {absent: ONNX has no operator that counts by bins.}
  keras:
    - when: x.ndim > 1 or binary or maxlength is not None
      absent: ops.bincount counts all elements of a tensor that "must be of dimension 1".
    - ops.bincount(x, weights, minlength)
  jax:
    - when: x.ndim > 1 or binary
      absent: jnp.bincount counts the elements of one vector.
    - when: eager and maxlength is None
      call: jnp.bincount(x, weights, minlength)
    - jnp.bincount(x, weights, length=len(np.bincount(np.intp(x), minlength=minlength)[:maxlength]))
differences:
  - dialect: torch
    when: weights is not None and x.size > 0 and weights.dtype == dtype("float32")
    reason: float32 weights give float32 sums, as in the example.
    docs: https://docs.pytorch.org/docs/stable/generated/torch.bincount.html
    returns: weights.dtype
    options: {dtype: weights.dtype}
  - dialect: tensorflow
    when: weights is not None
    reason: The result has the dtype of the weights.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/bincount
    returns: weights.dtype
    options: {dtype: weights.dtype}
  - dialect: tensorflow
    when: weights is None and narrow
    reason: The counts are int32 by default.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/bincount
    returns: dtype("int32")
    options: {dtype: dtype("int32")}
  - dialect: keras
    reason: >-
      The op declares int32 counts, and for weights the promoted dtype of both operands. That of uint64
      and a signed integer is float32.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/ops/numpy.py
    returns: &promoted >-
      dtype("int32") if weights is None else weights.dtype if is_float(weights) else
      dtype("float32") if x.dtype == dtype("uint64") else np.result_type(x, weights)
    options: {dtype: *promoted}
  - dialect: jax
    when: weights is not None
    reason: The result has the dtype of the weights, as in the example.
    docs: https://docs.jax.dev/en/latest/_autosummary/jax.numpy.bincount.html
    returns: weights.dtype
    options: {dtype: weights.dtype}
invalid:
  negative-element:
    when: x.ndim == 1 and x.size > 0 and maxlength is None and x.dtype.kind == "i"
    set: {x: "np.append(x[1:], x.dtype.type(-1))"}
    # torch checks on a GPU too, in aten/src/ATen/native/cuda/SummaryOps.cu, and TensorFlow promises an
    # error with no word of a device: https://www.tensorflow.org/api_docs/python/tf/math/bincount.
    rejected_by: [torch, tensorflow]   # JAX clips
    unless: backend == "tensorflow:xla"   # a compiled kernel cannot raise
  surplus-weight:
    when: weights is not None and x.ndim == 1 and x.size > 0
    set: {weights: "resized(weights, x.size + 1)"}
    rejected_by: all
    early: [jax]
