"""Planted causes, and the defects and severities that they become. See faulty/switchable.py."""

import re
from dataclasses import replace

import pytest

import opconform
from driving import NEGATIVE, NEGATIVE_REFERENCE, ROOT, SWITCHABLE, cli, rows
from opconform import Finding, Kind, Status
from opconform.formats.baseline.files import read_baseline
from opconform.history.defects import defects_of
from opconform.history.notes import SEEN, note_on
from opconform.model.traits import Traits

pytestmark = pytest.mark.xdist_group("defects")

ONE_CELL = {"ops": ["maximum"], "dtypes": ["float32"], "cases": 250}
THREE_DTYPES = {"ops": ["maximum"], "dtypes": ["float32", "float64", "int32"]}


def finding(**fields):
    usual = {"backend": "torch", "op": "exp", "dtype": "float32", "kind": Kind.VALUE, "cases": 1}
    usual |= {"trigger": "plain", "symptom": "number->number", "status": Status.NEW, "detail": ""}
    return Finding(**usual | fields)


def in_many_ops(count=12, **fields):
    return [finding(op=f"op{n}", **fields) for n in range(count)]


@pytest.fixture(scope="module")
def spread(faulty_run):
    return faulty_run("Max:is_off", **THREE_DTYPES)


def test_one_cause_in_three_dtypes_is_one_defect(spread):
    [defect] = spread.defects
    assert (defect.title, defect.dtypes) == ("Max is off by 1", ("float32", "float64", "int32"))
    assert [each.severity for each in defect.findings] == ["critical", "critical", "major"]
    assert defect.reasons.keys() == {each.id for each in defect.findings[1:]}


@pytest.mark.parametrize(("ops", "count"), [(20, 1), (3, 3)])
def test_a_dtype_that_many_ops_narrow_is_one_defect(ops, count):
    narrowed = {"dtype": "float64", "traits": Traits(narrowed=True, error=1e-8)}
    defects = defects_of(in_many_ops(ops, **narrowed), {})
    assert len(defects) == count
    assert ("only 32 bits" in defects[0].title) == (count == 1)


def test_a_narrowed_dtype_does_not_take_in_another_defect_of_one_of_its_ops():
    narrowed = {"dtype": "float64", "traits": Traits(narrowed=True, error=1e-8)}
    other = finding(op="op0", dtype="float32", traits=Traits(error=1e-8))
    defects = defects_of([other, *in_many_ops(20, **narrowed)], {})
    assert sorted(each.dtypes for each in defects) == [("float32",), ("float64",)]


def test_many_ops_that_overflow_are_no_narrowed_dtype():
    overflow = {"dtype": "float64", "trigger": "magnitude", "traits": Traits(narrowed=True)}
    assert len(defects_of(in_many_ops(20, **overflow), {})) == 20


@pytest.mark.parametrize(
    ("ops", "trigger", "count"),
    [(12, "constant+inf", 1), (12, "strided", 1), (11, "strided", 11), (12, "inf", 12)],
)
def test_operands_that_many_ops_mistake_alike_are_one_defect(ops, trigger, count):
    assert len(defects_of(in_many_ops(ops, trigger=trigger), {})) == count


def test_mistaken_constants_take_in_a_narrower_trigger_and_no_other():
    others = [
        finding(op="sum", trigger="constant+inf+keepdims=true"),
        finding(op="max", trigger="constant+nan"),
        finding(op="op0", dtype="float64", trigger="inf"),
    ]
    defects = defects_of([*others, *in_many_ops(trigger="constant+inf")], {})
    assert sorted(len(each.findings) for each in defects) == [1, 1, 13]


def test_a_wrong_width_in_many_ops_is_one_defect_and_a_wrong_category_is_not():
    def inferred(claim, dtype):
        detail = f"inferred {claim} (); the result is {dtype} ()"
        return in_many_ops(kind=Kind.STATIC_TYPE, symptom="call", dtype=dtype, detail=detail)

    assert len(defects_of([*inferred("float32", "float64"), *inferred("int32", "int64")], {})) == 1
    assert len(defects_of(inferred("int32", "float64"), {})) == 12


def test_the_tables_name_the_defect_of_each_finding(spread):
    [defect], [row] = spread.defects, rows(spread.folder / "defects.csv")
    assert ",".join(row) == "id,title,backend,severity,ops,dtypes,findings,status,issue,note"
    assert (row["id"], row["severity"], row["status"]) == (defect.id, "critical", "new")
    found = rows(spread.folder / "findings.csv")
    assert sorted(row["findings"].split()) == sorted(each["id"] for each in found)
    assert {each["defect"] for each in found} == {defect.id}
    assert sum("same op, trigger and symptom" in each["reason"] for each in found) == 2
    assert opconform.open_run(spread.folder).defects == spread.defects


