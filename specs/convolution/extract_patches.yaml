format: 1
op: extract_patches
summary: >-
  The windows of (batch, channel, height, width) images, padded with zeros, as
  (batch, channel * window, row, column).
draw:
  rank: {let: 2}
  longest: {let: 300}
  filter-window:
    takes: [rank, longest]
    gives: [padding, kernel, strides, dilations, pads, batch, image]
  channels: {size: [1, 65], usually: [1, 3]}
  x: {tensor: any, mostly: float, shape: "[batch, channels, *image]"}
  other-layout: {gives: [other_layout]}
require:
  - max(batch, 1) * prod(image) * channels * max(prod(kernel) / prod(strides), 1) <= 60_000
  - channels * prod(kernel) <= 600   # some frameworks convolve with an identity of this size
accuracy: exact
bindings:
  torch:
    - when: padding.startswith("same") or is_lopsided(pads)
      absent: Both sides of an axis get the same padding, which is a number.
    - F.unfold(x, kernel, dilations, torch_padding(padding, pads), strides)
  tensorflow:
    - when: padding not in ("valid", "same_upper")
      absent: It pads by VALID or SAME, which pads the end first.
    - >-
      tf.transpose(
        tf.image.extract_patches(tf.transpose(x, [0, 2, 3, 1]), [1, *kernel, 1], [1, *strides, 1],
                                 [1, *dilations, 1], nhwc_padding(padding, pads)),
        [0, 3, 1, 2])
  onnx: {absent: "ONNX has Col2Im, and not its transpose."}
  keras:
    - when: padding == "same_lower" or is_lopsided(pads)
      absent: '"same" pads the end first, and numbers pad both sides of an axis.'
    - when: pads
      call: ops.unfold(x, tuple(kernel), tuple(dilations), tuple(pads[:2]), tuple(strides))
    - when: min(max(strides), max(dilations)) > 1
      absent: A dilation needs strides of 1.
    - when: other_layout
      call: >-
        ops.image.extract_patches(x, tuple(kernel), tuple(strides), tuple(dilations),
                                  padding.removesuffix("_upper"), "channels_first")
    - >-
      ops.transpose(
        ops.image.extract_patches(ops.transpose(x, [0, 2, 3, 1]), tuple(kernel), tuple(strides),
                                  tuple(dilations), padding.removesuffix("_upper"), "channels_last"),
        [0, 3, 1, 2])
  jax:
    - when: other_layout
      call: >-
        jnp.transpose(
          lax.conv_general_dilated_patches(
            jnp.transpose(x, [0, 2, 3, 1]), kernel, strides, jax_padding(padding, pads),
            rhs_dilation=dilations, dimension_numbers=("NHWC", "HWIO", "NHWC")),
          [0, 3, 1, 2])
    - >-
      lax.conv_general_dilated_patches(x, kernel, strides, jax_padding(padding, pads),
                                       rhs_dilation=dilations)
differences:
  - dialect: torch
    reason: The positions of the windows make one axis.
    docs: https://docs.pytorch.org/docs/stable/generated/torch.nn.Unfold.html
    options: {flat: true}
  - dialect: tensorflow
    reason: A patch is flattened as it lies in the image, with the channels last.
    docs: https://www.tensorflow.org/api_docs/python/tf/image/extract_patches
    options: {channel_last: true}
  - dialect: keras
    reason: unfold makes one axis of the positions, and extract_patches keeps the channels last.
    docs: https://keras.io/api/ops/
    options: {flat: pads is not None, channel_last: pads is None}
  - dialect: jax
    when: not np.isfinite(x).all()
    reason: It runs the input through a convolution, whose zeros turn an infinity into NaN and spread it.
    docs: https://docs.jax.dev/en/latest/_autosummary/jax.lax.conv_general_dilated_patches.html
    undefined: np.repeat(~np.isfinite(x).all((2, 3)), prod(kernel), 1)[..., None, None]
invalid:
  zero-stride: {takes: [strides]}
