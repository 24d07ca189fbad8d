"""``run.sqlite``. Each unit is committed as it comes, and kept apart from the others."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from opconform.errors import UsageError
from opconform.findings.evidence import Evidence
from opconform.findings.finding import Finding
from opconform.findings.tally import COUNTS, Counts, Tally
from opconform.generate.plan import Plan, Unit
from opconform.store.result import HarnessError, RunResult
from opconform.vocabulary import Kind, Status

FILE = "run.sqlite"
FORMAT = 1

_SCHEMA = f"""
PRAGMA user_version = {FORMAT};
CREATE TABLE about (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE unit (op TEXT, start INTEGER, stop INTEGER, done INTEGER, PRIMARY KEY (op, start));
CREATE TABLE tally (
    op TEXT, start INTEGER, backend TEXT, dtype TEXT, {", ".join(f"{n} INTEGER" for n in COUNTS)},
    PRIMARY KEY (op, start, backend, dtype));
CREATE TABLE finding (
    op TEXT, start INTEGER, id TEXT, status TEXT, cases INTEGER, size INTEGER,
    json TEXT, case_json TEXT, reproducer TEXT, PRIMARY KEY (id, start));
CREATE TABLE harness_error (op TEXT, start INTEGER, backend TEXT, message TEXT, cases INTEGER);
"""

# Of a finding's cases, the smallest one that failed again in a fresh worker stands for it.
_FINDINGS = """
SELECT json, total, case_json, reproducer, size FROM finding JOIN (
    SELECT id, start, SUM(cases) OVER (PARTITION BY id) AS total,
           ROW_NUMBER() OVER (PARTITION BY id ORDER BY status = 'flaky', size, start) AS place
    FROM finding) USING (id, start)
WHERE place = 1
"""


def require_empty(folder: Path) -> None:
    try:
        if folder.exists() and any(folder.iterdir()):
            raise UsageError(
                f"{folder} is not empty, and a run never overwrites; name another --out"
            )
    except OSError as error:
        raise UsageError(f"{folder} cannot be the run folder: {error.strerror}") from None


class Record:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._database = sqlite3.connect(folder / FILE)

    @classmethod
    def create(
        cls,
        folder: Path,
        plan: Plan,
        units: Sequence[Unit],
        versions: Mapping[str, str],
        summaries: Mapping[str, str],
    ) -> Self:
        require_empty(folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / FILE).touch(exist_ok=False)  # of two runs that race here, one wins
        except OSError as error:
            raise UsageError(f"{folder} cannot be the run folder: {error.strerror}") from None
        record = cls(folder)
        about = {
            "plan": asdict(plan),
            "opconform": version("opconform"),
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
            "versions": {name: versions.get(name) for name in plan.backends},
            "summaries": summaries,
        }
        with record._database as database:
            database.executescript("BEGIN;" + _SCHEMA)
            database.executemany(
                "INSERT INTO about VALUES (?, ?)", ((k, json.dumps(v)) for k, v in about.items())
            )
            database.executemany("INSERT INTO unit VALUES (?, ?, ?, 0)", map(astuple, units))
        return record

    def add(self, unit: Unit, tallies: Sequence[Tally]) -> None:
        def insert(table: str, *values: object) -> None:
            row = (unit.op, unit.start, *values)
            database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)

        with self._database as database:
            database.execute(
                "UPDATE unit SET done = 1 WHERE op = ? AND start = ?", (unit.op, unit.start)
            )
            for tally in tallies:
                for dtype, counts in tally.by_dtype.items():
                    insert("tally", tally.backend, dtype, *astuple(counts))
                for message, cases in tally.errors.items():
                    insert("harness_error", tally.backend, message, cases)
                for each in tally.evidence:
                    found = each.finding
                    fields = (
                        found.id,
                        found.status,
                        found.cases,
                        each.size,
                        json.dumps(asdict(found)),
                    )
                    insert("finding", *fields, each.case_json, each.reproducer)

    def about(self) -> dict[str, Any]:
        return {
            key: json.loads(text) for key, text in self._database.execute("SELECT * FROM about")
        }

    def evidence(self) -> Iterator[Evidence]:
        for text, cases, case_json, reproducer, size in self._database.execute(_FINDINGS):
            fields = json.loads(text)
            fields.update(
                cases=cases,
                kind=Kind(fields["kind"]),
                status=Status(fields["status"]),
                agreeing=tuple(fields["agreeing"]),
                passing=tuple(fields["passing"]),
            )
            yield Evidence(Finding(**fields), case_json, reproducer, size)

    def result(self) -> RunResult:
        query = self._database.execute
        sums = ", ".join(f"SUM({name})" for name in COUNTS)
        tallies = query(
            f"SELECT backend, op, dtype, {sums} FROM tally GROUP BY 1, 2, 3 ORDER BY 1, 2, 3"
        )
        errors = query(
            "SELECT message, json_group_array(DISTINCT backend), json_group_array(DISTINCT op), "
            "SUM(cases) FROM harness_error GROUP BY 1 ORDER BY 1"
        )
        return RunResult(
            folder=self.folder,
            versions=self.about()["versions"],
            counts={row[:3]: Counts(**dict(zip(COUNTS, row[3:], strict=True))) for row in tallies},
            findings=tuple(sorted((each.finding for each in self.evidence()), key=_gravest_first)),
            harness_errors=tuple(
                HarnessError(
                    message=message,
                    backends=tuple(sorted(json.loads(backends))),
                    ops=tuple(sorted(json.loads(ops))),
                    cases=cases,
                )
                for message, backends, ops, cases in errors
            ),
            finished=not query("SELECT 1 FROM unit WHERE NOT done").fetchone(),
        )

    def close(self) -> None:
        self._database.close()


def _gravest_first(finding: Finding) -> tuple[object, ...]:
    place = (finding.op, finding.backend, finding.trigger, finding.symptom, finding.dtype)
    return (list(Kind).index(finding.kind), *place)
