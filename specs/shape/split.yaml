format: 1
op: split
summary: >-
  Cut along an axis: into equal parts, at indices, or into parts of given sizes. Where parts cannot be
  equal, the first ones are longer by one (numpy.array_split) or the last is shorter (ONNX).
draw:
  outline: {shape: [1, 5], longest: 5000}
  axis: {axis: outline}
  cut: {choice: [equal, sizes, indices, longer_first, shorter_last], weights: [2, 2, 2, 1, 1]}
  count: {size: [1, 17], usually: [2, 4]}
  sizes: {sizes: [0, 65], length: count, usually: [1, 4], when: cut == "sizes"}
  spare: {int: [0, count - 1], when: 'cut in ("longer_first", "shorter_last")', else: 0}
  length:
    let: >-
      sum(sizes) if sizes else outline[axis] + count if cut == "indices" else
      outline[axis] * count + spare if cut != "shorter_last" else
      max(outline[axis], spare + 1) * count - spare
  x:
    tensor: any
    shape: replaced(outline, axis, length)
  past_end: {flag: false, weights: [3, 1], when: cut == "indices", else: false, trigger: true}
  from_end: {flag: false, weights: [3, 1], when: cut == "indices", else: false, trigger: true}
  marks: {ints: [0, length + 3 * past_end - from_end], length: count - 1, when: cut == "indices"}
  indices:
    let: marks and sorted(~mark if from_end else mark for mark in marks)
  sections:
    let: None if cut in ("sizes", "indices") else count
  other_spelling: {flag: false, weights: [2, 1], when: 'cut in ("equal", "sizes", "shorter_last")', else: false, form: true}
  keepdims: {choice: [1, 0], when: other_spelling, else: 1, form: true}   # "ignored" where sizes are given
require:
  - prod(replaced(outline, axis, length)) <= 100_000
domain:
  - cut != "indices" or indices is not None and indices == sorted(indices)
  - cut != "shorter_last" or -(-x.shape[axis] // sections) * (sections - 1) < x.shape[axis]
variadic: true
accuracy: exact
signed_zeros: A copy keeps the sign bit, by IEEE 754.
bindings:
  torch:
    - when: cut == "sizes"
      call: torch.split(x, sizes, axis)
    - when: other_spelling and x.shape[axis] > 0
      call: torch.split(x, -(-x.shape[axis % x.ndim] // sections), axis)
    - when: cut in ("equal", "shorter_last")
      call: torch.chunk(x, sections, axis)
    - torch.tensor_split(x, sections or indices, axis)
  tensorflow:
    - when: other_spelling and sizes and inference
      absent: A size of -1 is known only with the length of the axis.
    - when: other_spelling and sizes
      call: tf.split(x, replaced(sizes, len(sizes) // 2, -1), axis)
    - when: cut in ("equal", "sizes")
      call: tf.split(x, sections or sizes, axis)
    - when: cut == "indices"
      call: tf.experimental.numpy.split(x, indices, axis)
    - absent: tf.split takes sizes, or a number of equal parts.
  onnx:
    - when: other_spelling and inference
      absent: The type of a sequence does not hold the shape of each item.
    - when: other_spelling and opset >= 11 and (sizes or x.shape[axis] > 0)   # counted back from the length
      call: >-
        [SequenceAt(parts, Sub(length, back))
         for parts in [SplitToSequence(
           x, sizes or -(-x.shape[axis % x.ndim] // sections), axis=axis, keepdims=keepdims)]
         for length in [SequenceLength(parts)]
         for back in list(range(sections or len(sizes), 0, -1))]
    - when: cut in ("indices", "longer_first") or cut == "shorter_last" and opset < 18
      absent: Split takes sizes or a number of parts, of which since opset 18 the last may be shorter.
    - when: opset < 11 and axis < 0
      absent: Negative axes came with opset 11.
    - when: sizes and opset < 13
      call: Split(x, split=sizes, axis=axis, outputs=len(sizes))
    - when: sizes
      call: Split(x, sizes, axis=axis, outputs=len(sizes))
    - Split(x, num_outputs=sections if opset >= 18 else None, axis=axis, outputs=sections)
  keras:
    - when: cut in ("equal", "indices")
      call: ops.split(x, sections or indices, axis)
    - when: cut == "longer_first"
      call: ops.array_split(x, sections, axis)
    - absent: ops.split takes indices or a number of parts.
  jax:
    - when: cut == "sizes"
      call: lax.split(x, sizes, axis)
    - when: cut == "longer_first"
      call: jnp.array_split(x, sections, axis)
    - when: cut == "shorter_last"
      absent: jnp.array_split makes the first parts longer.
    - jnp.split(x, sections or indices, axis)
invalid:
  axis-out-of-range: {takes: [axis, x], when: (sections or len(sizes or indices)) > 1}
  wrong-total:
    when: sizes and not other_spelling
    set: {sizes: "replaced(sizes, -1, sizes[-1] + 1)"}
    rejected_by: all
    early: all
  indivisible:
    when: cut == "equal" and sections > 1
    set: {x: "resized(x, replaced(x.shape, axis, x.shape[axis] + 1))"}
    rejected_by: [tensorflow, jax]
    early: all
