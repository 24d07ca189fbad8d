"""Motifs: the built-in ones, their variations, and the files in which users write their own."""

import json
import subprocess
import sys
from collections import Counter
from itertools import islice

import jsonschema
import numpy as np
import pytest
from opconform_specs.passes import OPTIMISERS
from ruamel.yaml import YAML

import opconform
from driving import ROOT, cli
from graphing import graph_case
from opconform.model.target import Budget, Target
from opconform.spec.files import MOTIFS, spec_files
from opconform.subjects.catalogue import Catalogue

LEAKY = """\
motifs:
  leaky:
    summary: The larger of a tensor and a multiple of it.
    inputs: {x: [b, n]}
    graph: |
      scaled = multiply(x, 0.2)
      maximum(x, scaled)
"""


def first_cases(motif, dtype, count, seed=0):
    return [motif.draw(seed, index) for index in islice(motif.dtypes.indices([dtype]), count)]


def spelled(case):
    tensors = {name: x.tolist() for name, x in case.operands.items()}
    return repr((case.arguments["steps"], tensors, case.presentations))


@pytest.fixture
def own(write):
    return lambda text=LEAKY: Catalogue([write("specs/mine.yaml", text).parent])["graphs.leaky"]


def test_every_built_in_motif_is_valid_in_each_of_its_dtypes():
    motifs = opconform.check_motifs()
    named = Counter(optimiser for each in motifs for optimiser in each.passes)
    assert len(motifs) >= 80
    assert min(named[each] for each in OPTIMISERS) >= 15


def test_the_published_schema_is_current_and_takes_the_built_in_motifs():
    schema = json.loads((ROOT / "docs/motifs.schema.json").read_text())
    assert opconform.motif_schema() == schema, "run: opconform schema --motifs"
    for file in spec_files(MOTIFS):
        jsonschema.validate(YAML(typ="safe").load(file), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(YAML(typ="safe").load(LEAKY.replace("inputs", "input")), schema)


def test_the_first_case_is_the_graph_as_written(own):
    [case] = first_cases(own(), "float16", 1)
    assert case.arguments["steps"] == "t0 = multiply(x0, c0)\nt1 = maximum(x0, t0)\nreturn t1"
    assert (list(case.fed), case.operands["c0"]) == (["x0"], np.float16(0.2))


def test_every_single_variation_comes_before_any_pair_whatever_the_seed(own):
    motif = own()

    def details(seed):
        tags = [motif.tags(case) for case in first_cases(motif, "float32", 55, seed)]
        assert all(len(each) < 2 or "swapped-operands" in each for each in tags)
        return {tag for each in tags for tag in each}

    expected = {"other-constant", "constant-rank", "swapped-operands", "other-op", "also-returned"}
    expected |= {"unshared-operand", "no-op", "long-axis", "equal-sizes", "fed-constant"}
    assert details(0) == details(1) >= expected


def test_a_change_that_needs_equal_sizes_gets_them(catalogue):
    motif = catalogue["graphs.softmax_spelt"]
    tags = {motif.tags(case): case for case in first_cases(motif, "float32", 30)}
    case = tags["equal-sizes", "other-keepdims"]
    assert "keepdims=False" in case.arguments["steps"]
    assert len(set(case.operands["x0"].shape)) == 1


def test_removing_a_tag_gives_the_graph_without_that_detail(own):
    motif = own()
    cases = first_cases(motif, "float32", 55)
    varied = next(case for case in cases if motif.tags(case) == ("also-returned",))
    plain = motif.without(varied, "also-returned")
    assert (motif.tags(plain), plain.arguments["steps"]) == ((), cases[0].arguments["steps"])


@pytest.mark.long
def test_cases_are_the_same_in_every_process():
    script = (
        "from opconform.subjects.catalogue import Catalogue; c = Catalogue();"
        "print([(x.arguments, x.presentations) for n in ('skip_layer_norm', 'logic_chains')"
        " for x in (c['graphs.' + n].draw(3, i) for i in range(60))])"
    )
    printed = {
        subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(printed) == 1


def test_chains_are_mostly_different_graphs_of_several_ops(catalogue):
    motif = catalogue["graphs.arithmetic_chains"]
    labels = [motif.label(case) for case in first_cases(motif, "int32", 40)]
    assert len(set(labels)) > 35
    assert all(">" in label for label in labels)


def test_two_long_axes_are_never_multiplied(catalogue):
    with pytest.raises(opconform.UsageError, match="too large"):
        graph_case(
            catalogue, "abs(add(x, y))", x=np.ones((40_000, 1), "f4"), y=np.ones(40_000, "f4")
        )


def test_a_slow_mode_spends_most_on_the_motifs_of_its_own_optimiser(catalogue):
    def taken(optimiser):
        target = Target("torch", {"optimiser": optimiser})
        return catalogue["graphs.attention"].sampled(range(250), target, Budget(0.2, 0, 3, 0.1))

    assert 5 * len(taken("xla")) < len(taken("inductor"))
    assert set(taken("xla")) < set(taken("inductor"))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + LEAKY.replace("\n", "\r\n"),
        LEAKY.replace("motifs", "Motifs").replace("leaky", "LEAKY").replace("maximum", "Maximum"),
        LEAKY.replace("graph: |", "graph:").replace("      ", "      - ").replace("\n", " \n\n"),
    ],
    ids=["BOM and CRLF", "letter case", "a list and blank lines"],
)
def test_a_file_as_people_save_it_gives_the_same_cases(own, saved):
    clean, other = (list(map(spelled, first_cases(own(x), "float32", 9))) for x in (LEAKY, saved))
    assert other == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("maximum", "maximun", r":5: unknown op 'maximun' \(did you mean 'maximum'\?\)"),
        ("x, scaled", "x, scaed", r":5: unknown value 'scaed' \(did you mean 'scaled'\?\)"),
        ("x, scaled", "x, v", r":5: no output needs scaled"),
        ("0.2", "v", r":5: unknown value 'v'"),
        ("0.2", "0.2, axis=1", r":5: multiply: unknown argument 'axis'"),
        ("0.2", "x + 1", r":5: `x \+ 1` computes with a tensor; write it with ops"),
        ("0.2)", "0.2", r":5: cannot parse"),
        ("scaled =", "n =", r":5: n is the name of a size"),
        ("maximum(x, scaled)", "scaled", r":5: a graph needs two ops at least"),
        ("maximum(x, scaled)", "matmul(x, scaled)", r":5: the graph is not valid in float32"),
        ("maximum(x, scaled)", "top_k(scaled, k=1)", r"top_k has many right results"),
        ("maximum(x, scaled)", "abs(" * 101 + "scaled" + ")" * 101, "past the limit of 100 ops"),
        ("maximum(x, scaled)", f"maximum({'-' * 900}1, scaled)", "limit of 150 levels"),
        ("maximum(x, scaled)", f"maximum({'x+' * 900}x, scaled)", "limit of 150 levels"),
        ("[b, n]", "[b, 10**9]", r"is empty or too large"),
        ("inputs", "input", r":4: unknown key 'input' \(did you mean 'inputs'\?\)"),
        ("    inputs", "    dtypes: flaot\n    inputs", r":4: unknown dtype 'flaot'"),
        ("    inputs", "    passes: {tvm: any}\n    inputs", r"unknown optimiser 'tvm'"),
        ("leaky:", "my-leaky:", r":2: the motif 'my-leaky' must be named in a-z"),
    ],
)
def test_a_broken_motif_is_refused_with_its_line(write, old, new, message):
    with pytest.raises(opconform.SpecError, match=message):
        opconform.check_motifs([write("mine.yaml", LEAKY.replace(old, new))])


