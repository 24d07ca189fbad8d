format: 1
op: l2_normalize
summary: Divide by the Euclidean norm over some axes, or by epsilon if that is larger. With ord 1, by the sum of sizes.
draw:
  x: {tensor: [float, complex], mostly: float, rank: [1, 5]}
  axes: {axes: x, count: [1, 5]}
  several: {flag: false, weights: [3, 1], trigger: true}
  axis: {let: "axes if several else axes[0]"}
  ord: {choice: [2, 1], weights: [3, 1]}
  tiny_epsilon: {flag: false, weights: [2, 1], trigger: true}   # as torch's default is
  power: {int: [-20, 2], simplest: -7}
  epsilon: {let: "2.0**(-40 if tiny_epsilon else power)"}
terms: reduced(x, axis)
domain:
  - ord in (1, 2)
  - epsilon >= 0
accuracy:
  bound: >-
    That of a sum of powers, carried through a root and a division. Squares that leave the range are no
    excuse, since scaling avoids them, as in BLAS's nrm2.
gradient:
  gain: 1   # x / |x| of one element is 1 - u once rounded
bindings:
  torch: F.normalize(x, ord, axis, epsilon)
  tensorflow:
    - when: ord == 1 and (np.ndim(axis) or not (np.abs(x.astype("complex128")).sum(axis) >= epsilon).all())
      absent: tf.linalg.normalize has no epsilon, and takes two axes for a matrix.
    - when: ord == 1
      call: tf.linalg.normalize(x, 1, axis)[0]
    - tf.math.l2_normalize(x, axis, epsilon**2)
  onnx:
    - when: np.ndim(axis)
      absent: LpNormalization takes one axis.
    - LpNormalization(x, axis=axis, p=ord)
  keras: ops.normalize(x, axis, ord, epsilon)
  jax: {absent: "JAX has the norm, and no op that divides by it."}
differences:
  - dialect: onnx
    reason: There is no epsilon. Where the norm is zero, so is the output.
    docs: https://onnx.ai/onnx/operators/onnx__LpNormalization.html
    options: {floored: false}
conventions:
  - frameworks: tensorflow
    kind: value
    trigger: magnitude
    reason: The docs give the formula, which squares the values as they are.
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
invalid:
  axis-out-of-range: {takes: [axis, x]}
