format: 1
op: global_avg_pool
summary: The mean over all axes after batch and channel, which keep a length of 1.
draw:
  x: {tensor: float, rank: [3, 6]}
  adaptive: {flag: false, form: true}
require:   # an empty set has no mean
  - all(x.shape[1:])
terms: prod(x.shape[2:])
accuracy:
  bound: That of a sum over the image, and of a division.
bindings:
  torch:
    - when: x.ndim == 3
      call: F.adaptive_avg_pool1d(x, 1)
    - when: x.ndim == 4
      call: F.adaptive_avg_pool2d(x, 1)
    - when: x.ndim == 5
      call: F.adaptive_avg_pool3d(x, 1)
    - absent: Pooling spans at most three axes.
  tensorflow: {absent: "Global pooling is a Keras layer, not a TensorFlow op."}
  onnx: GlobalAveragePool(x)
  keras:
    - when: x.ndim == 3
      call: keras.layers.GlobalAveragePooling1D("channels_first", keepdims=True, dtype=x.dtype)(x)
    - when: x.ndim == 4 and adaptive
      call: ops.adaptive_average_pool(x, 1, "channels_first")
    - when: x.ndim == 4
      call: keras.layers.GlobalAveragePooling2D("channels_first", keepdims=True, dtype=x.dtype)(x)
    - when: x.ndim == 5
      call: keras.layers.GlobalAveragePooling3D("channels_first", keepdims=True, dtype=x.dtype)(x)
    - absent: Pooling spans at most three axes.
  jax: {absent: JAX has the mean and no pooling by it.}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
