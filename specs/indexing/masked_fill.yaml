format: 1
op: masked_fill
summary: A copy of x with one value wherever a mask is true.
draw:
  x: {tensor: any}
  mask: {tensor: bool, broadcast: x}
  value: {tensor: x, shape: []}
  as_number: {flag: true, form: true}
  subscript: {flag: false, weights: [3, 1], when: mask.shape == x.shape and x.ndim > 0, else: false, form: true}
accuracy: exact
signed_zeros: A copy keeps the sign bit, by IEEE 754.
bindings:
  torch:
    - when: subscript
      call: torch.index_put(x, (mask,), value)
    - when: as_number
      call: torch.masked_fill(x, mask, item(value))
    - torch.masked_fill(x, mask, value)
  tensorflow: {absent: TensorFlow only selects between tensors; see where.}
  onnx: {absent: ONNX only selects between tensors; see where.}
  keras: {absent: Keras only selects between tensors; see where.}
  jax:
    - when: mask.shape != x.shape
      absent: A mask does not broadcast.
    # A mask that is traced cannot be a subscript:
    # https://docs.jax.dev/en/latest/errors.html#jax.errors.NonConcreteBooleanIndexError
    - when: subscript and eager and not inference
      call: x.at[mask].set(value)
    - jnp.place(x, mask, value, inplace=False)
invalid:
  no-broadcast:
    when: x.ndim > 0 and x.shape[-1] > 1
    set: {mask: "resized(mask, [*mask.shape[:-1], x.shape[-1] + 1])"}
    rejected_by: [torch]
    early: all
  several-values:
    when: not as_number and not subscript
    set: {value: "resized(value, 2)"}
    rejected_by: [torch]   # jnp.place repeats them
    early: all
