import json

import pytest

import opconform
from driving import SWITCHABLE, cli
from opconform import UsageError

pytestmark = pytest.mark.xdist_group("bisect")

OURS = ["--plugin", SWITCHABLE, "--package", "runtime"]


def answer(result):
    return result.change, result.before, result.after, result.untested


def test_it_names_a_break_and_the_dependency_that_changed_with_it(case):
    done = cli("bisect", case, "--from", "1.0", "--to", "1.5", "--json", *OURS)
    result = json.loads(done.stdout)
    assert done.returncode == 0
    assert [result[key] for key in ("change", "before", "after")] == ["broke", "1.2", "1.3"]
    assert result["untested"] == []
    assert result["boundaries"][0]["also_changed"] == ["numpy 1.0 to 2.0"]
    assert done.stderr.count("runtime 1.2: good") == done.stderr.count("runtime 1.3: bad") == 2


def test_it_names_a_fix(bisect):
    assert answer(bisect("1.4", "1.6")) == ("fixed", "1.5", "1.6", ())


@pytest.mark.long
def test_pre_releases_count_only_if_asked_for(bisect):
    assert answer(bisect("1.2", "1.3", pre=True)) == ("broke", "1.2", "1.3rc1", ())


@pytest.mark.long
def test_releases_that_cannot_be_installed_or_take_the_case_widen_the_answer(case):
    done = cli("bisect", case, "--from", "1.6", "--to", "1.9", *OURS)
    assert "broke after 1.6, by 1.9; 1.7, 1.8 could not be tested" in done.stdout
    assert "missing was not found" in done.stdout


@pytest.mark.long
def test_ends_that_agree_are_no_change_unless_one_is_untested(bisect):
    assert answer(bisect("1.0", "1.6")) == ("none", None, None, ())
    short = bisect("1.0", "1.7")
    assert (*answer(short), short.exit_code) == ("inconclusive", None, None, ("1.7",), 3)


@pytest.mark.long
def test_a_scan_shows_a_defect_that_comes_back(bisect):
    found = [(b.change, b.before, b.after) for b in bisect("1.2", "1.9", scan=True).boundaries]
    assert found == [("broke", "1.2", "1.3"), ("fixed", "1.5", "1.6"), ("broke", "1.6", "1.9")]


def test_a_scan_does_not_take_an_untested_release_for_a_difference(bisect, serve):
    serve().runtime({"1.0": "", "1.1": "foreign", "1.2": ""}).companions()
    result = bisect("1.0", "1.2", scan=True, backend="switchable@opset=18")
    assert answer(result) == ("none", None, None, ("1.1",))
    assert result.detail == "all releases tested from 1.0 to 1.2 are good"


@pytest.mark.long
def test_changed_compares_outputs_and_judges_none(bisect):
    result = bisect("1.4", "1.6", changed=True)
    assert answer(result) == ("changed", "1.5", "1.6", ())
    assert {each.state for each in result.timeline} == {"ran"}


def test_a_boundary_that_does_not_repeat_is_inconclusive(bisect, monkeypatch, tmp_path):
    (luck := tmp_path / "luck").write_text(".")
    monkeypatch.setenv("LUCK", str(luck))
    result = bisect("1.9", "2.1")
    assert result.change == "inconclusive"
    assert "2.0 was another when it was run again" in result.detail
    assert "no wheel for this platform" in result.timeline[-1].detail


@pytest.mark.long
def test_environments_are_cached_listed_and_cleared(bisect, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    steps = []
    assert bisect("1.2", "1.3", progress=steps.append).installed == 2
    assert "3 packages, up to 21 MB to download" in steps[1]
    first, second = opconform.list_cache()
    (second.folder / "environment.json").unlink()  # as an interrupted install leaves it
    (second.folder / "half-written").touch()
    assert bisect("1.2", "1.3").installed == 1
    assert not (second.folder / "half-written").exists()
    assert str(first.folder) in cli("cache", "list").stdout
    assert "2 environments removed" in cli("cache", "clear").stdout
    assert opconform.list_cache() == []


@pytest.mark.long
def test_a_pinned_companion_may_be_newer_than_the_release(bisect):
    [boundary] = bisect("1.2", "1.3", with_packages=["numpy==2.0"]).boundaries
    assert boundary.also_changed == ()


@pytest.mark.parametrize(
    ("ends", "options", "message"),
    [
        (("1.2.5", "1.5"), {}, "no release 1.2.5; nearest: 1.2 and 1.3$"),
        (("1.0", "latest"), {}, "--to takes a version, not 'latest'; the newest .* is 2.1"),
        (("1.5", "1.0"), {}, "the range is reversed"),
        (("1.5", "1.5.0"), {}, "a range needs two releases"),
        (("1.0", "1.5"), {"package": "other"}, "has no release of other"),
        (("1.0", "1.5"), {"package": "--target=/"}, "--package takes the name"),
        (("1.0", "1.5"), {"package": None}, "name the package"),
        (("1.0", "1.5"), {"with_packages": ["--no-deps"]}, "--with takes a requirement"),
        (("1.0", "1.5"), {"with_packages": ["Runtime<2"]}, "the package being bisected"),
        (("1.0", "1.5"), {"index_url": "-e ."}, "takes an address or a folder"),
    ],
)
def test_bad_usage_names_its_cause(bisect, ends, options, message):
    with pytest.raises(UsageError, match=message):
        bisect(*ends, **options)


def test_an_unreachable_index_is_named_without_its_password(bisect, closed_port):
    with pytest.raises(UsageError, match=r"^cannot reach the index http://127") as raised:
        bisect("1.0", "1.5", index_url=f"http://me:secret@127.0.0.1:{closed_port}/simple")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("backend", ["onnxruntime --target=/", "onnxruntime@opset=$(true)"])
def test_nothing_of_a_case_file_reaches_the_installer(case, tmp_path, backend):
    file = tmp_path / "case.json"
    file.write_text(json.dumps(json.loads(case.read_text()) | {"backend": backend}))
    with pytest.raises(UsageError, match=r"unknown backend|opset takes a number"):
        opconform.bisect(file, "1.0", "1.5")
