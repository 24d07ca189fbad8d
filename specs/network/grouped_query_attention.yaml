format: 1
op: grouped_query_attention
summary: Attention of new tokens over a cache of keys and values. It gives the outputs and the new cache.
draw:
  # Attention is the standard's, and the others are ONNX Runtime's. Only the first has every option.
  operator:
    choice: [GroupQueryAttention, Attention, MultiHeadAttention]
    weights: [5, 1, 1]
    form: true
    trigger: true
  full:
    let: operator == "GroupQueryAttention"
  phase: {choice: [decode, prompt, continued], weights: [2, 2, 1], trigger: true}
  is_causal: {flag: true, weights: [5, 1]}
  grouped: {flag: true, weights: [2, 1], when: operator != "MultiHeadAttention", else: false, trigger: true}
  scale: {choice: [null, 0.0625, 0.375, 2.0], weights: [3, 1, 1, 1], trigger: false}
  softcap: {choice: [null, 4.0, 50.0], weights: [8, 1, 1], when: operator != "MultiHeadAttention"}
  biased: {flag: false, weights: [4, 1], trigger: true}
  ragged: {flag: false, weights: [2, 1], when: full, else: false, trigger: true}
  preallocated: {flag: false, weights: [2, 1], when: full, else: false, trigger: true}
  chunked: {flag: false, weights: [3, 1], when: preallocated and is_causal, else: false, trigger: true}
  # A layer that reads another's cache, and has no keys of its own.
  borrowing: {flag: false, weights: [5, 1], when: preallocated and not chunked and phase != "prompt", else: false, trigger: true}
  rotary: {flag: false, weights: [2, 1], when: full, else: false, trigger: true}
  # "sequence_length > 1 requires batch_size == 1" with a past, unless the queries have lengths.
  batch: {size: [1, 9], usually: [1, 3], when: not full or chunked or phase != "continued", else: 1}
  kv_heads: {size: [1, 9], usually: [1, 2]}
  group: {size: [2, 9], usually: [2, 3], when: grouped, else: 1}
  heads: {let: kv_heads * group}
  steps: {size: [2, 129], usually: [2, 5], when: phase != "decode", else: 1}
  cached: {size: [0, 1025], usually: [1, 6], when: phase != "prompt", else: 0}
  total:
    let: cached + steps
    default: >-
      key.shape[1] + (0 if past_key is None else past_key.shape[2]) if last is None else int(last.max()) + 1
  windowed: {flag: false, weights: [5, 2], when: is_causal and operator != "MultiHeadAttention", else: false, trigger: true}
  evicts: {flag: false, when: windowed and preallocated and not borrowing, else: false}
  trimmed: {flag: false, when: preallocated and not evicts, else: false}
  integer-limit: {takes: [], gives: [limit]}
  reach: {int: [1, total + 1], when: windowed}
  window:
    let: limit if limit and limit > 0 and not evicts else reach
    when: windowed
  room: {size: [0, 33], usually: [0, 3], when: preallocated}
  held:
    let: window + room if evicts else total + room + (steps if chunked else 0) if preallocated else cached
  blocks: {size: [1, 17], usually: [1, 2]}
  features:
    let: blocks * (16 if rotary else 8 if full else 3)
  turning: {int: [1, blocks], when: rotary, simplest: 1}
  query: {tensor: float, mostly: [float16, float32], shape: [batch, steps, heads * features], seldom: abs(query) > 1e30}
  key:
    tensor: query
    shape: [batch, 0 if borrowing else steps, kv_heads * features]
    seldom: np.isinf(key) | (abs(key) > 2048)
  value: {tensor: query, shape: key.shape, seldom: np.isinf(value)}
  with_past: {flag: true, when: full and held == 0, else: true}
  past_key:
    tensor: query
    shape: [batch, kv_heads, held, features]
    when: with_past
    seldom: np.isinf(past_key) | (abs(past_key) > 2048)
  past_value: {tensor: query, shape: [batch, kv_heads, held, features], when: with_past, seldom: np.isinf(past_value)}
  last:
    tensor: int32
    shape: [batch]
    between: [0 if ragged else total - 1, total - 1]
    when: ragged or preallocated
    into: last if chunked else np.where(last == last.max(), total - 1, last)
  query_lengths:
    tensor: int32
    shape: [batch]
    between: [0, steps]
    when: chunked
    into: np.minimum(query_lengths, last + 1)
  further: {size: [0, 9], usually: [0, 2], when: rotary}
  table:
    let: rotary and [total + further + (steps if chunked else 0), 8 * turning]
  cos: {tensor: query, shape: table, between: [-1, 1], when: rotary}
  sin: {tensor: query, shape: table, between: [-1, 1], when: rotary}
  interleaved: {flag: false, weights: [2, 1], when: rotary, else: false}
  positioned: {flag: false, weights: [3, 1], when: rotary, else: false, trigger: true}
  positions:
    tensor: int64
    shape: [batch, steps]
    between: [0, further + cached]
    when: positioned
  shared: {ints: [0, 1], length: 2, when: biased}
  bias:
    tensor: query
    shape: ["1 if shared[0] else batch", "1 if shared[1] else heads", steps, total]
    when: biased
  smooth: {flag: false, weights: [9, 1], when: full, else: false}
  sinking: {flag: false, weights: [7, 1], when: full and not smooth, else: false, trigger: true}
  sinks: {tensor: query, shape: [heads], when: sinking}
  packed: {flag: false, weights: [3, 1], when: full and not borrowing, else: false, form: true}
