"""Writes the Markdown pages of our own report: the summary, and one page for each backend."""

from collections import defaultdict

from parts import CHECKS, FOLDER, GRAVE, all_parts, due_parts, file_of, read_part

from opconform.report.rendering import slug
from opconform.report.support import WORDS
from opconform.text import for_markdown

_SIGNS = {verdict: words[0] for verdict, words in WORDS.items()}
_ABOUT = {
    "values": "Single ops",
    "graphs": "Graphs",
    "gradients": "Gradients",
    "forms": "Call forms",
    "scale": "Real sizes and threads",
}


def write_pages():
    parts = {key: part for key in all_parts() if (part := read_part(*key))}
    by_backend = defaultdict(dict)
    for (backend, check), part in parts.items():
        by_backend[backend][check] = part
    for backend, own in by_backend.items():
        page = file_of(backend, "values").with_name("README.md")
        page.write_text(_backend_page(backend, own), encoding="utf-8")
    FOLDER.with_name("summary.md").write_text(_summary(parts), encoding="utf-8")


def _table(header, rows):
    rows = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def _backend_page(backend, parts):
    text = f"""\
# The worst defects of {backend}

Found by [opconform](../../../README.md), which holds each result against a NumPy reference. The
notes are model-labelled. A defect links to its report upstream if we know of one, and otherwise to
a report that is ready to file, with a script that needs only the framework and NumPy.
"""
    for check, part in parts.items():
        counted = ", ".join(f"{count} {severity}" for severity, count in part["defects"].items())
        text += f"""
## {_ABOUT[check]}

Release {for_markdown(part["version"])}, on {part["cpu"]}, {part["date"]}:
{part["passed"]:,} cases passed and {part["failed"]:,} failed. Defects: {counted or "none"}.
"""
        if part["worst"]:
            rows = map(_defect_row, part["worst"])
            text += f"\n{_table(['Severity', 'Defect', 'Note', 'Report'], rows)}\n"
    return text


def _defect_row(defect):
    link = f"[{'upstream' if '://' in defect['link'] else 'ready'}]({defect['link']})"
    return defect["severity"], for_markdown(defect["title"]), for_markdown(defect["note"]), link


def _summary(parts):
    text = f"""\
# Op support

Made by `reports/rebuild.py`, and no ranking. A backend's name leads to its worst defects. The signs
count its pairs of a subject and a dtype by [verdict](../docs/report.md#verdicts):
{", ".join(f"{sign} {name}" for sign, name, *_ in WORDS.values())}.
"""
    due = due_parts()
    for check in CHECKS:
        own = {backend: part for (backend, each), part in parts.items() if each == check}
        header = ["Backend", "Release", "Date", "Subjects", *_SIGNS.values(), "Passed", "Failed"]
        rows = [_part_row(backend, part) for backend, part in own.items()]
        text += f"\n## {_ABOUT[check]}\n"
        if rows:
            text += f"\n{_table([*header, *(each.title() for each in GRAVE)], rows)}\n"
        if waiting := [f"`{backend}`" for backend, each in due if each == check]:
            text += f"\nNot yet run on today's catalogue: {', '.join(waiting)}.\n"
    ops = {backend: part["subjects"] for (backend, each), part in parts.items() if each == "values"}
    rows = [
        (op, *(_SIGNS.get(verdicts.get(op), "") for verdicts in ops.values()))
        for op in sorted(set().union(*ops.values()))
    ]
    matrix = _table(["Op", *ops], rows)
    return f"{text}\n## Each op\n\nThe worst verdict over its dtypes.\n\n{matrix}\n"


def _part_row(backend, part):
    return (
        f"[{backend}](backends/{slug(backend)}/README.md)",
        *(for_markdown(part["version"]), part["date"], len(part["subjects"])),
        *(part["cells"].get(verdict, 0) for verdict in _SIGNS),
        *(f"{part[key]:,}" for key in ("passed", "failed")),
        *(part["defects"].get(each, 0) for each in GRAVE),
    )
