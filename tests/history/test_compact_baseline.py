"""A compact baseline: it gates as a plain one does, and loses none of its words."""

import re
import shutil
import struct
import tracemalloc
import zipfile
from dataclasses import replace

import pytest

import opconform
from driving import cli
from opconform.formats.baseline import files
from opconform.formats.baseline.archive import MEMBERS
from opconform.formats.baseline.files import read_baseline, record_path, write_files
from opconform.formats.baseline.model import Baseline

KNOWN = "Max:loses_nan"


@pytest.fixture
def compact(first, tmp_path):
    opconform.write_baseline(first.folder, tmp_path / "compact.toml", compact=True)
    return tmp_path / "compact.toml"


def archive_of(baseline):
    return record_path(baseline, compact=True)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_it_holds_all_that_a_plain_one_does_in_a_table_for_each_defect(baseline, compact):
    assert replace(read_baseline(compact), compact=False) == read_baseline(baseline)
    assert (compact.read_text().count("[["), baseline.read_text().count("[[")) == (1, 2)


def test_it_stays_compact_and_the_same_until_that_is_undone(first, baseline, compact):
    written = compact.read_bytes(), archive_of(compact).read_bytes()
    assert cli("baseline", first.folder, "--write", compact).returncode == 0
    assert (compact.read_bytes(), archive_of(compact).read_bytes()) == written
    assert cli("baseline", first.folder, "--write", compact, "--no-compact").returncode == 0
    assert (compact.read_text(), archive_of(compact).exists()) == (baseline.read_text(), False)


def test_it_passes_a_quiet_night_with_its_notes_and_fails_a_worse_one(faulty_run, compact):
    edit(compact, 'note = ""', 'note = "Ours."')
    quiet = faulty_run(KNOWN, baseline=compact)
    assert (quiet.exit_code, {each.note for each in quiet.findings}) == (0, {"Ours."})
    assert faulty_run(f"{KNOWN} Max:is_off_when_long", baseline=compact).exit_code == 1


def test_the_findings_of_a_deleted_defect_are_unknown_again(compact):
    compact.write_text(re.sub(r"(?s)\[\[defect]].*(?=\[end])", "", compact.read_text()))
    assert read_baseline(compact).entries == ()


def test_unlike_words_on_the_findings_of_one_defect_are_all_kept(first, baseline):
    known = read_baseline(baseline)
    entries = tuple(
        replace(each, finding=replace(each.finding, issue=f"link {n}", note=f"note {n}"))
        for n, each in enumerate(known.entries)
    )
    write_files(baseline, replace(known, entries=entries))
    opconform.write_baseline(first.folder, baseline, compact=True)
    kept = read_baseline(baseline).findings[0]
    assert (kept.issue, kept.note) == ("link 0", "note 0\nnote 1\nlink 1")
    assert not record_path(baseline).exists()


def test_one_that_was_saved_on_windows_in_capitals_reads_the_same(compact):
    clean = read_baseline(compact)
    text = re.sub(r"(?m)^\w+(?= =)|\[\[defect]]", lambda key: key[0].upper(), compact.read_text())
    compact.write_bytes(b"\xef\xbb\xbf" + text.encode().replace(b"\n", b"\r\n\r\n"))
    assert read_baseline(compact) == clean


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('id = "d', 'id = "dd', "its record has no defect dd"),
        ("compact = true", "", "a plain one has none"),
        ('record = "', 'record = "0', "the record of another baseline"),
        ("note =", "nots =", "note"),
    ],
)
def test_an_edit_that_would_lose_something_is_refused(first, compact, old, new, cause):
    edit(compact, old, new)
    edited = compact.read_text()
    with pytest.raises(opconform.UsageError, match=cause):
        opconform.write_baseline(first.folder, compact)
    assert compact.read_text() == edited


def test_an_archive_that_is_damaged_anywhere_is_refused_or_reads_the_same(compact):
    clean, content = read_baseline(compact), archive_of(compact).read_bytes()
    cut = [content[:length] for length in range(0, len(content), 37)]
    flipped = [content[:n] + bytes([b ^ 255]) + content[n + 1 :] for n, b in enumerate(content)]
    refused = 0
    for damaged in cut + flipped:
        archive_of(compact).write_bytes(damaged)
        try:
            assert read_baseline(compact) == clean  # as after a change of the date
        except opconform.UsageError:
            refused += 1
    assert refused > 0.8 * len(cut + flipped)


def state_size(archive, size):
    """Put another size for the first member into an archive's directory."""
    content = bytearray(archive.read_bytes())
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, size)
    archive.write_bytes(content)


def test_an_archive_that_states_a_size_past_the_limit_is_refused(compact):
    state_size(archive_of(compact), 512 * 2**20 + 1)
    with pytest.raises(opconform.UsageError, match="larger than the limit of 512 MiB"):
        read_baseline(compact)


def test_an_archive_that_understates_its_size_is_refused_without_being_unpacked(compact):
    size = 2**25
    with zipfile.ZipFile(archive_of(compact), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in zip(MEMBERS, (bytes(size), b""), strict=True):
            archive.writestr(name, content)
    state_size(archive_of(compact), 100)
    tracemalloc.start()
    try:
        with pytest.raises(opconform.UsageError, match="it is damaged"):
            read_baseline(compact)
        assert tracemalloc.get_traced_memory()[1] < size / 4
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("form", [False, True])
def test_a_baseline_past_the_limit_is_not_written(first, tmp_path, monkeypatch, form):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(opconform.UsageError, match="would be larger than the limit"):
        opconform.write_baseline(first.folder, tmp_path / "baseline.toml", compact=form)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("form", [False, True])
def test_a_change_of_form_removes_even_an_empty_record(first, tmp_path, form):
    write_files(baseline := tmp_path / "baseline.toml", Baseline(compact=not form))
    update = opconform.write_baseline(first.folder, baseline, compact=form)
    assert set(tmp_path.iterdir()) == {baseline, update.record}


def test_a_file_that_is_not_its_record_outlives_a_change_of_form(first, tmp_path):
    (other := tmp_path / "baseline.record.jsonl").write_text("mine")
    opconform.write_baseline(first.folder, tmp_path / "baseline.toml", compact=True)
    assert other.read_text() == "mine"


def test_an_archive_that_is_missing_is_refused(first, compact):
    archive_of(compact).unlink()
    with pytest.raises(opconform.UsageError, match="is missing"):
        opconform.write_baseline(first.folder, compact)


def test_another_file_with_the_archives_name_is_not_overwritten(first, baseline):
    shutil.copy(baseline, archive_of(baseline))
    with pytest.raises(opconform.UsageError, match="Move it away"):
        opconform.write_baseline(first.folder, baseline, compact=True)
    assert archive_of(baseline).read_bytes() == baseline.read_bytes()
