format: 1
op: quantile
summary: >-
  The value below which a share q of the elements lies, over some axes or over all. It is NaN if there is
  one, unless those are skipped. A vector q gives the result a first axis.
draw:
  skip_nan: {flag: false, weights: [3, 1]}
  gaps: {choice: [some, most], when: skip_nan, trigger: false}
  x:
    tensor: real
    mostly: [float32, float64]
    into: >-
      x if not (skip_nan and is_float(x))
      else np.where((2 < x) & (x < 4) if gaps == "some" else np.isfinite(x) & (abs(x) > 0.5), np.nan, x)
  reduced-axes: {takes: [x], gives: [axis, keepdims]}
  method: {choice: [linear, lower, higher, midpoint, nearest, inverted_cdf], weights: [5, 1, 1, 1, 1, 1]}
  several: {flag: false, trigger: true}
  count: {size: [0, 33], usually: [1, 4], when: several}
  grid: {choice: [4, 20, 1000003], trigger: false}   # quartiles often fall on an element, or half way
  precision: {let: 'dtype("float64" if x.itemsize == 8 else "float32")'}
  q:
    tensor: precision
    shape: "[count] if several else []"
    between: [-0.1, 1.1]
    into: abs(np.rint(q.clip(0, 1).astype(float) * grid)) / grid
  weights: {tensor: int32, shape: x.shape, between: [1, 3], when: method == "inverted_cdf", optional: true}
  as_number: {flag: false, when: not several, else: false, form: true}
require:
  - reduced(x, axis) > 0   # an empty set has no quantile
  - x.size * (count or 1) <= 300_000
domain:
  - ((q >= 0) & (q <= 1)).all()
accuracy:
  bound: >-
    The position q (n - 1) may be rounded, to no less than float32. An element that is picked is exact, and a
    point between a and b is within four roundings of |a| + |b|, as a + (b - a) f and a (1 - f) + b f are.
gradient: {picks: true, fixed: q}
large: {short: count}
bindings:
  torch:
    - &no-cdf
      when: method == "inverted_cdf"
      absent: Only JAX has this method.
    - when: axis is not None and np.size(axis) != 1
      absent: torch.quantile takes one dimension, or none.
    - when: as_number
      call: >-
        (torch.nanquantile if skip_nan else torch.quantile)(
          x, item(q), None if axis is None else np.ravel(axis)[0], keepdims, interpolation=method)
    - >-
      (torch.nanquantile if skip_nan else torch.quantile)(
        x, q, None if axis is None else np.ravel(axis)[0], keepdims, interpolation=method)
  tensorflow: {absent: The percentile is in TensorFlow Probability.}
  onnx: {absent: ONNX has no quantile.}
  keras:
    - *no-cdf
    - when: as_number
      call: (ops.nanquantile if skip_nan else ops.quantile)(x, item(q), axis, method, keepdims)
    - (ops.nanquantile if skip_nan else ops.quantile)(x, q, axis, method, keepdims)
  jax:
    - when: as_number and weights is None
      call: >-
        (jnp.nanquantile if skip_nan else jnp.quantile)(
          x, item(q), tuple(axis) if np.ndim(axis) else axis, method=method, keepdims=keepdims)
    - >-
      (jnp.nanquantile if skip_nan else jnp.quantile)(
        x, q, tuple(axis) if np.ndim(axis) else axis, method=method, keepdims=keepdims, weights=weights)
differences:
  - dialect: keras
    when: x.dtype.kind in "biu" and x.dtype.itemsize < 8
    reason: The op declares float32 for integers of up to 32 bits, in Quantile.compute_output_spec.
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
  - frameworks: [jax, keras]
    kind: value
    trigger: method=nearest
    reason: The docs do not say which of two equally near elements is taken. NumPy and torch take the even position.
invalid:
  axis-out-of-range: {takes: [axis, x]}
  repeated-axis: {takes: [axis], rejected_by: [jax]}
  q-out-of-range:
    when: q.size > 0 and x.size > 0
    set: {q: "np.full_like(q, 1.5)"}
    rejected_by: [torch]   # JAX and Keras state the range, and promise no check
  q-is-a-matrix:
    when: q.ndim == 1
    set: {q: "q[None]"}
    rejected_by: [torch, jax]
    early: all
