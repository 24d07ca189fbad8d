format: 1
op: max_pool2d
summary: The largest element of each window of (batch, channel, height, width) images, and NaN if there is one.
draw:
  padding: {choice: [valid, explicit, explicit, same_upper, same_upper, same_lower]}
  dilated: {choice: [false, false, true], trigger: true}
  lopsided: {choice: [false, false, true], when: padding == "explicit", else: false}
  ceil_mode: {flag: false, when: padding == "explicit", else: false}
  kernel: {sizes: [1, 17], length: 2, usually: [1, 3]}
  strides: {sizes: [1, 17], length: 2, usually: [1, 3]}
  dilations: {ints: [1, 3], length: 2, when: dilated, else: [1, 1]}
  begin:
    ints: [0, "kernel[i] - 1 if lopsided else kernel[i] // 2"]
    length: 2
    when: padding == "explicit"
    else: [0, 0]
  end:
    ints: [0, "kernel[i] - 1"]
    length: 2
    when: lopsided
    else: begin
  pads:
    let: begin + end if padding == "explicit" else None
  least:   # the padded image holds one window
    let: >-
      [1 if padding.startswith("same") else max(1, (k - 1) * d + 1 - a - b)
       for k, d, a, b in zip(kernel, dilations, begin, end)]
  batch: {size: [0, 9], usually: [1, 2]}
  channels: {size: [1, 65], usually: [1, 3]}
  image:
    sizes: ["least[i]", 1025]
    length: 2
  x:
    tensor: real
    mostly: float
    shape: [batch, channels, "image[0]", "image[1]"]
require:
  - batch * channels * prod(image) * max(prod(kernel) / prod(strides), 2) <= 400_000
accuracy: exact
bindings:
  torch:
    - when: padding.startswith("same")
      absent: There is no "same" padding for pooling.
    - when: pads and (pads[:2] != pads[2:] or any(2 * p > k for p, k in zip(pads, kernel)))
      absent: Both sides of an axis get the same padding, of at most half the kernel.
    - F.max_pool2d(x, kernel, strides, pads[:2] if pads else 0, dilations, ceil_mode)
  tensorflow:
    - when: padding == "same_lower" or ceil_mode or dilations != [1, 1]
      absent: SAME pads the end first, and tf.nn.max_pool2d has no ceil mode or dilation.
    - >-
      tf.transpose(
        tf.nn.max_pool2d(tf.transpose(x, [0, 2, 3, 1]), kernel, strides,
                         nhwc_padding(padding, pads)),
        [0, 3, 1, 2])
  onnx: >-
    MaxPool(x, kernel_shape=kernel, strides=strides, ceil_mode=ceil_mode or None,
            dilations=dilations if dilations != [1, 1] else None,
            pads=pads, auto_pad=None if pads else padding.upper())
  keras:
    - when: padding not in ("valid", "same_upper") or dilations != [1, 1]
      absent: ops.max_pool pads by "valid" or "same", and has no dilation.
    - >-
      ops.transpose(
        ops.max_pool(ops.transpose(x, [0, 2, 3, 1]), tuple(kernel), tuple(strides),
                     padding.removesuffix("_upper"), "channels_last"),
        [0, 3, 1, 2])
  jax:
    - when: ceil_mode
      absent: reduce_window has no ceil mode.
    - >-
      lax.reduce_window(
        x, jnp.array(lowest(x), x.dtype), lax.max, (1, 1, *kernel), (1, 1, *strides),
        [(0, 0), (0, 0), *zip(pads[:2], pads[2:])] if pads else padding.removesuffix("_upper").upper(),
        window_dilation=(1, 1, *dilations))
differences:
  - dialect: onnx
    when: >-
      padding.startswith("same")
      and any((n - 1) % s > (k - 1) * d for n, s, k, d in zip(x.shape[2:], strides, kernel, dilations))
    reason: The formula for the padding is negative here, and the text gives that no meaning.
    docs: https://onnx.ai/onnx/operators/onnx__MaxPool.html
    undefined: true
invalid:
  zero-stride:
    set: {strides: [0, 0]}
    rejected_by: all
