"""The options of a run, checked, and turned into its units of work."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import get_args

from opconform import defaults
from opconform.arguments.limits import require_cases_within
from opconform.backends.allowance import most_memory
from opconform.backends.launching import stated_memory
from opconform.backends.registry import Registry
from opconform.errors import BackendError, UsageError, require_positive
from opconform.formats.baseline.files import read_baseline
from opconform.formats.baseline.model import Baseline
from opconform.formats.run.header import MOST_SHARDS, Header, Shards
from opconform.model.dtypes import expand
from opconform.model.plan import Plan, Share, Unit
from opconform.model.provenance import Provenance
from opconform.model.vocabulary import OF_OPS, CheckName, checks_named, fail_on_named
from opconform.runner.against import old_builds
from opconform.runner.job import Handshake
from opconform.spec.dialects import DIALECTS
from opconform.subjects.catalogue import Catalogue


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `opconform run` that bear on its results, as the user gave them."""

    ops: Sequence[str] = ()
    exclude: Sequence[str] = ()
    backends: Sequence[str] = ()
    dtypes: Sequence[str] = ()
    checks: Sequence[str] = ()
    cases: int | None = None
    seed: int = defaults.SEED
    share: str = defaults.SHARE
    specs: Sequence[str | PathLike[str]] = ()
    plugins: Sequence[str | PathLike[str]] = ()
    python: Mapping[str, str | PathLike[str]] | None = None
    timeout: float = defaults.TIMEOUT
    baseline: str | PathLike[str] | None = None
    against: Sequence[str | PathLike[str]] = ()
    fail_on: Sequence[str] = ()
    shard: str | None = None

    def command(self) -> str:
        """The command that repeats the run. It leaves out the shard, as a merged run has none."""
        checks = checks_named(self.checks)
        # If it is left out, each check has a number of its own.
        cases = self.cases or (defaults.CASES if checks == OF_OPS else None)
        flags: dict[str, Sequence[object]] = {
            "op": self.ops,
            "exclude": self.exclude,
            "backend": self.backends,
            "dtype": self.dtypes,
            "check": checks if checks != OF_OPS else [],
            "cases": [cases] if cases else [],
            "seed": [self.seed],
            "share": [self.share] if self.share != defaults.SHARE else [],
            "specs": self.specs,
            "plugin": self.plugins,
            "python": [f"{name}={path}" for name, path in (self.python or {}).items()],
            "timeout": [self.timeout] if self.timeout != defaults.TIMEOUT else [],
            "baseline": [self.baseline] if self.baseline else [],
            "against": self.against,
            "fail-on": [",".join(fail_on_named(self.fail_on))] if self.fail_on else [],
        }
        words = (
            word for flag, values in flags.items() for v in values for word in (f"--{flag}", v)
        )
        return shlex.join(["opconform", "run", *map(str, words)])


class Request:
    """A run's plan, baseline and ``units``. Raises `UsageError` for a bad option or file."""

    def __init__(self, options: Options) -> None:
        require_positive(cases=options.cases, timeout=options.timeout)
        require_cases_within(options.cases)
        stated_memory()  # a wrong setting is refused before any job reads it
        self.options, self.shards = options, _shards(options.shard)
        self.fail_on = fail_on_named(options.fail_on)
        self.catalogue = Catalogue(options.specs)
        registry = Registry(options.plugins)
        plan = _plan(options, self.catalogue, registry)
        self.baseline: Baseline | None = None
        if options.baseline is not None:
            whole = read_baseline(Path(options.baseline))
            self.baseline = whole.part(plan.backends, plan.ops, plan.checks)
        against = old_builds(options.against, registry, plan.backends, self.baseline)
        self.plan = replace(plan, against=against)
        self.examined = self.baseline.digest if self.baseline else ""
        # Neighbours take about as long, so the shards take the units in turn.
        units = [unit for op in plan.ops for unit in plan.units(op, self.catalogue[op].dtypes)]
        self.units = units[self.shards.held[0] - 1 :: self.shards.count]
        for unit in self.units:
            # A user's spec that cannot be drawn is refused before the frameworks take their time.
            if unit.start == 0 and (subject := self.catalogue.own.get(unit.op)):
                for index in plan.indices(unit, subject.dtypes):
                    subject.draw(plan.seed, index)

    def known_in(self, unit: Unit) -> Baseline | None:
        return self.baseline and self.baseline.part(self.plan.backends, [unit.op])

    def header(self, handshake: Handshake) -> Header:
        """The header of the run. Raises `BackendError` if no backend has started."""
        if not handshake.software.backends:
            raise BackendError("\n".join(handshake.failures.values()))
        return Header(
            plan=self.plan,
            shards=self.shards,
            baseline=self.baseline,
            baseline_file=str(self.options.baseline or ""),
            examined=self.examined,
            fail_on=self.fail_on,
            summaries={op: self.catalogue[op].summary for op in self.plan.ops},
            provenance=Provenance(
                command=self.options.command(),
                started=datetime.now(UTC).isoformat(timespec="seconds"),
                seed=self.plan.seed,
                software=handshake.software,
                machines=(handshake.machine,),
            ),
        )


def _plan(options: Options, catalogue: Catalogue, registry: Registry) -> Plan:
    checks, excluded = checks_named(options.checks), dict[str, set[str]]()
    if CheckName.SCALE in checks:
        most_memory()  # a wrong setting is refused before any job reads it
    for each in options.exclude:
        parts = each.strip().split(":")
        length = 2 if parts[0].lower() in DIALECTS else 1
        for op in catalogue.select([":".join(parts[:length])], checks):
            dtype = ":".join(parts[length:]) if parts[length:] else "any"
            excluded.setdefault(op, set()).update(expand((dtype,)))
    ops = [
        op
        for op in catalogue.select(options.ops, checks)
        if op not in excluded or not excluded[op].issuperset(catalogue[op].dtypes.names)
    ]
    return Plan(
        ops=tuple(ops),
        backends=registry.select(options.backends),
        dtypes=expand(tuple(options.dtypes) or ("any",)),
        checks=checks,
        cases=options.cases or defaults.CASES,
        other_cases={
            name: options.cases or usual
            for name, usual in defaults.OTHER_CASES.items()
            if name in checks
        },
        seed=options.seed,
        share=_share(options.share),
        timeout=options.timeout,
        specs=tuple(os.path.abspath(folder) for folder in options.specs),
        python=registry.interpreters(options.python),
        plugins=tuple(os.path.abspath(file) for file in options.plugins),
        excluded={op: expand(tuple(excluded[op])) for op in ops if op in excluded},
    )


def _share(text: str) -> Share:
    shares: tuple[Share, ...] = get_args(Share)
    for share in shares:
        if share == str(text).strip().lower():
            return share
    raise UsageError(f"--share takes {' or '.join(shares)}, not {text!r}")


def _shards(text: str | None) -> Shards:
    if text is None:
        return Shards()
    match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text, re.ASCII)
    number, count = map(int, match.groups()) if match else (0, 0)
    if not 1 <= number <= count <= MOST_SHARDS:
        rule = f"I/N, where I counts from 1 to N and N is at most {MOST_SHARDS}"
        raise UsageError(f"--shard takes {rule}, not {text!r}")
    return Shards(count, (number,))
