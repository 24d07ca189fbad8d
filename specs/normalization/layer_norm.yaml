format: 1
op: layer_norm
summary: Standardise over an axis and all later ones, then scale and shift.
draw:
  x: {tensor: float, rank: [1, 5]}
  axis: {axis: x}
  turn: {int: [0, 5]}   # few frameworks have each of the next four
  with_moments: {flag: false, when: turn == 1, else: false}
  broadcast: {flag: false, when: turn == 2, else: false, trigger: true}
  unscaled: {flag: false, when: turn > 3, else: false, trigger: true}
  kept: {ints: [0, 1], length: x.ndim}
  weights: {let: "[n if k else 1 for n, k in zip(x.shape, kept)] if broadcast else x.shape[axis:]"}
  mixed: {flag: false, weights: [2, 1], when: turn == 3 and is_half(x), else: false, trigger: true}
  stored: {let: dtype("float32") if mixed else x.dtype}
  scale: {tensor: stored, shape: weights, when: not unscaled}
  bias: {tensor: stored, shape: weights, optional: true}
  small-epsilon: {gives: [epsilon]}
require:   # an empty set has no mean
  - prod(x.shape[axis:]) > 0
terms: prod(x.shape[axis:])
domain:
  - epsilon >= 0
  - bias is None or bias.shape == (x.shape[axis:] if scale is None else scale.shape)
returns: '[x.dtype, dtype("float32"), dtype("float32")] if with_moments else x.dtype'
accuracy:
  bound: That of a two-pass or updating variance in float32 at least, carried through the scaling.
scale: unit
gradient:
  # Only ONNX returns the moments and broadcasts the scale, and it has no derivatives.
  when: not with_moments and (scale is None or scale.shape == x.shape[axis:])
bindings:
  torch:
    - &onnx-only
      when: with_moments or scale is not None and scale.shape != x.shape[axis:]
      absent: Only ONNX returns the moments, and broadcasts scale and bias.
    - F.layer_norm(x, x.shape[axis:], scale, bias, epsilon)
  tensorflow: {absent: "Layer normalisation is a Keras layer, not a TensorFlow op."}
  onnx:
    - when: scale is None
      absent: The scale is required.
    - when: scale.dtype != x.dtype
      absent: Scale and bias have the type of x.
    - LayerNormalization(x, scale, bias, axis=axis, epsilon=epsilon, outputs=3 if with_moments else 1)
  keras:
    - *onnx-only
    - ops.layer_normalization(x, scale, bias, list(range(axis % x.ndim, x.ndim)), epsilon)
  jax:
    - when: scale is not None or bias is not None
      absent: jax.nn.standardize has no scale or bias.
    - jax.nn.standardize(x, tuple(range(axis % x.ndim, x.ndim)), epsilon=epsilon, algorithm="stable")
differences:
  - dialect: onnx
    when: x.dtype == "float64"
    reason: With the default stash_type, the standardisation is computed in float32.
    docs: https://onnx.ai/onnx/operators/onnx__LayerNormalization.html
    options: {statistics: dtype("float32")}
  - dialect: jax
    when: is_half(x)
    reason: The stable algorithm is the formula mean((x - mean(x))^2), whose steps have the dtype of x.
    docs: https://docs.jax.dev/en/latest/_autosummary/jax.nn.standardize.html
    options: {stepwise: true}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
  - frameworks: [onnxruntime, openvino]
    kind: value
    trigger: magnitude
    reason: ONNX's equations square the values as they are, in the dtype that stash_type names.
invalid:
  scale-mismatch: {takes: [scale, x]}
