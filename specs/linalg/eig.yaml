format: 1
op: eig
summary: The complex eigenvalues of each square matrix in any order, and its right eigenvectors of length 1.
draw:
  square-batch: {gives: [n, batch]}
  vectors: {flag: true, weights: [2, 1]}
  structure:
    choice: [dense, hermitian, skew, triangular, nilpotent, cycle, repeated_column, graded, unitary]
    weights: [8, 1, 1, 1, 1, 1, 1, 1, 1]
    trigger: true
  matrix-scale: {gives: [far]}
  matrix-flaw: {gives: [flaw]}
  x:
    tensor: [float, complex]
    mostly: [float32, float64, complex]
    shape: "[*batch, n, n]"
    into: flawed(at_scale(far, patterned, x, structure), flaw)
require:
  - prod(batch) * n * n <= 6000
accuracy: {property: check_eig}
gradient:
  absent: The eigenvalues come in any order, so the reference's differences fit no framework's results.
large: {short: n}   # the work is cubic in it
bindings:
  torch:
    - when: not vectors
      call: torch.linalg.eigvals(x)
    - torch.linalg.eig(x)
  tensorflow:
    - when: is_half(x)
      absent: tf.linalg.eig takes float32, float64 and their complex dtypes.
    - when: not vectors
      call: tf.linalg.eigvals(x)
    - tf.linalg.eig(x)
  onnx: {absent: ONNX has no factorisations.}
  keras:
    - when: not vectors
      absent: ops.eig gives the vectors too.
    - when: backend == "keras:tensorflow" and is_half(x)
      absent: tf.linalg.eig takes float32, float64 and their complex dtypes.
    - ops.eig(x)
  jax:
    - when: not vectors
      call: jnp.linalg.eigvals(x)
    - jnp.linalg.eig(x)
conventions:
  # https://docs.pytorch.org/docs/stable/notes/numerical_accuracy.html#non-finite-values
  - frameworks: torch
    kind: crash
    trigger: non_finite=true
    reason: &no-promise >-
      torch's notes on numerical accuracy promise nothing for NaN or infinity in torch.linalg, and warn of a segfault.
  - {frameworks: torch, kind: value, trigger: non_finite=true, reason: *no-promise}
invalid:
  not-square: {takes: [x]}
  not-a-matrix: {takes: [x]}
