"""Sorting, sets and counting against Python and NumPy, and what their checkers let pass."""

import bisect

import numpy as np
import pytest

from honest import normal
from opconform_reference import sorting

NAN = np.nan
TIED = np.random.RandomState(0).randint(-2, 3, (6, 9)).astype(float)


@pytest.mark.parametrize("descending", [False, True])
def test_argsort_keeps_equal_values_in_their_order(descending):
    wanted = [sorted(range(9), key=row.__getitem__, reverse=descending) for row in TIED]
    assert sorting.argsort(TIED.T, 0, descending).T.tolist() == wanted
    assert np.array_equal(
        sorting.sort(TIED, 1, descending).value, np.take_along_axis(TIED, np.array(wanted), 1)
    )


@pytest.mark.parametrize(
    ("values", "right"),
    [([1, 2, NAN], True), ([1, NAN, 2], True), ([2, NAN, 1], False), ([1, 2, 2], False)],
)
def test_a_nan_may_be_sorted_anywhere_but_must_not_disturb_the_numbers(values, right):
    assert (sorting.check_sort([np.array(values)], np.array([2, NAN, 1])) is None) == right


@pytest.mark.parametrize(
    ("order", "right"),
    [
        ([0, 1, 2], True),
        ([1, 0, 2], True),
        ([2, 1, 0], False),
        ([0, 2, 1], False),
        ([0, 0, 1], False),
    ],
)
def test_a_stable_sort_may_put_negative_zero_first(order, right):
    assert (sorting.check_argsort([np.array(order)], np.array([0.0, -0.0, 0.0])) is None) == right


@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted_bisects_each_row(side):
    x, search = np.sort(TIED), getattr(bisect, f"bisect_{side}")
    wanted = [[search(row, value) for value in TIED[0]] for row in x]
    answer = sorting.searchsorted(TIED, np.tile(TIED[0], (6, 1)), side, np.argsort(TIED))
    assert answer.value.tolist() == wanted


@pytest.mark.parametrize("axis", [None, 0, -1])
def test_unique_agrees_with_numpy_and_its_checker_sees_a_fault_in_any_output(axis):
    x = np.sign(TIED[[0, 1, 0, 2, 1]][:, [0, 1, 2, 1, 3]])
    result = sorting.unique(x, axis, True, True, True, True)
    wanted = np.unique(x, True, True, True, axis)
    assert list(map(np.array_equal, result, wanted)) == [True] * 4
    assert sorting.check_unique(list(result), x, axis, True, True, True, True) is None
    for position in range(4):
        spoilt = [each + (i == position) for i, each in enumerate(result)]
        assert sorting.check_unique(spoilt, x, axis, True, True, True, True)


def test_each_nan_is_a_value_of_its_own():
    x = np.array([NAN, 1, NAN, 1])
    assert sorting.unique_counts(x)[1].tolist() == [2, 1, 1]
    assert sorting.check_unique_counts([np.array([NAN, 1, NAN]), np.array([1, 2, 1])], x) is None
    assert sorting.check_unique_counts([np.array([NAN, 1, 1]), np.array([1, 2, 2])], x)


def test_isin_and_bincount_agree_with_numpy():
    assert np.array_equal(sorting.isin(TIED, TIED[0, :2]), np.isin(TIED, TIED[0, :2]))
    x, weights = np.abs(TIED).astype(int).ravel(), TIED.ravel()
    assert np.array_equal(sorting.bincount(x, weights, 5).value, np.bincount(x, weights, 5))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("limits", [None, [-1, 2]])
@pytest.mark.parametrize("density", [False, True])
def test_numpys_histogram_passes_and_one_that_drops_a_value_does_not(dtype, limits, density):
    x, weights = normal(0, (200,), dtype), 1 + np.abs(normal(1, (200,), dtype))

    def problem(first):
        result = np.histogram(x[first:], 7, limits, density, weights[first:])
        roundoff = np.finfo(dtype).eps / 2
        return sorting.check_histogram(
            list(result), x, 7, limits, None, weights, density, roundoff=roundoff
        )

    assert problem(0) is None
    assert problem(1)


