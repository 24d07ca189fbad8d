# where is now and then a mask of the elements of x that take part, and else None.
takes: [x]
gives: [where]
draw:
  where_turn: {int: [0, 8]}   # only JAX's bindings take a mask, so few cases have one
  masked: {flag: false, when: "where_turn in (1, 2)", else: false, trigger: true}
  mask_for: {choice: [each, columns, rows], when: masked, trigger: false}
  where:
    tensor: bool
    shape: x.shape if mask_for == "each" else x.shape[1:] if mask_for == "columns" else (*x.shape[:-1], 1)[:x.ndim]
    between: [0, 1]
    when: masked
