"""Loss functions. Each step of a single loss may be rounded to the dtype of ``x``."""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.loss_steps import (
    largest,
    log_probabilities,
    reduced,
    summed,
    times,
    tiniest,
    weighted,
)
from opconform_reference.precision import DType, finite_size, roundoff, widen


def binary_cross_entropy(
    x: Array,
    target: Array,
    weight: Array | None = None,
    pos_weight: Array | None = None,
    from_logits: bool = False,
    reduction: str = "none",
    *,
    least_log: float = -np.inf,
    margin: float = 0.0,
) -> Answer:
    """-(pos_weight * target * log(p) + (1 - target) * log(1 - p)), where 0 * log(0) is 0.

    p is ``x``, kept ``margin`` away from 0 and 1, or else the sigmoid of ``x``. No logarithm of a
    probability is below ``least_log``. The bound counts ten roundings of every term of the usual
    formulas: a logarithm (3 ulp), two products, a difference and a sum. Those are the one above,
    in which 1 - p is rounded, and max(x, 0) - x * target + log1p(exp(-|x|)), whose terms cancel.
    """
    if x.shape != target.shape:
        raise ValueError("each element has one target")
    yes, u = widen(target), roundoff(x.dtype)
    no, gain = 1 - yes, 1 if pos_weight is None else np.broadcast_to(widen(pos_weight), x.shape)
    if from_logits:
        wide = widen(x)
        tail = np.log1p(np.exp(-np.abs(wide)))
        if_yes, if_no = np.maximum(-wide, 0) + tail, np.maximum(wide, 0) + tail
        loss = times(gain * yes, if_yes) + times(no, if_no)
        size = (1 + gain * yes) * (finite_size(wide) + 2 * tail)
        error = 10 * u * size + (1 + gain) * tiniest(x.dtype)
        undefined = np.isinf(gain) | ((size > largest(x.dtype)) & (pos_weight is not None))
    else:
        p = _clipped(widen(x), margin, x.dtype)
        logs = np.maximum(np.log(p), least_log), np.maximum(np.log1p(-p), least_log)
        loss = -np.where(yes == 0, 0, yes * logs[0]) - np.where(no == 0, 0, no * logs[1])
        error, undefined = 10 * u * finite_size(loss) + u * no, np.zeros((), bool)
    return reduced(weighted(Answer(loss, error, undefined), weight, x.dtype), reduction, x.dtype)


def huber_loss(
    x: Array,
    target: Array,
    weight: Array | None = None,
    delta: float = 1.0,
    reduction: str = "none",
    divided: bool = False,
) -> Answer:
    """Half the square of a distance up to ``delta``, and its tangent beyond.

    If ``divided`` by delta, it is the smooth L1 loss.

    The terms of delta * distance - delta^2 / 2 are at most twice and once the loss, and carry
    three roundings each. Their difference has one more.
    """
    if x.shape != target.shape:
        raise ValueError("each element has one target")
    distance = np.abs(widen(x) - widen(target))
    loss = np.where(distance <= delta, distance**2 / 2, delta * (distance - delta / 2))
    overflows = finite_size(distance) * max(delta, 1) > largest(x.dtype)
    error = 10 * roundoff(x.dtype) * finite_size(loss)
    if divided:
        loss, error = loss / delta, (error + tiniest(x.dtype)) / delta
    answer = Answer(loss, error, overflows)
    return reduced(weighted(answer, weight, x.dtype), reduction, x.dtype)


def nll_loss(
    x: Array,
    target: Array,
    weight: Array | None = None,
    ignore_index: int | None = None,
    reduction: str = "none",
) -> Answer:
    """-x at the target's class along axis 1, times that class's weight."""
    exact = Answer(widen(x), np.zeros(x.shape), np.zeros(x.shape, bool))
    return _class_loss(exact, target, weight, ignore_index, 0.0, reduction, x.dtype)


