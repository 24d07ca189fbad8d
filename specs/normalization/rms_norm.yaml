format: 1
op: rms_norm
summary: Divide by the root mean square over an axis and all later ones, then scale.
draw:
  x: {tensor: float, rank: [1, 5]}
  axis: {axis: x}
  scaling: {choice: [full, none, broadcast], weights: [5, 1, 1], trigger: true}
  kept: {ints: [0, 1], length: x.ndim}
  scale:
    tensor: x
    shape: '[n if k or scaling == "full" else 1 for n, k in zip(x.shape[axis:], kept)]'
    when: scaling != "none"
  guard: {choice: [small, tiny, machine], weights: [6, 1, 1], trigger: true}
  power: {int: [-20, -3], simplest: -17}
  epsilon:   # a power of two, which is exact in the float32 attribute of ONNX
    let: 2.0**(power if guard == "small" else -40 if guard == "tiny" else -52 if x.dtype == "float64" else -23)
  wide_stash: {flag: false, form: true, when: x.dtype == "float64", else: false}
require:   # an empty set has no mean
  - prod(x.shape[axis:]) > 0
terms: prod(x.shape[axis:])
domain:
  - epsilon >= 0
accuracy:
  bound: That of a sum of squares in float32 at least, carried through the root and the scaling.
bindings:
  torch:
    - &broadcast
      when: scale is not None and scale.shape != x.shape[axis:]
      absent: Only ONNX documents a scale that is broadcast.
    - when: epsilon == 2.0**(-52 if x.dtype == "float64" else -23)   # the default
      call: F.rms_norm(x, x.shape[axis:], scale)
    - F.rms_norm(x, x.shape[axis:], scale, epsilon)
  tensorflow: {absent: "RMS normalisation is a Keras layer, not a TensorFlow op."}
  onnx:
    - when: scale is None
      absent: The scale is required.
    - RMSNormalization(x, scale, axis=axis, epsilon=epsilon, stash_type=11 if wide_stash else None)
  keras:
    - *broadcast
    - ops.rms_normalization(x, scale, list(range(axis % x.ndim, x.ndim)), epsilon)
  jax: {absent: RMS normalisation is in Flax.}
differences:
  - dialect: onnx
    when: x.dtype == "float64" and not wide_stash
    reason: With the default stash_type, the standardisation is computed in float32.
    docs: https://onnx.ai/onnx/operators/onnx__RMSNormalization.html
    options: {statistics: dtype("float32")}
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
