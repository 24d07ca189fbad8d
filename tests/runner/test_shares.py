from functools import partial

import numpy as np
import pytest

import opconform
from driving import long, rows
from opconform.backends.table import BACKENDS
from opconform.checks.inference import inferences_of
from opconform.checks.values import ValueCheck
from opconform.model.target import Budget
from opconform.model.vocabulary import Reach
from opconform.presentations.hidden import Hidden
from opconform.presentations.invalid import Invalid
from opconform.report.support import Support, support_of
from opconform.runner import features
from opconform.runner.sampling import sample


def test_a_slow_mode_takes_a_case_for_each_invalid_input(catalogue, worker):
    op = catalogue["binary_cross_entropy"]
    caller = ValueCheck(op, worker("torch"))
    caller.budget = Budget(0.001, least=10)
    taken = sample(caller, 0, partial(op.draw, 0), range(1000))
    taken = {index for index in taken if op.reach(0, index) is not Reach.LONG}
    broken = [invalid.rule for index in taken if (invalid := Invalid.of(op.draw(0, index)))]
    assert (set(broken), 10 < len(taken) <= 16) == (set(op.rules), True)


def test_an_inference_takes_each_invalid_input_with_known_shapes(catalogue, worker):
    op = catalogue["roll"]
    [inference, *_] = inferences_of(ValueCheck(op, worker("tensorflow")))
    cases = [op.draw(0, n) for n in sample(inference, 0, partial(op.draw, 0), range(600))]
    known = {Invalid.of(each).rule for each in cases if Invalid.of(each) and not Hidden.of(each)}
    assert known >= {name for name, rule in op.rules.items() if "tensorflow" in rule.early}
    assert len(known) >= 5


def test_a_slow_mode_takes_its_share_and_every_report_states_it(tmp_path):
    options = {"ops": ["concat"], "backends": ["openvino", "onnxruntime"], "dtypes": ["float32"]}
    result = opconform.run(out=tmp_path, **options)
    slow, quick = result.total("openvino"), result.total("onnxruntime")
    assert (slow.cases, slow.skipped, quick.skipped) == (1000, slow.unsampled, 0)
    taken, supported = slow.passed + slow.failed, slow.cases - slow.unsupported
    assert 120 <= taken <= 200  # its share, and up to two thirds more for what they add
    assert {int(row["unsampled"]) for row in rows(tmp_path / "summary.csv")} == {slow.unsampled, 0}
    for name in ("report.html", "summary.md"):
        assert f"{taken / supported:.1%}" in (tmp_path / name).read_text()


def test_every_dtype_of_a_share_has_a_long_row(catalogue, worker):
    op = catalogue["softmax"]
    caller = ValueCheck(op, worker("torch"))
    caller.budget = BACKENDS["torch:compile"].run.budget
    taken = sample(caller, 0, partial(op.draw, 0), range(1000))
    cases = [op.draw(0, index).arguments for index in taken]
    rows = [
        each["x"] for each in cases if np.prod(np.take(each["x"].shape, each["axis"] or 0)) > 1024
    ]
    assert {x.dtype.name for x in rows if np.isfinite(x).all()} == set(op.dtypes.names)


@pytest.mark.long
def test_a_slow_mode_is_thinly_tested_until_it_takes_all_cases(tmp_path):
    def verdict(share):
        options = {"ops": ["abs"], "backends": ["openvino"], "cases": 400}
        result = opconform.run(share=share, out=tmp_path / share, **options)
        table = opconform.support_table([result.folder]).set_index("dtype")
        return table.verdict["int16"], result.total("openvino").unsampled > 0

    assert verdict("usual") == ("thinly-tested", True)
    assert verdict("All") == ("conforms", False)
    with pytest.raises(opconform.UsageError, match="--share takes usual or all, not 'most'"):
        verdict("most")


def test_a_share_of_a_special_function_has_regions_that_its_first_cases_lack(catalogue, worker):
    op = catalogue["zeta"]
    caller = ValueCheck(op, worker("torch"))
    caller.budget = BACKENDS["jax"].run.budget

    def regions(indices):
        floats = (op.draw(0, index) for index in indices if op.dtypes.dtype_at(index) == "float32")
        return set().union(*(features.regions(caller, case) for case in floats))

    taken = sample(caller, 0, partial(op.draw, 0), range(1000))
    assert len(regions(taken)) > 0.8 * len(regions(range(1000))) > len(regions(range(len(taken))))


@pytest.mark.parametrize("seed", range(4))
def test_a_share_has_each_constant_for_which_optimisers_have_a_rule(catalogue, worker, seed):
    op = catalogue["divide"]
    caller = ValueCheck(op, worker("onnxruntime"))
    caller.budget = BACKENDS["openvino"].run.budget
    cases = (op.draw(seed, i) for i in sample(caller, seed, partial(op.draw, seed), range(1000)))
    divisors = (case.operands["y"] for case in cases if list(case.fed) == ["x"])
    assert {1, 0, -1, 2, 0.5} <= {y.flat[0] for y in divisors if np.unique(y).size == 1}


@pytest.mark.parametrize("check", ["scale", *long("gradients")])
def test_a_dtype_with_no_binding_is_unsupported_in_a_share_too(tmp_path, check):
    result = opconform.run(out=tmp_path, ops=["cbrt"], backends=["torch:compile"], checks=[check])
    assert {support_of(each, []) for each in result.counts.values()} == {Support.UNSUPPORTED}
