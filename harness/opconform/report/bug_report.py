"""Writes a finding as Markdown under the headings of its project's own form for bugs.

What a framework or a user wrote is escaped, or set off as code.
"""

import re
import sys
import textwrap
from collections.abc import Iterator

from opconform.formats.casefile import CaseFile
from opconform.model.defect import Defect
from opconform.model.finding import Finding
from opconform.model.provenance import Provenance
from opconform.model.titles import listed, title_of
from opconform.model.vocabulary import Kind
from opconform.report.previews import expected_of, inputs_of, observed_of
from opconform.text import for_markdown

LONGEST_SCRIPT = 24_000

# The fields in each repository's .github/ISSUE_TEMPLATE that a run can fill in.
_FORMS = {
    "torch": {"🐛 Describe the bug": "{description}\n\n{script}", "Versions": "{versions}"},
    "tensorflow": {
        "Issue type": "Bug",
        "TensorFlow version": "{version}",
        "Custom code": "Yes",
        "OS platform and distribution": "{system}",
        "Python version": "{python}",
        "Current behavior?": "{description}",
        "Standalone code to reproduce the issue": "{script}",
        "Relevant log output": "{versions}",
    },
    "onnxruntime": {
        "Describe the issue": "{description}",
        "To reproduce": "{script}\n\n{versions}",
        "Platform": "{platform}",
        "OS Version": "{system}",
        "ONNX Runtime Version or Commit ID": "{version}",
        "ONNX Runtime API": "Python",
        "Architecture": "{architecture}",
        "Execution Provider": "{provider}",
    },
    "onnx": {
        "Describe the bug": "{description}",
        "System information": "{versions}",
        "Reproduction instructions": "{script}",
        "Expected behavior": "{expected}",
    },
    "jax": {"Description": "{description}\n\n{script}", "System info": "{versions}"},
    "openvino": {
        "OpenVINO Version": "{version}",
        "Operating System": "{system}",
        "Device used for inference": "CPU",
        "Framework": "ONNX",
        "Issue description": "{description}",
        "Step by step reproduction": "{script}",
        "Relevant log output": "{versions}",
    },
}
_ANY_FORM = {"Description": "{description}", "To reproduce": "{script}", "Versions": "{versions}"}
_ARCHITECTURES = {"x86_64": "X64", "aarch64": "ARM64", "arm64": "ARM64"}


def project_of(finding: Finding, defect: Defect) -> str:
    """Whose tracker a finding belongs in. The inference that ONNX Runtime uses is ONNX's.

    Where the op's result has a wrong shape, that is why the inference contradicts it.
    """
    wrong_result = finding.kind is Kind.STATIC_SHAPE and any(
        each.kind is Kind.SHAPE and each.op == finding.op for each in defect.findings
    )
    if finding.symptom == "onnx" and not wrong_result:
        return "onnx"
    return re.split("[:@]", finding.backend)[0]


def bug_report(
    defect: Defect, finding: Finding, record: CaseFile | None, script: str, run: Provenance
) -> str:
    build, machine = run.software.backends.get(finding.backend), run.machines[0]
    details = build.details if build else {}
    versions = [
        f"{finding.backend} {build.version} on {build.device}" if build else finding.backend,
        *(f"{key.replace('_', ' ')}: {value}" for key, value in details.items()),
        *(f"CPU: {each.cpu} ({' '.join(each.instruction_sets)})" for each in run.machines),
        f"OS: {machine.system}",
    ]
    # With --python, the framework ran beside other releases than those that the run recorded.
    libraries = {} if "--python" in run.command.split() else machine.libraries
    versions += (f"{name} {libraries[name]}" for name in ("python", "numpy") if name in libraries)
    texts = {
        "version": build.version if build else "",
        "system": machine.system,
        "platform": machine.system.partition("-")[0],
        "python": libraries.get("python", ""),
        "architecture": next((v for k, v in _ARCHITECTURES.items() if k in machine.system), ""),
        "provider": details.get("provider")
        or ("CUDA" if build and build.device != "cpu" else "Default CPU"),
    }
    fields = {name: for_markdown(text) for name, text in texts.items()} | {
        "description": "\n\n".join(_description(defect, finding, record, run)),
        "script": _script(finding, script),
        "versions": _code("\n".join(dict.fromkeys(versions))),
        "expected": _code(expected_of(record)) if record else "",
    }
    sections = _FORMS.get(project_of(finding, defect), _ANY_FORM).items()
    title = f"## {for_markdown(title_of([finding], dtypes=f', in {finding.dtype}'))}\n"
    return title + "".join(f"\n### {name}\n\n{form.format(**fields)}\n" for name, form in sections)


def _description(
    defect: Defect, finding: Finding, record: CaseFile | None, run: Provenance
) -> Iterator[str]:
    if record:
        if record.call:
            yield from ("The call:", _code(record.call))
        yield from ("Its inputs:", _code(inputs_of(record)))
        yield from ("Expected:", _code(expected_of(record)))
    observed = observed_of(record) if record else ""
    yield from ("Observed:", _code(f"{observed}\n{finding.detail}".strip()))
    if passes := finding.traits.passes:
        yield f"It is right without {for_markdown(' or '.join(passes))}:"
        yield _code(finding.traits.workaround)
    if finding.motif:
        yield "Each of its ops is right alone."
    if defect.note:
        yield for_markdown(defect.note)
    if finding.reference_suspect:
        agreeing = for_markdown(listed(finding.agreeing))
        yield f"**The expected value is suspect:** the observed one is also that of {agreeing}."
    if finding.passing:
        yield f"The expected value is also that of {for_markdown(listed(finding.passing))}."
    if finding.unstable:
        yield "It does not fail alike every time."
    if len(defect.findings) > 1:
        ops, dtypes = for_markdown(listed(defect.ops)), listed(defect.dtypes)
        yield f"What looks like the same cause shows in {ops}, in {dtypes}."
    yield f"Found by opconform {for_markdown(run.software.opconform)}, as {finding.id}."


def _script(finding: Finding, script: str) -> str:
    if not script:
        return "There is no script, since the case never reaches the framework."
    modules = set(re.findall(r"(?m)^\s*(?:import|from) (\w+)", script))
    needs = for_markdown(listed(sorted(modules - sys.stdlib_module_names)))
    words = f"exits 1 on the failure. It needs {needs or 'only Python'}."
    if len(script) > LONGEST_SCRIPT:
        return f"The attached {finding.id}.py {words}"
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", script)), default=0))
    return f"This {words}\n\n{fence}python\n{script}{fence}"


def _code(text: str) -> str:
    return textwrap.indent("\n".join(text.splitlines()), "    ", lambda _: True)
