# Uniform chains, for the rewrites that no motif has thought of. Each link gets tensors of its own.
format: 1
motifs:
  arithmetic_chains:
    summary: Chains of arithmetic, with constants and other inputs.
    dtypes: real
    inputs: &inputs {x: [b, m, n], y: v.shape, row: "v.shape[-1:]"}
    weights: &weights {c: "v.shape[-1:]", w: ["v.shape[-1]", k]}
    chain:
      - add(v, y)
      - add(v, v)
      - add(v, 1)
      - subtract(v, row)
      - subtract(1, v)
      - subtract(c, v)
      - multiply(v, v)
      - multiply(v, c)
      - multiply(v, -2)
      - divide(v, 2)
      - divide(y, v)
      - pow(v, 2)
      - maximum(v, 0)
      - minimum(v, y)
      - clip(v, -1, 3)
      - fmod(v, 3)
      - negative(v)
      - abs(v)
      - sign(v)
      - relu(v)

  function_chains:
    summary: Chains of elementary functions and activations.
    inputs: *inputs
    weights: *weights
    chain:
      - exp(v)
      - log(v)
      - log1p(v)
      - sqrt(v)
      - rsqrt(v)
      - reciprocal(v)
      - tanh(v)
      - sin(v)
      - erf(v)
      - sigmoid(v)
      - softplus(v)
      - elu(v)
      - leaky_relu(v)
      - gelu(v)
      - floor(v)
      - round(v)
      - negative(v)
      - abs(v)
      - pow(v, -1)
      - multiply(v, c)
      - add(v, 1)
      - divide(y, v)

  movement_chains:
    summary: Chains of ops that move elements, with a few that combine them.
    dtypes: real
    inputs: *inputs
    weights: *weights
    chain:
      - permute_dims(v, axes=list(range(v.ndim))[::-1])
      - permute_dims(v, axes=[*range(1, v.ndim), 0])
      - reshape(v, shape=[-1, v.shape[-1]])
      - reshape(v, shape=v.shape[::-1])
      - expand_dims(v, axis=1)
      - squeeze(v)
      - flip(v, axis=0)
      - broadcast_to(v, shape=[2, *v.shape])
      - tile(v, repeats=[1] * (v.ndim - 1) + [2])
      - concat([v, y], axis=-1)
      - concat([v, v], axis=0)
      - slice(v, start=[0] * (v.ndim - 1) + [1], stop=v.shape)
      - slice(v, start=[0] * v.ndim, stop=v.shape, step=[2] * v.ndim)
      - pad(v, before=[1] * v.ndim, after=[0] * v.ndim)
      - take(v, [1, 0], axis=-1)
      - triu(v)
      - add(v, c)
      - max(v, axis=0)

  reduction_chains:
    summary: Chains of reductions, products and normalisations.
    dtypes: real
    inputs: *inputs
    weights: *weights
    chain:
      - sum(v, axis=-1, keepdims=True)
      - sum(v, axis=0)
      - mean(v, axis=-1)
      - max(v, axis=1, keepdims=True)
      - min(v, axis=0)
      - cumulative_sum(v, axis=-1)
      - softmax(v, axis=-1)
      - log_softmax(v, axis=0)
      - layer_norm(v, c)
      - matmul(v, w)
      - matmul(v, row)
      - permute_dims(v, axes=[*range(1, v.ndim), 0])
      - broadcast_to(v, shape=[2, *v.shape])
      - multiply(v, 3)
      - multiply(v, y)
      - add(v, c)
      - relu(v)

  logic_chains:
    summary: Chains of casts, comparisons and selections.
    dtypes: [real, bool]
    inputs: *inputs
    weights: *weights
    chain:
      - astype(v, to=float32)
      - astype(v, to=float16)
      - astype(v, to=int32)
      - astype(v, to=int8)
      - astype(v, to=bool)
      - greater(v, 0)
      - less_equal(v, y)
      - equal(v, c)
      - equal(v, v)
      - logical_not(astype(v, to=bool))
      - logical_and(v, y)
      - logical_xor(v, v)
      - where(v, y, 1)
      - where(less(v, 0), v, y)
      - subtract(v, v)
      - multiply(v, 0)
      - add(v, 1)
      - maximum(v, v)
      - negative(v)
      - atan2(v, v)
