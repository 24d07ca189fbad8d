format: 1
op: avg_pool3d
summary: The mean of each window of (batch, channel, depth, height, width) volumes.
draw:
  rank: {let: 3}
  longest: {let: 65}
  count_include_pad: {flag: false}
  may_be_negative: {let: false}
  pool-window:
    takes: [count_include_pad, may_be_negative, rank, longest]
    gives: [padding, ceil_mode, idle_ceil, kernel, dilations, strides, pads, batch, channels, image, work]
  divisor: {choice: [null, 3, 1, -2], weights: [12, 1, 1, 1]}
  x: {tensor: float, shape: "[batch, channels, *image]"}
  other-layout: {gives: [other_layout]}
  channels-first: {gives: [channels_first]}
require:
  - work <= 100_000
domain:
  - count_include_pad and not ceil_mode or all(p < k for p, k in zip(pads or [], 2 * kernel))
  - divisor != 0
accuracy:
  bound: That of a sum over the window, and of a division.
bindings:
  torch:
    - when: not torch_pools(kernel, padding, pads) or max(dilations) > 1
      absent: Both sides of an axis get the same padding, of at most half the kernel, and there is no dilation.
    - when: 0 in window_counts(x, kernel, strides, dilations, padding, pads, ceil_mode)
      absent: The padded image must hold a window.
    - >-
      F.avg_pool3d(x.contiguous(memory_format=torch.channels_last_3d) if other_layout else x,
                   kernel, strides, torch_padding(padding, pads), ceil_mode, count_include_pad, divisor)
  tensorflow:
    - when: padding != "valid" and (padding != "same_upper" or count_include_pad) or divisor
      absent: It pads by VALID or SAME, and divides by the number of elements of the image.
    - when: 0 in window_counts(x, kernel, strides, dilations, padding, pads, ceil_mode)
      absent: The padded image must hold a window.
    - when: max(dilations) > 1 and (max(strides) > 1 or padding != "valid")
      absent: A dilation needs strides of 1 and no padding.
    - when: max(dilations) > 1
      call: >-
        tf.transpose(
          tf.nn.pool(tf.transpose(x, [0, 2, 3, 4, 1]), kernel, "AVG", strides, dilations=dilations),
          [0, 4, 1, 2, 3])
    - when: channels_first
      call: tf.nn.avg_pool3d(x, kernel, strides, nchw_padding(padding, pads), "NCDHW")
    - >-
      tf.transpose(
        tf.nn.avg_pool3d(tf.transpose(x, [0, 2, 3, 4, 1]), kernel, strides, nhwc_padding(padding, pads)),
        [0, 4, 1, 2, 3])
  onnx:
    - when: backend == "nnef" and opset < 22 and ceil_mode and drops_window(x, kernel, strides, dilations, pads)
      absent: Before opset 22 the formula keeps a window that starts past the image, and this converter follows it.
    - when: divisor
      absent: The divisor is a count.
    - >-
      AveragePool(x, kernel_shape=kernel, strides=strides, ceil_mode=ceil_mode or idle_ceil or None,
                  dilations=dilations if max(dilations) > 1 else None, pads=pads,
                  auto_pad=auto_pad(padding), count_include_pad=count_include_pad or None)
  keras:
    - when: padding != "valid" and (padding != "same_upper" or count_include_pad) or divisor
      absent: It pads by "valid" or "same", and divides by the number of elements of the image.
    - when: max(dilations) > 1
      absent: ops.average_pool has no dilation.
    - when: 0 in window_counts(x, kernel, strides, dilations, padding, pads, ceil_mode)
      absent: The padded image must hold a window.
    - when: other_layout
      call: >-
        ops.average_pool(x, tuple(kernel), tuple(strides), padding.removesuffix("_upper"), "channels_first")
    - >-
      ops.transpose(
        ops.average_pool(ops.transpose(x, [0, 2, 3, 4, 1]), tuple(kernel), tuple(strides),
                         padding.removesuffix("_upper"), "channels_last"),
        [0, 4, 1, 2, 3])
  jax:
    - when: divisor != 1 or ceil_mode
      absent: reduce_window adds and does not divide, and has no ceil mode.
    # The window is added up by the given function, and so in the operand's own dtype:
    # https://docs.jax.dev/en/latest/_autosummary/jax.lax.reduce_window.html
    - when: is_half(x) and prod(kernel) > 16
      call: >-
        lax.reduce_window(x.astype(jnp.float32), 0.0, lax.add, (1, 1, *kernel), (1, 1, *strides),
                          jax_padding(padding, pads, 2), window_dilation=(1, 1, *dilations)).astype(x.dtype)
    - >-
      lax.reduce_window(x, jnp.array(0, x.dtype), lax.add, (1, 1, *kernel), (1, 1, *strides),
                        jax_padding(padding, pads, 2), window_dilation=(1, 1, *dilations))
differences:
  - dialect: onnx
    when: same_crops(x, kernel, strides, dilations, padding)
    reason: >-
      The formula for the padding is negative here. The onnx package reads it as no padding in its
      shape inference, and as a crop in its reference evaluator, with the greater amount at the end
      for SAME_UPPER and at the beginning for SAME_LOWER.
    docs: https://onnx.ai/onnx/operators/onnx__AveragePool.html
    options: {may_crop: true}
invalid:
  zero-stride: {takes: [strides]}
  negative-padding: {takes: [pads]}
