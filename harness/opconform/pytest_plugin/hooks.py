"""What the plugin does once it is asked for: it collects, and sees to the run folder."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from opconform.cli.values import interpreters
from opconform.errors import OpconformError
from opconform.formats.run.database import RunDatabase, has_record
from opconform.formats.run.folder import claim, new_folder, require_empty
from opconform.history.result import RunResult
from opconform.pytest_plugin.items import OpTest, Tests
from opconform.pytest_plugin.shared_run import SharedRun
from opconform.report.folder import write_reports
from opconform.report.totals import headline
from opconform.runner.request import Options, Request


class Hooks:
    """The plugin's hooks. The first process owns the folder; pytest-xdist's others run tests."""

    def __init__(self, config: pytest.Config) -> None:
        self._stack = ExitStack()
        config.add_cleanup(self._stack.close)
        self._owner = not hasattr(config, "workerinput")
        self._run: SharedRun
        self._result: RunResult | None = None
        with _usage_errors():
            self._request = Request(_options(config))
            if self._owner:
                self._folder = Path(config.getoption("opconform_out") or new_folder()).absolute()
                self._locks = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
                if not (config.getoption("collectonly") or config.getoption("help")):
                    require_empty(self._folder)
                    self._stack.enter_context(claim(self._folder))
            else:
                self._folder, self._locks = map(Path, vars(config)["workerinput"]["opconform"])

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["opconform"] = [str(self._folder), str(self._locks)]

    @pytest.hookimpl(tryfirst=True)  # before -k and -m choose
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        plan, name = self._request.plan, "opconform"
        tests = Tests.from_parent(
            session, name=name, nodeid=name, plan=plan, result=lambda op: self._run.result(op)
        )
        items += session.genitems(tests)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Set up the run, of the ops and the backends that the chosen tests name."""
        chosen = [item for item in session.items if isinstance(item, OpTest)]
        ops, backends = {item.op for item in chosen}, {item.backend for item in chosen}
        options, plan = self._request.options, self._request.plan
        if chosen and len(ops) < len(plan.ops):
            options = replace(options, ops=sorted(ops))
        if chosen and len(backends) < len(plan.backends):
            options = replace(options, backends=[n for n in plan.backends if n in backends])
        request = self._request if options is self._request.options else Request(options)
        run = SharedRun(request, self._folder, self._locks)
        self._run = self._stack.enter_context(closing(run))

    @pytest.hookimpl(trylast=True)  # after pytest-xdist has ended its processes
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._owner and not session.config.getoption("collectonly") and has_record(self._folder):
            with _usage_errors(), RunDatabase.open(self._folder) as record:
                self._result = write_reports(record)
            if self._result.incomplete and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if result := self._result:
            terminalreporter.section("opconform")
            if result.incomplete:
                terminalreporter.line(f"The run is incomplete: {'; '.join(result.incomplete)}.")
            page = result.folder / "report.html"
            terminalreporter.line(f"{headline(result).capitalize()}. Open {page}")


def _options(config: pytest.Config) -> Options:
    def given(name: str) -> Any:
        return config.getoption(f"opconform_{name}")

    return Options(
        ops=given("op"),
        exclude=given("exclude"),
        backends=given("backend"),
        dtypes=given("dtype"),
        checks=given("check"),
        cases=given("cases"),
        seed=given("seed"),
        share=given("share"),
        specs=given("specs"),
        plugins=given("plugin"),
        python=interpreters(given("python")),
        timeout=given("timeout"),
        baseline=given("baseline"),
        against=given("against"),
        fail_on=given("fail_on"),
    )


@contextmanager
def _usage_errors() -> Iterator[None]:
    try:
        yield
    except OpconformError as error:
        raise pytest.UsageError(str(error)) from None
