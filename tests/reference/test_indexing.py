"""Gathering and scattering against slow loops, and the bounds against honest arithmetic."""

import operator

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
    ("empty", "fill"), [("identity", -np.inf), ("lowest", -65504), ("zero", 0)]
)
def test_segment_max_fills_only_the_empty_segments(empty, fill):
    x, ids = np.array([-2, 9, -np.inf, -3], np.float16), np.array([0, -1, 2, 0])
    assert indexing.segment_max(x, ids, empty=empty).tolist() == [-2, fill, -np.inf]


@pytest.mark.parametrize(("start", "first"), [(1, 1), (4, 3), (-3, 2), (-9, 0)])
def test_a_stray_start_is_moved_until_the_update_fits(start, first):
    result = indexing.dynamic_update_slice(np.zeros(5), np.ones(2), np.array([start]))
    assert np.flatnonzero(result).tolist() == [first, first + 1]


def test_one_hot_turns_nothing_on_for_a_huge_unsigned_index():
    indices = np.array([2**64 - 1, 1], np.uint64)
    assert indexing.one_hot(indices, 2, np.dtype(int)).tolist() == [[0, 0], [0, 1]]
