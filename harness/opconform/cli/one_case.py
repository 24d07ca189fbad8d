"""The commands that take one case: case, replay and bisect, and the cache of the last."""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import opconform
from opconform import defaults
from opconform.cli import outcomes, terminal
from opconform.cli.exits import errors
from opconform.cli.options import Json, Plugins, Python, Specs, Timeout
from opconform.cli.values import interpreters
from opconform.model.vocabulary import CANNOT_TELL

commands = typer.Typer()

CaseFile = Annotated[
    Path, typer.Argument(metavar="FILE.json", help="A finding's case, or one from `case`.")
]
OtherBackend = Annotated[
    str | None, typer.Option(metavar="NAME", help="The backend.", show_default="the case's")
]


@commands.command()
def case(
    what: Annotated[str, typer.Argument(metavar="OP|MODEL.onnx")],
    backend: Annotated[str, typer.Option(metavar="NAME", help="The backend.")],
    out: Annotated[Path, typer.Option(metavar="FILE.json", help="The case file to write.")],
    arg: Annotated[
        list[str],
        typer.Option(metavar="NAME=VALUE|FILE.npy", help="An op's argument.", show_default=False),
    ] = [],
    dtype: Annotated[
        str | None, typer.Option(metavar="NAME", help="The dtype to give the op's first tensor.")
    ] = None,
    constant: Annotated[
        list[str],
        typer.Option(metavar="NAME", help="Embed this tensor in the graph.", show_default=False),
    ] = [],
    inputs: Annotated[
        Path | None, typer.Option(metavar="FILE.npz", help="The model's inputs, by name.")
    ] = None,
    expected: Annotated[
        Path | None, typer.Option(metavar="FILE.npz", help="The outputs of its own framework.")
    ] = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Keep the whole model as the case, whatever is wrong.")
    ] = False,
    fail_on: Annotated[
        list[str],
        typer.Option(
            metavar="minor", help="Fail a model for a loss of accuracy too.", show_default=False
        ),
    ] = [],
    python: Python = [],
    specs: Specs = [],
    plugin: Plugins = [],
    timeout: Timeout = defaults.TIMEOUT,
) -> None:
    """Check one op or one ONNX model on your own data, and keep it as a case.

    Exits 0 on a pass, 1 on a failure, 2 on bad usage and 3 if nothing could be checked.
    """
    from opconform.arguments.literals import parse_arguments  # noqa: PLC0415 (slow)

    with errors():
        usual: dict[str, Any] = {"backend": backend, "out": out, "python": interpreters(python)}
        usual |= {"specs": specs, "plugins": plugin, "timeout": timeout}
        of_a_model: dict[str, Any] = {"expected": expected, "whole": whole, "fail_on": fail_on}
        if inputs is None and not what.lower().endswith(".onnx"):
            if any(of_a_model.values()):
                raise opconform.UsageError("--expected, --whole and --fail-on are for a model")
            given = parse_arguments(arg)
            result = opconform.check_op(what, given, dtype=dtype, constants=constant, **usual)
        elif arg or dtype or constant:
            raise opconform.UsageError("a model takes --inputs; an op --arg, --dtype, --constant")
        else:
            result = opconform.check_model(what, inputs, **of_a_model, **usual)
    outcomes.show_case(result)
    raise typer.Exit(result.exit_code)


class _ExitsCannotTell(TyperCommand):
    """A command that exits 125 on a mistyped option, since git bisect run takes 2 for "bad"."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except typer.TyperException as error:
            error.exit_code = CANNOT_TELL
            raise


@commands.command(cls=_ExitsCannotTell)
def replay(
    file: CaseFile,
    backend: OtherBackend = None,
    python: Python = [],
    specs: Specs = [],
    plugin: Plugins = [],
    timeout: Timeout = defaults.TIMEOUT,
) -> None:
    """Run a case again.

    Exits 0 on a pass, 1 on the recorded kind of failure and 125 on anything else, as git bisect run
    expects.
    """
    with errors(always=CANNOT_TELL):
        result = opconform.replay(
            file,
            backend=backend,
            python=interpreters(python),
            specs=specs,
            plugins=plugin,
            timeout=timeout,
        )
    outcomes.show_replay(result)
    raise typer.Exit(result.exit_code)


@commands.command()
def bisect(
    file: CaseFile,
    first: Annotated[str, typer.Option("--from", metavar="VERSION", help="The oldest release.")],
    last: Annotated[str, typer.Option("--to", metavar="VERSION", help="The newest release.")],
    scan: Annotated[bool, typer.Option("--scan", help="Try every release.")] = False,
    changed: Annotated[
        bool, typer.Option("--changed", help="Find where the output changed at all.")
    ] = False,
    as_json: Json = False,
    backend: OtherBackend = None,
    package: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The package to bisect.", show_default="the backend's"),
    ] = None,
    more: Annotated[
        list[str],
        typer.Option("--with", metavar="REQUIREMENT", help="Install this too.", show_default=False),
    ] = [],
    index_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The index of the releases.", show_default="your own"),
    ] = None,
    pre: Annotated[bool, typer.Option("--pre", help="Try pre-releases too.")] = False,
    specs: Specs = [],
    plugin: Plugins = [],
    timeout: Timeout = defaults.TIMEOUT,
) -> None:
    """Find the release that broke, fixed or changed a case.

    Each release is installed into a cached environment of its own. Exits 0 with an answer, 2 on bad
    usage and 3 if it is inconclusive.
    """
    with errors():
        result = opconform.bisect(
            file,
            first,
            last,
            backend=backend,
            scan=scan,
            changed=changed,
            package=package,
            with_packages=more,
            index_url=index_url,
            pre=pre,
            specs=specs,
            plugins=plugin,
            timeout=timeout,
            progress=terminal.show_step,
        )
    if as_json:
        print(json.dumps({"format": 1, **asdict(result)}, indent=1))
    else:
        outcomes.show_bisection(result)
    raise typer.Exit(result.exit_code)


class CacheAction(StrEnum):
    LIST = "list"
    CLEAR = "clear"


@commands.command()
def cache(
    action: Annotated[CacheAction, typer.Argument(metavar="list|clear", case_sensitive=False)],
    as_json: Json = False,
) -> None:
    """List or remove the environments that bisect has built."""
    with errors():
        clearing = action is CacheAction.CLEAR
        cached = opconform.clear_cache() if clearing else opconform.list_cache()
    if as_json:
        print(json.dumps(list(map(asdict, cached)), indent=1, default=str))
    else:
        outcomes.show_cache(cached, cleared=clearing)
