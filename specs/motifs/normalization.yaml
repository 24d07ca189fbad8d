format: 1
motifs:
  layer_norm_spelt:
    summary: Layer normalisation without its scale and bias.
    passes: {openvino: MVNFusion, onnxruntime: LayerNormFusion}
    inputs: {x: [b, n]}
    graph: |
      centred = subtract(x, mean(x, axis=-1, keepdims=True))
      variance = mean(pow(centred, 2), axis=-1, keepdims=True)
      divide(centred, sqrt(add(variance, 1e-5)))

  layer_norm_affine:
    summary: Layer normalisation with its scale and bias.
    passes: {onnxruntime: LayerNormFusion, openvino: MVNFusion}
    inputs: {x: [b, s, n]}
    weights: {scale: [n], bias: [n]}
    graph: |
      centred = subtract(x, mean(x, axis=-1, keepdims=True))
      variance = mean(pow(centred, 2), axis=-1, keepdims=True)
      add(multiply(divide(centred, sqrt(add(variance, 1e-5))), scale), bias)

  layer_norm_by_moments:
    summary: Layer normalisation as Keras writes it.
    passes: {grappler: FindMklLayerNorm}
    inputs: {x: [b, s, n]}
    weights: {scale: [n], bias: [n]}
    graph: |
      centre = mean(x, axis=[-1], keepdims=True)
      variance = mean(squared_difference(x, centre), axis=[-1], keepdims=True)
      factor = multiply(rsqrt(add(variance, 1e-3)), scale)
      add(multiply(x, factor), subtract(bias, multiply(centre, factor)))

  rms_norm_spelt:
    summary: Normalisation by the root of the mean square.
    passes: {onnxruntime: SimplifiedLayerNormFusion, openvino: RMSFusion}
    inputs: {x: [b, s, n]}
    weights: {scale: [n]}
    graph: |
      size = sqrt(add(mean(pow(x, 2), axis=-1, keepdims=True), 1e-5))
      multiply(divide(x, size), scale)

  rms_norm_by_inverse:
    summary: The same, as a product with the inverse root.
    passes: {openvino: RMSFusion}
    inputs: {x: [b, s, n]}
    weights: {scale: [n]}
    graph: |
      size = sqrt(add(mean(pow(x, 2), axis=-1, keepdims=True), 1e-5))
      multiply(scale, multiply(x, divide(1, size)))

  skip_layer_norm:
    summary: A residual connection and a layer normalisation.
    passes: {onnxruntime: SkipLayerNormFusion}
    inputs: {x: [b, s, n], skip: [b, s, n]}
    weights: {scale: [n], bias: [n]}
    graph: layer_norm(add(x, skip), scale, bias, axis=-1)

  biased_skip_layer_norm:
    summary: A bias, a residual connection and a layer normalisation.
    passes: {onnxruntime: SkipLayerNormFusion}
    inputs: {x: [b, s, n], skip: [b, s, n]}
    weights: {shift: [n], scale: [n], bias: [n]}
    graph: layer_norm(add(add(x, shift), skip), scale, bias, axis=-1)

  unit_vectors:
    summary: Division by the Euclidean norm, as a product with an inverse root.
    passes: {litert: L2NormalizePattern1}
    inputs: {x: [b, n]}
    graph: multiply(x, rsqrt(sum(square(x), axis=-1, keepdims=True)))

  unit_vectors_floored:
    summary: The same, with a floor under the sum of squares.
    passes: {litert: L2NormalizePattern2}
    inputs: {x: [b, n]}
    graph: multiply(x, rsqrt(maximum(sum(square(x), axis=-1, keepdims=True), 1e-4)))

  unit_vectors_by_root:
    summary: Division by the Euclidean norm, with a little added to the sum of squares.
    passes: {openvino: NormalizeL2Fusion, litert: L2NormalizePattern3}
    inputs: {x: [b, n]}
    graph: divide(x, sqrt(add(sum(pow(x, 2), axis=-1, keepdims=True), 1e-4)))

  softmax_spelt:
    summary: Softmax from its definition.
    passes: {openvino: SoftmaxFusion, litert: OptimizeToSoftmax}
    inputs: {x: [b, n]}
    graph: |
      e = exp(x)
      divide(e, sum(e, axis=-1, keepdims=True))

  softmax_shifted:
    summary: Softmax with the largest element taken off first.
    passes:
      openvino: SoftmaxFusion
      litert: FoldNormalizationIntoSoftmax
      inductor: prepare_softmax_pattern
    inputs: {x: [b, n]}
    graph: |
      e = exp(subtract(x, max(x, axis=-1, keepdims=True)))
      divide(e, sum(e, axis=-1, keepdims=True))

  shift_before_softmax:
    summary: A shift that softmax makes needless.
    passes: {litert: FoldNormalizationIntoSoftmax}
    inputs: {x: [b, n]}
    graph: softmax(subtract(x, max(x, axis=-1, keepdims=True)), axis=-1)

  log_of_softmax:
    summary: The logarithm of a softmax, which becomes one op.
    passes: {grappler: convert_log_softmax, litert: FuseLogSoftmax}
    inputs: {x: [b, n]}
    graph: log(softmax(x, axis=-1))

  scaled_softmax:
    summary: A softmax with a temperature.
    passes:
      inductor: mul_softmax_pattern
      litert: FuseMulIntoSoftmax
      onnxruntime: BiasSoftmaxFusion
    inputs: {x: [b, n]}
    graph: softmax(multiply(x, 3), axis=-1)

  scaled_and_shifted:
    summary: A scaled tensor minus its largest element.
    passes: {inductor: mul_softmax_pattern}
    dtypes: real
    inputs: {x: [b, n], scale: [b, 1]}
    graph: |
      scaled = multiply(x, scale)
      subtract(scaled, max(scaled, axis=-1, keepdims=True))

  largest_of_softmax:
    summary: A softmax that the position of the largest element makes needless.
    passes: {litert: RemoveSoftmaxOpBefore, grappler: optimize_max_or_min_of_monotonic}
    inputs: {x: [b, n]}
    graph: argmax(softmax(x, axis=-1), axis=-1)
