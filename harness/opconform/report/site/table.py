"""The support table for machines: as JSON with its schema, as CSV, and as a DataFrame."""

import json
from collections.abc import Iterator, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ConfigDict

from opconform.model.counts import Counts
from opconform.report.site.survey import OpSurvey, Survey
from opconform.report.support import Support
from opconform.report.tables import as_csv

if TYPE_CHECKING:
    import pandas as pd


class _Record(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class SupportCell(_Record):
    """One backend, op and dtype. The five outcomes sum to `cases`."""

    backend: str
    version: str
    """Empty if the backend was not run on it."""
    op: str
    dtype: str
    verdict: Support
    cases: int
    passed: int
    failed: int
    unsupported: int
    skipped: int
    inconclusive: int
    triggers: str
    """Those of the findings on results, with a space between them."""
    findings: int
    """The findings on results, of which the verdict is made."""
    inference_findings: int
    """The findings on inferred shapes and types, which are no part of the verdict."""


class SupportRun(_Record):
    started: str
    command: str
    opconform: str
    cpus: list[str]
    incomplete: list[str]
    """Why the run does not show all that it was asked to."""


class SupportFile(_Record):
    """The support.json of an opconform report. More keys and more verdicts may come."""

    format: Literal[1]
    runs: list[SupportRun]
    cells: list[SupportCell]


_OUTCOMES = ("cases", "passed", "failed", "unsupported", "skipped", "inconclusive")


def cells_of(found: OpSurvey) -> Iterator[SupportCell]:
    for backend, row in found.rows.items():
        for dtype in found.dtypes:
            cell = row.cells.get(dtype)
            counts, findings = (cell.counts, cell.findings) if cell else (Counts(), ())
            wrong = [each for each in findings if not each.of_inference]
            yield SupportCell(
                backend=backend,
                version=cell.source.version(backend) if cell else "",
                op=found.op,
                dtype=dtype,
                verdict=cell.verdict if cell else Support.UNTESTED,
                triggers=" ".join(sorted({each.trigger for each in wrong})),
                findings=len(wrong),
                inference_findings=len(findings) - len(wrong),
                **{name: getattr(counts, name) for name in _OUTCOMES},
            )


def machine_files(survey: Survey, cells: list[SupportCell]) -> dict[str, str]:
    runs = [
        SupportRun(
            started=each.provenance.started,
            command=each.provenance.command,
            opconform=each.provenance.software.opconform,
            cpus=sorted({machine.cpu for machine in each.provenance.machines}),
            incomplete=list(each.incomplete),
        )
        for each in survey.sources
    ]
    rows = (list(vars(cell).values()) for cell in cells)
    return {
        "support.csv": as_csv(list(SupportCell.model_fields), rows),
        "support.schema.json": json.dumps(SupportFile.model_json_schema(), indent=1) + "\n",
        "support.json": SupportFile(format=1, runs=runs, cells=cells).model_dump_json() + "\n",
    }


def support_table(runs: Sequence[str | PathLike[str]]) -> "pd.DataFrame":
    """A row for each backend, op and dtype, with the columns of a report's ``support.csv``."""
    import pandas as pd  # noqa: PLC0415 (slow to import)

    cells = (cell for found in Survey(runs).ops() for cell in cells_of(found))
    rows = [cell.model_dump(mode="json") for cell in cells]
    return pd.DataFrame(rows, columns=list(SupportCell.model_fields))
