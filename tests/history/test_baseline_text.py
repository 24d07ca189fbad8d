import base64
import os
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from opconform import UsageError
from opconform.formats.baseline.files import read_baseline, write_files
from opconform.formats.baseline.model import Baseline, witness_of
from opconform.formats.tensors import encode


def test_a_baseline_edited_on_windows_reads_the_same(baseline):
    clean, text = read_baseline(baseline), baseline.read_text()
    text = re.sub(r"(?m)^(note|dtype|kind|format) ", lambda key: key[0].title(), text)
    text = text.replace('"value"', '"Value"').replace("[[finding]]", "\n# mine\n[[finding]]  ")
    baseline.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").rstrip().encode())
    assert read_baseline(baseline) == clean


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('note = ""', "<<<<<<< HEAD\n=======\n>>>>>>> other", "line 22 is a merge-conflict mark"),
        ("format = 2", "format = 3\nmore = 1", "format 3, which a newer release wrote"),
        ("format = 2", "", "not a baseline"),
        ("record =", "# record =", "the line that names its record is missing"),
        ('note = ""', 'unstable = "yes"', "unstable: Input should be a valid boolean"),
        ("[end]", "", "truncated"),
        ("[end]", '[end]\nnote = "lost"', "nothing may follow"),
        ("note =", "notes =", "did you mean 'note'?"),
        ('note = ""', 'note = ""\nNote = "again"', "repeated"),
        ('note = ""', "note = true", "note: Input should be a valid string"),
        ('note = ""', "note = no quotes", "line 22"),
        ('trigger = "nan"', 'trigger = "plain"', "the id is not that of"),
        ("float32 float64", "float32 flaot64", "supported: switchable: maximum: unknown dtype"),
        ('"data": "', '"data": "A', "the witness is damaged"),
        ('{"arguments"', '{"op": "tile", "arguments"', "the witness is damaged"),
        ("format = 2", "format = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_broken_baseline_is_refused_with_the_cause(baseline, old, new, cause):
    baseline.write_text(baseline.read_text().replace(old, new, 1))
    with pytest.raises(UsageError, match=re.escape(cause)):
        read_baseline(baseline)


def test_a_baseline_cut_short_anywhere_is_refused(baseline):
    text = baseline.read_text().rstrip()
    for length in range(0, len(text), 7):
        baseline.write_text(text[:length])
        with pytest.raises(UsageError, match=r"truncated|not a baseline"):
            read_baseline(baseline)


def test_a_finding_that_a_merge_has_doubled_is_refused(baseline):
    entries = read_baseline(baseline).entries
    write_files(baseline, Baseline(entries + entries[:1]))
    with pytest.raises(UsageError, match=f"{entries[0].finding.id}: it is in the file twice"):
        read_baseline(baseline)


def test_a_file_past_the_limit_is_refused(baseline):
    os.truncate(baseline, 512 * 2**20 + 1)
    with pytest.raises(UsageError, match="larger than the limit of 512 MiB"):
        read_baseline(baseline)


def test_another_encoding_is_refused(baseline):
    baseline.write_bytes(baseline.read_text().replace('note = ""', 'note = "é"').encode("cp1252"))
    with pytest.raises(UsageError, match="line 22 is not UTF-8"):
        read_baseline(baseline)


@settings(max_examples=60, derandomize=True, suppress_health_check=list(HealthCheck), deadline=None)
@given(st.text() | st.sampled_from(["\n<<<<<<< a\n", '"""\n[end]', "a\r\nb", "'"]))
def test_any_words_survive_writing(baseline, words):
    entry = read_baseline(baseline).entries[0]
    entry = replace(entry, finding=replace(entry.finding, detail=words, note=words, issue=words))
    write_files(baseline, Baseline((entry,)))
    assert read_baseline(baseline).entries == (entry,)


def test_a_large_witness_is_packed_and_cannot_unpack_to_more_than_its_shape(baseline):
    entry = read_baseline(baseline).entries[0]
    x = np.ones(70_000, np.float32)
    record = entry.case_file().model_copy(update={"arguments": {"x": encode(x), "y": encode(x)}})
    entry = replace(entry, witness=witness_of(record.text()))
    assert len(entry.witness) < 2000
    assert (entry.case_file().case().arguments["y"] == x).all()
    bomb = base64.b64encode(zlib.compress(bytes(10**7))).decode()
    swollen = re.sub(r'(?<="zlib": ")[^"]*', bomb, entry.witness)
    write_files(baseline, Baseline((replace(entry, witness=swollen),)))
    with pytest.raises(UsageError, match="does not hold the 280000 bytes"):
        read_baseline(baseline)
