# Scores x with their classes along axis 1, the classes' weights, and a target that may be ignored.
# Unless from_logits, the scores are a distribution.
takes: [soft, from_logits]
defaults: {from_logits: {let: true}}
gives: [batch, classes, rest, x, weight, ignore_index, target]
draw:
  batch: {size: [0, 4097]}
  classes: {size: [1, 4097]}
  more: {choice: [0, 1, 2, 3], weights: [2, 1, 1, 1]}
  rest: {sizes: [0, 65], length: more, usually: [1, 3]}
  x:
    tensor: float
    shape: "[batch, classes, *rest]"
    into: >-
      x if from_logits else
      (lambda sizes: np.where(
        (x >= 0).all(1, keepdims=True) & (abs(x.astype(float).sum(1, keepdims=True) - 1) <= np.spacing(x.dtype.type(1))),
        x, sizes / sizes.sum(1, keepdims=True)))(np.fmax(np.fmin(abs(x.astype(float)), 1e30), 1e-30))
  weighted: {flag: false, weights: [2, 1], trigger: true}
  weight: {tensor: x, shape: [classes], when: weighted, seldom: np.isinf(weight), into: abs(weight)}
  ignoring: {flag: false, weights: [2, 1], when: not soft, else: false, trigger: true}
  ignore_index: {int: [-2, classes + 1], when: ignoring}
  target:
    tensor: [int64, int32]
    when: not soft
    shape: "[batch, *rest]"
    between: ["min(ignore_index or 0, 0)", "max(ignore_index or 0, classes - 1)"]
    into: np.where((target < 0) | (target >= classes), ignore_index or 0, target)
