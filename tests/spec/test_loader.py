import codecs

import pytest

import opconform
from driving import NEGATIVE, NEGATIVE_REFERENCE
from opconform.spec.files import load

X = "  x: {tensor: float32}\n"
LAUGHS = "a0: &a0 [1, 1]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)

CHECKER = "def ok(result, x):\n    return near(x)\ndef near(x):\n    return [os for _ in x]\n"

BROKEN = {
    "bad YAML": (X, "  x: {tensor: float32\n", 5, "invalid YAML"),
    "a tab": (X, "\tx: {tensor: float32}\n", 4, "invalid YAML"),
    "two documents": ("accuracy:", "---\naccuracy:", 5, "single document"),
    "unknown key": ("summary", "sumary", 2, "unknown key 'sumary' (did you mean 'summary'?)"),
    "unknown inner key": ("float32}", "float32, rnak: [1, 2]}", 4, "did you mean 'rank'?"),
    "unknown kind": ("tensor:", "tensr:", 4, "did you mean 'tensor'?"),
    "missing key": ("accuracy: exact\n", "", 1, "the key 'accuracy' is missing"),
    "repeated key": (X, X + X, 5, "repeated key 'x'"),
    "repeated in other case": ("accuracy:", "Summary: a\naccuracy:", 5, "repeated key"),
    "unknown dtype": ("float32", "flaot32", 4, "did you mean 'float32'?"),
    "unknown dialect": ("torch:", "troch:", 8, "did you mean 'torch'?"),
    "unknown model": ("exact", "exakt", 5, "did you mean 'exact'?"),
    "unknown name in a binding": ("neg(x)", "neg(xx)", 8, "unknown name 'xx' (did you mean 'x'?)"),
    "a later name": (X, "  n: {int: [0, x.ndim]}\n" + X, 4, "unknown name 'x'"),
    "axis of nothing": (X, X + "  a: {axis: y}\n", 5, "unknown tensor or shape 'y'"),
    "bad expression": ("Neg(x)", "Neg(x", 7, "cannot parse"),
    "a comma in braces": (X, X + "  n: {let: max(1, 2)}\n", 5, "quote an expression"),
    "repeated keyword": ("Neg(x)", "Neg(x, a=1, a=2)", 7, "keyword argument repeated: a"),
    "unknown YAML": ("op:", "%YAML 1.3\n---\nop:", None, "invalid YAML"),
    "escape beyond Unicode": ("Minus x.", r'"\U00110000"', None, "invalid YAML"),
    "huge escape": ("Minus x.", r'"\U99999999"', None, "invalid YAML"),
    "unknown short size": ("accuracy:", "large: {short: n}\naccuracy:", 5, "size or shape 'n'"),
    "a dunder": ("Neg(x)", "Neg(x.__class__)", 7, "not allowed"),
    "no framework call": ("Neg(x)", "x.ndim", 7, "does not call the framework"),
    "no fallback": ("Neg(x)", "{when: x.ndim, call: Neg(x)}", 7, "must have no 'when'"),
    "reversed range": ("float32}", "float32, rank: [3, 1]}", 4, "nothing satisfies"),
    "half a range": (X, X + "  n: {int: [1]}\n", 5, "a range is [low, high]"),
    "empty range": (X, X + "  n: {int: [9, x.ndim]}\n", 5, "nothing satisfies"),
    "false requirement": ("accuracy:", "require: x.ndim > 9\naccuracy:", 5, "nothing satisfies"),
    "raising expression": (X, X + "  n: {let: 1 // 0}\n", 5, "ZeroDivisionError"),
    "wrong type": ("float32}", "float32, shape: 3}", 4, "cannot be drawn"),
    "huge tensor": ("float32}", "float32, shape: [10**6, 10**6]}", 4, "past the size limit"),
    "huge together": ("float32}", "float32, shape: [2**21], count: 3}", 4, "past the size limit"),
    "large and unsatisfiable": (
        "32}",
        "32, shape: [2**21]}\nrequire: x.ndim > 1",
        5,
        "in 17 draws",
    ),
    "huge rank": ("float32}", "float32, rank: [40, 50]}", 4, "less than or equal to 8"),
    "huge list": ("float32}", "float32, count: 10**9}", 4, "limit of 0 to 64"),
    "deep nesting": ("Minus x.", "[" * 5000 + "]" * 5000, 2, "limit of 20 levels"),
    "deep expression": ("Neg(x)", "Neg(" + "-" * 300 + "x)", 7, "limit of 50 levels"),
    "long expression": ("Neg(x)", "Neg(x" + " + x" * 900 + ")", 7, "limit of 2000 characters"),
    "alias bomb": ("op:", LAUGHS + "op:", None, "limit of 10000 values"),
    "alias cycle": ("Minus x.", "&a [*a]", 2, "limit of 20 levels"),
    "huge file": ("Minus x.", "a" * 200_000, 1, "larger than the limit"),
    "python tag": ("Minus x.", "!!python/name:os.system ''", 2, "is not allowed"),
    "newer format": ("op:", "format: 2\nop:", 1, "format 2"),
    "no reference": ("op: negative", "op: minus", 1, "the op has no reference"),
    "missing function": ("draw:", "reference: negative.py:negativ\ndraw:", 3, "'negative'?"),
    "tensor not taken": (X, X + "  y: {tensor: x}\n", 5, "no parameter 'y'"),
    "empty file": (NEGATIVE, "\n", 1, "the file is empty"),
    "not a mapping": (NEGATIVE, "- a\n", 1, "expected a mapping"),
}


