import mpmath
import numpy as np
import pytest

from honest import FLOATS, ORDERS, normal, within
from opconform_reference.network import (
    binary_cross_entropy,
    cross_entropy,
    gru,
    huber_loss,
    lstm,
    scaled_dot_product_attention,
)
from opconform_reference.precision import accumulator


@pytest.fixture(autouse=True)
def _quietly():
    with np.errstate(all="ignore"):
        yield


def product(a, b):
    working = accumulator(a.dtype)
    return (a.astype(working) @ b.astype(working).swapaxes(-1, -2)).astype(a.dtype)


def total(terms, order="pairwise"):
    return np.asarray(ORDERS[order](terms.astype(accumulator(terms.dtype)))).astype(terms.dtype)


def sigmoid(x):
    one = x.dtype.type(1)
    return one / (one + np.exp(-x))


@pytest.mark.parametrize("logit", [-700, -30, -0.5, 0, 1e-9, 4, 700])
@pytest.mark.parametrize("target", [0, 0.25, 1])
@mpmath.workdps(400)
def test_binary_cross_entropy_of_logits_agrees_with_mpmath(logit, target):
    p = mpmath.sigmoid(logit)
    expected = -(3 * target * mpmath.log(p) + (1 - target) * mpmath.log(1 - p))
    x, t, gain = (np.array(each, float) for each in (logit, target, 3))
    value = binary_cross_entropy(x, t, pos_weight=gain, from_logits=True).value
    assert float(value) == pytest.approx(float(expected), rel=1e-15, abs=0)


def test_a_certain_prediction_costs_nothing_or_everything():
    x, target = np.float32([0, 1, 0, 1]), np.float32([0, 1, 1, 0])
    assert binary_cross_entropy(x, target).value.tolist() == [0, 0, np.inf, np.inf]
    assert binary_cross_entropy(x, target, least_log=-100).value.tolist() == [0, 0, 100, 100]


def test_an_infinite_logit_is_a_certain_prediction():
    x, target = np.float32([-np.inf, np.inf] * 2), np.float32([0, 1, 1, 0])
    answer = binary_cross_entropy(x, target, from_logits=True)
    assert answer.value.tolist() == [0, 0, np.inf, np.inf]
    assert not answer.undefined.any()


def test_a_masked_class_with_no_share_of_the_target_costs_nothing():
    answer = cross_entropy(np.float32([[1, 1, -np.inf]]), probabilities=np.float32([[0, 1, 0]]))
    assert within(answer, np.log(np.float32([2]))).all()


def test_a_predicted_distribution_is_clipped_by_the_margin():
    x = np.float32([[0.25, 0.75], [0, 1]])
    answer = cross_entropy(x, np.array([0, 0]), from_logits=False, margin=2.0**-20)
    np.testing.assert_allclose(answer.value, np.log([4, 2**20]))


def test_the_smooth_l1_loss_has_a_slope_of_one_beyond_delta():
    answer = huber_loss(np.float32([1, -10]), np.zeros(2, np.float32), delta=4, divided=True)
    assert answer.value.tolist() == [0.125, 8]


@FLOATS
def test_the_usual_formulas_of_binary_cross_entropy_are_within_the_bound(dtype):
    x, t = normal(0, (500,), dtype), sigmoid(normal(1, (500,), dtype))
    p, one = sigmoid(x), x.dtype.type(1)
    logits, plain = binary_cross_entropy(x, t, from_logits=True), binary_cross_entropy(p, t)
    rest = np.maximum(x, one - one) - x * t
    assert within(logits, rest + np.log1p(np.exp(-np.abs(x)))).all()
    assert within(plain, -t * np.log(p) - (one - t) * np.log(one - p)).all()
    assert within(logits, rest).mean() < 0.2
    assert within(plain, -t * np.log(p)).mean() < 0.2


@FLOATS
def test_huber_loss_is_within_the_bound_in_any_order(dtype):
    x, target = normal(0, (6,), dtype, 2), normal(1, (6,), dtype)
    distance, half, delta = np.abs(x - target), x.dtype.type(0.5), x.dtype.type(2.5)
    near = np.minimum(distance, delta)
    terms = half * near * near + delta * (distance - near)
    answer = huber_loss(x, target, delta=2.5, reduction="sum")
    assert within(huber_loss(x, target, delta=2.5), terms).all()
    assert all(within(answer, total(terms, order)) for order in ORDERS)
    assert not within(answer, total(np.sort(terms)[:-1]))


@FLOATS
@pytest.mark.parametrize("order", ORDERS)
def test_cross_entropy_is_within_the_bound_and_rejects_a_dropped_class(dtype, order):
    x, target = normal(0, (100, 4), dtype, 2), np.arange(100) % 4
    shifted = x - x.max(1, keepdims=True)
    answer, picked = cross_entropy(x, target), shifted[np.arange(100), target]
    assert within(answer, np.log(total(np.exp(shifted), order)) - picked).all()
    assert within(answer, np.log(total(np.exp(np.sort(shifted)[:, :-1]))) - picked).mean() < 0.1


