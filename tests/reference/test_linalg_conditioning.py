"""Solvers and factors against mpmath, and against LAPACK at chosen conditions and scales."""

import itertools

import mpmath
import numpy as np
import pytest
import scipy.linalg
from opconform_specs.functions import FOR_OPS

from honest import within
from matrices import LAPACK, ORDER, exact, is_near, matrix
from opconform.model.dtypes import DTYPES
from opconform_reference import linalg, roundoff

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
STRUCTURES = ("dense", "unitary", "ill_conditioned", "nearly_singular")
STRUCTURE = pytest.mark.parametrize("structure", STRUCTURES)
SINGLE = {"roundoff": 2.0**-24}


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_the_values_are_those_of_mpmath(dtype):
    x, y = matrix(0, (4, 4), dtype), matrix(1, (4, 2), dtype)
    a, b, upper = exact(x), exact(y), exact(np.triu(x))
    assert is_near(linalg.cholesky_solve(x, y, upper=True), (upper.H * upper) ** -1 * b)
    assert is_near(linalg.cholesky_solve(x.conj().T), (upper.H * upper) ** -1)
    assert is_near(linalg.cholesky_solve(x, y, whole=True), (a * a.H) ** -1 * b)
    tall, wide = a[:, :3], a[:2, :]
    assert is_near(linalg.lstsq(x[:, :3], y), (tall.H * tall) ** -1 * tall.H * b)
    assert is_near(linalg.lstsq(x[:2], y[:2]), wide.H * (wide * wide.H) ** -1 * b[:2, :])
    assert is_near(linalg.lstsq(x, y, ridge=3), (a.H * a + 3 * mpmath.eye(4)) ** -1 * a.H * b)
    assert is_near(linalg.logdet(x, of_size=True), mpmath.log(abs(mpmath.det(a))))
    assert is_near(linalg.logdet(x + 0j), mpmath.log(mpmath.det(a)))
    values = np.array(mpmath.eig(a, right=False), complex)
    assert np.abs(linalg.eig(x)[0].value[:, None] - values).min(0).max() < 1e-12


def test_the_logarithm_of_a_negative_determinant_is_nan_and_that_of_zero_infinite():
    answer = linalg.logdet(np.array([[[0, 1], [1, 0]], [[0, 1], [0, 2]]], np.float32))
    np.testing.assert_array_equal(answer.value, [np.nan, -np.inf])
    assert not answer.undefined.any()


@LAPACK
@pytest.mark.parametrize("shape", [(2, 2), (3, 7, 5), (20, 33)])
def test_a_matrix_gets_its_condition_number_and_then_rests(dtype, shape):
    conditions = []
    for structure in STRUCTURES[1:]:
        x = FOR_OPS["structured"](matrix(0, shape, dtype), structure)
        assert FOR_OPS["structured"](x, structure).tobytes() == x.tobytes()
        conditions.append(np.linalg.cond(x).max())
    unitary, ill, nearly_singular = conditions
    assert unitary < 1.001
    assert nearly_singular / 3 < ill**2 < nearly_singular * 1.1
    assert 1e-5 < nearly_singular * roundoff(DTYPES[dtype]) < 1e-3


@LAPACK
@ORDER
@STRUCTURE
@pytest.mark.parametrize("far", ["none", "huge", "tiny"])
def test_bounds_admit_lapack_at_every_condition_and_scale(dtype, n, structure, far):
    drawn, y = matrix(0, (n, n), dtype), matrix(1, (n, 3), dtype)
    x, positive = (
        FOR_OPS["at_scale"](far, FOR_OPS[word], drawn, structure)
        for word in ("invertible", "positive_definite")
    )
    factors, factor = scipy.linalg.lu_factor(x), scipy.linalg.cholesky(positive, lower=True)
    solution = scipy.linalg.lu_solve(factors, y)
    assert within(linalg.solve(x, y), solution).all()
    assert within(linalg.inv(x), scipy.linalg.lu_solve(factors, np.eye(n, dtype=dtype))).all()
    assert within(linalg.slogdet(x)[1], np.log(np.abs(np.diag(factors[0]))).sum()).all()
    assert within(linalg.cholesky(positive), factor).all()
    assert within(linalg.cholesky_solve(factor, y), scipy.linalg.cho_solve((factor, True), y)).all()
    unit = roundoff(x.dtype)
    assert linalg.check_solve([solution], x, y, False, True, roundoff=unit) is None


def test_the_residual_shows_a_solver_that_multiplies_by_the_inverse():
    x = FOR_OPS["structured"](matrix(0, (5, 5), "float32"), "nearly_singular")
    y = x @ matrix(1, (5, 3), "float32")
    product = scipy.linalg.inv(x) @ y
    assert FOR_OPS["residual_tells"](x, y)
    assert within(linalg.solve(x, y), product).all()
    assert "residual" in linalg.check_solve([product], x, y, False, True, **SINGLE)


