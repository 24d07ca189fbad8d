import hashlib
import json
import subprocess
import sys
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from driving import ROOT, long
from opconform.formats.tensors import encode_all
from opconform.generate.cases import draw_case, redraw
from opconform.generate.options import _covering_rows, options_at
from opconform.presentations import store_presentations
from opconform.presentations.strided import Strided
from opconform.reduce.tags import VALUE_TAGS, tags_of
from opconform.subjects.catalogue import Catalogue

OPS = Catalogue().ops


def digest(case):
    content = [encode_all(case.arguments), store_presentations(case).get("presentations", {})]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


@pytest.fixture(scope="module")
def thousand(catalogue):
    def cases(op, dtype=None):
        drawn = (draw_case(catalogue.spec(op), 0, index) for index in range(1000))
        return [case for case in drawn if dtype in (None, case.dtype)]

    return cases


def test_a_case_depends_on_nothing_drawn_before_it_and_on_no_process(catalogue):
    script = (
        "import runpy, sys; from opconform.generate.cases import draw_case;"
        "from opconform.subjects.catalogue import Catalogue;"
        "sys.path += sys.argv[2:];"
        "digest = runpy.run_path(sys.argv[1])['digest']; ops = Catalogue();"
        "print(*(digest(draw_case(ops.spec(op), 3, 77)) for op in ops.ops[::5]))"
    )
    command = [sys.executable, "-c", script, __file__, ROOT / "tests"]
    elsewhere = subprocess.check_output(command, text=True)
    for index in range(20):
        draw_case(catalogue.spec("resize"), 3, index)
    assert elsewhere.split() == [digest(draw_case(catalogue.spec(op), 3, 77)) for op in OPS[::5]]


def test_the_cases_do_not_change_unnoticed(catalogue):
    """An op's digest has a sample of its cases. If this fails, see that the digest changes too."""
    ops = ("add", "clip", "roll", "take", "max_pool1d")
    drawn = "".join(digest(draw_case(catalogue.spec(op), 0, i)) for op in ops for i in range(400))
    assert hashlib.sha256(drawn.encode()).hexdigest()[:12] == "95332845cd32"


def test_another_seed_gives_other_cases(catalogue):
    seeds = [
        {digest(draw_case(catalogue.spec("add"), seed, i)) for i in range(100)} for seed in (0, 1)
    ]
    assert len(seeds[0] & seeds[1]) < 5


@settings(derandomize=True, deadline=None, max_examples=300)
@given(op=st.sampled_from(OPS), seed=st.integers(-5, 2**64), index=st.integers(0, 10**6))
def test_redrawing_the_recorded_choices_gives_the_same_case(catalogue, op, seed, index):
    case = draw_case(catalogue.spec(op), seed, index)
    assert digest(redraw(catalogue.spec(op), case)) == digest(case)


def test_a_small_budget_meets_every_dtype(catalogue):
    assert len({draw_case(catalogue.spec("tile"), 0, index).dtype for index in range(14)}) == 14


def test_the_first_case_of_a_rare_dtype_is_the_plain_call(catalogue):
    cases = [draw_case(catalogue.spec("sum"), seed, i) for seed in range(9) for i in range(13)]
    rare = [case for case in cases if case.dtype in ("uint8", "bfloat16", "complex64")]
    assert (len(rare), {tag for c in rare for tag in tags_of(catalogue["sum"], c)}) == (27, set())


def test_a_compilers_share_has_a_long_input_with_nan_and_each_special_constant(thousand):
    first = [case.arguments["x"] for case in thousand("max", "float32")[:13]]
    assert any(x.size >= 4096 and np.isnan(x).any() for x in first)
    embedded = [c for c in thousand("divide", "float32")[:40] if list(c.fed) == ["x"]]
    assert any(np.finfo("float32").max in case.arguments["y"] for case in embedded)


def test_the_default_budget_meets_every_class_of_shape(thousand):
    shapes = {case.arguments["x"].shape for case in thousand("exp")}
    lengths = {length for shape in shapes for length in shape}
    assert {len(shape) for shape in shapes} == set(range(7))
    assert {shape.index(0) for shape in shapes if 0 in shape} == {0, 1, 2}
    assert lengths >= {1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 4096}
    assert max(lengths) > 65504


def test_nan_comes_first_in_the_middle_and_last(thousand):
    places = set()
    for case in thousand("max", "float32"):
        nans = np.flatnonzero(np.isnan(x := case.arguments["x"]))
        if len(nans) == 1 and x.size > 4:
            places.add({0: "first", x.size - 1: "last"}.get(int(nans[0]), "middle"))
    assert places == {"first", "middle", "last"}


