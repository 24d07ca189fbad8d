format: 1
op: pad
summary: Add elements before and after each axis, as numpy.pad does. A negative amount removes them.
draw:
  x: {tensor: any, rank: [1, 5]}
  mode: {choice: [constant, reflect, symmetric, edge, wrap], weights: [3, 1, 1, 1, 1]}
  crop: {flag: false, weights: [2, 1], trigger: true}
  again:   # whether a mirror or a wrap may take an element more than once
    flag: false
    weights: [3, 1]
    when: mode not in ("constant", "edge")
    else: mode == "edge"
    trigger: true
  some_axes: {flag: false, weights: [2, 1], trigger: true}
  axes: {axes: x, count: [1, 5], when: some_axes, form: true}
  spatial: {flag: false, weights: [2, 1], trigger: true}   # the batch and the channels stay as they are
  padded:
    let: >-
      [(not axes or a in axes or a - x.ndim in axes) and not (spatial and a < min(x.ndim - 1, 2))
       for a in range(x.ndim)]
  most:   # an empty axis has no edge
    let: >-
      [min(9 if x.ndim < 3 else 3,
           9 if mode == "constant" else 9 * n if again else max(n - (mode == "reflect"), 0))
       for n in x.shape]
  before:
    ints: ["-(x.shape[i] // 2) * crop * padded[i]", "most[i] * padded[i]"]
    length: x.ndim
  after:
    ints: ["-(x.shape[i] + min(before[i], 0)) * crop * padded[i]", "most[i] * padded[i]"]
    length: x.ndim
  repeats:
    let: >-
      mode not in ("constant", "edge")
      and any(max(a, b) > max(n - (mode == "reflect"), 0) for n, a, b in zip(x.shape, before, after))
    form: true
  all_bits: {flag: false, weights: [2, 1], when: mode == "constant" and is_integer(x), else: false}
  value:   # a scalar argument often travels in another type, which a fill of the full width shows
    tensor: x
    shape: []
    into: value & np.iinfo(x.dtype).max | np.iinfo(x.dtype).max // 2 + 1 if all_bits else value
    when: mode == "constant"
    optional: true
require:
  - prod(n + a + b for n, a, b in zip(x.shape, before, after)) <= 200_000
accuracy: exact
signed_zeros: A copy keeps the sign bit, by IEEE 754.
gradient:
  no_rule:
    tensorflow: value   # _PadGrad in python/ops/array_grad.py
    torch: value   # Keras hands it to F.pad, whose signature has `value: Optional[float]`
bindings:
  torch:
    - when: mode == "symmetric" or repeats
      absent: torch has no symmetric padding, and mirrors or wraps only once.
    - when: mode != "constant" and x.size > 0 and x.ndim > 1 and not any(before[:-1][:2] + after[:-1][:2])
      call: >-
        F.pad(x, [n for pair in zip(before[::-1], after[::-1]) for n in pair][:2 * max(x.ndim - 2, 1)],
              {"reflect": "reflect", "edge": "replicate", "wrap": "circular"}[mode])
    - when: mode != "constant" and (x.ndim > 3 or x.size == 0)
      absent: The other modes pad up to three axes, none of them empty.
    - when: mode != "constant"
      call: >-
        F.pad(x[None], [n for pair in zip(before[::-1], after[::-1]) for n in pair],
              {"reflect": "reflect", "edge": "replicate", "wrap": "circular"}[mode])[0]
    - when: value is not None and is_complex(x)
      absent: The fill value is declared as a real number, and another is refused.
    - >-
      F.pad(x, [n for pair in zip(before[::-1], after[::-1]) for n in pair], value=item(value))
  tensorflow:
    - when: mode in ("edge", "wrap") or repeats or min(before + after) < 0
      absent: tf.pad has no edge or wrap mode, mirrors only once, and does not crop.
    - when: mode == "reflect" and x.size == 0
      absent: REFLECT documents at most size - 1 elements of padding, which leaves an empty axis none.
    - when: value is None
      call: tf.pad(x, list(zip(before, after)), mode.upper())
    - tf.pad(x, list(zip(before, after)), constant_values=value)
  onnx:
    - when: mode == "symmetric" or (mode == "wrap" and opset < 19)
      absent: Pad has no symmetric mode, and has had wrap since opset 19.
    - when: mode == "reflect" and repeats
      absent: The text pads with one reflection of the vector.
    - when: opset < 11 and (not is_float(x) or value is not None and x.dtype == "float64")
      absent: Before opset 11 Pad takes floats, and its value is a float32 attribute.
    - when: opset < 11
      call: Pad(x, pads=before + after, value=item(value), mode=mode)
    - when: axes and opset >= 18
      call: Pad(x, [side[a] for side in (before, after) for a in axes], value, axes, mode=mode)
    - Pad(x, before + after, value, mode=mode)
  keras:
    - when: min(before + after) < 0
      absent: ops.pad does not crop.
    - when: backend == "keras:torch" and x.size > 0 and (mode == "symmetric" or mode == "wrap" and not repeats)
      call: ops.pad(x, list(zip(before, after)), "circular" if mode == "wrap" else mode)
    - when: mode in ("edge", "wrap") and backend != "keras:jax"
      absent: Only the JAX backend has the edge mode, and wraps more than once.
    - when: mode != "constant" and (x.size == 0 or repeats) and backend != "keras:jax"
      absent: The other backends mirror only once, and no tensor with an empty axis.
    - ops.pad(x, list(zip(before, after)), mode, value)
  jax:
    - when: min(before + after) < 0 and value is None
      absent: Only lax.pad crops, and it needs a value.
    - when: min(before + after) < 0
      call: lax.pad(x, value, [(a, b, 0) for a, b in zip(before, after)])
    - when: value is None
      call: jnp.pad(x, list(zip(before, after)), mode)
    - jnp.pad(x, list(zip(before, after)), constant_values=value)
invalid:
  reflects-too-far:
    when: mode == "reflect"
    set: {before: "replaced(before, -1, x.shape[-1])"}
    rejected_by: [torch, tensorflow]   # NumPy and the others reflect again
    early: all
