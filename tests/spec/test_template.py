import pytest

from opconform.spec.dialects import DIALECTS
from opconform.spec.expression import parse
from opconform.spec.template import split


@pytest.mark.parametrize(
    ("binding", "source", "computed"),
    [
        ("torch.roll(x, n)", "torch.roll(x, n)", []),
        ("torch.roll(x, n + 1, [0, 1])", "torch.roll(x, _0, [0, 1])", ["n + 1"]),
        ("x.reshape(x.shape[::-1])", "x.reshape(_0)", ["x.shape[::-1]"]),
        ("torch.full([2], item(x))", "torch.full([2], _0)", ["item(x)"]),
        ("torch.neg(x).shape", "torch.neg(x).shape", []),
        ("x[n - 1:, 0]", "x[_0:, 0]", ["n - 1"]),
        ("x.view(*[k for k in range(n)])", "x.view(*_0)", ["[k for k in range(n)]"]),
        ("[x + k * 2 for k in range(n)]", "[x + k * 2 for k in _0]", ["range(n)"]),
    ],
)
def test_the_harness_computes_all_that_needs_no_framework(binding, source, computed):
    template = split(parse(binding, "spec:1"), DIALECTS["torch"], ["x", "n"], ["x"])
    assert template.source == source
    assert [str(each) for each in template.computed.values()] == computed
