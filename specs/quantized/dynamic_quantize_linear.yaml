format: 1
op: dynamic_quantize_linear
summary: Quantize to uint8 over the tensor's own range, with zero in it. Gives the codes, the scale and the zero point.
draw:
  x: {tensor: float32, rank: [0, 5], seldom: ~np.isfinite(x) | (abs(x) > 1e37)}
require:   # nothing has no range
  - x.size > 0
returns: '[dtype("uint8"), x.dtype, dtype("uint8")]'
accuracy:
  bound: The roundings of the range and of its division by 255. A code may be that of any such scale.
scale: own
gradient:
  absent: It gives codes, and the settings of their grid.
bindings:
  torch: {absent: "quantize_per_tensor_dynamic chooses its scale by another rule, with a least one."}
  tensorflow: {absent: QuantizeV2 is given its range.}
  onnx: DynamicQuantizeLinear(x, outputs=3)
  keras: {absent: Keras's quantizers are symmetric.}
  jax: {absent: JAX has no quantized types.}
