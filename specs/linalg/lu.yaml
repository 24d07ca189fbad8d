format: 1
op: lu
summary: A permutation P, a unit lower triangle L and an upper one U with x = P @ L @ U, by partial pivoting.
draw:
  layout: {choice: [swaps, permutation, matrices]}
  wide_indices: {flag: false, weights: [3, 1], when: layout == "permutation", else: false}
  square: {flag: true, weights: [2, 1], trigger: true}
  matrix-batch: {gives: [m, n, batch, structure]}
  matrix-scale: {gives: [far]}
  matrix-flaw: {gives: [flaw]}
  x:
    tensor: [float, complex]
    mostly: [float32, float64, complex]
    shape: "[*batch, m, m if square else n]"
    into: flawed(at_scale(far, patterned if layout == "matrices" else invertible, x, structure), flaw)
require:
  - prod(batch) * max(m, n) ** 2 <= 17_000
returns: x.dtype if layout == "matrices" else None
accuracy: {property: check_lu}
gradient:
  when: clear_pivots(x)
large: {short: [m, n]}   # the work is cubic in them
bindings:
  torch:
    - when: layout == "permutation"
      absent: The pivots are swaps, or a matrix.
    - when: layout == "matrices"
      call: torch.linalg.lu(x)
    - "(lambda packed, pivots: (packed, pivots - 1))(*torch.linalg.lu_factor(x))"
  tensorflow:
    - when: layout != "permutation" or x.shape[-1] != x.shape[-2]
      absent: tf.linalg.lu takes square matrices, and gives the permutation.
    - tf.linalg.lu(x, tf.int64 if wide_indices else tf.int32)
  onnx: {absent: ONNX has no factorisations.}
  keras:
    # The docs do not define the pivots. On TensorFlow they are meant to be the inverse permutation, by
    # test_lu_factor in https://github.com/keras-team/keras/blob/master/keras/src/ops/linalg_test.py.
    - when: >-
        layout != ("permutation" if backend == "keras:tensorflow" else "swaps")
        or wide_indices or x.shape[-1] != x.shape[-2]
      absent: ops.lu_factor takes square matrices, and gives int32 swaps, or on TensorFlow a permutation.
    - when: layout == "permutation"
      call: "(lambda packed, places: (packed, ops.argsort(places)))(*ops.lu_factor(x))"
    - ops.lu_factor(x)
  jax:
    - when: wide_indices
      absent: The indices are int32.
    - when: layout == "matrices"
      call: jax.scipy.linalg.lu(x)
    - when: layout == "swaps"
      call: jax.scipy.linalg.lu_factor(x)
    - lax.linalg.lu(x)[::2]
differences:
  - dialect: jax
    when: layout == "matrices" and is_complex(x)
    reason: P is real, as in the function of SciPy that it implements.
    docs: https://github.com/jax-ml/jax/blob/main/jax/_src/scipy/linalg.py
    returns: "[x.real.dtype, x.dtype, x.dtype]"
invalid:
  not-a-matrix: {takes: [x]}
  not-square: {takes: [x], rejected_by: [tensorflow]}
  singular:
    when: layout == "swaps" and x.size and x.shape[-1] == x.shape[-2] and np.isfinite(x).all()
    set: {x: 'structured(x, "zero_column")'}
    rejected_by: [torch]
