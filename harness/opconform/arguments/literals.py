"""Reads the values of ``--arg NAME=VALUE``. They are data: nothing in them is evaluated."""

import ast
import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from opconform.arguments.arrays import read_array
from opconform.errors import UsageError

_WORDS = {
    "none": None,
    "null": None,
    "true": True,
    "false": False,
    "nan": math.nan,
    "inf": math.inf,
}
# A number, a list, a string in quotes, or a word with a sign such as -inf.
_START_OF_A_LITERAL = re.compile(r"[-+]?[\d\[(\"']|[-+]?\.\d|[-+]\w")


def parse_arguments(options: Sequence[str]) -> dict[str, Any]:
    arguments = {}
    for option in options:
        name, equals, text = (part.strip() for part in option.partition("="))
        if not (name and equals):
            raise UsageError(f"--arg takes NAME=VALUE or NAME=FILE.npy, not {option[:80]!r}")
        if name.lower() in arguments:
            advice = f"give a list of tensors as {name}=A.npy,B.npy"
            raise UsageError(f"--arg {name} is repeated; {advice}")
        arguments[name.lower()] = _value(name, text)
    return arguments


def _value(name: str, text: str) -> Any:
    if re.search(r"\.np[yz]\]?$", text, re.IGNORECASE):
        files = [text] if Path(text).exists() else text.strip("[]").split(",")
        # Path.expanduser raises for an unknown user, where this leaves a file that is not found.
        arrays = [read_array(Path(os.path.expanduser(file.strip()))) for file in files]
        return arrays if len(files) > 1 or text.endswith("]") else arrays[0]
    if text.lower() not in _WORDS and not _START_OF_A_LITERAL.match(text):
        return text
    try:
        return ast.literal_eval(_Words().visit(ast.parse(text, mode="eval")))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        wanted = "a number, a word, a list or a .npy file"
        raise UsageError(f"--arg {name}: cannot read {text[:80]!r} as {wanted}") from None


class _Words(ast.NodeTransformer):
    """Makes a literal of an expression: a bare word becomes a constant, and a tuple a list."""

    def visit_Name(self, node: ast.Name) -> ast.Constant:
        return ast.Constant(_WORDS.get(node.id.lower(), node.id))

    def visit_Tuple(self, node: ast.Tuple) -> ast.List:
        return ast.List([self.visit(item) for item in node.elts])
