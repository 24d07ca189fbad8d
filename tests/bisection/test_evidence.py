"""A release is named only on evidence, whatever else goes wrong around it."""

import os
import subprocess
import sys
from itertools import repeat

import psutil
import pytest

import opconform
from driving import SWITCHABLE, cli, long
from opconform import UsageError
from opconform.backends.table import BACKENDS
from opconform.bisection.failures import FailureSignature, sought
from opconform.errors import BackendError
from opconform.model.vocabulary import Kind
from opconform.releases.uv import _work
from opconform.runner.against import release_of

pytestmark = pytest.mark.xdist_group("bisect")

OFF = "Max:is_off"
SETS_OFF = f"import os; os.environ.update(FAULTS={OFF!r})"


def answer(result):
    return result.change, result.before, result.after, result.untested


def stop_at_the_plan(line):
    raise InterruptedError(line)


@pytest.mark.parametrize(
    ("first", "last", "pre", "count"),
    [("2.0rc1", "2.0rc3", False, 3), ("2.0rc2", "2.0", False, 3), ("1.0", "2.0", True, 5)],
)
def test_pre_releases_are_in_a_range_that_ends_in_one_or_asks(
    serve, bisect, first, last, pre, count
):
    serve().runtime(dict.fromkeys(["1.0", "2.0rc1", "2.0rc2", "2.0rc3", "2.0"], ""))
    with pytest.raises(InterruptedError, match=f"^{count} releases"):
        bisect(first, last, pre=pre, progress=stop_at_the_plan)


def test_releases_for_other_pythons_and_other_builds_are_in_the_range(serve, bisect):
    index = serve()
    index.add("runtime", "1.0", requires_python=">=3.10")
    index.add("runtime", "1.1", tag="cp39-cp39-win32")
    index.add("runtime", "1.2+cpu")
    index.add("runtime", "1.2+cuda")
    index.add("runtime", "1.3", requires_python=">=3.14")
    index.add("runtime", "1.4", yanked=True, requires_python=">=3.10")
    with pytest.raises(InterruptedError, match=r"^5 releases"):
        bisect("1.0", "1.4", progress=stop_at_the_plan)


@pytest.mark.long
def test_a_yanked_release_at_the_boundary_makes_the_answer_a_range(serve, case):
    serve().runtime({"1.0": "", "1.2": OFF}).companions().add("runtime", "1.1", yanked=True)
    ours = ["--plugin", SWITCHABLE, "--package", "runtime"]
    done = cli("bisect", case, "--from=1.0", "--to=1.2", *ours)
    assert "broke after 1.0, by 1.2; 1.1 was yanked" in done.stdout


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        (["", "Max:raises", OFF], ("broke", "1.0", "1.2", ("1.1",))),
        *(
            pytest.param(*each, marks=pytest.mark.long)
            for each in [
                (["", "Max:gives_nan", OFF], ("broke", "1.0", "1.2", ("1.1",))),
                (["", "Max:lacks_a_module", "Max:raises"], ("broke", "1.0", "1.2", ("1.1",))),
                (["", "Max:raises_otherwise", "Max:raises"], ("broke", "1.0", "1.2", ("1.1",))),
                ([OFF, "Max:raises", ""], ("fixed", "1.0", "1.2", ("1.1",))),
                (["Max:raises", "", OFF], ("broke", "1.1", "1.2", ("1.0",))),
                (["Max:lacks_a_module", "", ""], ("inconclusive", None, None, ("1.0",))),
            ]
        ),
    ],
)
def test_the_search_is_for_the_failure_of_the_bad_end(serve, bisect, faults, expected):
    serve().runtime({f"1.{minor}": each for minor, each in enumerate(faults)}).companions()
    assert answer(bisect("1.0", "1.2")) == expected


def test_errors_are_alike_but_for_numbers_and_paths_and_the_recorded_one_is_sought():
    old, new, other = (
        FailureSignature.of(Kind.ERROR, "", f"RuntimeError: {text}")
        for text in ("/a/sum.cc:10 no axis 3", "/b/reduce.cc:12 no axis 3", "no kernel")
    )
    assert old == new != other
    assert [sought([old, other], each) for each in (None, new)] == [other, old]


