"""Reads and writes a baseline's two files: the one that people review, and its record."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from opconform.arguments.arrays import size_text
from opconform.errors import UsageError, explain
from opconform.formats.baseline.archive import archived, unarchived
from opconform.formats.baseline.compact import defects_text, with_words, without_words
from opconform.formats.baseline.model import Baseline
from opconform.formats.baseline.record_text import read_record, record_hash, record_text
from opconform.formats.baseline.text import CONFLICT, Reviewed, baseline_text, parse_baseline
from opconform.formats.writing import write_together
from opconform.spec.code import digest

# Of each file, also when unpacked. A finding takes about 1 kB.
MAX_BYTES = 512 * 2**20

_FOREIGN = "it is the record of another baseline, or was edited"
_AFTER_A_CONFLICT = (
    "Resolve it if only notes differ. Otherwise take the baseline and its record from one side, "
    "and give the other side's run to opconform baseline again"
)


class _Conflict(ValueError):
    """A merge has left its marks in a file."""


def record_path(baseline: Path, *, compact: bool = False) -> Path:
    """The file of a baseline's record: ``baseline.record.jsonl`` for ``baseline.toml``."""
    stem = re.sub(r"(?i)\.toml$", "", baseline.name)
    return baseline.with_name(f"{stem}.record.{'zip' if compact else 'jsonl'}")


def read_findings(path: Path) -> Baseline:
    """The findings of a baseline and the words on them. A plain one needs no record for that."""
    reviewed = _reviewed(path)
    return _with_archive(path, reviewed) if reviewed.baseline.compact else reviewed.baseline


def read_baseline(path: Path) -> Baseline:
    """A baseline with its record. Raises `UsageError` if a file is missing or does not fit."""
    return _with_record(path, _reviewed(path))


def read_for_update(path: Path, *, compact: bool | None = None) -> tuple[Baseline, Path | None]:
    """Read a baseline that is to be rewritten, ``compact`` or not, or in the form that it has.

    Also gives its record's file, if the other form leaves that unused. Either file of a plain one
    may be absent. Raises `UsageError` if a file that is no record lies where the new one will.
    """
    reviewed = _reviewed(path) if _holds_something(path) else Reviewed(Baseline())
    baseline, own = reviewed.baseline, record_path(path, compact=reviewed.baseline.compact)
    if reviewed.record and (baseline.compact or _holds_something(own)):
        baseline = _with_record(path, reviewed)
    compact = baseline.compact if compact is None else compact
    record = record_path(path, compact=compact)
    if _holds_something(record) and not (reviewed.record and record == own):
        with _reading(record, "", "Move it away"):
            read_record(_unarchived(record)[1] if compact else _text(record))
    return baseline, own if reviewed.record and own != record else None


def write_files(path: Path, baseline: Baseline) -> None:
    """Write a baseline and its record. Raises `UsageError` if they could not be read again."""
    record = record_text(baseline.series)
    listed = without_words(baseline) if baseline.compact else baseline
    findings = baseline_text(listed, record_hash(record))
    reviewed = defects_text(baseline, digest(findings)) if baseline.compact else findings
    if any(len(text.encode()) > MAX_BYTES for text in (record, findings, reviewed)):
        raise UsageError(
            f"{path}: it would be larger than the limit of {size_text(MAX_BYTES)}; keep a baseline "
            "for each backend"
        )
    stored = archived([findings, record]) if baseline.compact else record
    write_together({record_path(path, compact=baseline.compact): stored, path: reviewed})


def _reviewed(path: Path) -> Reviewed:
    with _reading(path, f"no such file; make it with: opconform baseline RUN --write {path}"):
        return parse_baseline(_text(path))


def _with_record(path: Path, reviewed: Reviewed) -> Baseline:
    if reviewed.baseline.compact:
        return _with_archive(path, reviewed)
    if not reviewed.record:
        return reviewed.baseline
    anew = f"run without --baseline, and then: opconform baseline RUN --write {path}"
    advice = f"Restore the one that was written with {path}. Or delete it, {anew}"
    missing = f"the record of {path} is missing. Restore it, or {anew}"
    with _reading(record := record_path(path), missing, advice):
        return _joined(reviewed, _text(record))


def _with_archive(path: Path, reviewed: Reviewed) -> Baseline:
    record, advice = record_path(path, compact=True), f"Restore the one written with {path}"
    with _reading(record, f"the record of {path} is missing. {advice}", advice):
        findings, cases = _unarchived(record)
        if digest(findings) != reviewed.record:
            raise ValueError(_FOREIGN)
        whole = _joined(parse_baseline(findings), cases)
    with _reading(path, ""):
        return with_words(whole, reviewed.words)


def _joined(reviewed: Reviewed, record: str) -> Baseline:
    series = read_record(record)
    if record_hash(record) != reviewed.record:
        raise ValueError(_FOREIGN)
    return replace(reviewed.baseline, record=series)


def _unarchived(path: Path) -> list[str]:
    return unarchived(_within_limit(path).read_bytes(), MAX_BYTES)


def _text(path: Path) -> str:
    content = _within_limit(path).read_text(encoding="utf-8-sig")
    if mark := CONFLICT.search(content):
        line = content.count("\n", 0, mark.start()) + 1
        raise _Conflict(f"line {line} is a merge-conflict mark")
    return content


def _within_limit(path: Path) -> Path:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"the file is larger than the limit of {size_text(MAX_BYTES)}")
    return path


def _holds_something(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


@contextmanager
def _reading(path: Path, missing: str, advice: str = "") -> Iterator[None]:
    """Turn whatever goes wrong into a `UsageError` that names the file."""
    try:
        yield
        return
    except FileNotFoundError:
        raise UsageError(f"{path}: {missing}") from None
    except OSError as error:
        problem = str(error.strerror)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = f"line {line} is not UTF-8 text; save the file as UTF-8"
    except tomllib.TOMLDecodeError as error:
        problem = f"not valid TOML, so it is damaged, truncated or no baseline: {error}"
    except _Conflict as error:
        problem, advice = str(error), _AFTER_A_CONFLICT
    except RecursionError:
        problem = "nested too deeply to be a baseline"
    except (ValueError, UsageError) as error:
        problem = explain(error)
    raise UsageError(f"{path}: {problem}" + (f". {advice}" if advice else ""))
