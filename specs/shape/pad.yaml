format: 1
op: pad
summary: Add elements before and after each axis, as numpy.pad does. A negative amount removes them.
draw:
  x: {tensor: any, rank: [1, 5]}
  mode: {choice: [constant, constant, reflect, symmetric, edge, wrap]}
  crop: {choice: [false, false, true], when: mode == "constant", else: false, trigger: true}
  most:   # a mirror or a wrap takes each element once, and nothing has no edge
    let: >-
      [min(9 if x.ndim < 3 else 3,
           {"constant": 9, "reflect": max(n - 1, 0), "edge": 9 * n}.get(mode, n))
       for n in x.shape]
  before:
    ints: ["-(x.shape[i] // 2) * crop", "most[i]"]
    length: x.ndim
  after:
    ints: ["-(x.shape[i] // 2) * crop", "most[i]"]
    length: x.ndim
  value: {tensor: x, shape: [], when: mode == "constant", optional: true}
require:
  - prod(n + a + b for n, a, b in zip(x.shape, before, after)) <= 200_000
accuracy: exact
bindings:
  torch:
    - when: mode == "symmetric"
      absent: torch has no symmetric padding.
    - when: mode != "constant" and (x.ndim > 3 or x.size == 0)
      absent: The other modes pad up to three axes, none of them empty.
    - when: mode != "constant"
      call: >-
        F.pad(x[None], [n for pair in zip(before[::-1], after[::-1]) for n in pair],
              {"reflect": "reflect", "edge": "replicate", "wrap": "circular"}[mode])[0]
    - when: value is not None and (is_complex(x) or is_integer(x) and abs(item(value)) > 2**53)
      absent: The fill value is passed as a real double.
    - >-
      F.pad(x, [n for pair in zip(before[::-1], after[::-1]) for n in pair], value=item(value))
  tensorflow:
    - when: mode in ("edge", "wrap") or min(before + after) < 0
      absent: tf.pad has no edge or wrap mode, and does not crop.
    - when: mode == "reflect" and x.size == 0
      absent: REFLECT documents at most size - 1 elements of padding, which leaves an empty axis none.
    - when: value is None
      call: tf.pad(x, list(zip(before, after)), mode.upper())
    - tf.pad(x, list(zip(before, after)), constant_values=value)
  onnx:
    - when: mode == "symmetric" or (mode == "wrap" and opset < 19)
      absent: Pad has no symmetric mode, and has had wrap since opset 19.
    - Pad(x, before + after, value, mode=mode)
  keras:
    - when: min(before + after) < 0
      absent: ops.pad does not crop.
    - when: mode in ("edge", "wrap") and backend != "keras:jax"
      absent: Only the JAX backend has the edge and wrap modes.
    - when: mode != "constant" and x.size == 0 and backend != "keras:jax"
      absent: The other backends do not mirror a tensor with an empty axis.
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
