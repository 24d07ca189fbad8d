import numpy as np

from opconform.formats.casefile import CaseFile, StoredCall
from opconform.model.case import Case
from opconform.model.vocabulary import Form
from opconform.presentations.call_form import CallForm
from opconform.report.previews import inputs_of


def test_an_operand_of_another_dtype_is_shown_as_the_framework_gets_it():
    form = CallForm(Form.MIXED, ("x",), dtype="float32", values="inexact")
    case = Case("float16", {"x": np.float16([10]), "y": np.float16([10])}, (form,))
    heading = {"format": 1, "backend": "torch", "op": "forms.add", "kind": None}
    shown = inputs_of(CaseFile(**heading, **dict(StoredCall.of(case))))
    assert shown.startswith("x = float32, shape (1,)\n[11.0]\ny = float16, shape (1,)\n[10.0]\n")
