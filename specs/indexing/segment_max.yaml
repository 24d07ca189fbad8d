format: 1
op: segment_max
summary: >-
  The largest elements of the rows that share an id, and NaN if there is one. A row with a negative id
  is dropped, and an empty segment holds the identity of max.
draw:
  x: {tensor: real, rank: [1, 4], longest: 5000}
  segments: {takes: [x], gives: [ascending, spelling, segments, num_segments, segment_ids, rows]}
require:
  - len(x) > 0 or num_segments is not None
  - segments * prod(x.shape[1:]) <= 30_000
accuracy: exact
bindings:
  torch:
    - when: (segment_ids < 0).any()
      absent: An index must not be negative.
    - when: ascending and is_float(x) and spelling == "other"
      call: >-
        torch.squeeze(torch.segment_reduce(
          torch.unsqueeze(x, 0), "max", axis=1, initial=lowest(x),
          offsets=segment_ids.new_tensor([np.searchsorted(segment_ids, range(rows + 1)).tolist()])), 0)
    - when: ascending and is_float(x)
      call: >-
        torch.segment_reduce(
          x, "max", lengths=segment_ids.new_tensor(np.bincount(segment_ids, minlength=rows).tolist()),
          initial=lowest(x))
    - torch.index_reduce(x.new_full((rows, *x.shape[1:]), lowest(x)), 0, segment_ids, x, "amax")
  tensorflow:
    - when: ascending and num_segments is None
      call: tf.math.segment_max(x, segment_ids)
    - tf.math.unsorted_segment_max(x, segment_ids, rows)
  onnx: {absent: ONNX has no segments; see scatter_nd.}
  keras: ops.segment_max(x, segment_ids, num_segments, ascending and num_segments is None)
  jax:
    - when: spelling == "other" and len(x) > 0
      call: >-
        jax.ops.segment_max(
          x, segment_ids, rows, ascending, unique_indices=np.unique(segment_ids).size == x.shape[0],
          bucket_size=x.shape[0] // 3 + 1, mode="drop" if np.min(segment_ids) < 0 else "promise_in_bounds")
    - jax.ops.segment_max(x, segment_ids, num_segments if eager else rows, ascending)
differences:
  - dialect: tensorflow
    reason: An empty segment holds 0 in segment_max, and the lowest finite number in unsorted_segment_max.
    docs: https://www.tensorflow.org/api_docs/python/tf/math/unsorted_segment_max
    options: &as_tensorflow
      empty: '"zero" if ascending and num_segments is None else "lowest"'
  - dialect: keras
    when: backend == "keras:tensorflow"
    reason: Keras leaves an empty segment to its backend.
    docs: https://github.com/keras-team/keras/blob/master/keras/src/backend/tensorflow/ops/math.py
    options: *as_tensorflow
invalid:
  id-out-of-range:
    when: num_segments is not None and x.size > 0 and not ascending
    set: {segment_ids: "np.full_like(segment_ids, num_segments)"}
    rejected_by: [torch, tensorflow]   # JAX drops the row
    unless: device != "cpu" or backend == "tensorflow:xla"   # only the CPU kernel checks
  surplus-id:
    when: x.size > 0
    set: {segment_ids: "np.append(segment_ids, segment_ids[-1:])"}
    rejected_by: [torch, tensorflow, keras]
    early: [keras]