def test_a_scaled_diagonal_is_held_to_its_last_digits():
    x = np.diag([1e20, 1e20, 3e-20, 1e-20]).astype(np.float32)
    determinant = linalg.det(x)
    assert not determinant.undefined
    assert determinant.value == pytest.approx(3)
    assert determinant.error < 1e-3


def test_the_determinant_of_a_large_offset_is_held_to_its_condition():
    answer = linalg.det(np.eye(3, dtype=np.float32) + 30000)
    assert answer.value == pytest.approx(90001)
    assert within(answer, np.float32(90120))
    assert not within(answer, np.float32(-2988288))


def test_cholesky_solve_rejects_the_factors_in_the_wrong_order():
    factor = FOR_OPS["cholesky_factor"](matrix(0, (5, 5), "float32"), False, False, True)
    y = matrix(1, (5, 2), "float32")
    both = scipy.linalg.cho_solve((factor, True), y), scipy.linalg.solve(factor.T @ factor, y)
    assert [within(linalg.cholesky_solve(factor, y), z).all() for z in both] == [True, False]


@LAPACK
@pytest.mark.parametrize("shape", [(9, 4), (4, 9), (17, 17)])
@pytest.mark.parametrize("driver", ["gelsd", "gelsy", "gelss"])
def test_the_bound_of_least_squares_admits_each_driver(dtype, shape, driver):
    y, cutoffs = matrix(1, (shape[0], 3), dtype), dict.fromkeys(STRUCTURES)
    for structure, rtol in (cutoffs | {"zero_column": 1e-3, "repeated_column": 1e-3}).items():
        x = FOR_OPS["with_clear_rank"](matrix(0, shape, dtype), structure, rtol, 13)
        answer = linalg.lstsq(x, y, rtol, pivoted=driver == "gelsy")
        z = scipy.linalg.lstsq(x, y, rtol, lapack_driver=driver)[0]
        assert within(answer, z).all()
        assert structure == "nearly_singular" or not within(answer, z * 1.1).all()


@pytest.mark.parametrize("shape", [(9, 4), (4, 9)])
def test_the_normal_equations_pass_only_where_a_framework_documents_them(shape):
    x = FOR_OPS["structured"](matrix(0, shape, "float64"), "ill_conditioned")
    y = x @ matrix(1, (shape[1], 3), "float64")
    solve = scipy.linalg.solve
    z = solve(x.T @ x, x.T @ y) if shape[0] > shape[1] else x.T @ solve(x @ x.T, y)
    assert within(linalg.lstsq(x, y, normal=True), z).all()
    assert shape[0] < shape[1] or not within(linalg.lstsq(x, y), z).all()


@LAPACK
@pytest.mark.parametrize("shape", [(5, 5), (7, 3), (3, 7), (33, 33)])
def test_the_check_of_lu_admits_lapack_and_rejects_a_factor_that_is_slightly_off(dtype, shape):
    x, unit = matrix(0, shape, dtype), {"roundoff": roundoff(DTYPES[dtype])}
    for layout, factors in ("matrices", scipy.linalg.lu(x)), ("swaps", scipy.linalg.lu_factor(x)):
        assert linalg.check_lu(factors, x, layout, False, **unit) is None
        for wrong in range(3 if layout == "matrices" else 1):
            off = [f * 1.001 if i == wrong else f for i, f in enumerate(factors)]
            assert linalg.check_lu(off, x, layout, False, **unit)
    if "float" in dtype:
        ours, theirs = linalg.lu(x), scipy.linalg.lu_factor(x.astype(float))
        assert all(map(is_near, ours, theirs))


@LAPACK
@pytest.mark.parametrize("layout", ["swaps", "matrices"])
def test_a_matrix_whose_lu_overflows_masks_no_other(dtype, layout):
    x, unit = matrix(0, (2, 2, 2), dtype), {"roundoff": roundoff(DTYPES[dtype])}
    x[0] = np.array([[0.75, 0.75], [-0.75, 0.75]]) * np.finfo(dtype).max
    for answer in linalg.lu(x, layout):
        masked = np.broadcast_to(answer.undefined, answer.value.shape)
        assert masked[0].all()
        assert not masked[1].any()
    factorise = scipy.linalg.lu_factor if layout == "swaps" else scipy.linalg.lu
    result = [np.stack(each) for each in zip(*map(factorise, x), strict=True)]
    assert linalg.check_lu(result, x, layout, False, **unit) is None
    result[0 if layout == "swaps" else 2][1] *= 1.001
    assert "is off by" in linalg.check_lu(result, x, layout, False, **unit)


