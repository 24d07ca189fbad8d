"""The reductions against exact arithmetic, and their bounds against honest evaluation."""

import itertools
import math
import statistics

import mpmath
import numpy as np
import pytest

from honest import FLOATS, ORDERS, normal, within
from opconform_reference import reduction
from opconform_reference.precision import accumulator, float_format

EVERY_ORDER = pytest.mark.parametrize("order", ORDERS)


def variance(row):
    mean = mpmath.fsum(row) / len(row)
    return mpmath.fsum(abs(each - mean) ** 2 for each in row) / (len(row) - 1)


def log_of_sum(row):
    return mpmath.log(mpmath.fsum(map(mpmath.exp, row)))


def norm(order):
    return lambda row: mpmath.fsum(abs(each) ** order for each in row) ** (1 / mpmath.mpf(order))


@pytest.mark.parametrize(
    ("ours", "options", "theirs"),
    [
        (reduction.prod, {}, mpmath.fprod),
        (reduction.var, {"correction": 1}, variance),
        (reduction.std, {"correction": 1}, lambda row: mpmath.sqrt(variance(row))),
        (reduction.logsumexp, {}, log_of_sum),
        (reduction.sum_of_squares, {}, lambda row: mpmath.fdot(row, row)),
        (reduction.sum_of_squares, {"halved": True}, lambda row: mpmath.fdot(row, row) / 2),
        (reduction.median, {}, statistics.median),
        (reduction.median, {"lower": True}, statistics.median_low),
        (reduction.vector_norm, {"ord": math.inf}, lambda row: max(map(abs, row))),
        (reduction.vector_norm, {"ord": -math.inf}, lambda row: min(map(abs, row))),
        (reduction.vector_norm, {"ord": 0}, len),
        *((reduction.vector_norm, {"ord": p}, norm(p)) for p in (1, 2, 3, 0.5, -1, 400)),
    ],
)
def test_a_reduction_over_two_axes_agrees_with_mpmath(ours, options, theirs):
    x = normal(0, (3, 2, 4), "float32", 30)
    with mpmath.workdps(40):
        exact = [float(theirs([*map(mpmath.mpf, x[:, i].ravel().tolist())])) for i in range(2)]
    value = ours(x, [-1, 0], True, **options).value
    np.testing.assert_allclose(value, np.reshape(exact, (1, 2, 1)), 1e-14)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("exclusive", [False, True])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (reduction.cumulative_sum, mpmath.fsum),
        (reduction.cumulative_prod, mpmath.fprod),
        (reduction.logcumsumexp, log_of_sum),
    ],
)
def test_a_scan_reduces_each_prefix(ours, theirs, reverse, exclusive):
    x = normal(0, (5, 2), "float32", 1000)
    column = x[:, 1].tolist()
    parts = [column[i + exclusive :] if reverse else column[: i + 1 - exclusive] for i in range(5)]
    exact = [float(theirs(part)) for part in parts]
    np.testing.assert_allclose(ours(x, -2, reverse, exclusive).value[:, 1], exact, 1e-14)


def test_a_scan_may_be_flattened_and_include_its_initial_value():
    x = np.array([[2, 3], [4, 5]], np.int8)
    assert reduction.cumulative_sum(x).value.tolist() == [2, 5, 9, 14]
    initial = reduction.cumulative_prod(x, 1, include_initial=True).value
    assert (initial.tolist(), initial.dtype) == ([[1, 2, 6], [1, 4, 20]], np.int64)


def test_nan_wins_every_comparison():
    x = np.float32([1, np.nan, 3, np.nan, 0])
    assert (reduction.argmin(x), reduction.argmin(x, last=True), reduction.argmax(x)) == (1, 3, 1)
    assert np.isnan([reduction.min(x), reduction.median(x).value]).all()
    assert np.isnan(reduction.cummax(x, 0)[1:]).all()
    assert (reduction.nansum(x).value, reduction.count_nonzero(x)) == (4, 4)


def test_a_skipped_nan_leaves_the_best_number():
    x = np.float32([[np.nan, -np.inf, -np.inf], [1, np.nan, 3], [np.nan] * 3])
    answer = reduction.argmax(x, 1, may_skip_nan=True)
    assert [each.tolist() for each in (answer.value, *answer.also)] == [[0, 1, 0], [1, 2, 0]]


