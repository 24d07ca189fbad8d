format: 1
op: dynamic_quantize_linear
summary: Quantize to bytes over the tensor's own range, with zero in it. Gives the codes, the scale and the zero point.
draw:
  x: {tensor: float32, rank: [0, 5], seldom: ~np.isfinite(x) | (abs(x) > 1e37)}
  signed: {flag: false, weights: [4, 1], trigger: true}
  to: {let: 'dtype("int8" if signed else "uint8")', default: dtype("uint8")}
  reduce_range: {flag: false, weights: [4, 1]}
require:   # an empty set has no range
  - x.size > 0
returns: '[to, x.dtype, to]'
accuracy:
  bound: The roundings of the range and of its division by 255, or by 127. A code may be that of any such scale.
scale: own
gradient:
  no_rule: {torch: x}   # q_scale gives a number
bindings:
  torch:
    # SMALL_SCALE_THRESHOLD in ATen/native/quantized/cpu/QuantUtils.h.
    - when: float(x.max(initial=0)) - float(x.min(initial=0)) < (255 >> reduce_range) * float(np.float32(6.1e-5))
      absent: It raises a smaller scale to 6.1e-5 on purpose, and takes 0.1 for none.
    - >-
      [(codes.int_repr(), torch.tensor(codes.q_scale(), dtype=torch.float32),
        torch.tensor(codes.q_zero_point(), dtype=to))
       for codes in [torch.quantize_per_tensor_dynamic(
         x, torch.quint8 if to.kind == "u" else torch.qint8, reduce_range)]][0]
  # https://www.tensorflow.org/api_docs/python/tf/quantization/quantize_and_dequantize_v2 has `range_given`.
  tensorflow: {absent: "QuantizeV2 is given its range, and the ops that find one give neither codes nor a scale."}
  onnx:
    - when: to.kind == "i" or reduce_range
      absent: DynamicQuantizeLinear takes the whole range of uint8.
    - DynamicQuantizeLinear(x, outputs=3)
  keras:
    # _abs_max_quantize_grouped_with_zero_point_tensor in keras/src/quantizers/quantizers.py.
    - when: not x.any()
      absent: The scale of nothing but zeros is the smallest normal number on purpose, and not 1.
    # One group, in int8, which is the dtype of every zero point.
    - >-
      [(ops.reshape(ops.cast(ops.cast(codes, "int32") + shift, to), x.shape), scale[0, 0],
        ops.cast(ops.cast(zero[0, 0], "int32") + shift, to))
       for shift in [(128 >> reduce_range) * (to.kind == "u")]
       for codes, scale, zero in [keras.quantizers.abs_max_quantize_grouped_with_zero_point(
         ops.reshape(x, (x.size, 1)), x.size, code_range(8 - reduce_range, True), epsilon=0.0)]][0]
  jax: {absent: JAX has no quantized types.}
differences:
  - dialect: torch
    reason: The formula is clamp(x / s + z), which does not say whether a tie is rounded before or after adding z.
    docs: https://docs.pytorch.org/docs/stable/quantization-support.html#quantized-dtypes-and-quantization-schemes
    options: {may_shift_first: true}