require:
  - batch * heads * (steps + 2) * max(total, held) * (features + 12) <= 200_000
domain:
  - scale is None or scale > 0
  - softcap is None or softcap > 0
  - window is None or window > 0
accuracy:
  bound: >-
    That of the rotations and the scores as sums of products, carried through the softmax into the
    weighted sum. What the cache only takes over is exact.
large: {short: [steps, cached, room, blocks]}   # the lengths among the operands depend on them
gradient:   # torch.onnx.ops are for export, and register no derivative
  no_rule: {torch: [query, key, value, past_key, past_value, cos, sin, bias, sinks]}
bindings:
  torch:
    - when: last is not None or cos is not None or sinks is not None or smooth or window
      absent: It has no lengths, rotation, sinks or window.
    - when: is_causal and query.shape[1] > 1 and (total > query.shape[1] or bias is not None)
      absent: Its causal mask takes no account of a past, and excludes a bias.
    - when: softcap and (bias is not None or is_causal and query.shape[1] > 1)
      absent: It caps the scores after it has masked them.
    - >-
      torch.onnx.ops.attention(
        query, key, value, bias, past_key, past_value, is_causal=is_causal and query.shape[1] > 1,
        q_num_heads=heads, kv_num_heads=kv_heads, scale=scale, softcap=softcap or 0.0)[:3]
  tensorflow: {absent: "Attention is a Keras layer, not a TensorFlow op."}
  onnx:
    - when: operator == "Attention"
      call: >-
        Attention(
          query, key, value, bias, past_key, past_value, is_causal=is_causal, q_num_heads=heads,
          kv_num_heads=kv_heads, scale=scale, softcap=softcap, left_window_size=window and window - 1, outputs=3)
    - when: query.dtype == "float64"
      absent: The schemas of ONNX Runtime's operators have no float64.
    - when: operator == "MultiHeadAttention"
      call: >-
        MultiHeadAttention(
          query, key, value, None, None, bias, past_key, past_value, num_heads=heads,
          unidirectional=is_causal, scale=scale, outputs=3, domain="com.microsoft")
    - when: query.shape[2] // heads % (8 if cos is None else 16) or cos is not None and cos.shape[1] % 8
      absent: Its kernel takes features in eights, and turns them in sixteens.
    - when: >-
        past_key is not None and past_key.shape[2] + key.shape[1] > total and not (trimmed or evicts)
        and not backend.startswith("onnxruntime")
      absent: Its docs give the length of a new cache with room to spare only where it shares the old one's buffer.
    - >-
      [Slice(each, [0], [total], [2]) if trimmed and position else each for position, each in enumerate(
        GroupQueryAttention(
          *([Concat(query, key, value, axis=2), None, None] if packed else [query, key, value]),
          past_key, past_value, np.full(query.shape[0], total - 1, "int32") if last is None else last,
          array(total, "int32"), cos, sin, positions, bias, sinks, None, None, None, None, query_lengths,
          num_heads=heads, kv_num_heads=kv_heads, causal=None if is_causal else 0, scale=scale, softcap=softcap,
          local_window_size=window, do_rotary=cos is not None or None, rotary_interleaved=interleaved or None,
          smooth_softmax=smooth or None, sliding_window_cache=evicts or None, outputs=3, domain="com.microsoft"))]
  keras: {absent: "Its attention has no cache, and is scaled_dot_product_attention."}
  jax: {absent: "Its attention has no cache, and is scaled_dot_product_attention."}
differences:
  - dialect: onnx
    when: operator == "Attention"
    reason: Query and key are each scaled before their product, by a root that the function body takes in float32.
    docs: https://onnx.ai/onnx/operators/onnx__Attention.html
    options: {scales_operands: true}
  - dialect: torch
    when: is_half(query)
    reason: Query and key are each scaled before their product.
    docs: https://docs.pytorch.org/docs/stable/onnx_ops.html
    options: {scales_operands: true}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
  - frameworks: onnxruntime
    kind: value
    trigger: at_limit=true
    reason: The docs of GroupQueryAttention give no range for the window, which the kernel holds in 32 bits.
  - frameworks: onnxruntime
    kind: error
    trigger: [ragged=true, evicts=true]
    reason: >-
      Without query lengths, its docs allow a batch of several tokens only where there is no "past
      context". They do not say whether a cache that evicts counts as one in a padded first prompt.
  - frameworks: openvino
    kind: value
    trigger: [magnitude, operator=MultiHeadAttention]
    reason: Its docs fill "the attention mask" with -10000, and do not say whether the causal one is meant too.
invalid:
  length-past-the-cache:
    when: last is not None
    set: {last: "np.full_like(last, total + (0 if past_key is None else past_key.shape[2]))"}
    rejected_by: [onnx]
    unless: device != "cpu" or not backend.startswith("onnxruntime")   # only its CPU kernel says so
  negative-length:
    when: last is not None
    set: {last: "np.full_like(last, -2)"}
    rejected_by: [onnx]
    unless: device != "cpu" or not backend.startswith("onnxruntime")   # only its CPU kernel says so
  cache-mismatch:
    when: past_key is not None and past_key.size > 0
    set: {past_key: "resized(past_key, replaced(past_key.shape, 3, past_key.shape[3] + 8))"}
    rejected_by: [torch, onnx]
