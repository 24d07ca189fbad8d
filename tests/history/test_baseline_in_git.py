"""What git's line ends and merges make of a baseline and its record."""

import os
import shutil
import subprocess
import zipfile
from dataclasses import replace

import pytest

from driving import ROOT
from opconform import UsageError
from opconform.formats.baseline.archive import MEMBERS
from opconform.formats.baseline.files import read_baseline, record_path, write_files

STORED = ROOT / "tests" / "stored" / "format-2"


@pytest.fixture
def git(tmp_path):
    settings = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    alone = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "GIT_CONFIG_NOSYSTEM": "1"}

    def run(words):
        command = ["git", *settings, *words.split()]
        return subprocess.run(command, cwd=tmp_path, env=alone, capture_output=True, check=False)

    return run


@pytest.fixture(params=["plain", "compact"])
def committed(request, git, tmp_path):
    shutil.copytree(STORED / request.param, tmp_path, dirs_exist_ok=True)
    for words in ("init -b ours", "config core.autocrlf true", "add .", "commit -m first"):
        git(words).check_returncode()
    return tmp_path / "baseline.toml"


def test_a_checkout_with_crlf_reads_the_same(git, committed):
    clean = read_baseline(committed)
    for file in (committed, record_path(committed, compact=clean.compact)):
        file.unlink()
    git("checkout .").check_returncode()
    assert b"\r\n" in committed.read_bytes()
    assert read_baseline(committed) == clean


def test_a_merge_of_two_runs_is_refused_until_both_files_are_of_one_side(git, committed):
    clean = read_baseline(committed)
    record = record_path(committed, compact=clean.compact).name
    git("branch theirs").check_returncode()
    for side in ("theirs", "ours"):
        git(f"checkout {side}").check_returncode()
        series = {
            op: tuple(replace(each, build=side) for each in of_op)
            for op, of_op in clean.record.items()
        }
        write_files(committed, replace(clean, record=series))
        git(f"commit -am {side}").check_returncode()
    assert git("merge theirs").returncode == 1
    advice = r"line \d+ is a merge-conflict mark.*its record from one side"
    with pytest.raises(UsageError, match=rf"baseline\.toml: {advice}"):
        read_baseline(committed)
    git("checkout --theirs baseline.toml").check_returncode()
    # Git leaves our archive in place, with no marks.
    cause = "the record of another baseline" if clean.compact else advice
    with pytest.raises(UsageError, match=f"{record}: .*{cause}"):
        read_baseline(committed)
    git(f"checkout --theirs {record}").check_returncode()
    assert {each.build for each in read_baseline(committed).series} == {"theirs"}


def test_an_archive_that_was_packed_again_on_windows_reads_the_same(tmp_path):
    shutil.copytree(STORED / "compact", tmp_path, dirs_exist_ok=True)
    baseline, packed = tmp_path / "baseline.toml", tmp_path / "baseline.record.zip"
    clean = read_baseline(baseline)
    with zipfile.ZipFile(packed) as archive:
        members = {name: archive.read(name) for name in MEMBERS}
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
    assert read_baseline(baseline) == clean
