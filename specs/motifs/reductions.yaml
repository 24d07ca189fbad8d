format: 1
motifs:
  reduced_broadcast:
    summary: A reduction of a broadcast, which becomes a product or moves before it.
    passes: {litert: "ReorderBroadcastToAfterSumOp, ConvertBroadcastToSumToMul", xla: HandleReduce}
    dtypes: real
    inputs: {x: [n]}
    sizes: [m]
    graph: sum(broadcast_to(x, shape=[m, n]), axis=-1)

  reduced_twice:
    summary: Two reductions, which become one.
    passes: {xla: HandleReduce, openvino: ReduceMerge}
    dtypes: real
    inputs: {x: [b, m, n]}
    graph: max(max(x, axis=-1), axis=0)

  reduced_unit_axis:
    summary: A reduction over an axis of size one, which is dropped.
    passes:
      grappler: SimplifyReduction
      litert: EliminateNoOpReductionOp
      openvino: PullThroughReduce
    dtypes: real
    inputs: {x: [m, n]}
    graph: sum(expand_dims(x, axis=1), axis=1)

  reduced_reshape:
    summary: A reduction of a reshaped tensor.
    passes: {xla: HandleReduce, openvino: PullThroughReduce}
    dtypes: real
    inputs: {x: [b, m, n]}
    graph: min(reshape(x, shape=[b, m * n]), axis=-1)

  reduced_then_reshaped:
    summary: A reshape that puts the reduced axis back.
    passes: {openvino: ReduceReshapeFusion}
    dtypes: real
    inputs: {x: [m, n]}
    graph: reshape(max(x, axis=-1), shape=[m, 1])

  reduced_concatenation:
    summary: A reduction of a concatenation, which becomes one of each part.
    passes: {xla: HandleReduce, openvino: ConcatReduceFusion}
    dtypes: real
    inputs: {x: [m, n], y: [k, n]}
    graph: max(concat([x, y], axis=0), axis=0)

  mean_by_sum:
    summary: A sum and a factor, which become a mean.
    passes: {litert: FuseSumMulRhsIntoMean}
    inputs: {x: [m, n]}
    graph: multiply(sum(x, axis=-1), 1 / n)

  sum_of_products:
    summary: An elementwise product and a sum, which become a matrix product.
    passes: {xla: HandleReduce}
    dtypes: real
    inputs: {x: [m, n], y: [n]}
    graph: sum(multiply(x, y), axis=-1)

  largest_of_increasing:
    summary: A maximum that moves before an increasing function.
    passes: {grappler: optimize_max_or_min_of_monotonic}
    inputs: {x: [m, n]}
    graph: max(sqrt(x), axis=-1)

  largest_of_decreasing:
    summary: A maximum that becomes a minimum before a decreasing function.
    passes: {grappler: optimize_max_or_min_of_monotonic}
    dtypes: real
    inputs: {x: [m, n]}
    graph: max(negative(x), axis=-1)

  position_of_largest:
    summary: The position of a maximum, after a function that has ties.
    passes: {grappler: optimize_max_or_min_of_monotonic}
    dtypes: real
    inputs: {x: [m, n]}
    graph: argmax(relu(permute_dims(x, axes=[1, 0])), axis=0)

  running_sum_of_constant:
    summary: The running sum of a constant tensor, which becomes a range.
    passes: {inductor: pointless_cumsum_replacement, litert: EliminateCumSumInclusive}
    dtypes: real
    sizes: [m, n]
    graph: cumulative_sum(full(2, shape=[m, n]), axis=0)

  shifted_range:
    summary: Arithmetic on a range that the graph makes.
    passes: {xla: "HandleIota, HandleRemainder", inductor: index propagation}
    dtypes: real
    inputs: {x: [6]}
    graph: add(remainder(subtract(arange(0, 6, 1), 3), 4), x)
