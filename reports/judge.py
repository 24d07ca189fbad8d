"""Helps to judge findings, and records which of them our notes are about.

    python reports/judge.py show RUN [--all] [--op OP]... [--family NAME]... [--backend B]...
        The counts, and the findings that no note fits.
    python reports/judge.py seen RUN
        Adds the ids of its findings that a note fits to specs/notes/seen.txt.
    python reports/judge.py draw RUN [--seed N]
        Takes 100 findings at random, for a judge who has not seen the notes.
    python reports/judge.py defects RUN [--seed N]
        The 30 worst defects and 30 others at random, for such a judge.

docs/defects.md describes the notes.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from opconform.formats.casefile import CaseFile
from opconform.formats.run.database import read_run
from opconform.history.gate import apply_gate, open_run, result_of
from opconform.history.notes import SEEN, fitting_note, seen_ids
from opconform.spec.files import built_in_files

FINDINGS, DEFECTS = 100, 30


def brief(value):
    if isinstance(value, list) and value and isinstance(value[0], np.ndarray):
        return f"[{', '.join(map(brief, value))}]"
    if not isinstance(value, np.ndarray):
        return str(value)
    items = " ".join(map(str, value.ravel()[:9]))
    return f"{value.dtype}{list(value.shape)}({items}{' ...' * (value.size > 9)})"


def show_counts(result, subjects, backends):
    for op in sorted(subjects):
        cells = []
        for backend in backends:
            c = result.total(backend, op)
            outcomes = (c.passed, c.failed, c.unsupported, c.skipped - c.unsampled, c.inconclusive)
            cells.append(f"{backend} {'/'.join(map(str, outcomes))} r{c.rejected}")
        print(f"{op}: {' | '.join(cells)}")
    print("(passed/failed/unsupported/skipped after crashes/inconclusive, r: invalid and rejected)")
    for error in result.harness_errors:
        print("HARNESS ERROR", error.ops, error.backends, error.cases, error.message[:600])


def show(folder, everything, wanted, backends):
    """``wanted`` says whether to show a subject, such as ``sum`` or ``gradients.sum``."""
    contents, groups = read_run(folder), defaultdict(list)
    result = result_of(folder, contents, apply_gate(contents))
    subjects = {subject for _, subject, _ in result.counts if wanted(subject)}
    backends = backends or list(result.versions)
    show_counts(result, subjects, backends)
    evidence = {each.finding.id: each for each in contents.evidence}
    found = [
        each
        for each in result.findings
        if each.cases and each.subject in subjects and each.backend in backends
    ]
    for each in found:
        if everything or not fitting_note(each):
            key = each.op, each.form, each.backend, each.kind, each.trigger, each.symptom
            groups[tuple(filter(None, key))].append(each)
    for key, findings in sorted(groups.items()):
        first = min(findings, key=lambda each: (each.dtype != "float32", evidence[each.id].size))
        record = CaseFile.model_validate_json(evidence[first.id].case_json)
        case = record.last_call()
        dtypes = " ".join(f"{f.dtype}*{f.cases}{'?' * (f.status == 'flaky')}" for f in findings)
        agreeing = sorted({name for each in findings for name in each.agreeing})
        print(f"\n{' '.join(key)} [{dtypes}] {first.id}", *["AGREE"] * bool(agreeing), *agreeing)
        print("  ", record.call[:200], dict(record.hidden) or "", *record.presentations.items())
        print("  ", ", ".join(f"{name}={brief(value)}" for name, value in case.arguments.items()))
        for wrong in record.wrong[:1]:
            print("   accepted:", wrong.accepted)
        # The same words with other numbers need no second line.
        details = {re.sub(r"[-+\d.e]+|b?float|u?int", "", f.detail): f for f in (*findings, first)}
        for each in list(details.values())[:3]:
            print(f"   {each.dtype}:", " ".join(each.detail.split())[:300])
    unjudged = sum(not fitting_note(each) for each in found)
    print(f"\n{unjudged} of {len(found)} findings have no note")


def write_seen(folder):
    findings = open_run(folder).findings
    noted = {each.id for each in findings if fitting_note(each)}
    seen = sorted(noted | seen_ids())
    SEEN.write_text("".join(f"{name}\n" for name in seen), encoding="utf-8")
    seen_ids.cache_clear()
    print(f"{len(findings) - len(noted)} of {len(findings)} have no note")


def print_finding(folder, each):
    print(f"- {each.op} {each.dtype} {each.kind} [{each.trigger}] {each.symptom}: ", end="")
    print(" ".join(each.detail.split())[:200], f"({folder}/findings/{each.id}.py)")


def draw(folder, seed):
    found = sorted(open_run(folder).findings, key=lambda each: each.id)
    for each in random.Random(seed).sample(found, FINDINGS):
        print(f"\n## {each.id} on {each.backend}")
        print_finding(folder, each)


def draw_defects(folder, seed):
    defects = open_run(folder).defects
    drawn = random.Random(seed).sample(defects, DEFECTS)
    for heading, chosen in (("The worst", defects[:DEFECTS]), ("At random", drawn)):
        print(f"\n# {heading}")
        for defect in chosen:
            print(f"\n## {defect.id}, {defect.severity}, on {defect.backend}: {defect.title}")
            print("In", *defect.dtypes)
            unlike = {(f.op, f.kind, f.trigger, f.symptom): f for f in reversed(defect.findings)}
            for each in reversed(unlike.values()):
                print_finding(folder, each)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["show", "seen", "draw", "defects"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--op", action="append", default=[])
    parser.add_argument("--family", action="append", default=[])
    parser.add_argument("--backend", action="append", default=[])
    given = parser.parse_args()
    families = {file.stem: file.parent.name for file in built_in_files().values()}
    chosen = {op for op, family in families.items() if op in given.op or family in given.family}

    def wanted(subject):
        return not chosen or subject.rpartition(".")[2] in chosen

    if given.command == "show":
        show(given.path, given.all, wanted, given.backend)
    elif given.command == "seen":
        write_seen(given.path)
    else:
        (draw if given.command == "draw" else draw_defects)(given.path, given.seed)
