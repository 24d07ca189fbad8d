from . import ops as ops
from .bisection.bisect import (
    BisectResult as BisectResult,
    Boundary as Boundary,
    Change as Change,
    bisect as bisect,
)
from .bisection.trials import State as State, Trial as Trial
from .checks.model import NodeResult as NodeResult, Stage as Stage
from .errors import (
    BackendError as BackendError,
    KernelWarning as KernelWarning,
    Nonconformance as Nonconformance,
    OpconformError as OpconformError,
    SpecError as SpecError,
    StorageError as StorageError,
    UsageError as UsageError,
)
from .history.changes import Regression as Regression
from .history.diff import RunDiff as RunDiff, diff as diff
from .history.gate import open_run as open_run
from .history.result import RunResult as RunResult
from .history.update import BaselineUpdate as BaselineUpdate, write_baseline as write_baseline
from .inspection import (
    BackendInfo as BackendInfo,
    MotifInfo as MotifInfo,
    OpInfo as OpInfo,
    check as check,
    check_motifs as check_motifs,
    list_backends as list_backends,
    list_motifs as list_motifs,
    list_ops as list_ops,
    motif_schema as motif_schema,
    spec_schema as spec_schema,
)
from .kernels.close import assert_close as assert_close
from .kernels.conforms import KernelResult as KernelResult, assert_conforms as assert_conforms
from .kernels.export import ExportResult as ExportResult, check_export as check_export
from .model.counts import Counts as Counts
from .model.defect import Defect as Defect
from .model.finding import Finding as Finding
from .model.provenance import Provenance as Provenance
from .model.results import HarnessError as HarnessError
from .model.vocabulary import (
    Kind as Kind,
    Outcome as Outcome,
    Severity as Severity,
    Status as Status,
)
from .releases.cache import (
    CachedRelease as CachedRelease,
    clear_cache as clear_cache,
    list_cache as list_cache,
)
from .report.site.build import Site as Site, write_site as write_site
from .report.site.table import support_table as support_table
from .report.support import Support as Support
from .runner.merge import merge as merge
from .runner.own_data import (
    CaseResult as CaseResult,
    check_op as check_op,
)
from .runner.own_model import check_model as check_model
from .runner.replay import ReplayResult as ReplayResult, replay as replay
from .runner.run import run as run
