"""What can become of a call."""

from dataclasses import dataclass

from opconform.worker.protocol import Inferred
from opconform_reference.answer import Array


@dataclass(frozen=True)
class Returned:
    """A call that returned: its results, and the names of the inputs that it has changed."""

    outputs: list[Array]
    overwritten: tuple[str, ...] = ()


@dataclass(frozen=True)
class Deduced:
    """What an inference says of each result."""

    outputs: list[Inferred]


@dataclass(frozen=True)
class Raised:
    """An exception that states no limit of the framework."""

    message: str


@dataclass(frozen=True)
class Refused:
    """A refusal: the framework does not support the case."""

    message: str


@dataclass(frozen=True)
class Starved(Refused):
    """A call that the machine failed, as by too little memory. It says nothing of the framework."""


@dataclass(frozen=True)
class Misused:
    """A wrong call, which is our own fault."""

    message: str


@dataclass(frozen=True)
class Mistyped(Misused):
    """A call with an argument of the wrong type. That is no fault in a call meant to be invalid."""


@dataclass(frozen=True)
class Died:
    """A call that crashed the worker."""

    message: str


@dataclass(frozen=True)
class Hung:
    """A call that ran past its time limit."""

    message: str


Observation = Returned | Deduced | Raised | Refused | Misused | Died | Hung
