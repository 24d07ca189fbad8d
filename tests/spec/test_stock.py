import pytest

import opconform
from opconform.generate.cases import draw_case
from opconform.spec import catalogue, stock

ADD = """\
op: add
summary: A sum.
draw:
  x: {tensor: float32}
  y: {tensor: x, broadcast: x}
accuracy: exact
bindings:
  torch: torch.add(x, y)
invalid:
"""


def rule(write, text):
    [found] = catalogue.load(write("add.yaml", ADD + f"  {text}\n")).file.invalid.values()
    return found


def test_a_stock_rule_is_taken_whole_in_any_letter_case(write):
    taken = rule(write, "No-Broadcast: Stock")
    assert (list(taken.changes), len(taken.rejected_by), len(taken.early)) == (["y"], 6, 6)


def test_the_keys_of_the_spec_replace_those_of_the_stock(write):
    taken = rule(write, "no-broadcast: {Rejected_By: [torch], early: []}")
    assert (list(taken.changes), taken.rejected_by, taken.early) == (["y"], ("torch",), ())


def test_a_rule_that_says_what_it_sets_takes_nothing_from_its_namesake(write):
    taken = rule(write, "no-broadcast: {set: {x: y}, rejected_by: all}")
    assert (list(taken.changes), taken.when, taken.early) == (["x"], None, ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("no-brodcast: stock", "did you mean 'no-broadcast'"),
        ("zero-stride: stock", "unknown argument 'strides'"),
    ],
)
def test_an_error_in_stock_names_the_line_that_asked_for_it(write, text, cause):
    with pytest.raises(opconform.SpecError, match=rf"add\.yaml:10: .*{cause}"):
        rule(write, text)


def test_a_group_stands_for_its_entries_and_may_not_repeat_one(write, monkeypatch):
    groups = {"pair": {"x": {"tensor": "float32"}, "y": {"tensor": "x", "shape": "x.shape"}}}
    monkeypatch.setattr(stock, "stock", lambda section, name: groups.get(name))
    text = ADD.removesuffix("invalid:\n").replace("y: {tensor: x, broadcast: x}", "pair: stock")
    with pytest.raises(opconform.SpecError, match=":5: 'x' is defined here and in a stock group"):
        catalogue.load(write("add.yaml", text))
    spec = catalogue.load(write("add.yaml", text.replace("  x: {tensor: float32}\n", "")))
    assert list(draw_case(spec, 0, 0).operands) == ["x", "y"]
