"""Renders a template, of a run's report or of the site, with the words that they share."""

import operator
import re
from functools import cache

import jinja2

from opconform.model.vocabulary import Kind, Outcome, Severity, Status
from opconform.report import previews
from opconform.report.bug_report import LONGEST_SCRIPT, bug_report, project_of
from opconform.report.support import WORDS, Support, behind_the_verdict
from opconform.report.totals import DefectCounts, scope
from opconform.text import counted, for_markdown

_MEANINGS = {
    Kind.CRASH: "the process died",
    Kind.TIMEOUT: "the call hung",
    Kind.ERROR: "a valid, supported call raised",
    Kind.SUPPORT_LOST: "cases that the baseline has as supported are now refused",
    Kind.SHAPE: "the result has the wrong shape",
    Kind.DTYPE: "the result has the wrong dtype",
    Kind.VALUE: "the result is wrong",
    Kind.OVERWRITES_INPUT: "the call changed the values of one of its inputs",
    Kind.ACCEPTS_INVALID: "an input that the framework's own contract forbids gave a result",
    Kind.STATIC_SHAPE: "the inferred shape contradicts the real result",
    Kind.STATIC_TYPE: "the inferred type contradicts the real result",
    Kind.LATE_REJECTION: "an invalid input passed graph building although its shapes were known",
    Kind.STATIC_IMPRECISE: "inference lost a dimension or a type that the known inputs determine",
    Kind.ACCURACY: "off by more than the op allows, but by no more than a few roundings",
}
_SEVERITIES = {
    Severity.CRITICAL: "In a common dtype: a crash or a hang, or a grossly wrong value or shape on "
    "ordinary input.",
    Severity.MAJOR: "The same in a rare dtype, at large magnitudes or on NaN and infinity; a valid "
    "call that raises; invalid input that gives a result; a wrong dtype or inference; an "
    "overwritten input.",
    Severity.MINOR: "Small errors, empty tensors, the extremes of the format, and imprecise or "
    "late inference.",
    Severity.CONVENTION: "The framework promises nothing here, and differs from the standard: a "
    "hazard in porting, and no bug.",
}


def render(name: str, /, **values: object) -> str:
    return _environment().get_template(name).render(values)


def slug(name: str) -> str:
    """A name as a part of a path or of an anchor."""
    return re.sub(r"[^\w]", "-", name, flags=re.ASCII)


def _share(part: int, whole: int) -> str:
    """Spell a share with its percentage, rounded down so that only all of it is 100%."""
    return f"{part:,} of {whole:,}" + (f" ({100 * part // whole}%)" if whole else "")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=jinja2.select_autoescape(["html.jinja", "svg.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        behind_the_verdict=behind_the_verdict,
        counted=counted,
        expected=previews.expected_of,
        first_word=lambda text: text.partition(" ")[0],
        inputs=previews.inputs_of,
        markdown=for_markdown,
        scope=scope,
        moment=lambda started: started.replace("T", " ").replace("+00:00", " UTC"),
        number="{:,}".format,
        observed=previews.observed_of,
        project=project_of,
        share=_share,
        version_of=lambda source, backend: source.version(backend),
    )
    environment.tests["web_address"] = re.compile(r"https?://\S+").fullmatch
    environment.tests.update(contains=operator.contains)
    environment.globals.update(
        bug_report=bug_report,
        count_defects=DefectCounts.of,
        longest_script=LONGEST_SCRIPT,
        meanings=_MEANINGS,
        outcomes=list(Outcome),
        severities=_SEVERITIES,
        slug=slug,
        statuses=list(Status),
        verdict_order=list(Support),
        words=WORDS,
    )
    return environment
