"""``run.sqlite``, the database of a run. Each unit is committed as it comes, on its own."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from opconform.errors import StorageError, UsageError, explain, newer_format
from opconform.formats.casefile import CaseFile
from opconform.formats.run.format_1 import scrub_as_read
from opconform.formats.run.header import Header
from opconform.model.counts import Counts
from opconform.model.finding import Cell, Finding
from opconform.model.plan import Unit
from opconform.model.provenance import Machine
from opconform.model.results import BackendResult, Evidence, HarnessError, Profile, widest
from opconform.model.series import Series, united
from opconform.model.traits import Traits

FILE = "run.sqlite"
FORMAT = 2

_APPLICATION = int.from_bytes(b"opcf")
_PATIENCE = 600  # seconds: pytest's processes take turns at writing
_RESULTS = ("tally", "finding", "harness_error", "stale_witness", "series")

# All that format 1 lacks.
_SERIES_TABLE = """
CREATE {} TABLE series (op TEXT, start INTEGER, backend TEXT, json TEXT,
    PRIMARY KEY (op, start, backend));
"""
# A unit is done once it has a machine.
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE header (json TEXT NOT NULL);
CREATE TABLE unit (op TEXT, start INTEGER, stop INTEGER, machine TEXT, PRIMARY KEY (op, start));
CREATE TABLE tally (
    op TEXT, start INTEGER, backend TEXT, dtype TEXT, json TEXT,
    PRIMARY KEY (op, start, backend, dtype));
CREATE TABLE finding (
    op TEXT, start INTEGER, id TEXT, status TEXT, cases INTEGER, size INTEGER,
    json TEXT, case_json TEXT, reproducer TEXT, PRIMARY KEY (op, start, id));
CREATE TABLE harness_error (op TEXT, start INTEGER, backend TEXT, message TEXT, cases INTEGER);
CREATE TABLE stale_witness (op TEXT, start INTEGER, id TEXT, reason TEXT);
{_SERIES_TABLE.format("")}
"""

# Of a finding's cases that failed again in a fresh worker, the smallest stands for it, unless one
# shows a regression.
_FINDINGS = """
SELECT json_set(json, '$.cases', total, '$.unstable', unstable), case_json, reproducer, size,
    traits
FROM finding JOIN (
    SELECT op, start, id, SUM(cases) OVER (PARTITION BY id) AS total,
        MAX(json_extract(json, '$.unstable') IS 1) OVER (PARTITION BY id) AS unstable,
        json_group_array(json_extract(json, '$.traits')) OVER (PARTITION BY id) AS traits,
        ROW_NUMBER() OVER (PARTITION BY id
            ORDER BY status = 'fixed', status = 'flaky', status != 'regressed', size, start
        ) AS place
    FROM finding {where}) USING (op, start, id)
WHERE place = 1
"""

_HEADER, _FINDING = TypeAdapter(Header), TypeAdapter(Finding)
_MACHINE, _COUNTS = TypeAdapter(Machine), TypeAdapter(Counts)
_PROFILE, _SERIES = TypeAdapter(Profile), TypeAdapter(list[Series])
_TRAITS = TypeAdapter(list[Traits | None])


@dataclass(frozen=True)
class Contents:
    """A run's whole database, with its units summed. ``stale`` is that of `BackendResult`."""

    header: Header
    done: frozenset[Unit]
    finished: bool
    machines: tuple[Machine, ...]
    counts: dict[Cell, Counts]
    profiles: dict[Cell, Profile]
    evidence: tuple[Evidence, ...]
    harness_errors: tuple[HarnessError, ...]
    stale: dict[str, str]
    series: tuple[Series, ...]


def has_record(folder: Path) -> bool:
    """Whether a run has begun there. One that was killed at once leaves an empty database."""
    if not (folder / FILE).is_file():
        return False
    with RunDatabase(folder) as record, record.reading() as database:
        return bool(database.execute("PRAGMA page_count").fetchone()[0])


def read_run(folder: Path) -> Contents:
    with RunDatabase.open(folder) as record:
        return record.contents()


