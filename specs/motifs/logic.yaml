format: 1
motifs:
  cast_twice:
    summary: Two casts, which become one or none.
    passes:
      onnxruntime: CastElimination, RemoveDuplicateCastTransformer
      grappler: remove_redundant_cast
      xla: HandleConvert
      inductor: pointless_convert
      litert: RemoveUnneededCastOps
      openvino: EliminateConvert
    dtypes: real
    inputs: {x: [b, n]}
    graph: negative(astype(astype(x, to=float64), to=case_dtype))

  cast_through_integers:
    summary: A cast to integers and back, which truncates.
    passes:
      onnxruntime: RemoveDuplicateCastTransformer
      xla: HandleConvert
      openvino: EliminateConvert
      inductor: pointless_convert
    inputs: {x: [b, n]}
    graph: add(astype(astype(x, to=int32), to=case_dtype), x)

  sum_in_wider_dtype:
    summary: Arithmetic between a cast up and a cast down.
    passes: {xla: TryRemoveUpcastAndDowncastSurroundingBinaryOp}
    dtypes: real
    inputs: {x: [b, n], y: [b, n]}
    graph: astype(add(astype(x, to=float32), astype(y, to=float32)), to=case_dtype)

  cast_then_moved:
    summary: A cast that moves behind an op which only moves elements.
    passes:
      grappler: reorder_cast_like_and_value_preserving
      litert: ReorderGatherAndCast, ReorderBroadcastToCast
    dtypes: real
    inputs: {x: [b, n]}
    graph: permute_dims(astype(x, to=int32), axes=[1, 0])

  cast_then_compared:
    summary: A cast before a comparison with zero.
    passes: {litert: CastGreaterZero, xla: HandleCompare}
    dtypes: real
    inputs: {x: [b, n]}
    graph: greater(astype(x, to=int32), 0)

  negated_comparison:
    summary: The negation of a comparison, which becomes the opposite one.
    passes: {grappler: remove_logical_not, xla: HandleNot}
    dtypes: real
    inputs: {x: [b, n], y: [n]}
    graph: logical_not(greater(x, y))

  negated_condition:
    summary: A selection by a negated condition, whose branches change places.
    passes: {onnxruntime: NotWhereFusion, xla: HandleSelect}
    dtypes: real
    inputs: {x: [b, n], y: [n]}
    graph: where(logical_not(less(x, 1)), x, y)

  constant_condition:
    summary: A selection by a constant.
    passes: {grappler: SimplifySelect, xla: HandleSelect, openvino: SelectWithOneValueCondition}
    dtypes: real
    inputs: {x: [b, n], y: [n]}
    graph: negative(where(1, x, y))

  selected_larger:
    summary: A selection that is a maximum.
    passes: {xla: HandleSelect}
    dtypes: real
    inputs: {x: [b, n], y: [b, n]}
    graph: where(greater(x, y), x, y)

  selected_twice:
    summary: Two selections by one condition.
    passes: {litert: SimplifyDoubleSelectFCZerosLHS, xla: HandleSelect}
    dtypes: real
    inputs: {x: [b, n], y: [b, n], keep: {shape: [b, n], dtype: bool}}
    graph: where(keep, add(where(keep, x, 0), y), 0)

  masked_by_product:
    summary: A mask that is cast and multiplied, which becomes a selection.
    passes: {xla: HandleMultiply}
    dtypes: real
    inputs: {x: [b, n], y: [b, n]}
    graph: multiply(x, astype(greater(y, 0), to=case_dtype))

  compared_with_itself:
    summary: A comparison of a tensor with itself, or with itself plus a constant.
    passes: {xla: "HandleCompare, TrySimplifyTautologicalCompare"}
    dtypes: real
    inputs: {x: [b, n]}
    graph: logical_and(greater(add(x, 1), x), equal(x, x))

  within_bounds:
    summary: Two comparisons with constants, which become one.
    passes: {xla: TrySimplifyTautologicalCompare}
    dtypes: real
    inputs: {x: [b, n]}
    graph: logical_and(less(x, 3), less(x, -1))

  with_truth:
    summary: A logical op with a constant, which is dropped.
    passes:
      litert: EliminateLogicalAndTrue
      xla: HandleAnd
      grappler: SimplifyArithmeticOperations
    dtypes: bool
    inputs: {x: [b, n], y: [n]}
    graph: logical_or(logical_and(x, 1), y)

  folded_operands:
    summary: A value that folds to a constant inside the graph, as both operands of a function.
    passes:
      xla: constant_folding, algsimp
      grappler: ConstantFolding
      inductor: constant_fold_uniform_value
    dtypes: bool
    inputs: {x: [b, n]}
    graph: |
      zero = astype(logical_xor(x, x), to=float32)
      atan2(zero, zero)

  relu_then_quantized:
    summary: A ReLU that quantising makes needless.
    passes: {onnxruntime: ReluQuantRewrite, openvino: ReluFakeQuantizeFusion}
    dtypes: float32
    inputs: {x: [b, n]}
    graph: quantize_linear(relu(x), 0.3, to=uint8, zero_point=0)

  clip_then_quantized:
    summary: A clamp that quantising makes needless.
    passes: {onnxruntime: ClipQuantRewrite}
    dtypes: float32
    inputs: {x: [b, n]}
    graph: quantize_linear(clip(x, 0, 6), 6 / 255, to=uint8, zero_point=0)