@pytest.mark.parametrize(("high", "right"), [(4, False), (6, True)])
def test_a_value_on_an_edge_may_fall_short_only_where_the_division_rounds(high, right):
    x, counts = np.array([high / 2]), np.array([1, 0])
    problem = sorting.check_histogram([counts], x, 2, [0, high], with_edges=False, roundoff=2**-53)
    assert (problem is None) == right


def test_a_long_row_of_float16_with_negative_zeros_is_checked_right():
    x = np.random.RandomState(0).randint(-8, 9, 3129).astype(np.float16) * np.float16(-1)
    assert sorting.check_argsort([sorting.argsort(x)], x) is None


def accepted(answer):
    """For each element, the values that are right."""
    return [set(each) for each in np.transpose([answer.value, *answer.also]).tolist()]


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_number_goes_before_the_nans_that_end_a_sorted_vector(side):
    answer = sorting.searchsorted(np.array([1, 3, NAN]), np.array([2, 4, np.inf, NAN]), side)
    assert (accepted(answer), answer.undefined) == ([{1}, {2}, {2}, {0, 2, 3}], None)


def test_a_number_may_go_to_either_end_of_a_vector_of_nans():
    assert accepted(sorting.searchsorted(np.array([NAN, NAN]), np.array([1.0]))) == [{0, 2}]


def test_a_sorted_zero_keeps_its_sign_unless_its_row_has_both():
    answer = sorting.sort(np.array([[-0.0, 1, -0.0], [0.0, 1, -0.0]]))
    changed = np.signbit(answer.value) != np.signbit(answer.also[0])
    assert np.signbit(answer.value[0]).tolist() == [True, True, False]
    assert changed.tolist() == [[False] * 3, [True, True, False]]


def test_the_top_k_must_keep_the_sign_of_a_zero():
    x, index = np.array([-1, -0.0]), np.array([1])
    assert sorting.check_top_k([np.array([-0.0]), index], x, 1) is None
    assert sorting.check_top_k([np.array([0.0]), index], x, 1)


@pytest.mark.parametrize(
    ("indices", "lowest"),
    [([0], True), ([1], False), ([1, 0], True), ([0, 3], False), ([2, 0], True), ([2, 1], False)],
)
def test_a_stable_top_k_takes_the_lowest_indices_in_any_order(indices, lowest):
    x, k = np.array([1, 1, NAN, 1]), len(indices)
    result = [x[indices], np.array(indices)]
    assert sorting.check_top_k(result, x, k, ordered=False) is None
    assert (sorting.check_top_k(result, x, k, ordered=False, stable=True) is None) == lowest


def test_nans_that_count_as_equal_are_merged_as_in_numpy():
    x = np.array([NAN, 1, NAN, 1, 2])
    wanted = np.unique(x, True, True, True, equal_nan=True)
    result = sorting.unique(x, None, True, True, True, True, equal_nan=True)
    assert all(np.array_equal(*pair, equal_nan=True) for pair in zip(result, wanted, strict=True))
    assert sorting.check_unique(list(wanted), x, None, True, True, True, True, True) is None
    assert sorting.check_unique([np.array([1, 2, NAN, NAN])], x, equal_nan=True)


@pytest.mark.parametrize(
    ("size", "wanted"), [(1, [[1], [1]]), (4, [[1, 3, 7, 7], [1, 2, 0, 0]])], ids=["cut", "filled"]
)
def test_unique_has_the_size_that_is_asked_for(size, wanted):
    result = sorting.unique(np.array([3, 1, 3]), return_counts=True, size=size, fill=7)
    assert [each.tolist() for each in result] == wanted


@pytest.mark.parametrize(("maxlength", "length"), [(None, 3), (2, 2), (9, 3)])
def test_bincount_counts_each_row_apart_and_skips_what_is_past_the_last_bin(maxlength, length):
    x = np.abs(TIED).astype(int)
    found = x[..., None] == np.arange(length)
    assert np.array_equal(sorting.bincount(x, None, 0, maxlength).value, found.sum(1))
    assert np.array_equal(sorting.bincount(x, None, 0, maxlength, True).value, found.any(1))
    sums = (found * TIED[..., None]).sum(1)
    assert np.array_equal(sorting.bincount(x, TIED, 0, maxlength).value, sums)