def test_one_name_in_two_files_is_refused(write):
    write("specs/a.yaml", LEAKY)
    folder = write("specs/b.yaml", LEAKY).parent
    with pytest.raises(opconform.SpecError, match=r"b\.yaml:2: .* also defined in .*a\.yaml:2"):
        opconform.list_motifs(specs=[folder])


@pytest.mark.parametrize(
    "text", ["abs(sum(x, axis=__import__('os').getpid()))", "abs(add(x, [0][0]))", "abs(y)"]
)
def test_the_text_of_a_stored_graph_is_never_executed(catalogue, text):
    with pytest.raises(opconform.UsageError, match=r"is no (plain value|tensor of the case)"):
        graph_case(catalogue, text, x=[1])


@pytest.mark.long
def test_the_commands_check_and_list_know_motifs(write):
    folder = write("specs/mine.yaml", LEAKY).parent
    assert cli("check", folder).stdout == "1 motif checked, no errors\n"
    listed = json.loads(cli("list", "motifs", "--specs", folder, "--op", "leaky", "--json").stdout)
    assert [(x["motif"], x["ops"]) for x in listed] == [("graphs.leaky", ["maximum", "multiply"])]


def test_motifs_are_selected_by_name_by_an_op_or_by_the_ops_of_a_finding(catalogue):
    def selected(pattern):
        return catalogue.select([pattern], ["graphs"])

    assert selected("graphs.swish") == selected("SWISH") == ["graphs.swish"]
    assert "graphs.swish" in selected("sigmoid") == selected("onnx:Sigmoid")
    assert "graphs.transposed_left" in selected("permute_dims>matmul")
    with pytest.raises(opconform.UsageError, match="no motif calls zeta"):
        selected("zeta")
    with pytest.raises(opconform.UsageError, match="add --check graphs"):
        catalogue.select(["swish"])


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("\n", "\n\n", False),
        ("0.2)\n", "0.2)  # a tenth would do\n      # It's a leak.\n  ", False),
        ("scaled)\n", "scaled)", False),
        ("0.2", "0.3", True),
    ],
)
def test_a_motifs_digest_leaves_out_the_layout_of_its_graph(own, old, new, changes):
    assert (own().digest("onnx") != own(LEAKY.replace(old, new)).digest("onnx")) is changes
