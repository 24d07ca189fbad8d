format: 1
motifs:
  transposed_twice:
    summary: Two transposes, which become one or none.
    passes:
      onnxruntime: TransposeOptimizer
      grappler: remove_identity_transpose
      xla: HandleTranspose
      litert: FoldDoubleTranspose
      inductor: pointless_permute_pair
      openvino: TransposeSinking
    dtypes: real
    inputs: {x: [b, m, n]}
    graph: permute_dims(permute_dims(x, axes=[1, 2, 0]), axes=[2, 0, 1])

  sum_between_transposes:
    summary: A transpose that moves through an elementwise op.
    passes:
      onnxruntime: TransposeOptimizer
      litert: CommuteTransposeWithEwiseOps, ReorderNCHWTransposeAdd
      openvino: TransposeSinking
    dtypes: real
    inputs: {x: [b, m, n]}
    weights: {shift: [m]}
    graph: permute_dims(add(permute_dims(x, axes=[0, 2, 1]), shift), axes=[0, 2, 1])

  both_transposed:
    summary: Two transposed operands of an elementwise op.
    passes:
      litert: CommuteBothInputsTransposedWithEwiseOps
      xla: reshape-mover
      onnxruntime: TransposeOptimizer
    dtypes: real
    inputs: {x: [m, n], y: [m, n]}
    graph: subtract(permute_dims(x, axes=[1, 0]), permute_dims(y, axes=[1, 0]))

  reduced_transpose:
    summary: A transpose that moves through a reduction.
    passes: {onnxruntime: TransposeOptimizer, xla: HandleReduce, openvino: TransposeSinking}
    dtypes: real
    inputs: {x: [b, m, n]}
    graph: max(permute_dims(x, axes=[2, 0, 1]), axis=1)

  softmax_between_transposes:
    summary: A transpose that moves through a softmax.
    passes: {onnxruntime: TransposeOptimizer}
    inputs: {x: [b, m, n]}
    graph: permute_dims(softmax(permute_dims(x, axes=[0, 2, 1]), axis=-1), axes=[0, 2, 1])

  padded_transpose:
    summary: A transpose that moves through padding and a slice.
    passes: {onnxruntime: TransposeOptimizer, openvino: TransposeSinking}
    dtypes: real
    inputs: {x: [m, n]}
    graph: |
      padded = pad(permute_dims(x, axes=[1, 0]), before=[1, 0], after=[0, 2])
      permute_dims(slice(padded, start=[0, 1], stop=[n, m + 2]), axes=[1, 0])

  joined_transposes:
    summary: A transpose that moves through a concatenation.
    passes: {onnxruntime: TransposeOptimizer, openvino: TransposeSinking}
    dtypes: real
    inputs: {x: [m, n], y: [m, k]}
    graph: concat([permute_dims(x, axes=[1, 0]), permute_dims(y, axes=[1, 0])], axis=0)

  transposed_unit_axis:
    summary: A transpose of an axis of size one, which becomes a reshape.
    passes:
      litert: ConvertTrivialTransposeOpToReshapeOp, PushTransposeThroughSqueeze
      openvino: TransposeToReshape
      grappler: RemoveShuffleOrTranspose
    dtypes: real
    inputs: {x: [m, 1, n]}
    graph: squeeze(permute_dims(x, axes=[1, 0, 2]), axis=0)

  shuffled_channels:
    summary: A transpose between two reshapes.
    passes:
      openvino: ShuffleChannelsFusion
      xla: TryHoistTransposeOfReshape
      onnxruntime: ReshapeFusion
    dtypes: real
    inputs: {x: [b, g * c, 2, 3]}
    graph: |
      grouped = reshape(x, shape=[b, g, c, 6])
      reshape(permute_dims(grouped, axes=[0, 2, 1, 3]), shape=[b, g * c, 2, 3])

  pixel_shuffle:
    summary: Channels that become pixels, spelt out.
    passes: {openvino: DepthToSpaceFusion, litert: ReduceTransposeRank}
    inputs: {x: [b, 4 * c, h, w]}
    graph: |
      blocks = reshape(x, shape=[b, 2, 2, c, h, w])
      reshape(permute_dims(blocks, axes=[0, 3, 4, 1, 5, 2]), shape=[b, c, 2 * h, 2 * w])

  reshape_between_transposes:
    summary: A reshape between two transposes.
    passes:
      litert: ReorderTransposeReshapeTranspose, ConvertTrasposeReshapeTransposeToReshape
      onnxruntime: TransposeOptimizer
    inputs: {x: [b, m, n]}
    graph: |
      flat = reshape(permute_dims(x, axes=[2, 0, 1]), shape=[n, -1])
      permute_dims(flat, axes=[1, 0])

  reshaped_twice:
    summary: Two reshapes, which become one.
    passes:
      onnxruntime: ReshapeFusion
      grappler: remove_redundant_reshape
      litert: FuseConsecutiveReshapes
      inductor: pointless_view_pair
      openvino: ReshapeSequenceFusion
    dtypes: real
    inputs: {x: [b, m, n]}
    graph: reshape(negative(reshape(x, shape=[b * m, n])), shape=[b, -1])

  sum_after_reshape:
    summary: An elementwise op that moves before a reshape.
    passes:
      litert: MoveBinaryOpBeforeReshape, RemoveRedundantReshapeUsedAsLhsTo
      xla: reshape-mover
    dtypes: real
    inputs: {x: [b, m, n]}
    weights: {shift: [n]}
    graph: add(reshape(x, shape=[b * m, n]), shift)

  new_axis_then_product:
    summary: A new axis that broadcasting makes needless.
    passes:
      litert: SqueezeReshapesAroundBroadcastOp
      onnxruntime: UnsqueezeElimination
      openvino: EliminateUnsqueeze
    dtypes: real
    inputs: {x: [n], y: [m, n]}
    graph: multiply(expand_dims(x, axis=0), y)

  broadcast_then_sum:
    summary: An explicit broadcast before an elementwise op.
    passes:
      onnxruntime: ExpandElimination
      litert: ReorderBroadcastToOpAnd
      openvino: BroadcastElementwiseFusion
      xla: TryToSinkBroadcastAfterElementwiseOps
    dtypes: real
    inputs: {x: [n], y: [m, 1]}
    graph: add(broadcast_to(x, shape=[m, n]), y)

  tiled_then_product:
    summary: Tiling that broadcasting makes needless.
    passes: {litert: FuseTileBroadcastToBinaryOp1, grappler: SimplifyTile, inductor: repeat_noop}
    dtypes: real
    inputs: {x: [1, n], y: [m, n]}
    graph: multiply(tile(x, repeats=[m, 1]), y)

  upsampled_by_ones:
    summary: Upsampling as a product with ones.
    passes:
      grappler: replace_mul_with_tile, reduce_upsampling_dims
      openvino: NearestNeighborUpsamplingFusion
    dtypes: real
    inputs: {x: [m, n]}
    graph: reshape(multiply(expand_dims(x, axis=-1), np.ones((1, 1, 2))), shape=[m, -1])

  stacked_copies:
    summary: Copies of one tensor, joined.
    passes:
      grappler: replace_pack_with_tile_reshape
      openvino: ConcatToBroadcast
      xla: HandleConcatenate
    dtypes: real
    inputs: {x: [m, n]}
    graph: |
      row = expand_dims(x, axis=1)
      concat([row, row, row], axis=1)

  joined_twice:
    summary: Two concatenations, with constants among the parts.
    passes: {grappler: "MergeConcat, PartialConcatConstFolding", xla: HandleConcatenate}
    dtypes: real
    inputs: {x: [m, n]}
    weights: {a: [m, k], c: [m, 1]}
    graph: concat([concat([a, x], axis=-1), c, a], axis=-1)

  joined_activations:
    summary: One activation on each part of a concatenation.
    passes: {grappler: hoist_cwise_unary_chains, inductor: sink_cat_after_pointwise}
    inputs: {x: [m, n], y: [k, n]}
    graph: concat([tanh(x), tanh(y)], axis=0)

  split_and_joined:
    summary: A split that a concatenation undoes.
    passes:
      inductor: splitwithsizes_cat_replace
      openvino: EliminateSplitConcat, SplitSqueezeConcatFusion
    dtypes: real
    inputs: {x: [2 * m, 2 * n]}
    graph: |
      a, b = split(x, axis=0, cut="sizes", sizes=[m, m])
      concat([a, b], axis=0)

  joined_and_split:
    summary: A concatenation that a split undoes.
    passes: {inductor: cat_splitwithsizes_replace, openvino: EliminateConcatSplit}
    dtypes: real
    inputs: {x: [m, n], y: [m, k]}
    graph: |
      a, b = split(concat([x, y], axis=-1), axis=-1, cut="sizes", sizes=[n, k])
      negative(a), abs(b)

  unstacked_and_stacked:
    summary: Parts that are taken apart and put together.
    passes:
      litert: FuseUnpackAndConcatToReshape, FuseSliceAndPack
      grappler: remove_stack_slice_same_axis
    dtypes: real
    inputs: {x: [2, m, n]}
    graph: |
      a, b = unstack(x, axis=0)
      stack([a, b], axis=0)

  slice_of_concatenation:
    summary: A slice of a concatenation, which is joined to it again.
    passes: {inductor: cat_slice_cat, xla: HandleSlice, openvino: EliminateConcatStridedSlice}
    dtypes: real
    inputs: {x: [m, n], y: [m, k]}
    graph: |
      whole = concat([x, y], axis=1)
      concat([whole, slice(whole, start=[0, 0], stop=[m, n])], axis=1)

  sliced_twice:
    summary: Two slices, of which one takes everything.
    passes:
      onnxruntime: EliminateSlice
      grappler: SimplifyStridedSlice
      xla: HandleSlice
      inductor: slice_noop
      litert: OptimizeStridedSlice
      openvino: StridedSliceOptimization
    dtypes: real
    inputs: {x: [m, 2 * n]}
    graph: slice(slice(x, start=[0, 0], stop=[m, 2 * n]), start=[0, 1], stop=[m, 2 * n], step=[1, 2])

  sliced_halves:
    summary: Two slices that cover a tensor, and become a split.
    passes: {onnxruntime: GatherSliceToSplitFusion, openvino: GroupedSliceToVSplitOptimization}
    dtypes: real
    inputs: {x: [m, 2 * n]}
    graph: subtract(slice(x, start=[0, 0], stop=[m, n]), slice(x, start=[0, n], stop=[m, 2 * n]))

  slice_of_flip:
    summary: A slice that moves before a reversal.
    passes: {xla: TryToReorderSliceAndReverse, grappler: RemoveReverse}
    dtypes: real
    inputs: {x: [m, 2 * n]}
    graph: slice(flip(x, axis=-1), start=[0, 1], stop=[m, 2 * n], step=[1, 2])

  slice_of_padding:
    summary: A slice that takes some of the padding away.
    passes: {xla: "HandleSlice, HandlePad", grappler: SimplifyPad, inductor: constant_pad_nd}
    dtypes: real
    inputs: {x: [m, n]}
    graph: slice(pad(x, before=[1, 0], after=[0, 2], value=3), start=[1, 0], stop=[m + 1, n + 1])

  gathered_rows:
    summary: Single rows that are gathered, and become a split.
    passes:
      onnxruntime: GatherSliceToSplitFusion
      openvino: EliminateUnsqueezeGather, GroupedGatherElimination
    dtypes: real
    inputs: {x: [2, m, n]}
    graph: subtract(take(x, 0, axis=0), take(x, 1, axis=0))

  gathered_after_new_axis:
    summary: A gather from an axis of size one, or in the same order.
    passes:
      openvino: EliminateUnsqueezeGather
      xla: HandleGather
      litert: OptimizeIdentityGatherNdOp
    dtypes: real
    inputs: {x: [3, n]}
    graph: take(take(expand_dims(x, axis=0), 0, axis=0), [0, 1, 2], axis=0)