def cross_entropy(
    x: Array,
    target: Array | None = None,
    probabilities: Array | None = None,
    weight: Array | None = None,
    ignore_index: int | None = None,
    label_smoothing: float = 0.0,
    reduction: str = "none",
    log_prob: bool = False,
    from_logits: bool = True,
    *,
    margin: float = 0.0,
) -> Answer | tuple[Answer, Answer]:
    """The loss of log(softmax(x)) along axis 1, for a ``target`` class or for ``probabilities``.

    ``label_smoothing`` is the share of the uniform distribution that is mixed into either. Unless
    ``from_logits``, x is a distribution already, and is kept ``margin`` away from 0 and 1.
    """
    logs = log_probabilities(x) if from_logits else _logarithms(x, margin)
    if target is not None:
        loss = _class_loss(logs, target, weight, ignore_index, label_smoothing, reduction, x.dtype)
    elif probabilities is not None and probabilities.shape == x.shape:
        shares = (1 - label_smoothing) * widen(probabilities) + label_smoothing / x.shape[1]
        loss = reduced(_expectation(logs, shares, weight, x.dtype), reduction, x.dtype)
    else:
        raise ValueError("each element has one probability")
    return (loss, logs) if log_prob else loss


def _clipped(probabilities: Array, margin: float, dtype: DType) -> Array:
    return np.asarray(np.clip(probabilities, *widen(np.array([margin, 1 - margin]).astype(dtype))))


def _logarithms(x: Array, margin: float) -> Answer:
    """The logarithms of a distribution, which may be normalised before or after it is clipped."""
    logs = np.log(_clipped(widen(x), margin, x.dtype))
    again = log_probabilities(logs.astype(x.dtype))
    assert again.error is not None
    error = again.error + 9 * roundoff(x.dtype) * finite_size(logs) + 2 * margin * x.shape[1]
    return Answer(logs, error, again.undefined)


def _class_loss(
    logs: Answer,
    target: Array,
    weight: Array | None,
    ignore_index: int | None,
    smoothing: float,
    reduction: str,
    dtype: DType,
) -> Answer:
    assert logs.error is not None
    assert logs.undefined is not None
    batch, classes, *rest = logs.value.shape
    counted = target != ignore_index
    chosen = np.where(counted, target, 0)
    if target.shape != (batch, *rest) or np.any((chosen < 0) | (chosen >= classes)):
        raise ValueError("each sample has one target, which is a class or is ignored")
    if weight is not None and weight.shape != (classes,):
        raise ValueError("each class has one weight")
    if smoothing:
        hits = np.moveaxis(np.equal.outer(chosen, np.arange(classes)), -1, 1)
        shares = (1 - smoothing) * hits.astype(logs.value.dtype) + smoothing / classes
        loss = _expectation(logs, shares, weight, dtype)
    else:
        value, error, undefined = (
            np.take_along_axis(each, chosen[:, None], 1)[:, 0]
            for each in (logs.value, logs.error, logs.undefined)
        )
        gains = None if weight is None else weight[chosen]
        loss = weighted(Answer(-value, error, undefined), gains, dtype)
    assert loss.error is not None
    kept = Answer(
        np.where(counted, loss.value, 0), np.where(counted, loss.error, 0), counted & loss.undefined
    )
    weights = counted if weight is None else np.where(counted, widen(weight)[chosen], 0)
    return reduced(kept, reduction, dtype, weights.sum())


def _expectation(logs: Answer, shares: Array, weight: Array | None, dtype: DType) -> Answer:
    """The sum over the classes of -shares * weight * logs."""
    assert logs.error is not None
    assert logs.undefined is not None
    gains = None if weight is None else weight.reshape(shares.shape[1], *[1] * (shares.ndim - 2))
    undefined = logs.undefined | (np.isinf(logs.value) & (shares > 0) & (shares < tiniest(dtype)))
    size = finite_size(logs.value)
    error = shares * (logs.error + 4 * roundoff(dtype) * size) + size * tiniest(dtype)
    # Smoothing may add up the logarithms first, and scale their sum.
    undefined |= size * shares.shape[1] > largest(dtype)
    terms = weighted(Answer(times(shares, -logs.value), error, undefined), gains, dtype)
    if gains is not None:
        unscaled = finite_size(size * widen(gains)) * shares.shape[1]
        overflows = unscaled > largest(dtype)
        terms = Answer(terms.value, terms.error, terms.undefined | overflows)
    return summed(terms, 1, dtype)
