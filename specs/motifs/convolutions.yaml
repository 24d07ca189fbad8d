format: 1
motifs:
  conv_then_offset:
    summary: A convolution and an offset for each channel.
    passes: {onnxruntime: ConvAddFusion, openvino: FuseConvolutionAndBias}
    inputs: {x: [b, c, 4, 5]}
    weights: {w: [f, c, 2, 3], shift: [f, 1, 1]}
    graph: add(conv2d(x, w), shift)

  conv_then_factor:
    summary: A convolution with a bias, and a factor for each channel.
    passes:
      onnxruntime: ConvMulFusion
      openvino: ConvolutionMultiplyFusion
      xla: TryToReorderConvAddMultiply
    inputs: {x: [b, c, 4, 5]}
    weights: {w: [f, c, 2, 3], bias: [f], scale: [f, 1, 1]}
    graph: multiply(conv2d(x, w, bias), scale)

  factor_then_conv:
    summary: A factor that moves into the weights of the convolution after it.
    passes:
      grappler: fold_multiply_into_conv
      openvino: MultiplyConvolutionFusion
      litert: FuseBinaryOpToFollowingAffineOp
    inputs: {x: [b, c, 4, 5]}
    weights: {w: [f, c, 3, 3]}
    graph: conv2d(multiply(x, 3), w, padding="same_upper")

  conv_then_batch_norm:
    summary: A convolution and a batch normalisation.
    passes:
      onnxruntime: ConvBNFusion
      grappler: FindConv2DWithBatchNorm
      openvino: BatchNormDecomposition
    inputs: {x: [b, c, 4, 5]}
    weights: {w: [f, c, 2, 3], centre: [f], variance: {shape: [f], positive: true}, scale: [f], bias: [f]}
    graph: batch_norm(conv2d(x, w), centre, variance, scale, bias)

  conv_then_clamp:
    summary: A convolution with an activation.
    passes: {onnxruntime: ConvActivationFusion, openvino: FuseConvolutionAndSimpleOperation}
    inputs: {x: [b, c, 4, 5]}
    weights: {w: [f, c, 2, 3], bias: [f]}
    graph: clip(conv2d(x, w, bias), -1, 6)

  conv_with_residual:
    summary: A convolution, a residual connection and an activation.
    passes:
      onnxruntime: ConvAddActivationFusion, NchwcTransformer
      grappler: FindContractionWithBiasAddAndAdd
      openvino: FuseConvolutionSumAndConvolutionSumActivation
    inputs: {x: [b, c, 4, 5], skip: [b, f, 4, 5]}
    weights: {w: [f, c, 1, 1], bias: [f]}
    graph: relu(add(conv2d(x, w, bias), skip))

  padded_conv:
    summary: Padding that joins the convolution after it.
    passes:
      onnxruntime: Pad_Fusion
      openvino: PadFusion
      xla: FoldConvInputPad
      litert: FuseSamePaddingConv2D
    inputs: {x: [b, c, 4, 5]}
    weights: {w: [f, c, 3, 3]}
    graph: conv2d(pad(x, before=[0, 0, 1, 1], after=[0, 0, 1, 1], value=0), w)

  padded_pool:
    summary: Padding that joins the pooling after it.
    passes: {onnxruntime: Pad_Fusion, openvino: PadFusion, xla: HandleReduceWindow}
    inputs: {x: [b, c, 4, 5]}
    graph: avg_pool2d(pad(x, before=[0, 0, 1, 1], after=[0, 0, 1, 1], value=0), kernel=[2, 2], strides=[1, 1])

  pool_then_relu:
    summary: Pooling with an activation.
    passes: {litert: FuseActivationFuncWithMaxPool, grappler: optimize_max_or_min_of_monotonic}
    inputs: {x: [b, c, 4, 5]}
    graph: relu(max_pool2d(negative(x), kernel=[2, 2], strides=[1, 1]))

  channels_last_factor:
    summary: A convolution on channels-last images, and a factor.
    passes:
      litert: FuseMulOrDivWithConv
      grappler: MulConvPushDown
      onnxruntime: TransposeOptimizer
    inputs: {x: [b, 4, 5, c]}
    weights: {w: [f, c, 2, 3]}
    graph: |
      first = permute_dims(x, axes=[0, 3, 1, 2])
      last = permute_dims(conv2d(first, w), axes=[0, 2, 3, 1])
      multiply(last, 3)

  channels_last_offset:
    summary: A convolution on channels-last images, an offset and an activation.
    passes:
      litert: FuseBinaryOpWithConv, FuseActivationFuncWithConv
      grappler: FindContractionWithBias
    inputs: {x: [b, 4, 5, c]}
    weights: {w: [f, c, 2, 3], shift: [f]}
    graph: |
      first = permute_dims(x, axes=[0, 3, 1, 2])
      last = permute_dims(conv2d(first, w), axes=[0, 2, 3, 1])
      relu(add(last, shift))

  depthwise_factor:
    summary: A depthwise convolution on channels-last images, and a factor for each channel.
    passes: {litert: FuseMulOrDivWithDepthwiseConv, openvino: GroupConvolutionMultiplyFusion}
    inputs: {x: [b, 4, 5, c]}
    weights: {w: [c, 1, 2, 3], scale: [c]}
    graph: |
      first = permute_dims(x, axes=[0, 3, 1, 2])
      last = permute_dims(depthwise_conv2d(first, w), axes=[0, 2, 3, 1])
      multiply(last, scale)

  transposed_conv_factor:
    summary: A transposed convolution and a factor.
    passes: {litert: FuseMulOrDivWithTransposeConv, openvino: ConvolutionBackpropDataMultiplyFusion}
    inputs: {x: [b, c, 2, 3]}
    weights: {w: [c, f, 2, 2]}
    graph: multiply(conv_transpose2d(x, w), 3)
