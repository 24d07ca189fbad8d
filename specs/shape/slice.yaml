format: 1
op: slice
summary: Python's x[start:stop:step] on every axis.
draw:
  x: {tensor: any, rank: [1, 5]}
  backward: {flag: false, trigger: true}
  span: {choice: [inside, inside, anywhere, open]}
  step:
    ints: [-3 * backward, 3]
    length: x.ndim
    except: 0
  first:
    ints: [0, "max(x.shape[i] - 1, 0) // 2"]
    length: x.ndim
  last:
    ints: ["first[i]", "max(x.shape[i] - 1, 0)"]
    length: x.ndim
  start:
    ints: ["-x.shape[i] - 2", "x.shape[i] + 2"]
    length: x.ndim
    when: span == "anywhere"
    else: "[a if s > 0 else b for a, b, s in zip(first, last, step)]"
  stop:
    ints: ["-x.shape[i] - 2", "x.shape[i] + 2"]
    length: x.ndim
    when: span == "anywhere"
    else: >-
      [(2**63 - 1 if s > 0 else -2**63) if span == "open" else (b + 1 if s > 0 else a - 1 - n)
       for a, b, s, n in zip(first, last, step, x.shape)]
accuracy: exact
bindings:
  torch:
    - when: min(step) < 0
      absent: A step must be positive.
    - x[tuple(map(slice, start, stop, step))]
  tensorflow: >-
    tf.strided_slice(x, tf.constant(start, tf.int64), tf.constant(stop, tf.int64),
                     tf.constant(step, tf.int64))
  onnx: Slice(x, start, stop, None, step)
  keras:
    - when: min(step) < 0 and backend == "keras:torch"
      absent: On torch, a step must be positive.
    - ops.get_item(x, tuple(map(slice, start, stop, step)))
  jax: x[tuple(map(slice, start, stop, step))]
differences:
  - dialect: onnx
    when: min(step) < 0
    reason: With a negative step, a start before the first element is clamped to it.
    docs: https://onnx.ai/onnx/operators/onnx__Slice.html
    options: {clamp_start: true}
invalid:
  zero-step:
    set: {step: "replaced(step, -1, 0)"}
    rejected_by: all
    early: all
