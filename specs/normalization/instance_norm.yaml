format: 1
op: instance_norm
summary: Standardise each channel of each sample, then scale and shift it.
draw:
  dimensions: {int: [1, 3]}
  feature-maps: {takes: [dimensions], gives: [image, channels, batch]}
  x: {tensor: float, shape: "[batch, channels, *image]"}
  mixed: {flag: false, weights: [2, 1], when: is_half(x), else: false, trigger: true}
  weights: {let: dtype("float32") if mixed else x.dtype}
  channel-weights: {takes: [x, weights], gives: [scale, bias]}
  small-epsilon: {gives: [epsilon]}
terms: prod(image)
domain:
  - epsilon >= 0
accuracy:
  bound: That of layer_norm, but the mean and the deviation may be rounded to the dtype of x.
scale: unit
bindings:
  torch:
    - when: prod(x.shape[2:]) == 1
      absent: It asks for more than one spatial element.
    - F.instance_norm(x, weight=scale, bias=bias, eps=epsilon)
  tensorflow: {absent: "Instance normalisation is a Keras layer, not a TensorFlow op."}
  onnx:
    - when: scale is None or bias is None
      absent: Scale and bias are required.
    - when: scale.dtype != x.dtype
      absent: Scale and bias have the type of x.
    - InstanceNormalization(x, scale, bias, epsilon=epsilon)
  keras:
    - when: inference or any(each is not None and each.dtype != x.dtype for each in (scale, bias))
      absent: Only a layer does this, which is built for known channels and has weights of its own dtype.
    - >-
      (lambda layer: (layer.build(x.shape), layer.stateless_call(
        [each for each in (scale, bias) if each is not None], [], x))[1][0]
      )(keras.layers.GroupNormalization(
        -1, axis=1, epsilon=epsilon, center=bias is not None, scale=scale is not None, dtype=x.dtype))
  jax:
    - when: scale is not None or bias is not None
      absent: jax.nn.standardize has no scale or bias.
    - jax.nn.standardize(x, tuple(range(2, x.ndim)), epsilon=epsilon, algorithm="stable")
differences:
  - dialect: jax
    when: is_half(x)
    reason: The stable algorithm is the formula mean((x - mean(x))^2), whose steps have the dtype of x.
    docs: https://docs.jax.dev/en/latest/_autosummary/jax.nn.standardize.html
    options: {stepwise: true}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
invalid:
  scale-mismatch: {takes: [scale, x]}