@pytest.mark.parametrize(
    ("ours", "dtype", "values", "right", "naive"),
    [
        (reduction.vector_norm, "float32", [1e20, 1, 1], 1e20, np.inf),
        (reduction.vector_norm, "float32", [1e30, 1e30], 2**0.5 * 1e30, np.inf),
        (reduction.vector_norm, "float32", [1e-30, 1e-30], 2**0.5 * 1e-30, 0),
        (reduction.vector_norm, "float16", [100] * 9, 300, np.inf),
        (reduction.std, "float16", [300, -300], 300, np.inf),
        (reduction.std, "float32", [1e-25, -1e-25], 1e-25, 0),
        (reduction.var, "float32", [1.5e19, -1.5e19], 2.25e38, np.inf),
        (reduction.mean, "float32", [3e38, 3e38], 3e38, np.inf),
        (reduction.median, "float32", [2e38, 3e38], 2.5e38, np.inf),
        (reduction.prod, "float16", [512, 512, 1 / 512], 512, np.inf),
    ],
)
def test_a_result_that_fits_is_due_though_an_intermediate_does_not(
    ours, dtype, values, right, naive
):
    answer = ours(np.array(values, dtype))
    assert within(answer, np.array(right, dtype))
    assert not within(answer, np.array(naive, dtype))
    assert not any((each == naive).any() for each in answer.also)


@FLOATS
@pytest.mark.parametrize("power", [2, 3, 40, -1])
def test_a_norm_may_be_scaled_by_its_largest_element(dtype, power):
    x = normal(0, (200, 3), dtype, float_format(normal(0, (1,), dtype).dtype).largest / 64)
    size = np.abs(x).astype(accumulator(x.dtype))
    peak = size.max(1)
    result = peak * ((size / peak[:, None]) ** power).sum(1) ** (1 / power)
    assert within(reduction.vector_norm(x, 1, ord=power), result.astype(x.dtype)).all()


@np.errstate(all="ignore")
def test_a_sum_is_undefined_only_if_its_order_decides_whether_it_overflows():
    x = np.float32(list(itertools.product([3e38, -3e38, 1e38, -1, np.inf, -np.inf], repeat=4)))
    answer, result = reduction.sum(x, 1), np.cumsum(x, 1)[:, -1]
    same = (result == answer.value.astype(np.float32)) | np.isnan(result) & np.isnan(answer.value)
    assert (same | answer.undefined | (np.abs(result - answer.value) <= answer.error)).all()
    rows = np.float32([[3e38, 3e38, 0], [3e38, -3e38, 1], [3e38, 3e38, -3e38]])
    assert reduction.sum(rows, 1).undefined.tolist() == [False, False, True]


def test_the_mean_of_integers_fits_though_their_sum_does_not():
    answer = reduction.mean(np.int8([127, 127, 121]), dtype=np.dtype(np.int8))
    assert (answer.value, answer.undefined) == (125, False)


def test_the_maximum_of_negative_bytes_is_negative():
    assert reduction.max(-np.arange(1, 19, dtype=np.int8)) == -1


def test_the_least_integer_is_found():
    assert reduction.argmin(np.int8([0, -128, 127])) == reduction.argmin(np.uint8([9, 0, 255])) == 1


@FLOATS
@EVERY_ORDER
def test_variance_passes_with_every_step_rounded_and_fails_with_a_term_dropped(dtype, order):
    x = normal(0, (100, 8), dtype, 3)

    def mean(terms):
        return (ORDERS[order](terms.astype(accumulator(x.dtype))) / 8).astype(x.dtype)

    squares = (x - mean(x)[:, None]) ** 2
    for ours, finish in ((reduction.var, np.positive), (reduction.std, np.sqrt)):
        assert within(ours(x, 1), finish(mean(squares))).all()
        assert within(ours(x, 1), finish(mean(squares[:, 1:]))).mean() < 0.5


def test_variance_admits_welford_but_not_the_textbook_formula():
    x = normal(0, (100, 8), "float32") + np.float32(3000)
    running, squares = np.zeros((2, 100), np.float32)
    for count, column in enumerate(x.T, 1):
        step = column - running
        running = running + step / np.float32(count)
        squares = squares + step * (column - running)
    assert within(reduction.var(x, 1), squares / 8).all()
    assert within(reduction.var(x, 1), (x * x).mean(1) - x.mean(1) ** 2).mean() < 0.1


@FLOATS
@EVERY_ORDER
@pytest.mark.parametrize("power", [1, 2, 3, 0.5])
def test_a_norm_passes_with_every_step_rounded_and_fails_with_a_term_dropped(dtype, order, power):
    x = normal(0, (100, 3), dtype, 3)

    def root_of_sum(terms):
        total = ORDERS[order](terms.astype(accumulator(x.dtype))).astype(x.dtype)
        return total ** x.dtype.type(1 / power)

    answer, powers = reduction.vector_norm(x, 1, ord=power), np.abs(x) ** x.dtype.type(power)
    assert within(answer, root_of_sum(powers)).all()
    assert within(answer, root_of_sum(powers[:, 1:])).mean() < 0.5


@FLOATS
@EVERY_ORDER
def test_logsumexp_passes_with_every_step_rounded_and_fails_with_a_term_dropped(dtype, order):
    x = normal(0, (200, 4), dtype)
    weights = np.exp(x - x.max(1, keepdims=True)).astype(accumulator(x.dtype))
    whole, short = (
        x.max(1) + np.log(ORDERS[order](each).astype(x.dtype)) for each in (weights, weights[:, 1:])
    )
    assert within(reduction.logsumexp(x, 1), whole).all()
    assert within(reduction.logsumexp(x, 1), short).mean() < 0.5


