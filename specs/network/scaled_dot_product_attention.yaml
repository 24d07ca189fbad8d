format: 1
op: scaled_dot_product_attention
summary: softmax(query @ key.T * scale + bias) @ value, on (batch, head, position, feature) tensors.
draw:
  masking: {choice: [none, mask, bias, both], weights: [8, 4, 4, 1], trigger: true}
  is_causal: {flag: false, weights: [2, 1]}
  grouped: {flag: false, weights: [2, 1], trigger: true}
  resized_values: {flag: false, weights: [3, 1], trigger: true}
  degenerate_scale: {flag: false, weights: [11, 1], trigger: true}
  usual_scale: {choice: [null, 0.0625, 0.375, 2.0], weights: [3, 1, 1, 1]}
  scale: {choice: [0.0, -0.5], when: degenerate_scale, else: usual_scale, trigger: false}
  extras: {flag: false, weights: [2, 1]}   # what only some frameworks have
  softcap: {choice: [null, 4.0, 50.0], weights: [4, 1, 1], when: extras}
  windowed: {flag: false, weights: [2, 1], when: extras, else: false, trigger: true}
  cache: {choice: [none, lengths, past], when: extras, else: '"none"', trigger: true}
  inner: {choice: [none, product, capped, biased, weights], weights: [4, 1, 1, 1, 1], when: cache == "past", else: '"none"'}
  with_logsumexp: {flag: false, weights: [5, 1], when: extras and cache != "past", else: false}
  joined: {flag: false, weights: [3, 1], when: extras and not with_logsumexp, else: false}
  integer-limit: {takes: [], gives: [limit]}
  reach: {ints: [0, 3], length: 2}
  left_window:
    let: limit if limit and limit > 0 else reach[0]
    when: windowed
    optional: true
  right_window:
    let: limit if limit and limit > 0 else reach[1]
    when: windowed and not is_causal
    optional: true
  batch: {size: [0, 9], usually: [1, 2]}
  headless: {flag: false, weights: [99, 1]}
  heads: {size: [1, 9], usually: [1, 2], when: not headless, else: 0}
  group: {size: [2, 9], usually: [2, 3], when: grouped, else: 1}
  queries: {size: [0, 300], usually: [1, 4]}
  keys: {size: [0, 1025]}
  past: {size: [0, 65], usually: [1, 3], when: cache == "past", else: 0}
  features: {size: [1, 129], usually: [1, 4]}
  width: {size: [0, 129], when: resized_values, else: features}
  query:
    tensor: float
    shape: [batch, heads * group, queries, features]
    seldom: abs(query) > 1e30
  key: {tensor: query, shape: [batch, heads, keys, features], seldom: np.isinf(key) | (abs(key) > 2048)}
  value: {tensor: query, shape: [batch, heads, keys, width], seldom: np.isinf(value)}
  past_key:
    tensor: query
    shape: [batch, heads, past, features]
    when: cache == "past"
    seldom: np.isinf(past_key) | (abs(past_key) > 2048)
  past_value:
    tensor: query
    shape: [batch, heads, past, width]
    when: cache == "past"
    seldom: np.isinf(past_value)
  key_lengths: {tensor: int64, shape: [batch], between: [0, keys], when: cache == "lengths"}
  shared: {ints: [0, 1], length: 3, when: masking != "none"}
  dropped: {int: [0, 2], when: masking != "none"}
  covering: {choice: [all, one, fewer], weights: [10, 1, 1], when: masking != "none", else: '"all"', trigger: true}
  covered:
    let: 1 if covering == "one" else keys - 1 if covering == "fewer" and keys > 2 and cache == "none" else past + keys
  mask_shape:
    let: >-
      shared and [*(1 if one else n for one, n in zip(shared, query.shape)), covered][dropped:]
  # A model hides the padding at the ends, which can be whole blocks of a kernel's keys.
  padding: {choice: [none, infinite, lowest], weights: [2, 1, 1], when: masking != "none", else: '"none"', trigger: true}
  margins: {ints: [0, covered], length: 2, when: padding != "none", else: [0, 0]}
  hidden:
    let: (np.arange(covered) < min(margins[0], covered - 1)) | (np.arange(covered) > max(margins[0], covered - 1 - margins[1]))
  filler:
    let: >-
      -np.inf if padding == "infinite" else -3.3895313892515355e38 if query.dtype.name == "bfloat16"
      else float(np.finfo(query.dtype).min)
  mask: {tensor: bool, shape: mask_shape, when: 'masking in ("mask", "both")', into: mask & ~hidden}
  bias: {tensor: query, shape: mask_shape, when: 'masking in ("bias", "both")', into: "np.where(hidden, filler, bias.astype(float))"}
  packed: {flag: false, weights: [2, 1], form: true}
  # ONNX Runtime's MultiHeadAttention, and the kernel that torch takes for other ranks than 4.
  other_kernel: {flag: false, weights: [3, 1], form: true}
  softmax_precision: {choice: [null, 1, 11], weights: [6, 1, 1], when: 'query.dtype != "float64"', form: true}
