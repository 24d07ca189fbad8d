format: 1
op: layer_norm
summary: Standardise over an axis and all later ones, then scale and shift.
draw:
  x: {tensor: float, rank: [1, 4]}
  axis: {axis: x}
  scale: {tensor: x, shape: "x.shape[axis:]"}
  bias: {tensor: x, shape: "x.shape[axis:]", optional: true}
  power: {int: [-20, -3], simplest: -17}
  epsilon: {let: 2.0**power}   # exact in the float32 attribute of ONNX
require:   # nothing has no mean
  - scale.size > 0
accuracy:
  bound: That of a two-pass or updating variance, carried through the scaling.
bindings:
  torch: F.layer_norm(x, x.shape[axis:], scale, bias, epsilon)
  tensorflow: {absent: "Layer normalisation is a Keras layer, not a TensorFlow op."}
  onnx: LayerNormalization(x, scale, bias, axis=axis, epsilon=epsilon)
  keras: ops.layer_normalization(x, scale, bias, list(range(axis % x.ndim, x.ndim)), epsilon)
  jax: {absent: jax.nn.standardize has no scale or bias.}
differences:
  - dialect: onnx
    when: x.dtype == "float64"
    reason: With the default stash_type, the standardisation is computed in float32.
    docs: https://onnx.ai/onnx/operators/onnx__LayerNormalization.html
    options: {statistics: dtype("float32")}
invalid:
  scale-mismatch:
    when: x.shape[-1] > 1
    set: {scale: "resized(scale, replaced(scale.shape, -1, x.shape[-1] + 1))"}
    rejected_by: all
    early: all
