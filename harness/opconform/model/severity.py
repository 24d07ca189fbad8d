"""The rule that gives a finding its severity. It asks only what the run has measured."""

from typing import TYPE_CHECKING

from opconform.model.traits import Magnitude
from opconform.model.triggers import EMPTY, MAGNITUDES, NOT_FINITE
from opconform.model.vocabulary import DEATHS, Form, Kind, Severity

if TYPE_CHECKING:
    from opconform.model.finding import Finding

HALVES = ("float16", "bfloat16")
COMMON_DTYPES = ("float32", *HALVES, "int32", "int64", "bool")

_SLIGHT = (Kind.ACCURACY, Kind.LATE_REJECTION, Kind.STATIC_IMPRECISE)
_WRONG_RESULTS = (Kind.VALUE, Kind.SHAPE)
_LARGEST_FLOAT16 = 65_504


def severity_of(finding: "Finding") -> Severity:
    """A spec's word that something is a convention never lowers what is critical."""
    severity = _by_its_harm(finding)
    conventional = finding.traits.convention and severity is not Severity.CRITICAL
    return Severity.CONVENTION if conventional else severity


def _by_its_harm(finding: "Finding") -> Severity:
    kind, tags, traits = finding.kind, finding.tags, finding.traits
    gravest = Severity.CRITICAL if finding.dtype in COMMON_DTYPES else Severity.MAJOR
    if kind in DEATHS:
        return gravest
    if finding.form == Form.ALIASED:  # which its subject then calls a convention
        gravest = Severity.MAJOR
    if kind in _SLIGHT or EMPTY in tags or traits.degenerate:
        return Severity.MINOR
    if kind not in _WRONG_RESULTS:
        return Severity.MAJOR
    if not traits.gross or traits.magnitude in (Magnitude.SMALLEST, Magnitude.LARGEST):
        return Severity.MINOR
    unmeasured = Magnitude.ORDINARY if tags.isdisjoint(MAGNITUDES) else Magnitude.LARGE
    everyday = (traits.magnitude or unmeasured) is Magnitude.ORDINARY
    if (finding.form, finding.dtype) == (Form.LARGE, "float16"):
        everyday &= traits.elements <= _LARGEST_FLOAT16  # past that, even a count overflows
    finite = tags.isdisjoint(NOT_FINITE) and not finding.symptom.startswith(NOT_FINITE)
    return gravest if everyday and finite else Severity.MAJOR