require:
  - batch * heads * group * max(queries, 1) * (past + keys) * (features + width + 24) <= 300_000
domain:
  - softcap is None or softcap > 0
  - all(each is None or each >= 0 for each in (left_window, right_window))
  - >-
    all(each is None or each.ndim > 1 and each.shape[-1] <= key.shape[2] + (0 if past_key is None
    else past_key.shape[2]) for each in (mask, bias))
accuracy:
  bound: That of the scores as sums of products, carried through the softmax into the weighted sum.
gradient:
  # The softmax of one key is 1 - u once rounded, and leaves u times the slope of its score.
  gain: max(abs(query).max(initial=1), abs(key).max(initial=1)) * max(abs(scale or 1), 1)
bindings:
  torch:
    - when: mask is not None and bias is not None
      absent: Its attn_mask is one or the other.
    - when: softcap or left_window is not None or right_window is not None or key_lengths is not None or past_key is not None
      absent: It has no soft cap, window or cache.
    - when: is_causal and (mask is not None or bias is not None)
      absent: is_causal excludes attn_mask.
    - when: joined or any(each is not None and 1 < each.shape[-1] < key.shape[2] for each in (mask, bias))
      absent: The heads have an axis of their own, and a mask covers all keys.
    - when: with_logsumexp
      absent: Only its private kernels give that.
    - when: other_kernel
      call: >-
        F.scaled_dot_product_attention(query[None], key[None], value[None], bias if mask is None else mask, 0.0,
                                       is_causal, scale=scale, enable_gqa=query.shape[1] != key.shape[1])[0]
    - >-
      F.scaled_dot_product_attention(query, key, value, bias if mask is None else mask, 0.0, is_causal,
                                     scale=scale, enable_gqa=query.shape[1] != key.shape[1])
  tensorflow: {absent: "Attention is a Keras layer, not a TensorFlow op."}
  onnx:
    - when: mask is not None and bias is not None
      absent: Its attn_mask is one or the other.
    - when: with_logsumexp
      absent: It gives the scores or the weights, and not their total.
    - when: scale is not None and scale < 0
      absent: It takes the root of the scale.
    - when: >-
        any(each is not None and each.shape[-1] != key.shape[2] + (0 if past_key is None else past_key.shape[2])
            and (each.shape[-1] == 1) == (opset >= 24) for each in (mask, bias))
      absent: Up to opset 23 a mask broadcasts over the keys, and from 24 on a short one is padded.
    - when: joined and query.shape[1] == 0
      absent: The features of no heads have no number.
    - when: >-
        other_kernel and query.size and value.size and query.shape[1] == key.shape[1] and scale != 0
        and query.dtype != "float64" and not (is_causal or softcap or joined)
        and all(each is None for each in (mask, bias, left_window, right_window, key_lengths, past_key))
      call: >-
        Transpose(
          Reshape(
            MultiHeadAttention(
              *[Reshape(Transpose(each, perm=[0, 2, 1, 3]), [0, 0, -1]) for each in (query, key, value)],
              num_heads=query.shape[1], scale=scale, domain="com.microsoft"),
            [query.shape[0], query.shape[2], query.shape[1], value.shape[3]]),
          perm=[0, 2, 1, 3])
    - when: joined
      call: >-
        Attention(
          *[Reshape(Transpose(each, perm=[0, 2, 1, 3]), [size[0], size[2], size[1] * size[3]], allowzero=1)
            for each, size in ((query, query.shape), (key, key.shape), (value, value.shape))],
          bias if mask is None else mask, past_key, past_value, key_lengths, is_causal=is_causal,
          scale=scale, softcap=softcap, left_window_size=left_window, right_window_size=right_window,
          q_num_heads=query.shape[1], kv_num_heads=key.shape[1], softmax_precision=softmax_precision,
          qk_matmul_output_mode={"capped": 1, "biased": 2, "weights": 3}.get(inner),
          outputs=1 if past_key is None else 3 if inner == "none" else 4)
    - when: packed and query.size > 0 and value.size > 0 and past_key is None
      call: >-
        Transpose(
          Reshape(
            Attention(
              *[Reshape(Transpose(each, perm=[0, 2, 1, 3]), [0, 0, -1]) for each in (query, key, value)],
              bias if mask is None else mask, None, None, key_lengths, is_causal=is_causal,
              scale=scale, softcap=softcap, left_window_size=left_window, right_window_size=right_window,
              q_num_heads=query.shape[1], kv_num_heads=key.shape[1]),
            [query.shape[0], query.shape[2], query.shape[1], value.shape[3]]),
          perm=[0, 2, 1, 3])
    - >-
      Attention(query, key, value, bias if mask is None else mask, past_key, past_value, key_lengths,
                is_causal=is_causal, scale=scale, softcap=softcap, left_window_size=left_window,
                right_window_size=right_window, softmax_precision=softmax_precision,
                qk_matmul_output_mode={"capped": 1, "biased": 2, "weights": 3}.get(inner),
                outputs=1 if past_key is None else 3 if inner == "none" else 4)
  keras:
    - when: softcap or left_window is not None or right_window is not None or key_lengths is not None or past_key is not None
      absent: It has no window or cache, and a soft cap only on a TPU.
    - when: value.shape != key.shape
      absent: The values have the shape of the keys.
    - when: joined or any(each is not None and 1 < each.shape[-1] < key.shape[2] for each in (mask, bias))
      absent: The heads have an axis of their own, and a mask covers all keys.
    - when: with_logsumexp
      absent: It has one result.
    - >-
      ops.transpose(
        ops.dot_product_attention(*[ops.transpose(each, [0, 2, 1, 3]) for each in (query, key, value)],
                                  bias, mask, scale, is_causal),
        [0, 2, 1, 3])
  jax:
    - when: softcap or past_key is not None or value.shape != key.shape
      absent: It has no soft cap or past, and the values have the shape of the keys.
    - when: key_lengths is not None and (is_causal or left_window is not None or right_window is not None)
      absent: The lengths do not shift the queries' positions.
    - when: joined or any(each is not None and 1 < each.shape[-1] < key.shape[2] for each in (mask, bias))
      absent: The heads have an axis of their own, and a mask covers all keys.
    - >-
      (lambda result: [jnp.swapaxes(each, 1, 2) for each in (result if with_logsumexp else [result])]
      )(jax.nn.dot_product_attention(
        *[each.swapaxes(1, 2) for each in (query, key, value)], bias, mask, scale=scale,
        is_causal=is_causal, return_residual=with_logsumexp,
        key_value_seq_lengths=None if key_lengths is None else key_lengths.astype("int32"),
        local_window_size=None if left_window is None and right_window is None else
          tuple(2**20 if side is None else side for side in (left_window, right_window))))
