import codecs

import pytest

import opconform
from driving import ROOT, cli, reproduce, rows
from opconform.backends.registry import Registry

EXAMPLE = ROOT / "docs" / "examples" / "runtimes.py"
ZEROS = """\
import numpy as np


class Zeros:
    name = "zeros"

    def run(self, model, feeds):
        if model.graph.node[0].op_type != "Exp":
            raise NotImplementedError
        return [np.zeros([n.dim_value for n in model.graph.input[0].type.tensor_type.shape.dim])]
"""


def test_the_documented_example_checks_both_its_backends(tmp_path):
    done = cli("run", "--plugin", EXAMPLE, "--op", "tile", "--cases", 200, "--out", tmp_path)
    assert done.returncode in (0, 1), done.stderr
    summary = [row for row in rows(tmp_path / "summary.csv") if row["dtype"] == "float32"]
    checked = {row["backend"]: (row["passed"], row["static_passed"]) for row in summary}
    assert {name: [int(n) > 20 for n in counts] for name, counts in checked.items()} == {
        "evaluator": [True, True],
        "adapted": [True, False],
    }


def test_the_docs_show_the_example_that_is_tested():
    assert EXAMPLE.read_text().partition("\n\n")[2] in (ROOT / "docs" / "plugins.md").read_text()


def test_an_entry_point_names_a_backend_and_its_findings_reproduce(write, tmp_path):
    site = str(write("site/zeros.py", ZEROS).parent)
    write("site/zeros-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: zeros\nVersion: 1\n")
    write("site/zeros-1.dist-info/entry_points.txt", "[opconform.backends]\nzeros = zeros:Zeros\n")
    options = ["--backend=zeros", "--op=exp", "--op=log", "--dtype=float32", "--cases=20"]
    assert cli("run", *options, "--out", tmp_path / "run", PYTHONPATH=site).returncode == 1
    assert rows(tmp_path / "run/summary.csv")[1]["unsupported"] == "20"
    [found] = [row for row in rows(tmp_path / "run/findings.csv") if row["kind"] == "dtype"]
    script = tmp_path / "run" / "findings" / f"{found['id']}.py"
    assert reproduce(script, PYTHONPATH=site).returncode == 1


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + ZEROS.encode(),
        ("\n\n" + ZEROS).replace("\n", "\r\n").encode(),
        ZEROS.replace('"zeros"', '"Zeros"').encode(),
    ],
)
def test_a_file_as_editors_save_it_reads_like_a_clean_one(tmp_path, content):
    (file := tmp_path / "ZEROS.PY").write_bytes(content)
    result = opconform.run(plugins=[file], ops=["exp"], cases=5, out=tmp_path / "run")
    assert (list(result.versions), result.incomplete) == (["zeros"], ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("class A(:", r"plugin\.py:1: not valid Python"),
        ("class A: pass", "no backend"),
        ("class A: name = 'a b'", "cannot name a backend"),
        ("class A: name = 'torch'", "already a backend named 'torch'"),
        ("#" * 2**21, "larger than the limit"),
        ("-" * 100_000 + "1", r"not valid Python: \w"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_the_cause(write, text, cause):
    with pytest.raises(opconform.UsageError, match=cause):
        Registry([write("plugin.py", text)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import absent\nclass A: name = 'a'", "No module named 'absent'"),
        ("class A: name = 'a'", "neither `run` nor `onnx_backend`"),
    ],
)
def test_a_plugin_that_cannot_start_says_why(write, tmp_path, text, cause):
    with pytest.raises(opconform.BackendError, match=cause):
        opconform.run(plugins=[write("plugin.py", text)], ops=["exp"], out=tmp_path / "run")
