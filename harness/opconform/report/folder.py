"""Writes every file of a run folder."""

from opconform.report import tables
from opconform.report.pages import render_html, render_markdown
from opconform.store.record import Record


def write_reports(record: Record) -> None:
    result, folder = record.result(), record.folder
    evidence = {each.finding.id: each for each in record.evidence()}
    (folder / "findings").mkdir(exist_ok=True)
    texts = {
        "summary.csv": tables.summary_csv(result),
        "findings.csv": tables.findings_csv(result),
        "summary.md": render_markdown(result, record.about()),
        "report.html": render_html(result, record.about(), evidence),
    }
    for id_, each in evidence.items():
        texts |= {f"findings/{id_}.json": each.case_json, f"findings/{id_}.py": each.reproducer}
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8", newline="")