def test_special_values_are_crossed_in_short_rows_and_in_long_ones(thousand):
    lengths = set()
    for case in thousand("trunc_divide", "int32"):
        x, y = np.broadcast_arrays(case.arguments["x"], case.arguments["y"])
        if x.ndim and ((x == -(2**31)) & (y == -1)).any():
            lengths.add(x.shape[-1])
    assert min(lengths) < 4
    assert max(lengths) > 64


def test_both_operands_get_broadcast(thousand):
    grown = set()
    for case in thousand("add"):
        x, y = case.arguments["x"].shape, case.arguments["y"].shape
        grown.add(tuple(shape != np.broadcast_shapes(x, y) for shape in (x, y)))
    assert grown == set(product((False, True), repeat=2))


def test_a_transposed_operand_has_two_axes_that_can_be_confused(thousand):
    transposed = [c for c in thousand("exp") if Strided.of(c) == Strided.on("x", "transposed")]
    assert len(transposed) > 25
    assert all(np.squeeze(case.arguments["x"]).ndim > 1 for case in transposed)


def test_views_come_in_every_layout(thousand):
    views = filter(None, map(Strided.of, thousand("exp")))
    drawn = Counter(layout for each in views for layout in each.operands.values())
    assert {layout for layout, count in drawn.items() if count > 5} == set(Strided.variants)


@np.errstate(all="ignore")
def test_operands_nearly_equal_each_other_at_a_large_size(thousand):
    cases = (c.arguments for c in thousand("gammainc") if c.dtype == "float32")
    pairs = (np.broadcast_arrays(each["a"], each["x"]) for each in cases)
    met = [((a > 1e5) & (a < 1e8) & (a != x) & (abs(x / a - 1) < 1e-2)).any() for a, x in pairs]
    assert sum(met) > 5


def test_the_first_long_case_of_a_dtype_has_every_class_of_values(thousand):
    x = next(c.arguments["x"] for c in thousand("exp") if c.dtype == "float64" and c.size > 1000)
    sizes = np.abs(x[np.isfinite(x) & (x != 0)])
    assert np.isnan(x).any()
    assert len(set(np.log2(sizes).astype(int))) > 40  # the special values alone have 13


def test_elements_meet_an_attribute_that_no_class_of_values_holds(thousand):
    cases = [c.arguments for c in thousand("histogram") if c.arguments["limits"]]
    far = [(each["x"], each["limits"][1]) for each in cases if each["limits"][1] > 9]
    assert sum((x == high).sum() > x.size / 30 for x, high in far) > 5


def test_an_empty_case_finds_the_one_axis_that_may_be_empty(thousand):
    cases = thousand("global_avg_pool")
    assert sum(case.arguments["x"].size == 0 for case in cases) > 0.11 * len(cases)


# Tags that ordinary input of an op has: a sample rate is 8,000 or more, the norm of an exponent is
# spread over octaves on purpose, and a positive definite matrix has small sums off its diagonal.
ORDINARY = {"mel_weight_matrix": "large-int", "matrix_exp": "magnitude", "cholesky": "magnitude"}


@pytest.mark.parametrize("op", [*OPS[::10], *long(*sorted(set(OPS) - set(OPS[::10])))])
def test_a_good_share_of_cases_has_ordinary_values(catalogue, op):
    tags = [tags_of(catalogue[op], draw_case(catalogue.spec(op), 0, index)) for index in range(300)]
    # Zeros belong to some domains, such as that of triangular matrices.
    moved = any(getattr(entry, "into", None) for entry in catalogue.spec(op).file.draw.values())
    edges = {*VALUE_TAGS, "empty"} - ({"zero", ORDINARY.get(op)} if moved else set())
    plain = [each for each in tags if not edges & set(each)]
    # A product of ordinary values, as in a positive definite matrix, may have the tag `magnitude`.
    assert len(plain) > (0.25 if moved else 0.3) * len(tags)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(1, 6), min_size=2, max_size=6).map(tuple), st.integers(0, 5))
def test_each_block_of_the_walk_meets_every_pair_of_enum_values(counts, block):
    length = len(_covering_rows(counts))
    rows = [options_at(counts, block * length + visit, "key") for visit in range(length)]
    for a, b in combinations(range(len(counts)), 2):
        assert len({(row[a], row[b]) for row in rows}) == counts[a] * counts[b]
