format: 1
op: conv2d
summary: >-
  Cross-correlation of (batch, channel, height, width) images with
  (filter, channel / groups, height, width) weights.
draw:
  padding: {choice: [valid, explicit, explicit, same_upper, same_upper, same_lower]}
  grouped: {choice: [false, false, true], trigger: true}
  dilated: {choice: [false, false, true], trigger: true}
  lopsided: {choice: [false, false, true], when: padding == "explicit", else: false}
  groups: {size: [2, 17], usually: [2, 3], when: grouped, else: 1}
  kernel: {sizes: [1, 9], length: 2, usually: [1, 3]}
  strides: {sizes: [1, 17], length: 2, usually: [1, 2]}
  dilations: {ints: [1, 3], length: 2, when: dilated, else: [1, 1]}
  begin: {ints: [0, 3], length: 2, when: padding == "explicit", else: [0, 0]}
  end: {ints: [0, 3], length: 2, when: lopsided, else: begin}
  pads:
    let: begin + end if padding == "explicit" else None
  least:   # the padded image holds one window
    let: >-
      [1 if padding.startswith("same") else max(1, (k - 1) * d + 1 - a - b)
       for k, d, a, b in zip(kernel, dilations, begin, end)]
  batch: {size: [0, 17], usually: [1, 2]}
  channels: {size: [1, 300], usually: [1, 3]}
  filters: {size: [1, 65], usually: [1, 3]}
  image:
    sizes: ["least[i]", 300]
    length: 2
  x:
    tensor: numeric
    mostly: float
    shape: [batch, groups * channels, "image[0]", "image[1]"]
  weight:
    tensor: x
    shape: [groups * filters, channels, "kernel[0]", "kernel[1]"]
  bias: {tensor: x, shape: [groups * filters], optional: true}
require:
  - >-
    max(batch, 1) * prod(image) * groups * channels * max(filters * prod(kernel), prod(strides))
    <= 600_000 * prod(strides)
accuracy:
  bound: That of a sum of products, with the bias as one more term.
bindings:
  torch:
    - when: padding == "same_lower" or (padding == "same_upper" and strides != [1, 1])
      absent: '"same" pads the end first, and only at stride 1.'
    - when: pads and pads[:2] != pads[2:]
      absent: Both sides of an axis get the same padding.
    - >-
      F.conv2d(x, weight, bias, strides, pads[:2] if pads else padding.removesuffix("_upper"),
               dilations, groups)
  tensorflow:
    - when: padding == "same_lower"
      absent: SAME pads the end first.
    - when: bias is None
      call: >-
        tf.transpose(
          tf.nn.conv2d(tf.transpose(x, [0, 2, 3, 1]), tf.transpose(weight, [2, 3, 1, 0]), strides,
                       nhwc_padding(padding, pads), dilations=dilations),
          [0, 3, 1, 2])
    - >-
      tf.transpose(
        tf.nn.bias_add(
          tf.nn.conv2d(tf.transpose(x, [0, 2, 3, 1]), tf.transpose(weight, [2, 3, 1, 0]), strides,
                       nhwc_padding(padding, pads), dilations=dilations),
          bias),
        [0, 3, 1, 2])
  # Where the stride is longer than the kernel, "same" pads nothing and never crops: see the
  # operator's reference implementation and shape inference in the onnx package.
  onnx: >-
    Conv(x, weight, bias, strides=strides, dilations=dilations, group=groups, pads=pads,
         auto_pad=None if pads else padding.upper())
  keras:
    - when: padding not in ("valid", "same_upper") or bias is not None
      absent: ops.conv pads by "valid" or "same", and has no bias.
    - >-
      ops.transpose(
        ops.conv(ops.transpose(x, [0, 2, 3, 1]), ops.transpose(weight, [2, 3, 1, 0]), tuple(strides),
                 padding.removesuffix("_upper"), "channels_last", tuple(dilations)),
        [0, 3, 1, 2])
  jax:
    - when: bias is not None
      absent: conv_general_dilated has no bias.
    - >-
      lax.conv_general_dilated(
        x, weight, strides,
        list(zip(pads[:2], pads[2:])) if pads else padding.removesuffix("_upper").upper(),
        rhs_dilation=dilations, feature_group_count=groups)
invalid:
  channel-mismatch:
    set: {weight: "resized(weight, replaced(weight.shape, 1, x.shape[1] + 1))"}
    rejected_by: all
    early: all
  zero-stride:
    set: {strides: [0, 0]}
    rejected_by: all
