"""Exit codes, and errors as the user sees them."""

import signal
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import typer

import opconform
from opconform.cli import terminal

_USAGE, _INCOMPLETE = 2, 3


def exit_with(code: int, exit_zero: bool) -> typer.Exit:
    return typer.Exit(0 if exit_zero and code == 1 else code)


@contextmanager
def errors(always: int | None = None) -> Iterator[None]:
    """Turn errors into a message and an exit code. Never 1, which means that a framework failed."""
    try:
        yield
    except (opconform.OpconformError, OSError) as error:
        terminal.show_error(str(error))
        code = _USAGE if isinstance(error, opconform.UsageError) else _INCOMPLETE
        raise typer.Exit(always or code) from None
    except KeyboardInterrupt:
        terminal.show_error("interrupted")
        raise typer.Exit(128 + signal.SIGINT) from None
    except Exception:
        traceback.print_exc()
        raise typer.Exit(always or _INCOMPLETE) from None