def test_label_smoothing_mixes_in_the_uniform_distribution():
    x, target, weight = normal(0, (5, 4), "float32"), np.arange(5) % 4, np.float32([1, 2, 3, 4])
    losses = [cross_entropy(x, np.full(5, c), weight=weight).value for c in range(4)]
    expected = 0.75 * np.choose(target, losses) + 0.25 * np.mean(losses, 0)
    for given in ({"target": target}, {"probabilities": np.eye(4, dtype=np.float32)[target]}):
        answer = cross_entropy(x, **given, weight=weight, label_smoothing=0.25)
        np.testing.assert_allclose(answer.value, expected)


@FLOATS
@pytest.mark.parametrize("order", ORDERS)
def test_attention_is_within_the_bound_and_rejects_a_dropped_key(dtype, order):
    q, k, v = (normal(seed, (20, 1, 3, 4), dtype) for seed in range(3))

    def attention(keys, values):
        scores = product(q, keys) * q.dtype.type(0.5)
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        return product(weights / total(weights, order)[..., None], values.swapaxes(2, 3))

    answer = scaled_dot_product_attention(q, k, v)
    assert within(answer, attention(k, v)).all()
    assert within(answer, attention(k[:, :, 1:], v[:, :, 1:])).mean() < 0.5


def layer(dtype, gates):
    shapes = [(3, 20, 3), (1, 2 * gates, 3), (1, 2 * gates, 2), (1, 4 * gates)]
    return [normal(seed, shape, dtype, 0.7) for seed, shape in enumerate(shapes)]


def lstm_by_steps(x, w, r, bias):
    h = c = np.zeros((x.shape[1], r.shape[2]), x.dtype)
    for step in x:
        sums = product(step, w[0]) + product(h, r[0]) + np.add(*np.split(bias[0], 2))
        i, o, f, g = np.split(sums, 4, 1)
        c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
        h = sigmoid(o) * np.tanh(c)
    return h[None]


def gru_by_steps(x, w, r, bias):
    h, (first, second) = np.zeros((x.shape[1], r.shape[2]), x.dtype), np.split(bias[0], 2)
    for step in x:
        given, recurred = product(step, w[0]) + first, product(h, r[0]) + second
        z, reset, _ = np.split(sigmoid(given + recurred), 3, 1)
        new = np.tanh(given[:, 4:] + reset * recurred[:, 4:])
        h = new + z * (h - new)
    return h[None]


@FLOATS
@pytest.mark.parametrize(
    ("reference", "by_steps", "gates", "options"),
    [(lstm, lstm_by_steps, 4, {}), (gru, gru_by_steps, 3, {"linear_before_reset": True})],
)
def test_a_recurrence_is_within_the_bound_and_rejects_dropped_weights(
    dtype, reference, by_steps, gates, options
):
    x, w, r, bias = layer(dtype, gates)
    last = reference(x, w, r, bias, **options)[1]
    assert within(last, by_steps(x, w, r, bias)).all()
    assert within(last, by_steps(x, w, np.zeros_like(r), bias)).mean() < 0.7


@pytest.mark.parametrize(("direction", "step"), [("forward", 1), ("reverse", -1)])
def test_a_sequence_ends_at_its_length(direction, step):
    x, *weights = layer("float32", 4)
    y, h, c = lstm(x, *weights, np.full(20, 2), direction=direction)
    short = lstm(x[:2][::step], *weights)
    assert not y.also[0][2].any()
    np.testing.assert_allclose(y.value[:2][::step], short[0].value)
    np.testing.assert_allclose([h.value, c.value], [short[1].value, short[2].value])


def test_a_tiny_weight_of_a_huge_value_may_be_off_as_far_as_its_score():
    query, key, value = (
        np.float32(x).reshape(1, 1, -1, 1) for x in ([-3], [0, 5.802829], [1, 9e30])
    )
    score = query * key * np.float32(2)
    result = (np.exp(score) / np.exp(score).sum() * value).sum(2, keepdims=True)
    answer = scaled_dot_product_attention(query, key, value, scale=2.0)
    assert within(answer, result).all()
    assert not within(answer, result * np.float32(1.001)).any()


def test_a_smoothed_mean_with_no_weight_is_undefined():
    given = {"weight": np.float32([1, 0]), "label_smoothing": 0.125, "reduction": "mean"}
    with np.errstate(all="ignore"):
        assert cross_entropy(np.float32([[1, 1]]), np.int64([1]), **given).undefined


def test_the_sums_of_a_gate_may_be_accumulated_in_half_precision():
    x, w = normal(0, (1, 200, 58), "float16", 2), normal(1, (1, 4, 58), "float16", 2)
    i, o, _, g = np.cumsum(x[0, :, None] * w[0], -1)[..., -1].T.astype(np.float32)
    h = (sigmoid(o) * np.tanh(sigmoid(i) * np.tanh(g))).astype(x.dtype)
    last = lstm(x, w, np.zeros((1, 4, 1), x.dtype))[1]
    assert within(last, h.reshape(1, -1, 1)).all()
