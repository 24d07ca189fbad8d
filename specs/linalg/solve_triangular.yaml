format: 1
op: solve_triangular
summary: As solve, with one triangle of x. The other triangle, and a unit diagonal, are not read.
draw:
  square-batch: {gives: [n, batch]}
  lower: {flag: true}
  unit_diagonal: {flag: false, weights: [2, 1]}
  vector: {flag: false, weights: [4, 1], trigger: true}
  adjoint: {flag: false, weights: [2, 1]}
  left: {flag: true, weights: [3, 1], when: not vector, else: true}
  k: {size: [0, 65]}
  other_batch: {shape: [0, 3], broadcast: batch}
  graded: {flag: false, weights: [5, 1], when: not unit_diagonal, else: false, trigger: true}
  matrix-scale: {gives: [far]}
  x:
    tensor: [float, complex]
    mostly: [float32, float64, complex]
    shape: "[*batch, n, n]"
    into: invertible_triangle(x, lower, unit_diagonal, graded, far)
  y:
    tensor: x
    shape: "[n] if vector else [*other_batch, n, k] if left else [*other_batch, k, n]"
    into: tame(y)
require:
  - prod(broadcast_shapes(batch, other_batch)) * n * max(n, k) <= 17_000
accuracy:
  bound: >-
    n u |inv(T)| |T| |inv(T)| |y|, element by element, since a blocked kernel may invert the blocks on the
    diagonal (Higham, "Accuracy and Stability of Numerical Algorithms", section 14.2).
gradient:
  # A step may be 2^-11 of the largest element, and so cross the pole at a far smaller diagonal one.
  # Where rounding hides that element's effect on both sides, differences take its derivative for 0.
  when: >-
    unit_diagonal or (abs(np.diagonal(x, 0, -2, -1)) >= abs(np.diagonal(x, 0, -2, -1)).max(initial=0) / 2**10).all()
large: {short: n}   # a matrix whose rows repeat is singular
bindings:
  torch:
    - when: y.ndim == 1
      absent: The right-hand side is a matrix.
    - >-
      torch.linalg.solve_triangular(x.mH if adjoint else x, y, upper=lower == adjoint, left=left,
                                    unitriangular=unit_diagonal)
  tensorflow:
    - when: unit_diagonal or not left or y.ndim == 1
      absent: tf.linalg.triangular_solve reads the diagonal, and takes a matrix on the right.
    - tf.linalg.triangular_solve(x, y, lower, adjoint)
  onnx: {absent: ONNX has no solver.}
  keras:
    - when: unit_diagonal or adjoint or not left or x.shape[:-2] != y.shape[:-2]
      absent: ops.solve_triangular has only the option lower, and does not broadcast.
    - ops.solve_triangular(x, y, lower)
  jax:
    - when: x.shape[:-2] == y.shape[:-2] and y.ndim > 1
      call: >-
        lax.linalg.triangular_solve(x, y, left_side=left, lower=lower, transpose_a=adjoint,
                                    conjugate_a=adjoint, unit_diagonal=unit_diagonal)
    - when: not left or y.ndim > 1 and (y.ndim + 1, y.shape[-1]) == (x.ndim, x.shape[-1])
      absent: Only x @ z = y is broadcast, and a y of one axis fewer may mean a batch of vectors.
    - jax.scipy.linalg.solve_triangular(x, y, "C" if adjoint else "N", lower, unit_diagonal)
invalid:
  not-square: {takes: [x]}
  rows-mismatch:
    when: left and y.ndim == x.ndim
    set: {y: "resized(y, replaced(y.shape, -2, y.shape[-2] + 1))"}
    rejected_by: all
    early: all
