import cmath
import itertools
import math

import numpy as np
import pytest
from scipy import special

from honest import FLOATS, normal, within
from opconform_reference import weighting
from opconform_reference.attention import scaled_dot_product_attention
from opconform_reference.cached_attention import grouped_query_attention
from opconform_reference.linear_recurrence import linear_attention
from opconform_reference.precision import accumulator
from opconform_reference.rotary import rotary_embedding


@pytest.fixture(autouse=True)
def _quietly():
    with np.errstate(all="ignore"):
        yield


def column(values, dtype="float32"):
    return np.array(values, dtype).reshape(1, 1, -1, 1)


def tensors(dtype, *shapes):
    return [normal(seed, shape, dtype) for seed, shape in enumerate(shapes)]


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours.astype(float), theirs, rtol=1e-11, atol=1e-13)


def test_a_query_of_nan_gives_nan_and_nothing_else():
    ones = np.ones((1, 1, 3, 8), "float32")
    answer = scaled_dot_product_attention(
        np.nan * ones, ones, ones, zero_if_blind=True, or_nan_if_blind=True
    )
    assert np.isnan([answer.value, *answer.also]).all()
    assert not answer.undefined.any()


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_a_bias_of_the_lowest_number_hides_a_key(dtype):
    q, k, v = (column(each, dtype) for each in ([2], [1, -30, 0], [3, 100, 5]))
    bias = np.array([[0, np.finfo(dtype).min, 0]], dtype)
    answer = scaled_dot_product_attention(q, k, v, bias=bias, scales_operands=True)
    assert answer.value.item() == pytest.approx(special.softmax([2, 0]) @ [3, 5])
    assert answer.error.item() < 0.1
    assert not answer.undefined.any()


def test_scores_past_the_range_of_float16_have_a_result():
    q, k, v = (column(each, "float16") for each in ([400], [400, 300], [3, 5]))
    assert within(scaled_dot_product_attention(q, k, v), v[:, :, :1]).all()


def test_values_whose_total_overflows_have_a_mean():
    answer = scaled_dot_product_attention(column([1]), column([1, 1, 1]), column([2e38] * 3))
    assert (answer.value.item(), answer.undefined.item()) == (pytest.approx(2e38), False)


@pytest.mark.parametrize(("key", "value"), [(np.nan, 5), (1, np.inf)])
def test_what_is_not_seen_may_be_skipped_or_make_nan(key, value):
    q, k, v = column([1]), column([1, key]), column([3, value])
    answer = scaled_dot_product_attention(q, k, v, is_causal=True)
    assert (answer.value.item(), answer.undefined.item()) == (3, False)
    assert np.isnan(answer.also).tolist() == [[[[[True]]]]]


def test_the_inner_stages_are_those_of_the_formula():
    q, k, v, bias = tensors("float64", (1, 1, 2, 4), (1, 1, 3, 4), (1, 1, 3, 4), (2, 3))
    product = q @ k.mT / 2
    capped = 3 * np.tanh(product / 3)
    stages = {"product": product, "capped": capped, "biased": capped + bias}
    stages["weights"] = special.softmax(capped + bias, 3)
    given = {"bias": bias, "softcap": 3.0}
    for inner, expected in stages.items():
        assert_close(scaled_dot_product_attention(q, k, v, **given, inner=inner)[1].value, expected)
    total = scaled_dot_product_attention(q, k, v, **given, with_logsumexp=True)[1]
    assert within(total, special.logsumexp(capped + bias, 3)).all()
    assert not within(total, special.logsumexp(capped + bias, 3) + 1e-12).any()


def test_blocks_of_heads_and_queries_make_up_the_whole(monkeypatch):
    q, k, v, bias = tensors("float32", (2, 4, 5, 3), (2, 2, 6, 3), (2, 2, 6, 3), (4, 1, 6))
    v[0, 0, 5] = np.nan
    whole = scaled_dot_product_attention(q, k, v, bias=bias, is_causal=True)
    monkeypatch.setattr(weighting, "_MOST_IN_A_BLOCK", 24)
    blocked = scaled_dot_product_attention(q, k, v, bias=bias, is_causal=True)
    for field in ("value", "error", "undefined", "also"):
        assert_close(np.array(getattr(blocked, field)), np.array(getattr(whole, field), float))


def turned(features, angles, interleaved):
    """By multiplying complex numbers."""
    result = np.array(features)
    for pair, angle in enumerate(angles):
        a, b = (2 * pair, 2 * pair + 1) if interleaved else (pair, pair + len(angles))
        z = complex(features[a], features[b]) * cmath.exp(1j * angle)
        result[a], result[b] = z.real, z.imag
    return result


