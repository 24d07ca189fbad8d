format: 1
op: cosine_similarity
summary: The dot product along an axis, of vectors that are each divided by their norm or by epsilon if that is larger.
draw:
  x: {tensor: float, rank: [1, 5]}
  broadcast: {flag: false, weights: [3, 1], trigger: true}
  other: {shape: [0, 5], broadcast: [x], when: broadcast, else: x.shape}
  y: {tensor: x, shape: other}
  common: {let: "broadcast_shapes(x.shape, y.shape)"}
  axis: {int: [-len(common), len(common) - 1], simplest: 0}
  epsilon: {choice: [1.0e-8, 1.0e-7, 0.0078125, 2.0], weights: [3, 3, 1, 1], trigger: false}
require:
  - prod(common) <= 80_000
terms: common[axis]
domain:
  - epsilon > 0
accuracy:
  bound: That of l2_normalize for each vector, carried through the sum of their products.
scale: unit
gradient:
  gain: 1   # x / |x| of one element is 1 - u once rounded
bindings:
  torch: F.cosine_similarity(x, y, axis, epsilon)
  tensorflow: {absent: tf.compat.v1.losses.cosine_distance takes vectors that are normalised already.}
  onnx: {absent: ONNX has no such operator.}
  keras:
    - when: inference == "symbolic"
      absent: Unlike keras.ops, a loss function is not documented to take symbolic tensors.
    - when: x.shape != y.shape or epsilon != 1e-7
      absent: It normalises each operand before they are broadcast, with keras.config.epsilon().
    - ops.negative(keras.losses.cosine_similarity(x, y, axis))   # a loss is the lower the better
  jax: {absent: It is in Optax.}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
invalid:
  no-broadcast: {takes: [y, x]}
  axis-out-of-range:
    set: {axis: "max(x.ndim, y.ndim)"}
    rejected_by: all
    early: all