@pytest.fixture
def spec(write):
    write("negative.py", NEGATIVE_REFERENCE)
    return write("negative.yaml", NEGATIVE)


@pytest.mark.parametrize(("old", "new", "line", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_broken_spec_is_refused_with_file_line_and_cause(spec, old, new, line, cause):
    spec.write_text(NEGATIVE.replace(old, new))
    with pytest.raises(opconform.SpecError) as caught:
        opconform.check([spec])
    assert str(caught.value).startswith(f"{spec}:{line}: " if line else f"{spec}:")
    assert cause in str(caught.value)


SAVED = {
    "BOM": codecs.BOM_UTF8 + NEGATIVE.encode(),
    "CRLF": NEGATIVE.replace("\n", "\r\n").encode(),
    "UTF-16": NEGATIVE.encode("utf-16"),
    "blank lines": ("\n\n" + NEGATIVE.replace("\n", "  \n\n")).encode(),
    "capitals": NEGATIVE.replace("op: neg", "Op: Neg")
    .replace("tensor: float32", "Tensor: FLOAT32")
    .replace("accuracy: exact", "ACCURACY: Exact")
    .replace("onnx:", "ONNX:")
    .encode(),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_editors_save_it_reads_like_a_clean_one(spec, content):
    clean = opconform.check([spec])
    spec.write_bytes(content)
    assert opconform.check([spec]) == clean


def test_bytes_that_are_not_unicode_are_refused_with_their_line(spec):
    spec.write_bytes(NEGATIVE.replace("Minus", "Négatif").encode("latin-1"))
    with pytest.raises(opconform.SpecError, match=r":2: not Unicode text"):
        opconform.check([spec])


def test_check_reports_every_broken_file(spec, write):
    write("a.yaml", "op: [")
    write("b.YML", "")
    with pytest.raises(opconform.SpecError, match=r"a\.yaml:1.*\n.*b\.YML:1"):
        opconform.check([spec.parent])


def test_two_specs_for_one_op_are_refused(spec, write):
    write("again.yaml", NEGATIVE)
    with pytest.raises(opconform.SpecError, match="also defined in"):
        opconform.list_ops(specs=[spec.parent])


def test_a_users_spec_replaces_its_namesake_and_keeps_the_built_in_reference(write):
    spec = write("mine/exp.yaml", NEGATIVE.replace("negative", "exp"))
    [exp] = [each for each in opconform.list_ops(specs=[spec.parent]) if each.op == "exp"]
    assert (exp.family, exp.dtypes) == ("mine", ("float32",))


def test_a_checker_that_a_reproducer_could_not_run_is_refused(spec, write):
    write("negative.py", f"{NEGATIVE_REFERENCE}import os\n{CHECKER}")
    spec.write_text(NEGATIVE.replace("exact", "{property: ok}"))
    with pytest.raises(opconform.SpecError, match="may use np but not 'os'"):
        opconform.check([spec])


@pytest.mark.parametrize("name", ["Negative.py", "NEGATIVE.PY"])
def test_a_reference_in_other_letter_case_replaces_the_built_in_one(write, name):
    write(name, "def negative(x):\n    return x + 7\n")
    assert load(write("negative.yaml", NEGATIVE)).reference(1) == 8