@pytest.mark.parametrize("interleaved", [False, True])
def test_rotary_embedding_multiplies_each_pair_by_a_phase(interleaved):
    x, angles = tensors("float64", (2, 3, 2 * 6), (9, 2))
    tables, positions = (np.cos(angles), np.sin(angles)), np.array([[4, 5, 6], [8, 0, 2]])
    answer = rotary_embedding(x, *tables, positions, interleaved, heads=2)
    for row, t, head in itertools.product(range(2), range(3), (slice(6), slice(6, 12))):
        expected = turned(x[row, t, head], angles[positions[row, t]], interleaved)
        assert_close(answer.value[row, t, head], expected)
    counting = rotary_embedding(x, *tables, np.array([4]), interleaved, heads=2)
    assert (counting.value[0] == answer.value[0]).all()


@pytest.mark.parametrize(("cycled", "order"), [(False, "TTTHHW"), (True, "THWTHT")])
def test_each_coordinate_of_a_token_turns_its_section(cycled, order):
    x, angles = tensors("float64", (1, 1, 1, 12), (9, 6))
    at = {"T": 7, "H": 2, "W": 4}
    positions = np.reshape(list(at.values()), (3, 1, 1))
    answer = rotary_embedding(
        x, np.cos(angles), np.sin(angles), positions, sections=[3, 2, 1], cycled=cycled
    )
    own = [angles[at[coordinate], pair] for pair, coordinate in enumerate(order)]
    assert_close(answer.value.ravel(), turned(x.ravel(), own, False))


@FLOATS
def test_a_rotation_is_within_the_bound_and_rejects_a_slightly_wrong_angle(dtype):
    x, cos, sin = tensors(dtype, (50, 1, 4, 3), (50, 4, 1), (50, 4, 1))
    a, b, rest = np.split(x, 3, 3)

    def rotation(c, s):
        return np.concatenate([a * c - b * s, b * c + a * s, rest], 3)

    answer = rotary_embedding(x, cos, sin)
    assert within(answer, rotation(cos[:, None], sin[:, None])).all()
    assert within(answer, rotation(cos[:, None], sin[:, None] * x.dtype.type(1.2))).mean() < 0.6
    assert not answer.error[..., 2].any()


