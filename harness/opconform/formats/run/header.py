"""The header of a run: all that its database holds besides the results of its units."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from opconform.formats.baseline.model import Baseline
from opconform.model.plan import Plan
from opconform.model.provenance import Facts, Provenance, software_facts
from opconform.model.vocabulary import FailOn

MOST_SHARDS = 9999


@dataclass(frozen=True)
class Shards:
    """The shards of a run: the plan is cut into ``count``, and the database has those ``held``."""

    count: Annotated[int, Field(le=MOST_SHARDS)] = 1
    held: tuple[int, ...] = (1,)
    merged: bool = False

    def __str__(self) -> str:
        return f"{'+'.join(map(str, self.held))}/{self.count}"

    @property
    def missing(self) -> tuple[str, ...]:
        wanted = range(1, self.count + 1) if self.merged else ()
        return tuple(f"{number}/{self.count}" for number in wanted if number not in self.held)


@dataclass(frozen=True, kw_only=True)
class Header:
    """What was asked for, and with what it was carried out.

    Attributes:
        baseline: The part of it for the plan's ops and backends.
        baseline_file: As the user named it. A run of format 1 does not say.
        examined: The digest of the baseline that the units had. A merge can put another in place.
    """

    plan: Plan
    shards: Shards
    baseline: Baseline | None
    examined: str
    fail_on: FailOn
    summaries: Mapping[str, str]
    provenance: Provenance
    baseline_file: str = ""

    def facts(self) -> Facts:
        """What the parts of one run have in common."""
        return {
            **option_facts(self.plan, self.examined),
            **software_facts(self.provenance.software),
        }


def own_paths(plan: Plan) -> list[str]:
    """The user's specs, plugins and interpreters."""
    paths = (*plan.specs, *plan.plugins, *plan.python.values(), *plan.against.values())
    return [each for each in paths if os.sep in each]


def option_facts(plan: Plan, baseline: str) -> Facts:
    """A run's options as facts. Paths differ between machines, so hashes stand for their files."""
    excluded = (f"{op}:{dtype}" for op, dtypes in plan.excluded.items() for dtype in dtypes)
    return {
        "--op": " ".join(plan.ops),
        "--backend": " ".join(sorted(plan.backends)),
        "--dtype": " ".join(plan.dtypes),
        "--exclude": " ".join(sorted(excluded)),
        "--check": " ".join(plan.checks),
        "--cases": ", ".join(
            [str(plan.cases), *(f"{n} for {k}" for k, n in plan.other_cases.items())]
        ),
        "--seed": str(plan.seed),
        "--share": plan.share,
        "--timeout": f"{plan.timeout:g}",
        "--baseline": baseline,
        "--against": " ".join(sorted(plan.against)),
    }
