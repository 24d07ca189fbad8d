import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import scipy

from honest import FLOATS, ORDERS, normal, within
from opconform.generate.cases import draw_case
from opconform.model.dtypes import DTYPES
from opconform_reference.maxima import max_pool
from opconform_reference.pooling import (
    adaptive_avg_pool2d,
    adaptive_max_pool2d,
    avg_pool,
    global_lp_pool,
    lp_pool2d,
    max_unpool2d,
    roi_align,
)
from opconform_reference.precision import accumulator, float_format
from sliding import slide, small_cases


def maximum(values, padded, **_):
    return max(values, default=None)


def average(values, padded, count_include_pad, divisor=None, **_):
    count = divisor or (padded if count_include_pad else len(values))
    return sum(values) / count if count else None


def norm(values, padded, p, **_):
    return np.linalg.norm([0, *values], p)


def last_channel(pool, arguments):
    image = arguments["x"][0, -1]
    return slide(lambda taps, n: pool([image[at] for _, at in taps], n, **arguments), **arguments)


@pytest.mark.parametrize(
    ("op", "pool"),
    [
        ("max_pool1d", maximum),
        ("max_pool2d", maximum),
        ("max_pool3d", maximum),
        ("avg_pool1d", average),
        ("avg_pool2d", average),
        ("avg_pool3d", average),
        ("lp_pool2d", norm),
    ],
)
@np.errstate(all="ignore")
def test_pooling_combines_the_elements_of_each_window(catalogue, op, pool):
    for arguments in small_cases(catalogue.spec(op), "float32", 50):
        arguments.pop("indices", None)
        answer = catalogue.spec(op).reference(**arguments)
        value = np.where(answer.undefined, np.nan, answer.value)[0, -1]
        np.testing.assert_allclose(value, last_channel(pool, arguments).astype(float))


def test_indices_point_at_the_maximum_in_each_numbering():
    x = normal(0, (2, 3, 4, 5), "float32")
    values, rows = max_pool(x, [2, 3], indices="row_major")
    columns = max_pool(x, [2, 3], indices="column_major")[1]
    last = max_pool(x, [2, 3], indices="row_major", numbering="channels_last")[1]
    own = max_pool(x, [2, 3], indices="row_major", numbering="image")[1]
    for order, indices in ((x, rows), (x.swapaxes(2, 3), columns), (np.moveaxis(x, 1, -1), last)):
        assert (order.ravel()[indices.value] == values.value).all()
    assert (own.value == rows.value % 20).all()


@FLOATS
def test_the_bound_of_a_mean_holds_in_any_order_and_rejects_a_dropped_term(dtype):
    x = normal(0, (200, 1, 12), dtype)
    answer, terms = avg_pool(x, [12]), x.astype(accumulator(x.dtype))[:, :, None]
    for order in ORDERS.values():
        assert within(answer, (order(terms) / 12).astype(x.dtype)).all()
    assert within(answer, (terms[..., 1:].sum(-1) / 12).astype(x.dtype)).mean() < 0.5


@FLOATS
@pytest.mark.parametrize("p", [1, 2, 3, 4])
@np.errstate(all="ignore")
def test_the_bound_of_a_norm_holds_in_any_order_and_rejects_a_dropped_term(dtype, p):
    x = normal(0, (200, 1, 2, 2), dtype, 3)
    answer, power = lp_pool2d(x, [2, 2], p=p), x.dtype.type(p)
    terms = (np.abs(x) ** power).astype(accumulator(x.dtype)).reshape(200, 1, 1, 1, 4)
    root = x.dtype.type(1 / p)
    assert all(
        within(answer, order(terms).astype(x.dtype) ** root).all() for order in ORDERS.values()
    )
    assert within(answer, np.sort(terms)[..., :3].sum(-1).astype(x.dtype) ** root).mean() < 0.1


def accepted(answer):
    """For each element, the values that are right."""
    every = np.stack([answer.value, *answer.also], -1)
    assert not np.any(answer.undefined)
    return [set(each) for each in every.reshape(answer.value.size, -1).tolist()]


def test_any_place_of_a_tied_maximum_is_right():
    _, indices = max_pool(np.float32([[[1, 1, 1, 0, np.nan]]]), [3], indices="row_major")
    assert accepted(indices) == [{0, 1, 2}, {1, 2}, {4}]


def test_negative_padding_crops_the_image():
    x = normal(0, (1, 1, 8, 4), "float32")
    cropped = max_pool(x, [1, 1], padding="explicit", pads=[-1, 0, 0, -2]).value
    assert cropped.tolist() == x[:, :, 1:, :2].tolist()


@pytest.mark.parametrize(("padding", "cropped"), [("same_upper", 3), ("same_lower", 2)])
def test_a_negative_same_padding_is_none_or_a_crop_that_depends_on_its_side(padding, cropped):
    x = np.arange(20, dtype=np.float32).reshape(1, 1, 20)
    assert accepted(avg_pool(x, [5], [10], padding=padding)) == [{2}, {12}]
    either = avg_pool(x, [5], [10], padding=padding, may_crop=True)
    assert accepted(either) == [{2, 2 + cropped}, {12, 12 + cropped}]


@np.errstate(all="ignore")
def test_adaptive_windows_are_the_least_that_hold_equal_parts(catalogue):
    for arguments in small_cases(catalogue.spec("adaptive_avg_pool2d"), "float32"):
        x, size = arguments["x"], arguments["output_size"]
        means = adaptive_avg_pool2d(x, size).value
        peaks, places = (each.value for each in adaptive_max_pool2d(x, size, indices=True))
        assert means.shape == peaks.shape == (*x.shape[:2], *size)
        for index in np.ndindex(*size):
            parts = zip(index, x.shape[2:], size, strict=True)
            ends = [(Fraction(i * n, m), Fraction((i + 1) * n, m)) for i, n, m in parts]
            window = x[-1, -1, *(slice(math.floor(a), math.ceil(b)) for a, b in ends)]
            assert means[-1, -1, *index] == pytest.approx(window.astype(float).mean())
            assert peaks[-1, -1, *index] == window.max() == x[-1, -1].flat[places[-1, -1, *index]]