@pytest.mark.parametrize(
    ("faults", "titles"),
    [
        ("loses_nan is_off_when_long", ["drops a NaN", "off by 1, with a long input"]),
        ("is_off_when_long is_doubled_in_matrices", ["off by 1", "2 times the result"]),
        ("is_off_when_huge is_off_in_scalars", ["off by 1$", "off by 1, with a long input"]),
        ("is_noisy is_squared_in_matrices", ["slightly off", "wrong values"]),
        ("raises_when_long raises_otherwise_on_scalars", ["it broke", "the licence"]),
    ],
    ids=["by trigger", "by pattern", "by size", "by error", "by message"],
)
def test_two_causes_in_one_cell_are_two_defects(faulty_run, faults, titles):
    result = faulty_run(" ".join(f"Max:{each}" for each in faults.split()), **ONE_CELL)
    found = [each.title for each in result.defects]
    assert [sum(bool(re.search(each, title)) for title in found) for each in titles] == [1, 1]
    assert (len(found), len(result.findings)) == (2, 2)
    assert sum(each.cases for each in result.findings) == result.total().failed


@pytest.mark.long
def test_a_second_cause_under_a_known_id_is_new_and_leaves_the_first_known(faulty_run, tmp_path):
    first = faulty_run("Max:is_doubled_in_matrices", **ONE_CELL)
    opconform.write_baseline(first.folder, baseline := tmp_path / "baseline.toml")
    both = "Max:is_off_when_long Max:is_doubled_in_matrices"
    night = faulty_run(both, baseline=baseline, **ONE_CELL)
    assert {(each.status, each.trigger) for each in night.findings} == {
        ("known", "plain"),
        ("new", "plain+cause=plus-1"),
    }
    opconform.write_baseline(night.folder, baseline)
    assert faulty_run(both, baseline=baseline, **ONE_CELL).exit_code == 0


def test_unlike_errors_in_two_dtypes_are_two_defects(faulty_run):
    result = faulty_run("Max:is_off:float32 Max:is_garbage:float64", ops=["maximum"])
    assert [each.dtypes for each in result.defects] == [("float32",), ("float64",)]


def test_one_message_in_two_ops_is_one_defect(faulty_run):
    [defect] = faulty_run("Max:raises Tile:raises", cases=8).defects
    assert defect.title == "Max and Tile raise “it broke”"


@pytest.mark.parametrize(
    ("fault", "dtype", "severity"),
    [
        ("crashes_when_long", "float32", "critical"),
        pytest.param("crashes_when_long", "float64", "major", marks=pytest.mark.long),
        pytest.param("is_flattened", "float32", "critical", marks=pytest.mark.long),
        pytest.param("is_a_hundredth_off", "float32", "critical", marks=pytest.mark.long),
        pytest.param("is_off_past_twenty", "float32", "critical", marks=pytest.mark.long),
        ("grows_with_length", "float32", "critical"),  # its shrunk case is barely wrong
        pytest.param("is_off_past_a_million", "float32", "major", marks=pytest.mark.long),
        pytest.param("loses_nan", "float32", "major", marks=pytest.mark.long),
        ("raises", "float32", "major"),
        pytest.param("is_an_ulp_off", "float32", "minor", marks=pytest.mark.long),
        ("is_a_thousandth_off", "float32", "minor"),
        pytest.param("loses_the_largest", "float32", "minor", marks=pytest.mark.long),
        ("raises_when_empty", "float32", "minor"),
    ],
)
def test_a_planted_fault_has_its_severity(faulty_run, fault, dtype, severity):
    result = faulty_run(f"Max:{fault}", ops=["maximum"], dtypes=[dtype], cases=100)
    assert result.defects[0].severity == severity


@pytest.mark.parametrize(
    ("dtype", "kind", "elements", "severity"),
    [
        ("float16", Kind.VALUE, 16_641, "critical"),
        ("float16", Kind.VALUE, 65_520, "major"),
        ("float16", Kind.CRASH, 65_520, "critical"),
        ("float32", Kind.VALUE, 65_520, "critical"),
    ],
)
def test_a_length_that_float16_cannot_hold_is_no_everyday_input(dtype, kind, elements, severity):
    large = finding(form="large", dtype=dtype, kind=kind, traits=Traits(elements=elements))
    assert large.severity == severity


@pytest.mark.long
def test_a_slight_error_in_half_precision_is_ranked_by_what_it_does_to_a_long_sum(tmp_path):
    result = opconform.run(
        ops=["segment_sum"], backends=["torch"], dtypes=["float16"], out=tmp_path
    )
    [stalling] = (
        f for f in result.findings if (f.trigger, f.symptom) == ("ascending=true", "number->number")
    )
    assert stalling.severity == "critical"


def test_a_spec_can_call_a_finding_a_convention_but_not_a_critical_one(faulty_run, write):
    write("specs/negative.py", NEGATIVE_REFERENCE)
    stated = "conventions:\n  - {frameworks: Switchable, kind: value, reason: It is silent.}\n"
    specs = [write("specs/negative.yaml", NEGATIVE + stated).parent]
    faults = "Neg:loses_nan Neg:is_off_when_long"
    result = faulty_run(faults, ops=["negative"], specs=specs, cases=100)
    assert [each.severity for each in result.defects] == ["critical", "convention"]
    assert "A convention: It is silent." in (result.folder / "report.html").read_text()