differences:
  - dialect: onnx
    reason: >-
      Query and key are each scaled before their product, by a root that the function body takes in
      float32, and a query that sees no key gives zeros.
    docs: https://onnx.ai/onnx/operators/onnx__Attention.html
    options: {scales_operands: true, zero_if_blind: true}
  - dialect: torch
    reason: For a query that sees no key the documented formula gives NaN, and the kernels give zeros.
    docs: https://docs.pytorch.org/docs/stable/generated/torch.nn.functional.scaled_dot_product_attention.html
    options: {zero_if_blind: true, or_nan_if_blind: true}
conventions:
  - frameworks: torch
    kind: value
    trigger: magnitude
    reason: torch's notes on numerical accuracy say that an intermediate may overflow though the result fits.
  - frameworks: onnxruntime
    kind: error
    trigger: empty
    reason: >-
      The text of Attention does not say whether a batch or a sequence may be empty. The kernel
      checks that their sizes are positive.
  - frameworks: onnxruntime
    kind: error
    trigger: degenerate_scale=true
    reason: The text of Attention does not say whether the scale may be zero. The kernel checks that it is positive.
invalid:
  feature-mismatch:
    when: query.size > 0 and value.size > 0 and query.shape[3] > 1
    set: {query: "resized(query, replaced(query.shape, 3, query.shape[3] + 1))"}
    rejected_by: all
  head-mismatch:
    when: query.size > 0 and value.size > 0 and key.shape[1] > 1 and mask is None and bias is None
    set: {query: "resized(query, replaced(query.shape, 1, query.shape[1] + 1))"}
    rejected_by: all