@FLOATS
def test_the_bound_of_an_adaptive_mean_holds_in_any_order_and_rejects_a_dropped_term(dtype):
    x = normal(0, (200, 1, 3, 4), dtype)
    answer = adaptive_avg_pool2d(x, [1, 1])
    terms = x.astype(accumulator(x.dtype)).reshape(200, 1, 1, 1, 12)
    for order in ORDERS.values():
        assert within(answer, (order(terms) / 12).astype(x.dtype)).all()
    assert within(answer, (terms[..., 1:].sum(-1) / 12).astype(x.dtype)).mean() < 0.5


@FLOATS
@pytest.mark.parametrize("p", [2, 3, 4])
@pytest.mark.parametrize("end", ["largest", "smallest_normal"])
@np.errstate(all="ignore")
def test_a_norm_that_fits_is_due_though_its_powers_do_not(dtype, p, end):
    size = getattr(float_format(DTYPES[dtype]), end) * (1 / 16 if end == "largest" else 1)
    x = (np.array([[[3, -4, 1]]]) * size).astype(DTYPES[dtype])
    exact = mpmath.norm([mpmath.mpf(float(each)) for each in x.ravel()], p)
    answer = global_lp_pool(x, p)
    assert within(answer, np.full((1, 1, 1), float(exact)).astype(x.dtype)).all()
    plain = (np.abs(x) ** x.dtype.type(p)).sum(2, keepdims=True) ** x.dtype.type(1 / p)
    assert not within(answer, plain).any()


def test_unpooling_puts_each_maximum_back_and_zeros_elsewhere():
    x = normal(0, (2, 3, 7, 9), "float32")
    peaks, places = max_pool(x, [3, 3], [2, 2], indices="row_major", numbering="image")
    answer = max_unpool2d(peaks.value.astype(x.dtype), places.value, [3, 3], [2, 2])
    expected = np.where(np.isin(x, peaks.value), x, 0)
    assert all((each == expected).all() for each in (answer.value, *answer.also))


def test_any_of_the_elements_with_one_index_may_stay():
    x, indices = np.float32([[[[5, 6, 7]]]]), np.int64([[[[1, 1, 3]]]])
    assert accepted(max_unpool2d(x, indices, [1, 2])) == [{0}, {5, 6}, {0}, {7}]


def pooled_box(image, box, output_size, mode, sampling_ratio, spatial_scale, aligned, **_):
    """One box on one channel, in the dtype of the box, with each sample taken by SciPy."""
    start, end = box[1::-1] * spatial_scale, box[:1:-1] * spatial_scale
    size = (end - start if aligned else np.maximum(end - start, 1)) / box.dtype.type(output_size)
    counts = [sampling_ratio or max(math.ceil(each), 0) for each in size]
    result = np.zeros(output_size, image.dtype)
    for index in np.ndindex(*output_size):
        samples = []
        for step in np.ndindex(*counts):
            at = start - aligned / 2 + (index + np.add(step, 0.5) / counts).astype(box.dtype) * size
            [value] = scipy.ndimage.map_coordinates(image, at[:, None], order=1, mode="nearest")
            samples.append(value * all((at >= -1) & (at <= image.shape)))
        result[index] = {"avg": np.mean, "max": np.max}[mode](samples or [0])
    return result


def test_roi_align_pools_interpolated_samples(catalogue):
    spec, compared = catalogue.spec("roi_align"), 0
    for index in range(60):
        arguments = spec.without_forms(draw_case(spec, 0, index).arguments)
        if len(arguments["boxes"]) and arguments["x"].size < 400:
            x = arguments["x"] = normal(index, arguments["x"].shape, "float64")
            boxes = arguments["boxes"] = arguments["boxes"].astype(float)
            answer = roi_align(**arguments)
            expected = pooled_box(x[arguments["batch_indices"][-1], -1], boxes[-1], **arguments)
            defined = ~answer.undefined[-1, -1]
            value = answer.value[-1, -1].astype(float)
            np.testing.assert_allclose(value[defined], expected[defined], atol=1e-12)
            compared += defined.all()
    assert compared >= 30


def test_the_largest_sample_of_a_constant_image_is_that_constant():
    x, box = np.ones((1, 1, 4, 4), np.float32), np.float32([[0, 0, 2, 2]])
    assert roi_align(x, box, np.int64([0]), mode="max", sampling_ratio=1).value.item() == 1


@FLOATS
@pytest.mark.parametrize("mode", ["avg", "max"])
def test_the_bound_of_roi_align_holds_and_rejects_a_shift_by_half_a_pixel(dtype, mode):
    x, box = normal(0, (1, 1, 20, 20), dtype), np.array([[1.3, 2.7, 45.1, 50.9]], DTYPES[dtype])
    options = {"output_size": [7, 7], "mode": mode, "sampling_ratio": 2, "spatial_scale": 0.375}
    answer, working = roi_align(x, box, np.int64([0]), **options), accumulator(x.dtype)
    right, shifted = (
        pooled_box(x[0, 0].astype(working), box[0].astype(working), aligned=aligned, **options)
        for aligned in (True, False)
    )
    assert within(answer, right.astype(x.dtype)).all()
    assert within(answer, shifted.astype(x.dtype)).mean() < 0.3