@pytest.mark.long
def test_a_release_is_not_named_for_what_a_dependency_did(serve, bisect):
    index = serve().companions()
    for version, day, line in [("1.0", 1, ""), ("1.1", 5, SETS_OFF)]:
        index.add("runtime", version, day, needs=["kernels"])
        index.add("kernels", version, day, line)
    result = bisect("1.0", "1.1")
    assert (*answer(result), result.exit_code) == ("inconclusive", "1.0", "1.1", (), 3)
    assert result.detail.endswith("the cause is among the other changes: kernels 1.0 to 1.1")
    assert bisect("1.0", "1.1", package="kernels", with_packages=["runtime"]).change == "broke"


@pytest.mark.long
@pytest.mark.parametrize("fault", ["404", "garbage"])
def test_what_a_failing_index_gave_does_not_stay_in_the_cache(serve, bisect, monkeypatch, fault):
    usual, extra = serve().companions(), serve()
    for version in ("1.0", "1.1", "1.2"):
        usual.add("runtime", version, needs=["kernels"])
    usual.add("kernels", "1.0", line=SETS_OFF)
    extra.add("kernels", "2.0")
    monkeypatch.setenv("UV_INDEX", extra.url)
    monkeypatch.setenv("UV_INDEX_STRATEGY", "unsafe-best-match")
    extra.faults = {"/": repeat(404)} if fault == "404" else {".whl": repeat("garbage")}
    assert bisect("1.0", "1.1").after is None
    extra.faults = {}
    result = bisect("1.0", "1.2")
    assert (result.change, {each.state for each in result.timeline}) == ("none", {"good"})


@pytest.fixture
def old_build(serve):
    """An index of ONNX Runtime 1.0, as `run --against` asks for it."""
    index = serve().companions()
    index.add("onnxruntime", "1.0")
    return index


@pytest.mark.parametrize("fault", [500, *long(404, "garbage")])
def test_a_failed_download_is_no_fact_about_a_python(old_build, fault):
    old_build.faults["numpy-1.0"] = repeat(fault)
    with pytest.raises(BackendError, match="numpy") as raised:
        release_of(BACKENDS["onnxruntime"], "1.0")
    assert ("with Python" in str(raised.value), opconform.list_cache()) == (False, [])
    old_build.faults = {}
    python, _ = release_of(BACKENDS["onnxruntime"], "1.0")
    [cached] = opconform.list_cache()
    assert (python, cached.python) == (f"{cached.folder}/bin/python", f"3.{sys.version_info[1]}")


@pytest.mark.long
def test_a_stalled_download_is_shown_given_up_and_stepped_over(serve, bisect, monkeypatch):
    index, steps = serve().runtime({"1.0": "", "1.1": "", "1.2": OFF}).companions(), []
    index.faults["runtime-1.1"] = repeat("hang")
    monkeypatch.setattr("opconform.releases.uv._PATIENCE", 6)
    result = bisect("1.0", "1.2", progress=steps.append)
    assert answer(result) == ("broke", "1.0", "1.2", ("1.1",))
    assert "the download of runtime 1.1 stalled" in result.timeline[1].detail
    assert any("Waiting for runtime 1.1" in line for line in steps)


def test_an_index_that_fails_is_not_said_to_lack_the_release(old_build):
    old_build.faults["/"] = repeat(503)
    with pytest.raises(UsageError, match=r"cannot reach the index .*503 Service"):
        release_of(BACKENDS["onnxruntime"], "1.0")
    old_build.faults["/"] = repeat(403)
    with pytest.raises(UsageError, match="403"):
        release_of(BACKENDS["onnxruntime"], "1.0")


@pytest.mark.long
@pytest.mark.parametrize(("module", "framework"), [("other", "onnxruntime"), ("ort", "acme")])
def test_the_framework_stays_unless_the_package_is_a_fork_of_it(serve, bisect, module, framework):
    index = serve().companions()
    index.add("onnxruntime", "1.0", module="ort")
    for version in ("1.0", "1.1"):
        index.add("acme", version, module=module)
    bisect("1.0", "1.1", package="acme", backend="onnxruntime")
    python = opconform.list_cache()[0].folder / "bin" / "python"
    done = subprocess.run([python, "-c", "import ort; print(ort.OF)"], capture_output=True)
    assert done.stdout.decode().split() == [framework]


def test_progress_is_watched_where_the_system_counts_no_written_bytes(monkeypatch):
    monkeypatch.delattr(psutil.Process, "io_counters")  # as on macOS
    written, seconds = _work(os.getpid())
    assert (written, seconds > 0) == (0, True)
