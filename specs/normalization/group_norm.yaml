format: 1
op: group_norm
summary: Standardise each group of channels of each sample, then scale and shift each channel.
draw:
  dimensions: {int: [0, 3]}
  feature-maps: {takes: [dimensions], gives: [image, room, channels, batch]}
  groups: {size: [1, "max(1, room // channels // max(batch, 1))"], usually: [1, 3]}
  x: {tensor: float, shape: "[batch, groups * channels, *image]"}
  mixed: {flag: false, weights: [2, 1], when: is_half(x), else: false, trigger: true}
  weights: {let: dtype("float32") if mixed else x.dtype}
  channel-weights: {takes: [x, weights], gives: [scale, bias]}
  small-epsilon: {gives: [epsilon]}
  wide_stash: {flag: false, form: true, when: x.dtype == "float64", else: false}
terms: prod(image)
domain:
  - epsilon >= 0
accuracy:
  bound: That of layer_norm.
scale: unit
bindings:
  torch:
    - when: x.size == groups
      absent: It asks for more than one value in a group, over the whole batch.
    - F.group_norm(x, groups, scale, bias, epsilon)
  tensorflow: {absent: "Group normalisation is a Keras layer, not a TensorFlow op."}
  onnx:
    - when: scale is None or bias is None
      absent: Scale and bias are required.
    - when: scale.dtype != x.dtype
      absent: Scale and bias have the type of x.
    - when: opset < 21
      absent: Before opset 21, scale and bias are for each group.
    - GroupNormalization(x, scale, bias, num_groups=groups, epsilon=epsilon, stash_type=11 if wide_stash else None)
  keras:
    - when: inference or any(each is not None and each.dtype != x.dtype for each in (scale, bias))
      absent: Only a layer does this, which is built for known channels and has weights of its own dtype.
    - >-
      (lambda layer: (layer.build(x.shape), layer.stateless_call(
        [each for each in (scale, bias) if each is not None], [], x))[1][0]
      )(keras.layers.GroupNormalization(
        groups, axis=1, epsilon=epsilon, center=bias is not None, scale=scale is not None, dtype=x.dtype))
  jax: {absent: Group normalisation is in Flax.}
differences:
  - dialect: onnx
    when: x.dtype == "float64" and not wide_stash
    reason: With the default stash_type, the standardisation is computed in float32.
    docs: https://onnx.ai/onnx/operators/onnx__GroupNormalization.html
    options: {statistics: dtype("float32")}
  - dialect: onnx
    reason: The operator's function body defines the variance as MeanOfSquare - SquareOfMean.
    docs: https://github.com/onnx/onnx/blob/main/onnx/defs/nn/defs.cc
    options: {one_pass: true}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
  - frameworks: [onnxruntime, openvino]
    kind: value
    trigger: magnitude
    reason: ONNX's equations square the values as they are, in the dtype that stash_type names.
invalid:
  scale-mismatch: {takes: [scale, x]}
  indivisible-channels:
    when: x.size > 0
    set: {groups: "x.shape[1] + 1"}
    rejected_by: all
    early: all