class RunDatabase:
    """An open ``run.sqlite``. A format-1 file is read through views, and is left as it is."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / FILE
        try:
            self._database = sqlite3.connect(self._path, _PATIENCE)
        except sqlite3.Error as error:
            raise StorageError(f"cannot open {self._path}: {error}") from None
        self._database.execute("PRAGMA trusted_schema = OFF")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    @classmethod
    def create(cls, folder: Path, header: Header, units: Sequence[Unit]) -> Self:
        record = cls(folder)
        with record._writing() as database:
            database.executescript("BEGIN;" + _SCHEMA)
            database.execute("INSERT INTO header VALUES (?)", [_HEADER.dump_json(header).decode()])
            database.executemany("INSERT INTO unit VALUES (?, ?, ?, NULL)", map(astuple, units))
        return record

    @classmethod
    def open(cls, folder: Path) -> Self:
        folder = folder.parent if folder.name == FILE and folder.is_file() else folder
        if not (folder / FILE).is_file():
            problem = f"it holds no {FILE}" if folder.exists() else "there is no such folder"
            raise UsageError(f"{folder} is not a run folder: {problem}")
        record = cls(folder)
        try:
            record._check()
        except UsageError:
            record._database.close()
            raise
        return record

    def _check(self) -> None:
        with self.reading() as database:
            pages, application, stated = (
                database.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "application_id", "user_version")
            )
            if not pages:
                raise UsageError(f"{self._path} is empty: it was truncated, or its run never began")
            if application != _APPLICATION:
                raise UsageError(f"{self._path} is another program's database, and not a run")
            if stated not in (1, FORMAT):
                raise UsageError(f"{self._path}: {newer_format(stated, FORMAT)}")
            # SQLite reads the missing end of a last page as zeros.
            if self._path.stat().st_size % database.execute("PRAGMA page_size").fetchone()[0]:
                raise ValueError("its last page is cut short")
            if (problem := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise ValueError(problem)
            if stated == 1:  # the file is left as it is
                database.execute(_SERIES_TABLE.format("TEMPORARY"))
                scrub_as_read(database)
            self.format: int = stated

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """The connection, in one transaction, for the run may still be going."""
        try:
            with self._database as database:
                database.execute("BEGIN")
                yield database
        except (sqlite3.Error, ValueError, TypeError) as error:
            foreign = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_NOTADB
            what = "is not a run" if foreign else "is truncated or damaged"
            raise UsageError(f"{self._path} {what}: {explain(error)}") from None

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._database as database:
                yield database
        except sqlite3.OperationalError as error:
            raise StorageError(f"cannot write {self._path}: {error}") from None

    def header(self) -> Header:
        with self.reading() as database:
            return _header(database)

    def revise(self, header: Header) -> None:
        with self._writing() as database:
            database.execute("UPDATE header SET json = ?", [_HEADER.dump_json(header).decode()])

    def units(self, *, done: bool = False, sound: bool = False) -> list[Unit]:
        """List the units: all, those that are ``done``, or the done with no harness error."""
        tests = "machine IS NOT NULL" if done or sound else "1"
        if sound:
            tests += " AND (op, start) NOT IN (SELECT op, start FROM harness_error)"
        with self.reading() as database:
            rows = database.execute(f"SELECT op, start, stop FROM unit WHERE {tests} ORDER BY 1, 2")
            return [Unit(*row) for row in rows]

    def add(self, unit: Unit, results: Sequence[BackendResult], machine: Machine) -> None:
        rows: dict[str, list[tuple[object, ...]]] = {table: [] for table in _RESULTS}
        for result in results:
            backend = result.backend
            for dtype, counts in result.by_dtype.items():
                profile = {"profile": result.profiles[dtype]} if dtype in result.profiles else {}
                rows["tally"].append((backend, dtype, json.dumps(vars(counts) | profile)))
            rows["harness_error"] += [(backend, *error) for error in result.errors.items()]
            rows["stale_witness"] += result.stale.items()
            rows["series"].append((backend, _SERIES.dump_json(result.series).decode()))
            for each in result.evidence:
                found = each.finding
                texts = (_FINDING.dump_json(found).decode(), each.case_json, each.reproducer)
                rows["finding"].append((found.id, found.status, found.cases, each.size, *texts))
        self._put(unit, rows, _MACHINE.dump_json(machine).decode())

    def copy(self, unit: Unit, source: "RunDatabase") -> None:
        with source.reading() as database:
            where, key = "WHERE op = ? AND start = ?", (unit.op, unit.start)
            rows = {
                table: [row[2:] for row in database.execute(f"SELECT * FROM {table} {where}", key)]
                for table in _RESULTS
            }
            [machine] = database.execute(f"SELECT machine FROM unit {where}", key).fetchone()
        self._put(unit, rows, machine)

    def _put(self, unit: Unit, rows: dict[str, list[tuple[object, ...]]], machine: str) -> None:
        where, key = "WHERE op = ? AND start = ?", (unit.op, unit.start)
        with self._writing() as database:
            database.execute(f"UPDATE unit SET machine = ? {where}", (machine, *key))
            for table, values in rows.items():
                database.execute(f"DELETE FROM {table} {where}", key)
                for row in values:
                    marks = ", ?" * len(row)
                    database.execute(f"INSERT INTO {table} VALUES (?, ?{marks})", (*key, *row))

    def contents(self, op: str | None = None, header: Header | None = None) -> Contents:
        """Read the run's results, or only those of ``op``. A ``header`` saves reading it again."""
        where = "WHERE op = ?1" if op else "WHERE ?1 IS NULL"
        with self.reading() as database:

            def select(columns: str, table: str, rest: str = "") -> sqlite3.Cursor:
                return database.execute(f"SELECT {columns} FROM {table} {where} {rest}", [op])

            header, units = header or _header(database), select("*", "unit").fetchall()
            counts, profiles = dict[Cell, Counts](), dict[Cell, Profile]()
            columns = "backend, op, dtype, json, json_extract(json, '$.profile')"
            for *names, text, profile in select(columns, "tally", "ORDER BY 1, 2, 3"):
                cell, more = tuple(names), _COUNTS.validate_json(text)
                counts[cell] = counts[cell] + more if cell in counts else more
                if profile:
                    profiles[cell] = widest(profiles.get(cell), _PROFILE.validate_json(profile))
            machines = map(_MACHINE.validate_json, sorted({row[3] for row in units} - {None}))
            found = database.execute(_FINDINGS.format(where=where), [op])
            lists = "json_group_array(DISTINCT backend), json_group_array(DISTINCT op)"
            errors = select(f"message, {lists}, SUM(cases)", "harness_error", "GROUP BY 1")
            return Contents(
                header=header,
                done=frozenset(Unit(*row[:3]) for row in units if row[3]),
                finished=all(row[3] for row in units),
                machines=tuple(machines) or header.provenance.machines,
                counts=counts,
                profiles=profiles,
                evidence=tuple(_evidence(*row) for row in found),
                harness_errors=tuple(_harness_error(*row) for row in sorted(errors)),
                stale=dict(select("id, reason", "stale_witness")),
                series=_series(select("json", "series", "ORDER BY op, start, backend")),
            )

    def series(self, backend: str) -> tuple[Series, ...]:
        with self.reading() as database:
            query = "SELECT json FROM series WHERE backend = ? ORDER BY op, start"
            return _series(database.execute(query, [backend]))


def _series(rows: Iterable[tuple[str]]) -> tuple[Series, ...]:
    return united(each for [text] in rows for each in _SERIES.validate_json(text))


def _header(database: sqlite3.Connection) -> Header:
    [text] = database.execute("SELECT json FROM header").fetchone()
    return _HEADER.validate_json(text)


def _evidence(finding: str, case_json: str, reproducer: str, size: int, traits: str) -> Evidence:
    CaseFile.model_validate_json(case_json)  # so that damage is reported here, with the file
    found = _FINDING.validate_json(finding)
    of_units = list(filter(None, _TRAITS.validate_json(traits)))
    if len(of_units) > 1:
        found = replace(found, traits=found.traits.with_those_of(of_units))
    return Evidence(found, case_json, reproducer, size)


def _harness_error(message: str, backends: str, ops: str, cases: int) -> HarnessError:
    on, of = (tuple(sorted(json.loads(text))) for text in (backends, ops))
    return HarnessError(message=message, backends=on, ops=of, cases=cases)
