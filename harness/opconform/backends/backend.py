"""What the harness knows of a backend. Nothing here imports a framework."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from opconform.model.target import Budget
from opconform.model.vocabulary import DERIVED, CheckName

# The budget of a driver that says of itself that it is slow.
CRAWLING = Budget(0.016, 0, least=16)


@dataclass(frozen=True)
class Task:
    """A function of the driver: the one that runs a case, or one that infers its result.

    Attributes:
        inference: The name by which findings tell this inference from the backend's others.
        takes: The tags of the presentations that it has. It is spared the others.
        eager: Whether there is no graph. Conditions in bindings can ask.
        guesses: Whether it stands a guess or a symbol in for a hidden dimension. A refusal, or
            running out of memory, then shows the limits of that trick, and is no finding.
        on_request: Whether it reports more than a dtype, and so serves only the subjects that
            state its answer.
        batching: How a batch of calls becomes one model, if it does: their graphs are ``joined``
            by the harness, or they are ``compiled`` as one by the driver.
        pack: The most calls in one such model, if that is less than a batch.
    """

    function: str
    takes: tuple[str, ...] = ()
    budget: Budget = field(default_factory=Budget)
    inference: str = ""
    eager: bool = False
    guesses: bool = False
    on_request: bool = False
    batching: Literal["joined", "compiled"] | None = None
    pack: int | None = None


@dataclass(frozen=True)
class Backend:
    """One framework in one mode, with its options.

    Attributes:
        driver: The module in ``worker/drivers``, and ``settings`` are for its functions.
        unsupported: The messages by which the framework says that it has no such kernel.
            They are matched without the boilerplate, and any other is an ``error`` finding.
        boilerplate: The parts of its messages that say nothing about the case.
        options: The keys that may follow the @ in its name.
        engines: Whose kernels it uses. Backends that share none are independent witnesses.
        graphs: How it runs graphs, if not as it runs one op.
        derived: How it runs derivatives and call forms. A runtime of models has none.
        exports_to: The backend that runs its models, if it is an exporter.
        optimiser: The name by which motifs know its optimiser.
        passes: Those of that optimiser that the driver can turn off, by its setting ``disabled``.
        leftovers: The messages that may come of an earlier call's failure, and so count only for
            a call alone in a fresh worker. A task that compiles calls together looks for them.
        patience: The seconds that compiling may add to the time limit of a case.
        corrupts_memory: Whether it is known to damage its heap, so that a later call would crash.
        most_embedded: The largest operand that it embeds as a constant.
        environment: What it needs in the worker's environment.
        unneeded: Packages that its framework imports if they are installed, and does without.
    """

    name: str
    dialect: str
    driver: str
    run: Task
    inferences: tuple[Task, ...] = ()
    unsupported: tuple[str, ...] = ()
    boilerplate: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    engines: tuple[str, ...] = ()
    graphs: Task | None = None
    derived: Task | None = None
    exports_to: str = ""
    optimiser: str = ""
    passes: tuple[str, ...] = ()
    leftovers: tuple[str, ...] = ()
    patience: float = 0
    corrupts_memory: bool = False
    most_embedded: int = 2**22
    settings: Mapping[str, Any] = field(default_factory=dict)
    environment: Mapping[str, str] = field(default_factory=dict)
    unneeded: tuple[str, ...] = ()

    @property
    def mode(self) -> str:
        """The name without its options."""
        return self.name.partition("@")[0]

    def task_for(self, check: CheckName) -> Task:
        """The task that runs the subjects of a check."""
        task = self.run
        if check is CheckName.SCALE:  # whose few cases are dear on any backend
            share = min(task.budget.share * 8, 1) if task.budget.share > 0.02 else 0.1
            budget = Budget(share, min(task.budget.shrinking, 24), least=8, dear=True)
            return replace(task, budget=budget, batching=None, pack=None)
        if check is CheckName.GRAPHS:
            task = self.graphs or task
        elif check in DERIVED:
            task = self.derived or task
        if check is CheckName.FORMS and not task.budget.quick:  # an op has many more such cases
            return replace(task, budget=replace(task.budget, share=task.budget.share / 6))
        return task

    @property
    def framework(self) -> str:
        """The framework's name."""
        return self.mode.partition(":")[0]

    @property
    def extra(self) -> str:
        """The extra that installs it."""
        return "export" if self.exports_to else self.framework

    def says_unsupported(self, message: str) -> bool:
        return any(re.search(pattern, message) for pattern in self.unsupported)

    def independent_of(self, other: "Backend") -> bool:
        return {self.framework, *self.engines}.isdisjoint({other.framework, *other.engines})


# Results depend on how work is split between threads, and the jobs fill the cores anyway.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
