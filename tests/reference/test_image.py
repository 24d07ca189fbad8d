"""Resampling against SciPy and honest evaluation, and suppression against its definition."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import ndimage

from honest import FLOATS, normal, within
from opconform_reference.image import grid_sample, non_max_suppression, resize
from opconform_reference.precision import accumulator

SCIPY_MODES = {"zeros": "grid-constant", "border": "nearest", "reflection": "reflect"}


@pytest.mark.parametrize("rank", [1, 2, 3])
@pytest.mark.parametrize("mode", ["nearest", "linear"])
@pytest.mark.parametrize("padding", SCIPY_MODES)
@pytest.mark.parametrize("aligned", [False, True])
def test_grid_sample_is_scipys_map_coordinates(rank, mode, padding, aligned):
    lengths = np.array([4, 3, 5][:rank])
    x, grid = normal(0, [2, 2, *lengths], "float64"), normal(1, [2, *[5] * rank, rank], "float64")
    unit = (grid[..., ::-1] + 1) / 2
    positions = unit * (lengths - 1) if aligned else unit * lengths - 0.5
    outside = "mirror" if aligned and padding == "reflection" else SCIPY_MODES[padding]
    value = grid_sample(x, grid, mode, padding, aligned).value
    for n, c in np.ndindex(2, 2):
        points = np.moveaxis(positions[n], -1, 0)
        expected = ndimage.map_coordinates(x[n, c], points, order=mode == "linear", mode=outside)
        assert np.allclose(value[n, c].astype(float), expected, atol=1e-12)


def test_an_exact_tie_goes_to_the_even_pixel_alone():
    x = np.arange(4, dtype=np.float32).reshape(1, 1, 4)
    answer = grid_sample(x, np.float32([-0.5, 0, 0.5]).reshape(1, 3, 1), "nearest")
    assert (answer.value.ravel().tolist(), len(answer.also)) == ([0, 2, 2], 1)
    assert np.array_equal(answer.also[0], answer.value)


def keys(t):
    def far(d):
        return ((-0.75 * d + 3.75) * d - 6) * d + 3

    def near(d):
        return (1.25 * d - 2.25) * d * d + 1

    return [far(t + 1), near(t), near(1 - t), far(2 - t)]


@FLOATS
@pytest.mark.parametrize("mode", ["linear", "cubic"])
@pytest.mark.parametrize("order", [1, -1])
def test_the_bound_of_grid_sample_holds_and_rejects_a_dropped_tap(dtype, mode, order):
    x, grid = normal(0, [1, 1, 37], dtype), normal(1, [1, 500, 1], dtype, 0.2)
    working = accumulator(x.dtype)
    position = ((grid.ravel().astype(working) + 1) * 37 - 1) / 2
    left, t = np.floor(position).astype(int), position - np.floor(position)
    weights, first = ([1 - t, t], left) if mode == "linear" else (keys(t), left - 1)
    terms = [w * x.ravel().astype(working)[first + k] for k, w in enumerate(weights)][::order]
    answer = grid_sample(x, grid, mode)
    assert within(answer, sum(terms).astype(x.dtype)).all()
    assert within(answer, sum(terms[1:]).astype(x.dtype)).mean() < 0.7


@pytest.mark.parametrize("sizes", [[7], [7, 2], [2, 9, 4]])
@pytest.mark.parametrize("coordinates", ["half_pixel", "align_corners"])
def test_linear_resizing_is_scipys_zoom_in_each_rank(sizes, coordinates):
    x = normal(0, [1, 1, *[4, 3, 5][: len(sizes)]], "float64")
    zoom = np.divide(sizes, x.shape[2:])
    expected = ndimage.zoom(
        x[0, 0], zoom, order=1, mode="nearest", grid_mode=coordinates == "half_pixel"
    )
    answer = resize(x, sizes, mode="linear", coordinates=coordinates)
    assert within(answer, expected).all()
    assert not within(answer, expected * (1 + 1e-12)).all()


def test_a_region_past_the_image_is_filled():
    x = np.float32([[[1, 2, 3]]])
    answer = resize(
        x, [5], mode="linear", coordinates="tf_crop_and_resize", roi=[-0.5, 1.5], extrapolation=9
    )
    assert answer.value.ravel().tolist() == [9, 1, 2, 3, 9]


def overlap(first, second):
    one, other = (
        {(y, x) for y in range(*sorted(box[::2])) for x in range(*sorted(box[1::2]))}
        for box in (first, second)
    )
    return Fraction(len(one & other), len(one | other) or 1)


@pytest.mark.parametrize("threshold", [0, 0.125, 0.5, 1])
def test_a_box_is_picked_unless_a_better_picked_one_overlaps_it(threshold):
    random = np.random.RandomState(0)
    boxes, scores = random.randint(-3, 4, (1, 40, 4)), random.permutation(40).reshape(1, 1, 40)
    expected = []
    for box in np.argsort(-scores.ravel())[:30]:
        if all(overlap(boxes[0, box], boxes[0, other]) <= threshold for other in expected):
            expected.append(box)
    picked = non_max_suppression(boxes * 1.0, scores * 1.0, 40, threshold, 10)
    assert picked.tolist() == [[0, 0, box] for box in expected]


def test_a_position_may_be_rounded_to_half_precision_while_that_is_harmless():
    def rounded(length):
        x, grid = normal(0, [1, 1, length], "float16"), normal(1, [1, 500, 1], "float16", 0.3)
        position = (((grid.ravel().astype(float) + 1) * length - 1) / 2).astype(np.float16)
        result = np.interp(position, np.arange(-1, length + 1), [0, *x.ravel(), 0])
        return within(grid_sample(x, grid), result.astype(np.float16))

    assert rounded(8).all()
    assert rounded(1000).mean() < 0.3


@pytest.mark.parametrize("far", [50, 3e38, np.inf])
@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
@pytest.mark.parametrize(("padding", "expected"), [("zeros", [0, 0]), ("border", [5, 1])])
@np.errstate(all="ignore")
def test_a_point_however_far_outside_gets_the_padding(far, mode, padding, expected):
    x, grid = np.float32([[[[1, 2, 3, 4, 5]]]]), np.float32([[[[far, -far], [-far, far]]]])
    answer = grid_sample(x, grid, mode, padding)
    assert answer.value.ravel().tolist() == pytest.approx(expected)
    assert not np.any(answer.undefined)


@np.errstate(all="ignore")
def test_a_coordinate_that_is_nan_masks_its_point_unless_another_stands_for_it():
    x, grid = np.float32([[[1, 2, 3]]]), np.float32([[[np.nan], [0]]])
    assert grid_sample(x, grid).undefined.ravel().tolist() == [True, False]
    assert grid_sample(x, grid, for_nan=-1).value.ravel().tolist() == [0.5, 2]


def test_a_filtered_byte_may_be_rounded_either_way_and_no_further():
    answer = resize(np.uint8([[[0, 255]]]), [4], mode="linear")
    accepted = np.stack([answer.value, *answer.also]).reshape(-1, 4).T
    assert list(map(set, accepted.tolist())) == [{0, 1}, {63, 64}, {191, 192}, {254, 255}]


def accepted_bytes(answer):
    return np.stack([answer.value, *answer.also]).astype(int)


@pytest.mark.parametrize("antialias", [False, True])
def test_bytes_that_keep_their_size_are_exact(antialias):
    x = np.uint8([[[[0, 100, 255], [7, 50, 200]]]])
    assert (accepted_bytes(resize(x, [2, 3], mode="linear", antialias=antialias)) == x).all()


@pytest.mark.parametrize(
    ("sizes", "options", "reach"),
    [
        ([6, 12], {}, 1),
        ([12, 12], {}, 2),
        ([3, 3], {"coordinates": "asymmetric"}, 0),
        ([3, 3], {"coordinates": "asymmetric", "antialias": True}, 2),
        ([6, 2], {}, 1),  # the positions are whole, but a third is rounded on the way to them
    ],
)
def test_only_an_axis_that_may_mix_bytes_may_move_them(sizes, options, reach):
    answer = resize(np.full((1, 1, 6, 6), 100, np.uint8), sizes, mode="linear", **options)
    assert set(accepted_bytes(answer).flat) == set(range(100 - reach, 101 + reach))


def test_bytes_may_be_filtered_with_weights_of_ten_bits_and_truncated():
    answer = resize(np.uint8([[[[0, 255]]]]), [1, 300], mode="linear", coordinates="align_corners")
    fixed_point = np.arange(300) * 1024 // 299 * 255 // 1024
    assert (np.arange(300) / 299 * 255 - fixed_point).max() > 1.1
    assert (accepted_bytes(answer) == fixed_point).any(0).all()
