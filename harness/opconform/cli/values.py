"""The values of options that the command line and the pytest plugin both parse."""

from collections.abc import Sequence

from opconform.errors import UsageError


def interpreters(options: Sequence[str]) -> dict[str, str]:
    pairs = {}
    for option in options:
        framework, _, path = option.partition("=")
        if not path:
            raise UsageError(f"--python takes FRAMEWORK=PATH, not {option!r}")
        pairs[framework] = path
    return pairs
