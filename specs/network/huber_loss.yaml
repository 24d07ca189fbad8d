format: 1
op: huber_loss
summary: Half the square of x - target up to a distance of delta, and linear beyond. If divided by delta, it is the smooth L1 loss.
draw:
  reduction: {gives: [reduction]}
  x: {tensor: float}
  target: {tensor: x, shape: x.shape}
  weighted: {flag: false, weights: [3, 1], trigger: true}
  weight: {tensor: x, shape: x.shape, when: weighted, seldom: np.isinf(weight)}
  delta: {choice: [1.0, 0.1, 2.5, 8.0], weights: [2, 1, 1, 1], trigger: false}
  smooth_l1: {flag: false, weights: [3, 1], form: true, when: not weighted, else: false}   # released case files have this name
  divided: {let: smooth_l1, default: smooth_l1}
domain:
  - weight is None or not divided
  - delta > 0
accuracy:
  bound: Ten roundings of each loss, and those of the sum.
bindings:
  torch:
    - when: divided
      call: F.smooth_l1_loss(x, target, reduction=reduction, beta=delta)
    - when: weight is None
      call: F.huber_loss(x, target, reduction, delta)
    - F.huber_loss(x, target, reduction, delta, weight)
  tensorflow:
    - &undivided
      when: divided and delta != 1
      absent: Only torch has the smooth L1 loss.
    - when: x.dtype != "float32"
      absent: It casts its operands to float32.
    - when: reduction == "mean" and x.size == 0
      absent: Its mean is a safe division, which makes zero of nothing.
    - >-
      tf.compat.v1.losses.huber_loss(
        target, x, 1.0 if weight is None else weight, delta, loss_collection=None,
        reduction={"none": "none", "sum": "weighted_sum", "mean": "weighted_sum_over_batch_size"}[reduction])
  onnx: {absent: ONNX has losses over classes only.}
  keras:
    - *undivided
    - when: inference == "symbolic"
      absent: Unlike keras.ops, a loss function is not documented to take symbolic tensors.
    - when: weight is not None or reduction == "sum"
      absent: keras.losses.huber takes the mean over the last axis, without weights.
    - when: reduction == "mean"
      call: keras.losses.huber(ops.ravel(target), ops.ravel(x), delta)
    - keras.losses.huber(ops.expand_dims(target, -1), ops.expand_dims(x, -1), delta)
  jax: {absent: JAX has no losses.}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
invalid:
  shape-mismatch:
    when: x.ndim > 0 and x.shape[-1] > 1 and x.size > 0
    set: {target: "resized(target, replaced(x.shape, -1, x.shape[-1] + 1))"}
    rejected_by: all
    early: all
  negative-delta:
    set: {delta: -1.0}
    rejected_by: [torch]
