"""Gathering and scattering against slow loops, and the bounds against honest arithmetic."""

import math
import operator
import statistics

import numpy as np
import pytest

from honest import FLOATS, normal, within
from opconform_reference import indexing
from opconform_reference.precision import accumulator

COMBINE = {"add": operator.add, "mul": operator.mul, "max": max, "min": min}


def integers(seed, low, high, shape):
    return np.random.RandomState(seed).randint(low, high, shape)


def one_by_one(x, indices, updates, combine):
    result = x.copy()
    for index, update in zip(indices, updates, strict=True):
        result[tuple(index)] = combine(result[tuple(index)], update)
    return result


@pytest.mark.parametrize("mode", ["wrap", "clip"])
def test_take_treats_stray_indices_as_numpy_does(mode):
    x, indices = normal(0, (3, 4), "float32"), np.arange(-9, 9)
    assert np.array_equal(indexing.take(x, indices, 1, mode), x.take(indices, 1, mode=mode))


def test_each_empty_row_of_indices_gathers_all_of_its_batch():
    x, indices = np.array([[1, 2], [3, 4]]), np.zeros((2, 3, 0), int)
    assert indexing.gather_nd(x, indices).tolist() == [[x.tolist()] * 3] * 2
    assert indexing.gather_nd(x, indices, 1).tolist() == [[[1, 2]] * 3, [[3, 4]] * 3]


def test_indices_that_cover_a_corner_do_not_broadcast():
    x, indices = np.arange(12).reshape(3, 4), np.array([[3, -4]])
    assert indexing.take_along_axis(x, indices, 1, "corner").tolist() == [[3, 0]]
    assert indexing.take_along_axis(x, indices, 1).tolist() == [[3, 0], [7, 4], [11, 8]]
    with pytest.raises(ValueError, match="do not fit"):
        indexing.take_along_axis(x, indices, 1, "equal")


@pytest.mark.parametrize("reduction", COMBINE)
def test_put_along_axis_combines_every_value_with_its_target(reduction):
    x, values = integers(0, -3, 4, (3, 4)), integers(1, -3, 4, (2, 7))
    indices = integers(2, -4, 4, values.shape)
    rows = [(i, indices[i, j]) for i, j in np.ndindex(indices.shape)]
    answer = indexing.put_along_axis(x, indices, values, 1, "corner", reduction)
    assert np.array_equal(answer.value, one_by_one(x, rows, values.flat, COMBINE[reduction]))
    assert not np.any(answer.undefined)


def test_only_an_element_that_is_hit_twice_is_undefined():
    x, indices, updates = np.zeros(4), np.array([[1], [-3], [2]]), np.array([5.0, 6, 7])
    answer = indexing.scatter_nd(x, indices, updates)
    assert answer.undefined.tolist() == [False, True, False, False]
    assert indexing.scatter_nd(x, indices, updates, last_wins=True).value.tolist() == [0, 6, 7, 0]


@FLOATS
@pytest.mark.parametrize("reduction", ["add", "mul"])
def test_the_bound_of_a_scatter_holds_in_any_order_and_misses_no_update(dtype, reduction):
    x, updates = (
        (normal(seed, shape, "float64", 0.1) + 1.4).astype(normal(0, (1,), dtype).dtype)
        for seed, shape in enumerate([(4, 5), (60,)])
    )
    indices = integers(2, 0, 4, (60, 2))
    answer = indexing.scatter_nd(x, indices, updates, reduction)
    for order in (np.arange(60), np.arange(60)[::-1], np.argsort(updates.astype(float))):
        result = one_by_one(x, indices[order], updates[order], COMBINE[reduction])
        assert within(answer, result).all()
    assert not within(answer, one_by_one(x, indices[1:], updates[1:], COMBINE[reduction])).all()


def test_a_product_is_undefined_where_some_order_overflows():
    updates = np.array([300, 300, 1 / 300, 3, 3], np.float16)
    indices = np.array([[0], [0], [0], [1], [1]])
    with np.errstate(over="ignore"):
        answer = indexing.scatter_nd(np.ones(2, np.float16), indices, updates, "mul")
    assert answer.undefined.tolist() == [True, False]


