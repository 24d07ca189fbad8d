format: 1
op: linspace
summary: Evenly spaced numbers from start to stop, or towards it. Tensors of ends give a new axis.
draw:
  tensors: {flag: false, weights: [2, 1], trigger: true}
  outline: {shape: [1, 3], longest: 65, when: tensors, else: ()}
  num: {size: [0, 70_000], usually: [2, 12]}
  whole: {flag: false, weights: [3, 1], when: 'case_dtype.name in ("float32", "float64")', else: false, trigger: true}
  start:
    tensor: [float, complex]
    shape: outline
    seldom: ~np.isfinite(start)
    # Whole ends from 0 up, since NumPy rounds down to an integer and torch towards zero.
    into: np.fmin(np.rint(abs(start)), 127) if whole else start
  shared: {int: [0, len(outline)]}
  stop:
    tensor: start
    shape: outline[shared:]
    seldom: ~np.isfinite(stop)
    into: np.fmin(np.rint(abs(stop)), 127) if whole else stop
  endpoint: {flag: true, weights: [2, 1]}
  axis: {int: [-len(outline) - 1, len(outline)], when: tensors, else: 0}
  to: {dtype: [int64, int32, int16, int8, uint8], when: whole, trigger: false}
  retstep: {flag: false, weights: [5, 1], when: num > 1 and to is None, else: false}
require:
  - prod(outline) * num <= 70_000
domain:
  - stop.ndim <= start.ndim
  - to is None or all(((end >= 0) & (end % 1 == 0)).all() for end in (start, stop))
  - to is None or max(float(start.max(initial=0)), float(stop.max(initial=0)) - (not endpoint)) <= np.iinfo(to).max
returns: to
accuracy:
  bound: Six roundings at the size of the ends, which covers every usual formula. The ends are exact.
    An integer is that below any number within the bound.
gradient:
  no_rule: {torch: start}   # torch is given both ends as numbers, and this one for its device too
bindings:
  torch:
    - when: start.ndim > 0 or not endpoint or retstep
      absent: torch.linspace takes two numbers, includes both, and does not give the step.
    - torch.linspace(item(start), item(stop), num, dtype=start.dtype if to is None else to, device=start.device)
  tensorflow:
    - when: (num == 0 or not endpoint or retstep) and start.dtype == dtype("bfloat16")
      absent: tf.experimental.numpy supports a subset of NumPy's dtypes, which have no bfloat16.
    - when: num == 0 or not endpoint or to is not None or retstep
      call: tf.experimental.numpy.linspace(start, stop, num, endpoint, retstep, to, axis)
    - tf.linspace(start, stop, num, axis=axis)
  onnx: {absent: ONNX has only Range.}
  keras:
    - when: axis != 0 and backend == "keras:torch"
      absent: On torch there is no axis argument.
    - when: retstep and inference == "symbolic"
      absent: The symbolic op gives None for the step.
    - ops.linspace(start, stop, num, endpoint, retstep, start.dtype if to is None else to, axis)
  jax: jnp.linspace(start, stop, num, endpoint, retstep, to, axis)
invalid:
  negative-count:
    set: {num: -2}
    rejected_by: all
