# Pooling windows over `rank` axes of up to `longest`. Padding counts as elements if `count_include_pad`.
# It may be negative, and so crop the image, if `may_be_negative`.
takes: [count_include_pad, may_be_negative, rank, longest]
defaults: {may_be_negative: {let: false}}
gives: [padding, ceil_mode, idle_ceil, kernel, dilations, strides, pads, batch, channels, image, work]
draw:
  padding: {choice: [valid, explicit, same_upper, same_lower], weights: [1, 2, 2, 1]}
  dilated: {flag: false, weights: [4, 1], trigger: true}
  lopsided: {flag: false, weights: [2, 1], when: padding == "explicit", else: false}
  ceil_mode: {flag: false, when: padding == "explicit", else: false}
  idle_ceil:   # beside auto_pad, ONNX's formulas give the same size with ceil_mode and without
    flag: false
    weights: [7, 1]
    when: padding != "explicit"
    else: false
    form: true
  cropped:
    flag: false
    weights: [3, 1]
    when: may_be_negative and padding == "explicit" and not ceil_mode
    else: false
    trigger: true
  single:   # windows of one element, at every element: optimisers have rules for these
    flag: false
    when: cropped
    else: false
    trigger: true
  overpadded:   # a window may hold nothing but padding; ceil mode has no one rule for these
    flag: false
    weights: [3, 1]
    when: padding == "explicit" and count_include_pad and not ceil_mode
    else: false
    trigger: true
  cramped:   # the padded image may be shorter than a window
    flag: false
    weights: [4, 1]
    when: not padding.startswith("same") and not cropped
    else: false
    trigger: true
  gaps:   # windows may skip elements, for which ONNX's "same" padding may be negative
    flag: false
    weights: [2, 1]
    when: padding.startswith("same")
    else: true
  kernel: {sizes: [1, 17], length: rank, usually: [1, 3], when: not single, else: "[1] * rank"}
  dilations: {ints: [1, 3], length: rank, when: dilated, else: "[1] * rank", default: "[1] * rank"}
  spans:
    let: "[(k - 1) * d + 1 for k, d in zip(kernel, dilations)]"
  strides:
    sizes: [1, "17 if gaps else spans[i]"]
    length: rank
    usually: [1, 3]
    when: not single
    else: "[1] * rank"
    default: "[1] * rank"
  begin:
    ints:
      - -2 if cropped else 0
      - kernel[i] + 1 if overpadded else kernel[i] - 1 if lopsided else kernel[i] // 2
    length: rank
    when: padding == "explicit"
    else: "[0] * rank"
  end:
    ints: [-2 if cropped else 0, "kernel[i] + (1 if overpadded else -1)"]
    length: rank
    when: lopsided
    else: begin
  pads:
    let: begin + end if padding == "explicit" else None
    default: '[0] * 2 * rank if padding == "explicit" else None'
  lacking: {ints: [0, "strides[i]"], length: rank, when: cramped, else: "[0] * rank"}
  least:
    let: >-
      [1 if padding.startswith("same") else max(1, 1 - a, 1 - b, span - a - b - lack)
       for span, a, b, lack in zip(spans, begin, end, lacking)]
  batch: {size: [0, 9], usually: [1, 2]}
  channels: {size: [1, 65], usually: [1, 3]}
  image: {sizes: ["least[i]", "least[i] if lacking[i] else longest"], length: rank}
  work:
    let: batch * channels * prod(image) * max(prod(kernel) / prod(strides), 2)