@pytest.mark.parametrize(
    ("last", "counts", "window", "sinks"),
    [([6], [3], None, None), ([6, 3], [3, 2], 2, np.arange(4.0)), ([1, 2], [2, 3], None, None)],
)
def test_grouped_query_attention_is_a_loop_over_tokens(last, counts, window, sinks):
    batch, new, cache = len(last), (len(last), 3, 2 * 4), (len(last), 2, 9, 4)
    q, k, v, *past, angles = tensors("float64", (batch, 3, 4 * 4), new, new, cache, cache, (9, 2))
    y, keys, values = grouped_query_attention(
        *(q, k, v, 4, 2, *past, np.int32(last), None, np.int32(counts)),
        *(np.cos(angles), np.sin(angles)),
        window=window,
        sinks=sinks,
        softcap=2.0,
    )
    for row, head in itertools.product(range(batch), range(4)):
        own, shared = slice(4 * head, 4 * head + 4), slice(head // 2 * 4, head // 2 * 4 + 4)
        ks, vs = (list(each[row, head // 2, : last[row] + 1 - counts[row]]) for each in past)
        for t in range(counts[row]):
            query = turned(q[row, t, own], angles[len(ks)], False)
            ks.append(turned(k[row, t, shared], angles[len(ks)], False))
            vs.append(v[row, t, shared])
            near = slice(-window if window else None, None)
            shares = [math.exp(2 * math.tanh(query @ each / 4)) for each in ks[near]]
            total = sum(shares) + (0 if sinks is None else math.exp(sinks[head]))
            assert_close(y.value[row, t, own], np.dot(shares, vs[near]) / total)
        assert y.undefined[row].any(1).tolist() == [t >= counts[row] for t in range(3)]
        for answer, expected in ((keys, ks), (values, vs)):
            assert_close(answer.value[row, head // 2, : len(ks)], expected)
            assert answer.undefined[row, 0].any(1).tolist() == [n >= len(ks) for n in range(9)]


def test_a_trimmed_cache_ends_with_its_last_token():
    q, k, v, *past = tensors("float32", *[(1, 1, 4)] * 3, *[(1, 1, 6, 4)] * 2)
    _, keys, _ = grouped_query_attention(q, k, v, 1, 1, *past, np.int32([2]), trimmed=True)
    assert (keys.value[0, 0] == np.concatenate([past[0][0, 0, :2], k[0]])).all()
    assert not keys.undefined.any()


def test_a_cache_that_evicts_gives_the_outputs_of_a_whole_one():
    tokens = tensors("float64", *[(1, 9, 4)] * 3)
    whole = grouped_query_attention(*tokens, 1, 1, window=3)
    past, lengths = [np.full((1, 1, 4, 4), np.nan)] * 2, []
    for start, end in itertools.pairwise([0, 2, 3, 4, 5, 8, 9]):
        new = (each[:, start:end] for each in tokens)
        y, *cache = grouped_query_attention(
            *new, 1, 1, *past, np.int32([end - 1]), window=3, evicts=True
        )
        assert_close(y.value, whole[0].value[:, start:end].astype(float))
        lengths.append(held := (~cache[0].undefined[0, 0, :, 0]).sum())
        for part, every in zip(cache, whole[1:], strict=True):
            assert (part.value[:, :, :held] == every.value[:, :, end - held : end]).all()
        past = [np.where(each.undefined, np.nan, each.value).astype(float) for each in cache]
    assert lengths == [2, 3, 4, 3, 4, 3]


@FLOATS
def test_a_rotated_token_is_within_the_bound_and_rejects_another_position(dtype):
    token, cache = (40, 1, 4), (40, 1, 2, 4)
    q, k, v, past_k, past_v, angles = tensors(dtype, token, token, token, cache, cache, (3, 2))
    cos, sin, wide = np.cos(angles), np.sin(angles), accumulator(q.dtype)

    def decoded(position):
        c, s = cos[position], sin[position]
        pairs = (np.split(each, 2, 2) for each in (q, k))
        query, key = (np.concatenate([a * c - b * s, b * c + a * s], 2) for a, b in pairs)
        keys, values = (
            np.concatenate(each, 1) for each in ([past_k[:, 0], key], [past_v[:, 0], v])
        )
        weights = special.softmax(query.astype(wide) @ keys.astype(wide).mT / 2, 2)
        return (weights.astype(q.dtype).astype(wide) @ values.astype(wide)).astype(q.dtype), keys

    y, keys, _ = grouped_query_attention(q, k, v, 1, 1, past_k, past_v, cos=cos, sin=sin)
    assert within(y, decoded(2)[0]).all()
    assert within(keys, decoded(2)[1][:, None]).all()
    assert within(y, decoded(1)[0]).mean() < 0.6


def test_gated_linear_attention_is_attention_without_a_softmax():
    q, k, v, decay = tensors("float64", (1, 5, 2 * 4), (1, 5, 4), (1, 5, 3), (1, 5, 1))
    y, _ = linear_attention(q, k, v, 2, 1, decay=decay)
    logs = np.cumsum(decay)
    faded = np.tril(np.exp(logs[:, None] - logs))
    heads = [(each @ k[0].T / 2 * faded) @ v[0] for each in np.split(q[0], 2, 1)]
    assert_close(y.value[0], np.hstack(heads))


def test_the_delta_rule_replaces_the_value_of_a_key():
    keys, values = np.eye(2)[None, [0, 1, 0]], np.array([[[3.0], [5], [7]]])
    y, state, states = linear_attention(
        np.ones((1, 3, 2)), keys, values, 1, 1, beta=np.ones((1, 3, 1)), scale=1, with_states=True
    )
    assert y.value.ravel().tolist() == [3, 8, 12]
    assert states.value.reshape(3, 2).tolist() == [[3, 0], [3, 5], [7, 5]]
    assert (state.value == states.value[:, -1]).all()


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
def test_a_long_gated_delta_rule_is_within_the_bound_and_rejects_a_late_decay(dtype):
    q, k, v, decay, beta = tensors("float32", *[(1, 200, 8)] * 4, (1, 200, 1))
    k /= np.linalg.norm(k, axis=2, keepdims=True)
    given = [x.astype(normal(0, (1,), dtype).dtype) for x in (q, k, v, -abs(decay) / 16, beta % 1)]

    def by_tokens(late):
        state, outputs = np.zeros((8, 8), "float32"), []
        for query, key, value, log, rate in zip(*(x[0].astype("f4") for x in given), strict=True):
            decayed = np.exp(log)[:, None] * state
            state = decayed + np.outer(key, rate * (value - key @ (state if late else decayed)))
            outputs.append(query @ state)
        return np.array([outputs], given[0].dtype)

    y, _ = linear_attention(*given[:3], 1, 1, None, *given[3:], scale=1.0)
    assert within(y, by_tokens(late=False)).all()
    assert within(y, by_tokens(late=True)).mean() < 0.5
    assert y.error.max() < 1e-3
