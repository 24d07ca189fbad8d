format: 1
op: betainc
summary: The regularised incomplete beta function of shapes a and b at x, and NaN outside [0, 1].
draw:
  a: {tensor: float, longest: 1100, seldom: a < 0}   # a negative argument gives only NaN
  stretched: {flag: false, weights: [3, 1], trigger: false}   # TensorFlow broadcasts only scalars
  others: {shape: [0, 6], broadcast: a}
  b: {tensor: a, shape: others if stretched or not others else a.shape, seldom: b < 0}
  # For large shapes the result is 0 or 1, unless x is within some standard deviations of the mean.
  place: {choice: [inside, near_mean, anywhere], weights: [4, 2, 1], trigger: false}
  deviations: {int: [-6, 6], when: place == "near_mean"}
  mean: {let: "1 / (1 + b / array(a, float))", when: place == "near_mean"}
  points: {shape: [0, 6], broadcast: [a, b]}
  x:
    tensor: a
    shape: mean.shape if place == "near_mean" else points if stretched or not (points and a.ndim) else a.shape
    into: >-
      x if place == "anywhere" else np.fmin(abs(x), 1 / abs(x)) if place == "inside" else
      mean * np.square(1 + deviations / 2 * (1 - mean) / np.sqrt(np.fmin(a, b) + 40.0))
require:   # each element takes a continued fraction
  - prod(broadcast_shapes(a.shape, b.shape, x.shape)) <= 1500
accuracy:
  bound: >-
    32 ulp, and 2 ulp of each term in exp(a log x + b log(1 - x) - log B(a, b)) until that has cost
    half the digits. A small result may lose five bits as 1 less the other tail.
scale: unit
gradient:
  fixed: [a, b]   # _BetaincGrad gives None for them, and JAX raises
bindings:
  torch: {absent: torch has no incomplete beta function.}
  tensorflow:
    - when: any(s != broadcast_shapes(a.shape, b.shape, x.shape) for s in (a.shape, b.shape, x.shape) if s)
      absent: The operands that are no scalars have one shape, as _BetaincGrad says and the kernel checks.
    - tf.math.betainc(a, b, x)
  onnx: {absent: ONNX has no incomplete beta function.}
  keras: {absent: keras.ops has no betainc.}
  jax: jax.scipy.special.betainc(a, b, x)
invalid:
  no-broadcast:
    when: a.ndim > 0 and a.shape[-1] > 1
    set: {x: "resized(x, a.shape[-1] + 1)"}
    rejected_by: all
    early: all