@FLOATS
@pytest.mark.parametrize(
    ("ours", "step"),
    [
        (reduction.cumulative_sum, np.add),
        (reduction.cumulative_prod, np.multiply),
        (reduction.logcumsumexp, np.logaddexp),
    ],
)
def test_a_scan_passes_in_turn_and_by_doubling_and_fails_with_a_term_dropped(dtype, ours, step):
    x = normal(0, (8, 50), dtype, 2)
    terms = x.astype(accumulator(x.dtype))
    doubled = terms.copy()
    for distance in (1, 2, 4):
        doubled[distance:] = step(doubled[distance:], doubled[:-distance])
    answer = ours(x, 0)
    assert within(answer, step.accumulate(terms).astype(x.dtype)).all()
    assert within(answer, doubled.astype(x.dtype)).all()
    terms[0] = step.identity
    assert within(answer, step.accumulate(terms).astype(x.dtype)).mean() < 0.5


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_a_running_sum_may_not_stall_in_half_precision(dtype):
    x = np.abs(normal(0, (4096,), dtype))
    assert not within(reduction.cumulative_sum(x, 0), np.add.accumulate(x))[-1]


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize(
    ("scan", "step"), [(reduction.cumulative_sum, np.add), (reduction.cumulative_prod, np.multiply)]
)
def test_a_documented_narrow_accumulator_passes_and_a_dropped_term_does_not(dtype, scan, step):
    x = (1 + normal(0, (40, 50), "float32") / 8).astype(dtype)
    result, answer = step.accumulate(x), scan(x, 0, narrow=True)
    assert within(answer, result).all()
    stalling = np.full(int(3 / float_format(x.dtype).eps), 1 + float_format(x.dtype).eps, x.dtype)
    assert within(scan(stalling, 0, narrow=True), step.accumulate(stalling)).all()
    assert not within(scan(stalling, 0), step.accumulate(stalling)).all()
    assert within(answer, np.roll(result, 1, 0))[1].mean() < 0.2


@np.errstate(all="ignore")
def test_a_product_is_masked_or_holds_in_every_order_however_extreme_its_factors():
    values = np.float32([0, 1e-30, -1e-12, 3, 1e12, -1e30, np.inf, np.nan])
    x = np.array(list(itertools.product(values, repeat=4)))
    answer, result = reduction.prod(x, 1), np.cumprod(x, 1)[:, -1]
    rounded = answer.value.astype(np.float32)
    same = (result == rounded) | (np.isnan(result) & np.isnan(rounded))
    assert (same | answer.undefined | (np.abs(result - answer.value) <= answer.error)).all()
    assert answer.undefined.mean() < 0.15


@pytest.mark.parametrize(
    ("values", "undefined"), [([-11, 11], False), ([12, 11], True), ([100, 100, 0], False)]
)
def test_an_integer_product_is_undefined_if_it_overflows(values, undefined):
    answer = reduction.prod(np.int8(values), dtype=np.dtype(np.int8))
    assert bool(answer.undefined) is undefined
    assert undefined or answer.value == math.prod(values)


def test_an_integer_mean_is_rounded_down_or_to_zero():
    answer = reduction.mean(np.array([[-3, 0], [2**53 + 1, 2**53 + 2]]), 1, dtype=np.dtype(int))
    assert [each.tolist() for each in (answer.value, *answer.also)] == [
        [-1, 2**53 + 1],
        [-2, 2**53 + 1],
    ]


@FLOATS
@pytest.mark.parametrize("n", [0, 1, 3, 9])
def test_differences_may_be_rounded_at_every_step(dtype, n):
    x, before = normal(0, (6, 50), dtype), normal(1, (2, 50), dtype)
    answer = reduction.diff(x, 0, n, before)
    assert within(answer, np.diff(np.concatenate([before, x]), n, 0)).all()
    assert n > 6 or within(answer, np.diff(np.concatenate([x, before]), n, 0)).mean() < 0.1


@FLOATS
def test_a_halved_sum_of_squares_has_half_the_error(dtype):
    x = normal(0, (20,), dtype)
    whole, halved = (reduction.sum_of_squares(x, halved=each) for each in (False, True))
    half = x.dtype.type(0.5)
    assert within(halved, np.cumsum(x * x * half)[-1])
    assert within(halved, np.cumsum(x * x)[-1] * half)
    assert halved.error < 0.51 * whole.error


def test_a_halved_square_may_be_flushed():
    x = np.full(20, np.sqrt(1.9 * 2.0**-126), np.float32)
    assert within(reduction.sum_of_squares(x, halved=True), np.float32(0))
