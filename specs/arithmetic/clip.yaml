format: 1
op: clip
summary: x held between min and max, either of which may be left out. Where they cross, max wins.
draw:
  x: {tensor: real}
  sides: {choice: [both, min, max, neither], weights: [5, 2, 2, 1], trigger: true}
  scalar: {flag: true, weights: [2, 1], trigger: false}
  may_cross: {flag: false, weights: [7, 1], trigger: false}
  low: {shape: [0, 6], broadcast: x}
  high: {shape: [0, 6], broadcast: [x, low]}
  min: {tensor: x, shape: () if scalar else low, when: 'sides in ("both", "min")'}
  max: {tensor: x, shape: () if scalar else high, when: 'sides in ("both", "max")'}
  numbers:   # the bounds are Python's numbers
    flag: false
    form: true
    when: scalar and (is_float(x) or all(-2**31 <= (item(end) or 0) < 2**31 for end in (min, max)))
    else: false
  raw:
    flag: false
    weights: [3, 1]
    form: true
    when: sides == "both" and min.shape == max.shape in ((), x.shape) and not numbers
    else: false
require:
  - may_cross or sides != "both" or 0 in (min.size, max.size) or not np.all(min > max)
accuracy: exact
gradient: {picks: true}
bindings:
  torch:
    - when: min is None and max is None
      absent: torch.clamp needs a bound.
    - when: numbers
      call: torch.clamp(x, item(min), item(max))
    - torch.clamp(x, min, max)
  tensorflow:
    - when: min is None and max is None
      absent: It needs a bound.
    - when: min is None or max is None
      call: tf.experimental.numpy.clip(x, min, max)
    - when: np.broadcast(x, min, max).shape != x.shape
      absent: The bounds of clip_by_value may not enlarge x.
    - when: numbers
      call: tf.clip_by_value(x, item(min), item(max))
    - when: raw
      call: tf.raw_ops.ClipByValue(t=x, clip_value_min=min, clip_value_max=max)
    - tf.clip_by_value(x, min, max)
  onnx:
    - when: np.ndim(min) or np.ndim(max)
      absent: The bounds are scalars.
    - when: opset >= 11
      call: Clip(x, min, max)
    - when: numbers and is_float(x) and x.itemsize <= 4
      call: Clip(x, min=item(min), max=item(max))
    - absent: Before opset 11, the bounds are float32 attributes and no tensors.
  keras:
    - when: min is None or max is None or np.broadcast(x, min, max).shape != x.shape
      absent: ops.clip needs both bounds, and declares the shape of x.
    - when: numbers
      call: ops.clip(x, item(min), item(max))
    - when: inference == "symbolic"
      absent: The bounds are attributes, and so cannot be symbolic.
    - ops.clip(x, min, max)
  jax:
    - when: numbers
      call: jnp.clip(x, item(min), item(max))
    - when: raw and not np.any(min > max)
      call: lax.clamp(min, x, max)
    - jnp.clip(x, min, max)
differences:
  - dialect: onnx
    when: is_float(x) and (min is None or max is None)
    reason: By the text the bounds default to the last finite numbers; the function body applies none.
    docs: https://onnx.ai/onnx/operators/onnx__Clip.html
    options: {finite: true}
  - dialect: tensorflow
    when: min is not None and max is not None and np.any(min > max)
    reason: The result is right only if the minimum is no greater than the maximum.
    docs: https://www.tensorflow.org/api_docs/python/tf/clip_by_value
    undefined: min > max
  - dialect: keras
    when: min is not None and max is not None and np.any(min > max)
    reason: The array API leaves crossed bounds to the implementation, and Keras promises nothing.
    docs: https://data-apis.org/array-api/2024.12/API_specification/generated/array_api.clip.html
    undefined: min > max
conventions:
  - frameworks: onnxruntime
    kind: value
    trigger: nan
    reason: >-
      The text of Clip says nothing of NaN. Its function body replaces only the elements that
      compare beyond a bound, so a NaN bound clips nothing.
  - frameworks: tensorflow
    kind: value
    trigger: [nan, raw=true]
    reason: >-
      The docs of ClipByValue replace the values that are less than the minimum or greater than the
      maximum, and say nothing of NaN. A NaN bound clips nothing.
invalid:
  no-broadcast:
    when: max is not None and not numbers and x.ndim > 0 and x.shape[-1] > 1
    set: {max: "resized(max, x.shape[-1] + 1)"}
    rejected_by: all
    early: all
