"""The pytest plugin. Until ``--opconform`` asks for it, it only adds its options."""

import pytest

from opconform import defaults

_REPEATED = {
    "op": "GLOB",
    "exclude": "OP[:DTYPE]",
    "backend": "NAME",
    "dtype": "NAME",
    "check": "NAME",
    "specs": "DIR",
    "plugin": "FILE.py",
    "python": "FRAMEWORK=PATH",
    "against": "[FRAMEWORK=]OLD",
    "fail-on": "KIND,...",
}
_SINGLE = {
    "cases": ("N", int, None),
    "seed": ("N", int, defaults.SEED),
    "share": ("usual|all", str, defaults.SHARE),
    "timeout": ("S", float, defaults.TIMEOUT),
    "baseline": ("FILE", str, None),
    "out": ("DIR", str, None),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("opconform", "conformance of tensor frameworks").addoption
    add("--opconform", action="store_true", help="add one test for each op and backend")
    for name, metavar in _REPEATED.items():
        about = f"as --{name} of opconform run; may be repeated"
        add(f"--opconform-{name}", action="append", default=[], metavar=metavar, help=about)
    for name, (metavar, kind, default) in _SINGLE.items():
        about = f"as --{name} of opconform run"
        add(f"--opconform-{name}", type=kind, default=default, metavar=metavar, help=about)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("opconform"):
        from opconform.pytest_plugin.hooks import Hooks  # noqa: PLC0415 (slow to import)

        config.addinivalue_line("markers", "opconform: checks one op on one backend")
        config.pluginmanager.register(Hooks(config), "opconform-run")
