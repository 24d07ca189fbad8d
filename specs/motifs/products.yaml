format: 1
motifs:
  transposed_left:
    summary: A transposed matrix times another.
    passes:
      onnxruntime: MatmulTransposeFusion
      grappler: fold_transpose_into_matmul
      xla: transpose-folding
      litert: FuseTransposeIntoBatchMatMulLHS
      openvino: TransposeMatMul
    dtypes: real
    inputs: {x: [k, m], y: [k, n]}
    graph: matmul(permute_dims(x, axes=[1, 0]), y)

  transposed_right:
    summary: A matrix times a transposed one, in batches.
    passes:
      onnxruntime: MatmulTransposeFusion
      grappler: fold_transpose_into_matmul
      xla: RemoveTransposesFromDotOperands
      litert: FuseTransposeIntoBatchMatMulRHS
      openvino: TransposeMatMul
    dtypes: real
    inputs: {x: [b, m, k], y: [b, n, k]}
    graph: matmul(x, permute_dims(y, axes=[0, 2, 1]))

  transposed_batch:
    summary: A product whose batch axis is moved first.
    passes: {onnxruntime: MatmulTransposeFusion, xla: RemoveTransposesFromDotOperands}
    inputs: {x: [m, b, k], y: [b, k, n]}
    graph: matmul(permute_dims(x, axes=[1, 0, 2]), y)

  transposed_product:
    summary: A product that is transposed afterwards.
    passes: {litert: FuseTransposeAfterBatchMatmul, xla: HandleTranspose, openvino: TransposeMatMul}
    dtypes: real
    inputs: {x: [b, m, k], y: [b, k, n]}
    graph: permute_dims(matmul(x, y), axes=[0, 2, 1])

  transposed_gemm:
    summary: A transposed operand of a general matrix product, and a sum after it.
    passes: {onnxruntime: "GemmTransposeFusion, GemmSumFusion"}
    inputs: {x: [k, m], z: [m, n]}
    weights: {w: [k, n]}
    graph: add(gemm(permute_dims(x, axes=[1, 0]), w), z, variadic=True)

  linear:
    summary: A layer with weights and a bias.
    passes:
      onnxruntime: MatMulAddFusion
      grappler: FindContractionWithBias
      litert: FuseFullyConnectedAndAdd
      inductor: addmm
      openvino: FullyConnectedBiasFusion
    dtypes: real
    inputs: {x: [b, k]}
    weights: {w: [k, n], bias: [n]}
    graph: add(matmul(x, w), bias)

  linear_on_sequences:
    summary: A layer on a batch of sequences, with an activation.
    passes:
      onnxruntime: MatMulAddFusion, GemmActivationFusion
      grappler: FindContractionWithBiasAndActivation
      litert: FuseFullyConnectedAndReluX
      openvino: FuseFullyConnectedAndSimpleOperation
    inputs: {x: [b, s, k]}
    weights: {w: [k, n], bias: [n]}
    graph: relu(add(matmul(x, w), bias))

  offset_before_linear:
    summary: An offset that moves into the bias of the layer after it.
    passes: {litert: FuseAddAndFullyConnected}
    inputs: {x: [b, k]}
    weights: {shift: [k], w: [k, n], bias: [n]}
    graph: add(matmul(add(x, shift), w), bias)

  factor_before_linear:
    summary: A factor that moves into the weights of the layer after it.
    passes:
      litert: FuseMulAndFullyConnected, FuseBinaryOpToFollowingAffineOp
      onnxruntime: MatMulScaleFusion
    dtypes: real
    inputs: {x: [b, k]}
    weights: {w: [k, n]}
    graph: matmul(multiply(x, 3), w)

  linear_then_factor:
    summary: A factor for each output, which moves into the weights.
    passes: {litert: FuseFullyConnectedAndMul, openvino: MatMulMultiplyFusion}
    dtypes: real
    inputs: {x: [b, k]}
    weights: {w: [k, n], scale: [n]}
    graph: multiply(matmul(x, w), scale)

  linear_then_divisor:
    summary: A layer whose result is divided by a constant.
    passes: {onnxruntime: MatMulScaleFusion, openvino: FuseFullyConnectedAndSimpleOperation}
    dtypes: real
    inputs: {x: [b, k]}
    weights: {w: [k, n]}
    graph: divide(matmul(x, w), 3)

  linear_then_batch_norm:
    summary: A layer and a batch normalisation.
    passes: {onnxruntime: MatMul_BatchNormalization_Fusion}
    inputs: {x: [b, k]}
    weights: {w: [k, n], centre: [n], variance: {shape: [n], positive: true}, scale: [n], bias: [n]}
    graph: batch_norm(matmul(x, w), centre, variance, scale, bias)

  two_products:
    summary: The sum of two products.
    passes: {inductor: mm_plus_mm, xla: OptimizeDotOfConcat}
    dtypes: real
    inputs: {x: [m, k], y: [k, n], z: [m, j], u: [j, n]}
    graph: add(matmul(x, y), matmul(z, u))

  product_of_three:
    summary: Two products in a row, which may be done in either order.
    passes: {xla: AssociativeReorderNestedDot}
    dtypes: real
    inputs: {x: [m, k]}
    weights: {w: [k, j], u: [j, n]}
    graph: matmul(matmul(x, w), u)

  flattened_product:
    summary: A product between two reshapes.
    passes:
      litert: FuseReshapesAroundBatchMatMulLHS
      openvino: ReshapeSinkingMatMul
      xla: OptimizeDotOfReorderContractingDims
    inputs: {x: [b, s, k]}
    weights: {w: [k, n]}
    graph: reshape(matmul(reshape(x, shape=[-1, k]), w), shape=[b, s, n])

  product_of_concatenation:
    summary: A concatenation times constant weights, which become two products.
    passes: {xla: OptimizeDotOfConcat}
    inputs: {x: [b, k], y: [b, j]}
    weights: {w: [k + j, n]}
    graph: matmul(concat([x, y], axis=-1), w)

  sum_of_product:
    summary: A product that is summed over one axis.
    passes:
      xla: AssociativeReorderDotOperator, HandleReduce
      litert: ConvertBatchMatMulOpToReduceSum
    dtypes: real
    inputs: {x: [m, k], y: [k, n]}
    graph: sum(matmul(x, y), axis=-1)

  squared_lengths:
    summary: The squared lengths of many points after a linear map.
    passes: {xla: dot-library-rewriter}
    inputs: {x: [p, k]}
    weights: {w: [j, k]}
    graph: |
      mapped = matmul(w, permute_dims(x, axes=[1, 0]))
      sum(multiply(mapped, mapped), axis=0)

  lookup_by_product:
    summary: A one-hot tensor times a table, which becomes a lookup.
    passes: {litert: ReplaceOneHotFullyConnectedWithLookup}
    inputs: {x: [b, k]}
    weights: {w: [k, n]}
    graph: matmul(one_hot(argmax(x, axis=-1), depth=k, to=case_dtype), w)

  attention:
    summary: Attention from its definition.
    passes: {inductor: _sfdp_pattern_1, openvino: SDPAFusion, onnxruntime: MatMulScaleFusion}
    inputs: {q: [b, h, s, d], k: [b, h, t, d], value: [b, h, t, d]}
    graph: |
      scores = divide(matmul(q, permute_dims(k, axes=[0, 1, 3, 2])), 2)
      matmul(softmax(scores, axis=-1), value)

  masked_attention:
    summary: Attention with a bias on its scores.
    passes: {inductor: _sfdp_pattern_5, openvino: SDPAFusion}
    inputs: {q: [b, h, s, d], k: [b, h, t, d], value: [b, h, t, d], mask: [s, t]}
    graph: |
      scores = multiply(matmul(q, permute_dims(k, axes=[0, 1, 3, 2])), 0.5)
      matmul(softmax(add(scores, mask), axis=-1), value)
