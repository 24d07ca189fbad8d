"""Differential conformance testing for tensor frameworks.

The public API is what ``__all__`` lists. It is imported on first use, so that the command line
starts fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from opconform.errors import BackendError, OpconformError, SpecError, StorageError, UsageError
from opconform.vocabulary import Kind, Outcome, Status

if TYPE_CHECKING:
    from opconform.baseline.diff import RunDiff, diff
    from opconform.baseline.standing import open_run
    from opconform.baseline.update import BaselineUpdate, write_baseline
    from opconform.bisection.bisect import BisectResult, Boundary, Change, bisect
    from opconform.bisection.cache import CachedRelease, clear_cache, list_cache
    from opconform.bisection.trials import State, Trial
    from opconform.execution.merge import merge
    from opconform.execution.run import run
    from opconform.findings.finding import Finding
    from opconform.findings.tally import Counts
    from opconform.history.changes import Regression
    from opconform.inspection import (
        BackendInfo,
        OpInfo,
        check,
        list_backends,
        list_ops,
        spec_schema,
    )
    from opconform.onecase.own import CaseResult, check_model, check_op
    from opconform.onecase.replay import ReplayResult, replay
    from opconform.onecase.walk import NodeResult
    from opconform.report.support import Support
    from opconform.site.build import Site, write_site
    from opconform.site.table import support_table
    from opconform.store.provenance import Provenance
    from opconform.store.result import HarnessError, RunResult

__all__ = [
    "BackendError",
    "BackendInfo",
    "BaselineUpdate",
    "BisectResult",
    "Boundary",
    "CachedRelease",
    "CaseResult",
    "Change",
    "Counts",
    "Finding",
    "HarnessError",
    "Kind",
    "NodeResult",
    "OpInfo",
    "OpconformError",
    "Outcome",
    "Provenance",
    "Regression",
    "ReplayResult",
    "RunDiff",
    "RunResult",
    "Site",
    "SpecError",
    "State",
    "Status",
    "StorageError",
    "Support",
    "Trial",
    "UsageError",
    "bisect",
    "check",
    "check_model",
    "check_op",
    "clear_cache",
    "diff",
    "list_backends",
    "list_cache",
    "list_ops",
    "merge",
    "open_run",
    "replay",
    "run",
    "spec_schema",
    "support_table",
    "write_baseline",
    "write_site",
]

_HOMES = {
    "baseline.diff": ("RunDiff", "diff"),
    "baseline.standing": ("open_run",),
    "baseline.update": ("BaselineUpdate", "write_baseline"),
    "bisection.bisect": ("BisectResult", "Boundary", "Change", "bisect"),
    "bisection.cache": ("CachedRelease", "clear_cache", "list_cache"),
    "bisection.trials": ("State", "Trial"),
    "execution.merge": ("merge",),
    "execution.run": ("run",),
    "findings.tally": ("Counts",),
    "findings.finding": ("Finding",),
    "history.changes": ("Regression",),
    "inspection": ("BackendInfo", "OpInfo", "check", "list_backends", "list_ops", "spec_schema"),
    "onecase.own": ("CaseResult", "check_model", "check_op"),
    "onecase.replay": ("ReplayResult", "replay"),
    "onecase.walk": ("NodeResult",),
    "report.support": ("Support",),
    "site.build": ("Site", "write_site"),
    "site.table": ("support_table",),
    "store.provenance": ("Provenance",),
    "store.result": ("HarnessError", "RunResult"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"opconform.{home}"), name)
    raise AttributeError(f"module 'opconform' has no attribute {name!r}")