@FLOATS
def test_the_bound_of_segment_sum_holds_in_any_order_and_misses_no_row(dtype):
    x, ids = normal(0, (90, 2), dtype), integers(1, 0, 3, 90)
    answer = indexing.segment_sum(x, ids, 4)

    def added(order):
        wide = x[order].astype(accumulator(x.dtype))
        total = one_by_one(np.zeros((4, 2), wide.dtype), ids[order, None], wide, operator.add)
        return total.astype(x.dtype)

    assert within(answer, added(np.arange(90))).all()
    assert within(answer, added(np.arange(90)[::-1])).all()
    assert not within(answer, added(np.arange(1, 90))).all()


@pytest.mark.parametrize(
    ("empty", "opposite", "fill"),
    [("identity", "identity", -np.inf), ("lowest", "highest", -65504), ("zero", "zero", 0)],
)
def test_segment_max_and_min_fill_only_the_empty_segments(empty, opposite, fill):
    x, ids = np.array([-2, 9, -np.inf, -3], np.float16), np.array([0, -1, 2, 0])
    assert indexing.segment_max(x, ids, empty=empty).tolist() == [-2, fill, -np.inf]
    assert indexing.segment_min(-x, ids, empty=opposite).tolist() == [2, -fill, np.inf]


@pytest.mark.parametrize(("start", "first"), [(1, 1), (4, 3), (-3, 2), (-9, 0)])
def test_a_stray_start_is_moved_until_the_update_fits(start, first):
    result = indexing.dynamic_update_slice(np.zeros(5), np.ones(2), np.array([start]))
    assert np.flatnonzero(result).tolist() == [first, first + 1]


def test_one_hot_turns_nothing_on_for_a_huge_unsigned_index():
    indices = np.array([2**64 - 1, 1], np.uint64)
    assert indexing.one_hot(indices, 2, np.dtype(int)).tolist() == [[0, 0], [0, 1]]


def test_an_index_out_of_range_gives_the_fill_value_or_is_dropped():
    x, indices = np.int8([[1, 2, 3]]), np.array([[-4, -3, 1, 3]])
    assert indexing.take(x, indices[0], 1, "fill").tolist() == [[-128, 1, 2, -128]]
    assert indexing.take_along_axis(x, indices, 1, mode="fill", fill=9).tolist() == [[9, 1, 2, 9]]
    assert indexing.take_along_axis(x, indices, 1, mode="clip").tolist() == [[1, 1, 2, 3]]
    assert indexing.gather_nd(x[0], indices.T, lenient=True).tolist() == [0, 1, 2, 0]
    values = np.int8([[5, 6, 7, 8]])
    assert indexing.put_along_axis(x, indices, values, lenient=True).value.tolist() == [[6, 7, 3]]
    assert indexing.scatter_nd_add(x[0], indices.T, values[0], True).value.tolist() == [7, 9, 3]


def test_a_fixed_size_cuts_the_selection_or_fills_it_up():
    x = np.array([[0, 4], [5, 0]])
    assert indexing.nonzero(x, 3).tolist() == [[0, 1, -1], [1, 0, -1]]
    assert indexing.nonzero(x, 1).tolist() == [[0], [1]]
    assert indexing.compress(x, np.array([False, True]), 1, 2, 9).tolist() == [[4, 9], [0, 9]]


def test_an_update_may_have_steps_or_wrap_around():
    x, update = np.zeros(5, int), np.array([1, 2])
    assert indexing.dynamic_update_slice(x, update, np.array([1]), [3]).tolist() == [0, 1, 0, 0, 2]
    wrapped = indexing.dynamic_update_slice(x, update, np.array([9]), circular=True)
    assert wrapped.tolist() == [2, 0, 0, 0, 1]


