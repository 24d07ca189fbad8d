"""Makes the case of a graph from its text."""

import numpy as np

from opconform.model.case import Case
from opconform.presentations.constant import Constant
from opconform.subjects.graph.subject import Graphs


def graph_case(catalogue, text, dtype="float32", **leaves):
    """The subject and the case. Steps end at a semicolon, and c0, c1, w0 ... are constants."""
    arrays = {name: np.asarray(x, getattr(x, "dtype", dtype)) for name, x in leaves.items()}
    case = Case(dtype, {"steps": text.replace(";", "\n"), **arrays})
    case = case.with_presentations([Constant.on(n for n in arrays if n[0] in "cw")])
    subject = Graphs("graphs.any", catalogue.signature)
    return subject, subject.fitted(case)
