"""Reads from a failure's detail which element is wrong, to restate that for a larger result."""

import re
from typing import NamedTuple

from opconform.model.vocabulary import OF_VALUES
from opconform.oracle.verdict import Verdict

# As `opconform.oracle.comparison` words it.
_DETAIL = re.compile(
    r"(?P<words>(?:output (?P<output>\d+): )?.*) at \[(?P<index>[\d, ]+)\]"
    r" \((?P<wrong>\d+) of (?P<size>\d+) wrong\)"
)


class WrongElement(NamedTuple):
    """The element that a failure of values names.

    Attributes:
        words: The detail up to the index, such as "expected 1.0, observed 2.0".
        output: The position of its output, which has ``size`` elements and so many ``wrong`` ones.
    """

    words: str
    output: int
    place: list[int]
    wrong: int
    size: int


def wrong_element(verdict: Verdict) -> WrongElement | None:
    """The element that a verdict names. A property, or a result of one element, names none."""
    if verdict.kind not in OF_VALUES or not (found := _DETAIL.fullmatch(verdict.detail)):
        return None
    place = [int(n) for n in found["index"].split(",")]
    output, wrong, size = (int(found[name] or 0) for name in ("output", "wrong", "size"))
    return WrongElement(found["words"], output, place, wrong, size)
