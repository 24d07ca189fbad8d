format: 1
op: while_loop
summary: A loop that carries x and y, whose shapes may differ, and swaps them in each of its steps.
draw:
  x: {tensor: any, rank: [0, 4]}
  shapes: {choice: [same, other_size, other_rank], weights: [2, 2, 1], trigger: true}
  axis: {axis: x, when: shapes == "other_size" and x.ndim > 0}
  more: {int: [1, 3], when: axis is not None}
  y:
    tensor: x
    shape: >-
      [2, *x.shape] if shapes == "other_rank" else
      x.shape if axis is None else replaced(x.shape, axis, x.shape[axis] + more)
  steps: {tensor: int32, shape: [], between: [0, 3], opaque: true}
  capped: {flag: false, weights: [3, 1], trigger: true}
  # Unequal shapes get no cap of 0: the results' shapes would be known, but TensorFlow's binding declares that they vary.
  most: {int: [int(shapes != "same"), 4], when: capped}
  counted: {flag: true, when: most is None, else: false, form: true}   # with no condition, in ONNX
require:
  - x.size + y.size <= 200_000
accuracy: exact
signed_zeros: A copy keeps the sign bit, by IEEE 754.
gradient:   # torch.while_loop "doesn't support training currently", as its docstring says
  no_rule: {torch: [x, y]}
bindings:
  torch:
    - when: x.shape != y.shape
      absent: A carried value keeps its shape.
    - when: most is not None
      absent: Only the condition ends the loop.
    # Its docstring demands that a carried value keep its metadata. That includes the strides of
    # axes of size 0 and 1, which contiguous() leaves as they are.
    - >-
      torch.while_loop(lambda n, a, b: n > 0, lambda n, a, b: (n - 1, b.clone(), a.clone()),
                       (steps, x.clone(memory_format=torch.contiguous_format),
                        y.clone(memory_format=torch.contiguous_format)))[1:]
  tensorflow: >-
    tf.while_loop(
      lambda n, a, b: n > 0, lambda n, a, b: (n - 1, b, a), (steps, x, y),
      (steps.get_shape(), *[x.get_shape().most_specific_compatible_shape(y.get_shape())] * 2),
      maximum_iterations=most)[1:]
  onnx:
    - when: counted and most is None
      call: >-
        Loop(Cast(steps, to=dtype("int64")), Cast(1, to=dtype("bool")), x, y, outputs=2,
             body=lambda n, going, a, b: [Identity(going), Identity(b), Identity(a)])
    - >-
      [Loop(most, Less(0, end), x, y, outputs=2,
            body=lambda n, going, a, b: [Less(Add(n, 1), end), Identity(b), Identity(a)])
       for end in [Cast(steps, to=dtype("int64"))]][0]
  keras:
    - when: x.shape != y.shape
      absent: A carried value keeps its shape.
    - 'ops.while_loop(lambda n, a, b: n > 0, lambda n, a, b: (n - 1, b, a), (steps, x, y), most)[1:]'
  jax:
    - when: x.shape != y.shape
      absent: A carried value keeps its shape.
    - when: most is not None
      absent: Only the condition ends the loop.
    - 'lax.while_loop(lambda c: c[0] > 0, lambda c: (c[0] - 1, c[2], c[1]), (steps, x, y))[1:]'
slow: torch
invalid:
  carried-shape-changes:
    set: {y: "resized(y, [2, *y.shape])"}
    rejected_by: jax
    early: all
