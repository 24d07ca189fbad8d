format: 1
op: global_max_pool
summary: The maximum over all axes after batch and channel, which keep a length of 1.
draw:
  x: {tensor: float, rank: [3, 6]}
  other-layout: {gives: [other_layout]}
require:   # an empty set has no maximum
  - all(x.shape[1:])
accuracy: exact
gradient: {picks: true}
bindings:
  torch:
    - when: x.ndim == 3
      call: F.adaptive_max_pool1d(x, 1)
    - when: x.ndim == 4
      call: F.adaptive_max_pool2d(x.contiguous(memory_format=torch.channels_last) if other_layout else x, 1)
    - when: x.ndim == 5
      call: F.adaptive_max_pool3d(x.contiguous(memory_format=torch.channels_last_3d) if other_layout else x, 1)
    - absent: Pooling spans at most three axes.
  # tf.nn.max_pool2d is checked as max_pool2d, and tf.math.reduce_max as max.
  tensorflow: {absent: "Global pooling is a Keras layer, not a TensorFlow op."}
  onnx: GlobalMaxPool(x)
  keras:
    - when: x.ndim == 3 and not other_layout
      call: >-
        ops.transpose(
          keras.layers.GlobalMaxPooling1D(keepdims=True, dtype=x.dtype)(ops.transpose(x, [0, 2, 1])),
          [0, 2, 1])
    - when: x.ndim == 3
      call: keras.layers.GlobalMaxPooling1D("channels_first", keepdims=True, dtype=x.dtype)(x)
    - when: x.ndim == 4 and not other_layout
      call: >-
        ops.transpose(
          keras.layers.GlobalMaxPooling2D(keepdims=True, dtype=x.dtype)(ops.transpose(x, [0, 2, 3, 1])),
          [0, 3, 1, 2])
    - when: x.ndim == 4
      call: keras.layers.GlobalMaxPooling2D("channels_first", keepdims=True, dtype=x.dtype)(x)
    - when: x.ndim == 5 and not other_layout
      call: >-
        ops.transpose(
          keras.layers.GlobalMaxPooling3D(keepdims=True, dtype=x.dtype)(ops.transpose(x, [0, 2, 3, 4, 1])),
          [0, 4, 1, 2, 3])
    - when: x.ndim == 5
      call: keras.layers.GlobalMaxPooling3D("channels_first", keepdims=True, dtype=x.dtype)(x)
    - absent: Pooling spans at most three axes.
  # lax.reduce_window is checked as max_pool2d, and jnp.max as max.
  jax: {absent: JAX has the maximum and no pooling by it.}
