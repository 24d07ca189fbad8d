"""The title of a defect: which call does what wrong, and when."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from opconform.model import phrases
from opconform.model.finding import Finding
from opconform.model.traits import LONG, Magnitude
from opconform.model.triggers import (
    BILLIONS,
    CAUSE,
    INTERMITTENT,
    INVALID,
    MAGNITUDES,
    MILLIONS,
    PLAIN,
)
from opconform.model.vocabulary import GUARD, CheckName, Form, Kind

_MOST_NAMES, _LONGEST_QUOTE = 3, 70
_UNSAID = (PLAIN, INTERMITTENT, MILLIONS, BILLIONS)
_DROPPED = ("nan->number", "nan->inf")


def title_of(findings: Sequence[Finding], *, quoting: bool = True, dtypes: str = "") -> str:
    """Say what some findings have in common. The first of them stands for the rest.

    Unless it is ``quoting``, the title has no word of the framework's own. ``dtypes`` is added as
    it is, as in ``", in float16"``.
    """
    first = findings[0]
    names = list(dict.fromkeys(map(_name, findings)))
    deed = _deed(findings, quoting)
    if names[1:] and first.check is not CheckName.GRADIENTS:
        deed = _in_the_plural(deed)
    module = names[0].rpartition(".")[0]
    names[1:] = (name.removeprefix(f"{module}.") for name in names[1:])
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} more"]
    title = f"{_called(findings, listed(names))} {deed}"
    if rules := sorted(tag.removeprefix(INVALID) for tag in first.tags if tag.startswith(INVALID)):
        title += f" ({', '.join(rules).replace('-', ' ')})"
    if needs := list(_needs(findings)):
        title += f", with {listed(needs)}"
    if INTERMITTENT in first.tags:
        title += ", now and then"
    title += dtypes
    passes = first.traits.passes
    return f"{title}; right without {' or '.join(passes)}" if passes else title


def listed(words: Sequence[str]) -> str:
    """Join words as in ``a, b and c``."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def _in_the_plural(deed: str) -> str:
    deed = re.sub(r"^is\b", "are", deed).replace(" its ", " their ").replace("it runs", "run")
    return re.sub(r"^(crash)es|^(\w+)s\b", lambda verb: verb[1] or verb[2], deed)


def _called(findings: Sequence[Finding], names: str) -> str:
    """The names of some calls, with the form that they are in."""
    forms = {each.form for each in findings}
    if len(forms) == 1:
        called = phrases.FORMS.get(findings[0].form, "{}")
    else:
        called = "the derivative of {}" if findings[0].check is CheckName.GRADIENTS else "{}"
    for start, wording in phrases.OPERANDS.items():
        tags = (tag for tag in findings[0].trigger.split("+") if tag.startswith(start))
        if operands := [tag.removeprefix(start) for tag in tags]:
            called += wording.format(listed(operands))
    return called.format(names)


def _name(finding: Finding) -> str:
    natives = finding.traits.natives
    return natives[0] if len(natives) == 1 and not finding.motif else finding.op


def _deed(findings: Sequence[Finding], quoting: bool) -> str:
    """What the call does wrong, as exactly as the findings agree on it."""
    first, kind = findings[0], findings[0].kind
    # A crash, an exception or a hang has a symptom only in an inference, whose name it is.
    stage = " in shape inference" if first.symptom else ""
    if kind is Kind.CRASH:
        signal = re.search(r"SIG[A-Z]+", first.detail)
        return f"crashes{f' ({signal[0]})' if signal else ''}{stage}"
    if kind is Kind.ERROR:
        words = re.sub(r"^\w+: ", "", first.detail)[: 4 * _LONGEST_QUOTE]
        quote = textwrap.shorten(re.split(r"\.\s|\n", words)[0], _LONGEST_QUOTE, placeholder=" …")
        return (
            f"raises “{quote.rstrip('.')}”{stage}" if quoting else f"raises on a valid call{stage}"
        )
    dtypes = re.search(r"expected dtype (\w+), observed (\w+)", first.detail)
    if kind is Kind.DTYPE and dtypes and len({each.detail for each in findings}) == 1:
        return f"returns {dtypes[2]} instead of {dtypes[1]}"
    if kind is Kind.VALUE and "nan" in first.tags and first.symptom in _DROPPED:
        return "drops a NaN"
    if first.symptom.startswith("zero->"):
        return "returns a zero of the wrong sign"
    if len({each.op for each in findings}) > 1 and all(each.traits.narrowed for each in findings):
        return "keeps only 32 bits"
    if kind is Kind.VALUE and first.symptom in phrases.SYMPTOMS:
        return phrases.SYMPTOMS[first.symptom]
    if kind is Kind.VALUE and {each.traits.pattern for each in findings} == {first.traits.pattern}:
        way, _, number = first.traits.pattern.partition(" ")
        if first.form == Form.OUT and (way, number) == ("always", str(GUARD)):
            return "leaves elements unwritten"
        if way in phrases.PATTERNS:
            return phrases.PATTERNS[way].format(number)
    if kind is Kind.VALUE and not any(each.traits.gross for each in findings):
        return "is slightly off"
    return phrases.KINDS[kind] + (stage if kind is Kind.TIMEOUT else "")


def _needs(findings: Sequence[Finding]) -> Iterator[str]:
    """The first finding's tags that half of the findings have, an option with all its values."""
    first = findings[0]
    for tag in first.trigger.split("+"):
        option, equals, _ = tag.partition("=")
        alike = [each for f in findings for each in f.tags if each.partition("=")[0] == option]
        said = tag == "nan" and first.kind is Kind.VALUE and first.symptom in _DROPPED
        silent = tag in _UNSAID or tag.startswith((*phrases.OPERANDS, CAUSE, INVALID))
        if said or silent or 2 * len(alike) < len(findings):
            continue
        if tag in MAGNITUDES:
            yield phrases.VALUES[first.traits.magnitude or Magnitude.LARGE]
        elif equals:
            yield f"{option}={' or '.join(sorted({each.partition('=')[2] for each in alike}))}"
        else:
            yield phrases.TAGS.get(tag, tag.replace("other-", "other "))
    if first.check is CheckName.SCALE:
        least = min(filter(None, (each.traits.elements for each in findings)), default=0)
        yield f"{least:,} elements" if least else "a large input"
    elif all(f.traits.elements > LONG for f in findings if f.severity is first.severity):
        yield "a long input"
