"""Known wrong derivatives and call forms of the pinned releases, which the default cases show."""

from functools import cache

import pytest

import opconform
from opconform.model.vocabulary import Form

# The backend, and of a finding its op, form and kind, and the tags that it needs.
KNOWN = """
torch det vjp value
torch logcumsumexp jvp value
torch prod vjp value magnitude
torch clip vjp value moved-together
torch gelu vjp value approximate=true
torch group_norm vjp error affine=bias
torch layer_norm vjp value by=bias
torch batch_norm second value forward-inside training=true
torch cumulative_prod second value forward-inside zero
torch logaddexp second value magnitude
torch l2_normalize second value zero
tensorflow hypot vjp value
tensorflow logaddexp vjp value
tensorflow digamma vjp value
tensorflow permute_dims vjp error negative=true
tensorflow conv_transpose2d vjp shape empty
tensorflow rfft vjp error resizing=true
tensorflow irfft vjp error resizing=true
tensorflow divide jvp value magnitude
jax i0 vjp value zero
jax divide vjp value magnitude
jax gelu vjp value approximate=true
jax digamma vjp value
jax det vjp value zero
jax hypot vjp value magnitude
torch multiply mixed value beyond-range
torch where vmap dtype 0-d
torch avg_pool3d out value stepped-out
torch any vmap shape axes_as=empty
torch triu out value transposed-out
tensorflow roll vmap value
tensorflow scatter_nd vmap error
"""
QUICK = ("multiply",)


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    @cache
    def of(backend, op, check):
        usual = {"jobs": 1, "out": tmp_path_factory.mktemp("run")}
        return opconform.run(checks=[check], ops=[op], backends=[backend], **usual).findings

    return of


def marked(row):
    backend, op, *_ = words = row.split()
    quick = backend == "torch" and op in QUICK
    return pytest.param(words, id=row, marks=[] if quick else [pytest.mark.long])


@pytest.mark.parametrize("row", list(map(marked, KNOWN.strip().splitlines())))
def test_a_known_defect_is_found(findings, row, monkeypatch):
    monkeypatch.setenv("TF_ENABLE_ONEDNN_OPTS", "1")  # which is the default only on newer CPUs
    backend, op, form, kind, *tags = row
    found = findings(backend, op, Form(form).check)
    assert any((f.form, f.kind) == (form, kind) and f.tags >= set(tags) for f in found)