@pytest.mark.parametrize("offset", [0, 2, -1])
def test_diag_embed_puts_each_vector_on_a_diagonal_of_its_own(offset):
    x = integers(0, 1, 9, (2, 3))
    matrices = np.stack([np.diag(row, offset) for row in x])
    assert np.array_equal(indexing.diag_embed(x, offset), matrices)
    assert np.array_equal(indexing.diag_embed(x, offset, 2, 0), matrices.transpose(2, 0, 1))


def test_diag_embed_pads_an_oblong_matrix():
    result = indexing.diag_embed(np.array([1, 2]), -1, rows=3, columns=2, padding=9)
    assert result.tolist() == [[9, 9], [1, 9], [9, 2]]


def test_a_mask_broadcasts_over_what_it_fills():
    x, mask = np.array([[1, 2], [3, 4]]), np.array([False, True])
    assert indexing.masked_fill(x, mask, np.array(7)).tolist() == [[1, 7], [3, 7]]


@pytest.mark.parametrize("include_self", [True, False])
@pytest.mark.parametrize("by_slice", [True, False])
@pytest.mark.parametrize(
    ("reduction", "reduce"),
    [("add", sum), ("mul", math.prod), ("max", max), ("min", min), ("mean", statistics.fmean)],
)
@pytest.mark.parametrize("dtype", [np.int32, np.float32])
def test_scatter_reduce_reduces_each_group(dtype, reduction, reduce, by_slice, include_self):
    x, values = integers(0, -4, 5, (3, 6)).astype(dtype), integers(1, -4, 5, (4, 8)).astype(dtype)
    indices = integers(2, 0, 5, 7 if by_slice else (2, 7))
    expected = x.astype(float)
    for i, j in np.ndindex(3 if by_slice else 2, 6):
        group = values[i, :7][(indices if by_slice else indices[i]) == j].tolist()
        if group:
            expected[i, j] = reduce([x[i, j].item()] * include_self + group)
    answer = indexing.scatter_reduce(x, indices, values, 1, reduction, include_self)
    np.testing.assert_allclose(answer.value, np.floor(expected) if dtype is np.int32 else expected)
    assert not np.any(answer.undefined)


@np.errstate(invalid="ignore")
def test_a_scattered_nan_wins_a_maximum():
    answer = indexing.scatter_reduce(
        np.float32([1, 2]), np.array([0]), np.float32([np.nan]), 0, "max"
    )
    np.testing.assert_array_equal(answer.value, [np.nan, 2])


def test_a_scattered_mean_fits_though_its_sum_and_its_count_do_not():
    x, indices = np.int8([100]), np.zeros(300, int)
    answer = indexing.scatter_reduce(x, indices, np.full(300, 100, np.int8), 0, "mean")
    assert (answer.value.tolist(), answer.undefined.tolist()) == ([100], [False])


@FLOATS
def test_the_bounds_of_a_scaled_sum_and_of_a_mean_miss_no_update(dtype):
    x, values = np.abs(normal(0, (20,), dtype)), np.abs(normal(1, (40,), dtype)) + 1
    indices, values = np.arange(40) // 2, values.astype(x.dtype)
    scaled = indexing.scatter_reduce(x, indices, values, alpha=3)
    mean = indexing.scatter_reduce(x, indices, values, reduction="mean")
    three = x.dtype.type(3)
    assert within(scaled, x + three * values[::2] + three * values[1::2]).all()
    assert within(mean, (x + values[::2] + values[1::2]) / three).all()
    assert not within(scaled, x + three * values[::2]).any()
    assert not within(mean, (x + values[::2]) / three).any()


@FLOATS
def test_the_bound_of_segment_prod_holds_in_any_order_and_misses_no_row(dtype):
    x, ids = (2 + normal(0, (18, 2), "float32", 0.1)).astype(dtype), integers(1, 0, 3, 18)
    answer = indexing.segment_prod(x, ids, 4)

    def multiplied(order):
        return one_by_one(np.ones((4, 2), x.dtype), ids[order, None], x[order], operator.mul)

    assert within(answer, multiplied(np.arange(18))).all()
    assert within(answer, multiplied(np.arange(18)[::-1])).all()
    assert not within(answer, multiplied(np.arange(1, 18))).all()
