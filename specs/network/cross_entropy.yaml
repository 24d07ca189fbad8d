format: 1
op: cross_entropy
summary: Minus the log-softmax of (batch, class, ...) scores, at a target class or averaged by probabilities.
draw:
  reduction: {gives: [reduction]}
  soft: {flag: false, weights: [3, 1], trigger: true}
  from_logits: {flag: true, weights: [9, 1]}
  class-targets: {takes: [soft, from_logits], gives: [batch, classes, rest, x, weight, ignore_index, target]}
  probabilities:
    tensor: x
    shape: x.shape
    when: soft
    into: >-
      np.where(abs(probabilities) <= 1, abs(probabilities),
               np.where(probabilities == probabilities, 1 / abs(probabilities), 0.5))
  label_smoothing: {choice: [0.0, 0.125, 1.0], weights: [8, 2, 1], when: from_logits, else: 0.0}
  log_prob: {flag: false, weights: [4, 1], when: from_logits and not (soft or label_smoothing), else: false}
require:
  - batch * classes * prod(rest) <= 20_000
domain:
  - 0 <= label_smoothing <= 1
accuracy:
  bound: The roundings of x - max, of the exponentials, their sum and its logarithm, and those of the sums of losses.
scale: unit
gradient:
  when: from_logits   # a step leaves the distributions
  fixed: weight
  # Each row must be a probability distribution, or TensorFlow's gradient "will be incorrect":
  # https://www.tensorflow.org/api_docs/python/tf/nn/softmax_cross_entropy_with_logits
  into: {probabilities: "probabilities / probabilities.astype(float).sum(1, keepdims=True)"}
bindings:
  torch:
    - &logits
      when: not from_logits
      absent: Only Keras takes a predicted distribution.
    - when: log_prob
      absent: It gives the loss alone.
    - when: target is None
      call: F.cross_entropy(x, probabilities, weight, reduction=reduction, label_smoothing=label_smoothing)
    - >-
      F.cross_entropy(x, target.long(), weight,
                      ignore_index=-100 if ignore_index is None else ignore_index,
                      reduction=reduction, label_smoothing=label_smoothing)
  tensorflow:
    - *logits
    - when: weight is not None or ignore_index is not None or label_smoothing or log_prob or reduction != "none"
      absent: The losses of tf.nn give the plain loss of each sample.
    - when: target is None
      call: tf.nn.softmax_cross_entropy_with_logits(probabilities, x, axis=1)
    - tf.nn.sparse_softmax_cross_entropy_with_logits(target, tf.transpose(x, [0, *range(2, x.ndim), 1]))
  onnx:
    - *logits
    - when: target is None or label_smoothing
      absent: Each sample has one class.
    - >-
      SoftmaxCrossEntropyLoss(x, target, weight, ignore_index=ignore_index, reduction=reduction,
                              outputs=1 + log_prob)
  keras:
    - when: weight is not None or log_prob or reduction != "none"
      absent: Keras's functions give the unweighted loss of each sample.
    - when: (label_smoothing or ignore_index is not None) and (inference == "symbolic" or target is None)
      absent: Only the sparse loss function is called with these, and it is not documented to take symbolic tensors.
    - when: label_smoothing or ignore_index is not None
      call: >-
        keras.losses.sparse_categorical_crossentropy(
          target, ops.transpose(x, [0, *range(2, x.ndim), 1]), from_logits, ignore_index, -1, label_smoothing)
    - when: target is None
      call: ops.categorical_crossentropy(probabilities, x, from_logits, axis=1)
    - >-
      ops.sparse_categorical_crossentropy(target, ops.transpose(x, [0, *range(2, x.ndim), 1]), from_logits)
  jax: {absent: JAX has no losses.}
differences:
  - dialect: keras
    when: not from_logits
    reason: Probabilities are clipped by keras.config.epsilon().
    docs: https://github.com/keras-team/keras/tree/master/keras/src/backend
    options: {margin: 1e-7}
  - dialect: onnx
    when: reduction == "mean" and x.size == 0
    reason: The mean is that of ReduceMean, which leaves an empty set undefined.
    docs: https://onnx.ai/onnx/operators/onnx__ReduceMean.html
    undefined: true
  - dialect: tensorflow
    when: backend == "tensorflow:xla" and probabilities is not None
    reason: >-
      Each row of labels must be a probability distribution. For a row of zeros, or of numbers that are
      flushed to zero, XLA leaves out every term, even one that is NaN.
    docs: https://www.tensorflow.org/api_docs/python/tf/nn/softmax_cross_entropy_with_logits
    undefined: (probabilities.astype(float) < 2.0**-126).all(1) & ~np.isfinite(x).all(1)
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
invalid:
  target-out-of-range:
    takes: [target, x]
    # A compiled kernel cannot raise. XLA's gives NaN on purpose, as is documented for a GPU, in
    # tensorflow/compiler/tf2xla/kernels/softmax_op.cc. So does LiteRT's converter, in
    # tensorflow/compiler/mlir/tensorflow/transforms/lower_tf.td.
    unless: backend.startswith("tensorflow") and device != "cpu" or backend in ("tensorflow:xla", "litert")
  target-mismatch:
    when: target is not None and x.shape[0] > 1 and x.size > 0
    set: {target: "resized(target, replaced(target.shape, 0, x.shape[0] + 1))"}
    rejected_by: all
    early: all
