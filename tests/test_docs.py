"""What the manual shows is so."""

import doctest
import re

import numpy as np
import pytest

from driving import ROOT
from opconform.model.case import Case
from opconform.model.target import Target
from opconform.oracle.comparison import compare

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_the_primer_prints_what_it_shows():
    result = doctest.testfile(str(ROOT / "docs/primer.md"), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 5) == (0, True)


@pytest.mark.parametrize(
    ("observed", "kind"), [(10.000002, None), (10.00001, "accuracy"), (9, "value")]
)
def test_the_verdicts_of_the_primer(catalogue, observed, kind):
    case = catalogue["sum"].fitted(Case("float32", {"x": np.float32([1, 2, 3, 4])}))
    expectation = catalogue["sum"].expect(case, Target("torch", {"backend": "torch"}))
    assert compare([np.array(observed, np.float32)], expectation).kind == kind


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_project_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    assert [t for t in targets if not t[0].exists() or (t[1] and t[1] not in anchors(t[0]))] == []


@pytest.mark.filterwarnings("ignore::opconform.KernelWarning")
@pytest.mark.parametrize("page", ["README.md", "docs/kernels.md"])
def test_the_example_of_a_kernel_runs_as_written(page):
    [example] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))
    names = {}
    exec(example, names)
    assert callable(names["my_softmax"])