def test_fail_on_takes_a_severity_for_that_and_worse(faulty_run, tmp_path):
    clean, run = (faulty_run(each, ops=["maximum"]).folder for each in ("", "Max:loses_nan"))
    lists = ("critical", "Major", "minor", "critical,value", "critical,crash")
    assert [opconform.diff(clean, run, fail_on=[x]).exit_code for x in lists] == [0, 1, 1, 1, 0]
    assert opconform.merge([run], out=tmp_path, fail_on=["critical"]).exit_code == 0
    assert opconform.open_run(tmp_path).exit_code == 0
    with pytest.raises(opconform.UsageError, match="did you mean 'critical'"):
        opconform.diff(clean, run, fail_on=["critcal"])


def test_the_terminal_and_the_summary_lead_with_the_worst_defect(tmp_path):
    options = ("--op", "maximum", "--op", "tile", "--cases", 40, "--jobs", 1, "--out", tmp_path)
    done = cli("run", "--plugin", SWITCHABLE, *options, FAULTS="Max:loses_nan Tile:is_off")
    for text in (done.stdout, (tmp_path / "summary.md").read_text()):
        assert "2 defects (1 critical) in 5 new findings" in text
        assert text.index("Tile is off by 1") < text.index("Max drops a NaN")


@pytest.fixture
def noted(spread, tmp_path):
    """A baseline with words on its float32 finding alone."""
    opconform.write_baseline(spread.folder, file := tmp_path / "baseline.toml")
    words = 'issue = "https://example.org/1"\nnote = "Once."'
    file.write_text(file.read_text().replace('issue = ""\nnote = ""', words, 1))
    return file


def test_a_note_on_one_finding_stands_for_its_defect(faulty_run, spread, noted):
    night = faulty_run("Max:is_off", baseline=noted, ops=["maximum"], dtypes=["int32"])
    [defect] = night.defects
    assert (defect.id, defect.note, defect.status) == (spread.defects[0].id, "Once.", "known")
    opconform.write_baseline(night.folder, noted)
    assert noted.read_text().count("Once.") == 1


def test_a_note_stays_when_only_its_own_finding_is_fixed(faulty_run, noted):
    night = faulty_run("Max:is_off:float64 Max:is_off:int32", baseline=noted, **THREE_DTYPES)
    assert [each.dtype for each in opconform.write_baseline(night.folder, noted).removed] == [
        "float32"
    ]
    assert noted.read_text().count("Once.") == 1


def test_our_notes_name_a_known_defect_and_leave_it_new(tmp_path):
    options = {"backends": ["onnxruntime"], "dtypes": ["int64"], "cases": 60}
    result = opconform.run(ops=["pow"], out=tmp_path, **options)
    [defect] = result.defects
    assert (defect.already_known, defect.status, result.exit_code) == (True, "new", 1)
    assert rows(tmp_path / "defects.csv")[0]["note"] == defect.note != ""
    assert note_on(replace(defect.findings[0], trigger="large-int+constant+zero")) is None


def test_every_finding_of_our_baseline_has_been_judged():
    ids = [each.id for each in read_baseline(ROOT / "reports/baseline.toml").findings]
    assert set(SEEN.read_text().split()) >= set(ids) > set()


@pytest.mark.parametrize(
    ("one", "other", "joined"),
    [
        ({"backend": "jax"}, {"backend": "jax:jit"}, True),
        ({"backend": "jax"}, {"backend": "torch"}, False),
        ({"trigger": "nan"}, {"trigger": "nan", "op": "tanh"}, False),
        ({"trigger": "mode=a"}, {"trigger": "mode=b"}, True),
        ({"trigger": "mode=a"}, {"trigger": "nan"}, False),
        ({}, {"trigger": "magnitude"}, False),
        ({}, {"kind": Kind.CRASH, "symptom": ""}, False),
        (
            {"op": "conv1d", "traits": Traits(natives=("F.conv1d",))},
            {"op": "conv3d", "traits": Traits(natives=("F.conv3d",))},
            True,
        ),
        ({"backend": "keras:jax"}, {"backend": "keras:torch"}, False),
        ({}, {"kind": Kind.ACCURACY, "dtype": "bfloat16"}, True),
        ({}, {"kind": Kind.ACCURACY}, False),
        ({"trigger": "magnitude"}, {"trigger": "magnitude", "dtype": "complex64"}, False),
    ],
)
def test_findings_are_joined_only_on_evidence(one, other, joined):
    findings = [finding(**one), finding(**other)]
    assert len(defects_of(findings, {})) == 2 - joined
    assert defects_of(findings, {}) == defects_of(findings[::-1], {})
