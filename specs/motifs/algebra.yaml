format: 1
motifs:
  reciprocal_times:
    summary: A product with one over a tensor, which becomes a division.
    passes: {onnxruntime: DivMulFusion, xla: HandleMultiply}
    dtypes: real
    inputs: {x: [b, n], y: [b, n]}
    graph: multiply(divide(1, x), y)

  divided_by_constant:
    summary: A division by a constant, which becomes a product.
    passes:
      grappler: ReduceDivToReciprocalMul
      xla: HandleDivide
      litert: RealDivWithF32ConstDivisor
      openvino: ConvertDivideWithConstant
    dtypes: real
    inputs: {x: [b, n], y: [b, n]}
    graph: divide(add(x, y), 3)

  divided_twice:
    summary: Two divisions in a row, which become one.
    passes: {xla: HandleDivide, grappler: ConstantPushDown}
    dtypes: real
    inputs: {x: [b, n], y: [b, n], z: [n]}
    graph: divide(divide(x, y), z)

  divided_by_root:
    summary: A division by a square root, which becomes a product with its reciprocal.
    passes: {grappler: convert_sqrt_div_to_rsqrt_mul, xla: HandleDivide}
    inputs: {x: [b, n], y: {shape: [b, n], positive: true}}
    graph: divide(x, sqrt(y))

  divided_by_exponential:
    summary: A division by an exponential, which becomes a product.
    passes: {xla: HandleDivide}
    inputs: {x: [b, n], y: [b, n]}
    graph: divide(x, exp(y))

  divided_by_power:
    summary: A division by a power, which becomes a product.
    passes: {xla: HandleDivide, openvino: DivideFusion}
    inputs: {x: [b, n], y: {shape: [b, n], positive: true}}
    graph: divide(x, pow(y, 3))

  times_inverse_power:
    summary: A product with a power of minus one, which becomes a division.
    passes: {openvino: DivideFusion, grappler: convert_pow}
    inputs: {x: [b, n], y: [b, n]}
    graph: multiply(x, pow(y, -1))

  neutral_sum:
    summary: Adding zero, which is dropped.
    passes:
      onnxruntime: NoopElimination
      grappler: SimplifyArithmeticOperations
      xla: HandleAdd
      inductor: remove_no_ops
      openvino: NopElimination
    dtypes: real
    inputs: {x: [b, n]}
    graph: abs(add(negative(x), 0))

  neutral_product:
    summary: A product with one, which is dropped.
    passes:
      onnxruntime: NoopElimination
      grappler: SimplifyArithmeticOperations
      xla: HandleMultiply
      inductor: remove_no_ops
      litert: OptimizeMul1ToIdentity
      openvino: NopElimination
    dtypes: real
    inputs: {x: [b, n], y: [b, n]}
    graph: add(multiply(x, 1), y)

  product_with_zero:
    summary: A product with zero, which becomes a constant.
    passes:
      grappler: SimplifyArithmeticOperations
      xla: HandleMultiply
      inductor: constant_fold_uniform_value
    dtypes: real
    inputs: {x: [b, n], y: [b, n]}
    graph: add(multiply(x, 0), y)

  difference_of_equals:
    summary: A tensor minus itself, which becomes a constant.
    passes: {xla: HandleSubtract, litert: AddComputedZeroLHS, openvino: NopElimination}
    dtypes: real
    inputs: {x: [b, n], y: [b, n]}
    graph: add(subtract(x, x), y)

  two_offsets:
    summary: Two constant offsets, which are added first.
    passes:
      grappler: ConstantPushDown
      xla: HandleAdd
      litert: ReorderAddToAllowConstFold
      openvino: LinOpSequenceFusion
    dtypes: real
    inputs: {x: [b, n]}
    graph: subtract(add(x, 3), 1.5)

  two_factors:
    summary: Two constant factors, which are multiplied first.
    passes: {grappler: ConstantPushDown, xla: HandleMultiply, openvino: LinOpSequenceFusion}
    dtypes: real
    inputs: {x: [b, n]}
    graph: multiply(multiply(x, 3), 1.5)

  offset_then_factor:
    summary: A factor that moves before an offset.
    passes: {openvino: AddMultiplyFusion, grappler: ConstantPushDownBiasAdd}
    dtypes: real
    inputs: {x: [b, n]}
    weights: {c: [n]}
    graph: multiply(add(x, c), 3)

  common_factor:
    summary: A factor that two terms share, and that is taken out.
    passes: {grappler: hoist_common_factor_out_of_aggregation, xla: HandleAdd}
    dtypes: real
    inputs: {x: [b, n], y: [b, n], z: [b, n]}
    graph: add(multiply(x, y), multiply(x, z))

  common_divisor:
    summary: A divisor that two terms share, and that is taken out.
    passes: {grappler: hoist_common_factor_out_of_aggregation}
    dtypes: real
    inputs: {x: [b, n], y: [b, n], z: [n]}
    graph: add(divide(x, z), divide(y, z))

  sum_of_many:
    summary: A tree of additions, which is reordered by shape and made one op.
    passes: {grappler: "combine_add_to_addn, minimize_broadcasts, simplify_aggregation"}
    dtypes: real
    inputs: {x: [b, n], y: [n], z: [b, 1]}
    graph: add(add(add(x, y), z), x)

  plus_negated:
    summary: Adding a negated tensor, which becomes a subtraction.
    passes: {grappler: remove_negation, openvino: SubtractFusion, xla: HandleAdd}
    dtypes: real
    inputs: {x: [b, n], y: [n]}
    graph: add(x, negative(y))

  plus_scaled:
    summary: Adding a multiple of a tensor, which becomes one op.
    passes: {openvino: "SubtractFusion, MulAddToFMA"}
    dtypes: real
    inputs: {x: [b, n], y: [b, n]}
    graph: add(x, multiply(y, -1))

  involution:
    summary: An op that undoes itself, twice.
    passes: {grappler: remove_involution, xla: HandleNegate}
    inputs: {x: [b, n], y: [n]}
    graph: add(reciprocal(reciprocal(x)), y)

  squared_difference_spelt:
    summary: The square of a difference, which becomes one op.
    passes: {grappler: fuse_squared_diff, litert: OptimizeReluSquaredDifference}
    dtypes: real
    inputs: {x: [b, n], y: [b, n]}
    graph: square(subtract(x, y))

  size_of_square:
    summary: The absolute value of what cannot be negative.
    passes: {xla: HandleAbs, grappler: replace_mul_with_square}
    dtypes: real
    inputs: {x: [b, n]}
    graph: abs(multiply(x, x))

  special_power:
    summary: A power with a special exponent, which becomes another op.
    passes:
      grappler: convert_pow
      xla: HandlePower
      litert: OptimizePow2ToSquare
      inductor: pow_noop
      openvino: ConvertToPowerStatic
    dtypes: real
    inputs: {x: [b, n], y: [n]}
    graph: pow(add(x, y), 2)

  power_of_power:
    summary: Two powers in a row, which become one.
    passes: {xla: HandlePower, openvino: ConvertToPowerStatic}
    inputs: {x: [b, n]}
    graph: pow(pow(x, 2), 0.5)

  root_of_square:
    summary: The root of a square, which becomes an absolute value.
    passes: {xla: HandleSqrt}
    inputs: {x: [b, n]}
    graph: sqrt(multiply(x, x))

  inverse_root_squared:
    summary: The square of an inverse root, which becomes a reciprocal.
    passes: {xla: HandleMultiply}
    inputs: {x: [b, n]}
    graph: |
      r = rsqrt(x)
      multiply(r, r)

  inverse_root_of_reciprocal:
    summary: The inverse root of a reciprocal, which becomes a root.
    passes: {xla: HandleRsqrt}
    inputs: {x: [b, n]}
    graph: rsqrt(divide(1, x))

  log_of_one_plus:
    summary: The logarithm of one plus a tensor, which becomes log1p.
    passes: {grappler: convert_log1p}
    inputs: {x: [b, n]}
    graph: log(add(x, 1))

  exp_minus_one:
    summary: An exponential minus one, which becomes expm1.
    passes: {grappler: convert_expm1}
    inputs: {x: [b, n]}
    graph: subtract(exp(x), 1)

  log_of_exp:
    summary: The logarithm of an exponential, which is dropped.
    passes: {xla: HandleLog, grappler: unary_ops_composition}
    inputs: {x: [b, n]}
    graph: log(exp(x))

  log_of_power:
    summary: The logarithm of a power, which becomes a product.
    passes: {xla: HandleLog}
    inputs: {x: [b, n], y: [b, n]}
    graph: log(pow(x, y))

  product_of_exps:
    summary: A product of exponentials, which becomes the exponential of a sum.
    passes: {xla: HandleMultiply}
    inputs: {x: [b, n], y: [n]}
    graph: multiply(exp(x), exp(y))

  remainder_twice:
    summary: A remainder of a remainder, and one by a power of two.
    passes: {xla: HandleRemainder}
    dtypes: real
    inputs: {x: [b, n]}
    graph: remainder(remainder(x, 4), 4)

  floor_divided_twice:
    summary: Two floor divisions by constants, as in index arithmetic.
    passes: {xla: HandleDivide, inductor: FloorDiv}
    dtypes: real
    inputs: {x: [b, n]}
    graph: floor_divide(floor_divide(add(x, 1), 2), 4)

  shifted_twice:
    summary: Two shifts and a mask.
    passes: {xla: HandleAnd}
    dtypes: integer
    inputs: {x: {shape: [b, n], positive: true}}
    graph: bitwise_and(bitwise_right_shift(bitwise_left_shift(x, 2), 1), 7)

  same_twice:
    summary: One computation written twice, which is done once.
    passes:
      onnxruntime: CommonSubexpressionElimination, ConstantSharing
      grappler: dedup_computations
      openvino: SharedOpOptimization
      xla: cse
    dtypes: real
    inputs: {x: [b, n]}
    graph: subtract(max(multiply(x, 2), axis=-1, keepdims=True), max(multiply(x, 2), axis=-1, keepdims=True))