@pytest.mark.parametrize(
    ("shares", "undefined"),
    [([[0.4, 0.4], [-0.4, 0.9]], True), (np.triu(np.full((3, 3), 0.4)), False)],
)
def test_the_check_of_lu_admits_lapack_at_the_end_of_the_range_of_float64(shares, undefined):
    x = np.array(shares) * np.finfo(float).max
    assert linalg.lu(x)[0].undefined.all() == undefined
    assert linalg.check_lu(scipy.linalg.lu_factor(x), x, "swaps", False, roundoff=2.0**-53) is None


def test_the_check_of_lu_wants_the_largest_pivot():
    x = np.array([[1, 2], [4, 4]], np.float32)
    unpivoted = [np.array([[1, 2], [4, -4]]), np.arange(2)]
    assert "largest" in linalg.check_lu(unpivoted, x, "permutation", False, **SINGLE)


@LAPACK
@ORDER
@pytest.mark.parametrize("structure", ["dense", "nilpotent", "cycle", "graded", "repeated_column"])
def test_the_check_of_eig_admits_lapack_in_any_order(dtype, n, structure):
    x = FOR_OPS["patterned"](matrix(0, (n, n), dtype), structure)
    values, vectors = scipy.linalg.eig(x)
    result = [values[::-1], vectors[:, ::-1]]
    assert linalg.check_eig(result, x, True, roundoff=roundoff(x.dtype)) is None


def test_the_check_of_eig_rejects_wrong_missing_and_unscaled_pairs():
    x = matrix(0, (5, 5), "complex64")
    values, vectors = scipy.linalg.eig(x)
    twice = [0, 0, 2, 3, 4]
    for wrong in (
        [values * 1.001, vectors],
        [values, vectors * 1.001],
        [values, vectors.conj()],
        [values[twice], vectors[:, twice]],
    ):
        assert linalg.check_eig(wrong, x, True, **SINGLE)
    assert linalg.check_eig([values * 1.001], x, False, **SINGLE)


@LAPACK
@pytest.mark.parametrize("n", [8, 32])
@pytest.mark.parametrize("block", [0, 3])
def test_the_check_of_eig_holds_the_vectors_of_a_permuted_triangle(dtype, n, block):
    dense, order = matrix(0, (n, n), dtype), np.random.default_rng(0).permutation(n)
    x, unit = np.triu(dense), {"roundoff": roundoff(dense.dtype)}
    x[2 : 2 + block, 2 : 2 + block] = dense[:block, :block]
    x = x[np.ix_(order, order)]
    values, vectors = scipy.linalg.eig(x)
    assert linalg.check_eig([values, vectors], x, True, **unit) is None
    off = vectors + 1e5 * unit["roundoff"] * matrix(1, (n, n), dtype)
    problem = linalg.check_eig([values, off / np.linalg.norm(off, axis=0)], x, True, **unit)
    assert "A v is not w v" in problem


@pytest.mark.parametrize("upper", [False, True])
def test_a_matrix_with_no_cholesky_factor_masks_no_other(upper):
    x = np.float32([[[1, 2], [2, 1]], [[4, 2], [2, 10]]])
    answer, factor = linalg.cholesky(x, upper), np.array([[2, 0], [1, 3]])
    assert answer.may_raise
    assert answer.undefined.reshape(2, 4).tolist() == [[True] * 4, [False] * 4]
    assert answer.value[1].tolist() == (factor.T if upper else factor).tolist()
    assert answer.error[1].max() < 1e-4
    assert linalg.cholesky(x[0], upper).undefined.all()


@pytest.mark.parametrize(("flaw", "dtype"), [*itertools.product([np.inf, np.nan], ["f4", "c8"])])
def test_a_matrix_that_is_not_finite_has_no_finite_spectrum_and_spoils_no_other(flaw, dtype):
    x = np.array([[[flaw, -flaw], [-flaw, 1]], [[2, 0], [0, 2]]], dtype)
    checks = (
        lambda values: linalg.check_svd([np.array(values)], x, True, False, **SINGLE),
        lambda values: linalg.check_eigh([np.array(values)], x, "L", False, **SINGLE),
        lambda values: linalg.check_eig([np.array(values)], x, False, **SINGLE),
    )
    for check in checks:
        assert check([[np.nan, np.nan], [2, 2]]) is None
        assert check([[np.inf, 0], [2, 2]]) is None
        assert "finite results" in check([[0, 0], [2, 2]])
        assert check([[np.nan, np.nan], [np.nan, np.nan]])
    assert linalg.svd(x, vectors=False).may_raise


def test_a_nan_reaches_the_determinant_and_the_solution():
    x, y = np.array([[1, 2], [np.nan, 3]], np.float32), np.ones(2, np.float32)
    for answer in linalg.det(x), linalg.slogdet(x)[1], linalg.solve(x, y):
        assert np.isnan(answer.value).all()
        assert not answer.undefined.any()
