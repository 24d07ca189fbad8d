format: 1
motifs:
  leaky_by_maximum:
    summary: Leaky ReLU as the larger of a tensor and a multiple of it.
    passes: {grappler: FindMulAndMaximum, litert: MatchLeakyRelu, openvino: LeakyReluFusion}
    inputs: {x: [b, n]}
    graph: maximum(x, multiply(x, 0.2))

  leaky_by_selection:
    summary: Leaky ReLU as a selection.
    passes: {litert: FuseLeakyReluConst, xla: HandleSelect}
    inputs: {x: [b, n]}
    graph: where(greater_equal(x, 0), x, multiply(x, 0.2))

  elu_by_selection:
    summary: ELU as a selection.
    passes: {litert: FuseEluConst}
    inputs: {x: [b, n]}
    graph: where(greater(x, 0), x, expm1(x))

  prelu_by_parts:
    summary: PReLU from its positive and its negative part.
    passes: {litert: MatchPRelu, openvino: PReluFusion}
    inputs: {x: [b, n]}
    weights: {slope: [n]}
    graph: add(relu(x), multiply(slope, relu(negative(x))))

  prelu_by_size:
    summary: PReLU from an absolute value.
    passes: {openvino: PReluFusionAbsSubMulMulAdd}
    inputs: {x: [b, n]}
    graph: add(relu(x), multiply(multiply(subtract(x, abs(x)), 0.25), 0.5))

  swish:
    summary: A tensor times its sigmoid.
    passes: {onnxruntime: QuickGeluFusion, grappler: FindSigmoidAndMul, openvino: SwishFusion}
    inputs: {x: [b, n]}
    graph: multiply(x, sigmoid(x))

  scaled_swish:
    summary: A tensor times the sigmoid of a multiple of it.
    passes: {onnxruntime: QuickGeluFusion, openvino: SwishFusion, grappler: FindSigmoidAndMul}
    inputs: {x: [b, n]}
    graph: multiply(x, sigmoid(multiply(x, 1.702)))

  swish_by_exp:
    summary: Swish as a quotient.
    passes: {openvino: SwishFusion}
    inputs: {x: [b, n]}
    graph: divide(x, add(exp(negative(x)), 1))

  sigmoid_by_exp:
    summary: The sigmoid as a quotient.
    passes: {litert: FuseSigmoid, xla: HandleDivide}
    inputs: {x: [b, n]}
    graph: divide(1, add(exp(negative(x)), 1))

  gated_unit:
    summary: One half of a tensor, times the swish of the other.
    passes: {onnxruntime: SwiGluFusion, openvino: GLUFusion}
    inputs: {x: [b, 2 * n]}
    graph: |
      gate, up = split(x, axis=-1, sections=2)
      multiply(multiply(gate, sigmoid(gate)), up)

  softplus_spelt:
    summary: The logarithm of one plus an exponential.
    passes: {openvino: SoftPlusFusion, grappler: convert_log1p}
    inputs: {x: [b, n]}
    graph: log(add(exp(x), 1))

  mish_spelt:
    summary: A tensor times the tanh of its softplus.
    passes: {openvino: SoftPlusToMishFusion, grappler: FindSoftplusAndTanhAndMul}
    inputs: {x: [b, n]}
    graph: multiply(x, tanh(softplus(x)))

  hard_sigmoid_spelt:
    summary: A shifted clamp, scaled.
    passes: {openvino: HSigmoidFusion}
    inputs: {x: [b, n]}
    graph: divide(clip(add(x, 3), 0, 6), 6)

  hard_swish_spelt:
    summary: A tensor times a shifted ReLU6.
    passes: {openvino: HSwishFusion, litert: MatchHardSwishPattern1}
    inputs: {x: [b, n]}
    graph: multiply(multiply(x, relu6(add(x, 3))), 1 / 6)

  hard_swish_by_minimum:
    summary: Hard swish from a ReLU and a minimum.
    passes: {openvino: HSwishFusion}
    inputs: {x: [b, n]}
    graph: divide(multiply(x, minimum(relu(add(x, 3)), 6)), 6)

  gelu_by_erf:
    summary: GELU from the error function.
    passes: {onnxruntime: GeluFusion, litert: MatchGelu, openvino: GeluFusion}
    inputs: {x: [b, n]}
    graph: multiply(multiply(x, 0.5), add(erf(divide(x, 2**0.5)), 1))

  gelu_by_erf_product:
    summary: GELU from the error function, with no division.
    passes: {litert: MatchGelu, grappler: FindMatMulBiasAddAndGelu, openvino: GeluFusion}
    inputs: {x: [b, n]}
    graph: multiply(multiply(x, 0.5), add(erf(multiply(x, 0.5**0.5)), 1))

  gelu_by_tanh:
    summary: The approximation of GELU by a tanh.
    passes: {onnxruntime: FastGeluFusion, litert: MatchGeluApproximate, openvino: GeluFusion}
    inputs: {x: [b, n]}
    graph: |
      inner = add(x, multiply(pow(x, 3), 0.044715))
      multiply(multiply(x, 0.5), add(tanh(multiply(inner, (2 / np.pi) ** 0.5)), 1))

  biased_gelu:
    summary: A bias and a GELU.
    passes: {onnxruntime: BiasGeluFusion}
    inputs: {x: [b, s, n]}
    weights: {bias: [n]}
    graph: gelu(add(x, bias))

  clamp_spelt:
    summary: A maximum and a minimum, which become a clamp.
    passes: {litert: MatchRelu1Pattern1, openvino: ClampFusion, xla: HandleMinimum}
    dtypes: real
    inputs: {x: [b, n]}
    graph: minimum(maximum(x, -1), 1)

  relu_then_minimum:
    summary: A ReLU with a ceiling.
    passes: {litert: MinimumOfReluAnd6ToRelu6, openvino: ClampFusion}
    dtypes: real
    inputs: {x: [b, n]}
    graph: minimum(relu(x), 6)

  relu_then_clip:
    summary: A ReLU that a clamp makes needless.
    passes: {onnxruntime: FuseReluClip}
    dtypes: real
    inputs: {x: [b, n]}
    graph: clip(relu(x), -1, 6)

  clipped_twice:
    summary: Two clamps in a row.
    passes: {xla: HandleClamp, openvino: EliminateClamp}
    dtypes: real
    inputs: {x: [b, n]}
    graph: clip(clip(x, -2, 3), 1, 6)

  sum_then_relu:
    summary: An activation that joins the arithmetic before it.
    passes: {litert: FuseBinaryWithActivation, openvino: FuseEltwiseAndSimple}
    dtypes: real
    inputs: {x: [b, n], y: [n]}
    graph: relu6(subtract(x, y))
