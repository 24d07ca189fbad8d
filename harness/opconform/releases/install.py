"""Builds the environment of a release with uv, or finds it in the cache.

A release is resolved every time, and a cached environment serves only if it holds the very files
that the indexes give now. So nothing that a broken index once said can last.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.utils import canonicalize_name

from opconform.releases import cache
from opconform.releases.addresses import public
from opconform.releases.indexes import Indexes
from opconform.releases.listing import Release
from opconform.releases.packages import Packages
from opconform.releases.resolve import NoWheel, Resolution, Resolver
from opconform.releases.uv import CannotInstall, Stalled, Unsolvable, Uv
from opconform.spec.code import digest

_OLDEST_PYTHON = 9  # the minor version that a worker needs
_OURS = sys.version_info.minor
_PYTHONS = sorted(range(_OLDEST_PYTHON, max(14, _OURS) + 1), key=lambda minor: abs(minor - _OURS))
_MOST_STALLS = 3


class _NoPython(CannotInstall):
    """A missing interpreter: this machine has no such Python, and uv could not get one."""


@dataclass(frozen=True)
class Environment:
    """An installed release: its virtual environment, and what that was resolved to hold."""

    folder: Path
    contents: cache.Manifest
    resolution: Resolution

    @property
    def python(self) -> str:
        return str(self.folder / "bin" / "python")

    @property
    def variables(self) -> dict[str, str]:
        """The variables that keep a framework on the user's PYTHONPATH from hiding the release."""
        theirs = os.environ.get("PYTHONPATH")
        return {"PYTHONPATH": os.pathsep.join([*_site(self.folder), theirs])} if theirs else {}


class Installer:
    """Builds the environments of releases. ``installed`` counts those added to the cache."""

    def __init__(self, packages: Packages, indexes: Indexes, say: Callable[[str], None]) -> None:
        self._packages, self._indexes, self._say = packages, indexes, say
        self._uv = Uv(indexes.installing, say)
        self._resolver = Resolver(packages, indexes, self._uv, Uv(indexes.listing, say))
        self._stalls = self.installed = 0

    def environment(self, release: Release) -> Environment:
        """Build or find a release's environment. Raises `CannotInstall` with the reason."""
        if self._stalls == _MOST_STALLS:
            raise CannotInstall(
                f"it was not tried, after {_MOST_STALLS} stalled downloads in a row"
            )
        key = digest(*map(public, map(str, self._packages.companions)), *self._indexes.names)
        folder = cache.root() / f"{release.package}-{release.version}-{key}"
        with cache.locked(folder):
            try:
                environment = self._on_the_nearest_python(release, folder)
            except Stalled:
                self._stalls += 1
                raise
        self._stalls = 0
        return environment

    @contextmanager
    def crossed(self, own: Environment, other: Environment) -> Iterator[Environment]:
        """Install one's release among the other's packages, as far as it allows. Not cached."""
        ours, theirs = own.resolution, other.resolution
        cutoff = max(ours.cutoff, theirs.cutoff) if ours.cutoff and theirs.cutoff else None
        resolution = self._resolver.like(ours.release, theirs, cutoff)
        if resolution.files == ours.files:
            yield own
            return
        # Beside the cache, where uv can link its files.
        with tempfile.TemporaryDirectory(dir=cache.root().parent) as folder:
            yield self._build(resolution, Path(folder, "environment"))

    def _on_the_nearest_python(self, release: Release, folder: Path) -> Environment:
        """Install on the nearest Python that fits. A failed download is no reason to move on."""
        reasons = []
        for minor in _PYTHONS:
            try:
                return self._cached(self._resolver.of_its_time(release, minor), folder)
            except NoWheel:
                pass
            except (Unsolvable, _NoPython) as reason:
                reasons.append(f"with Python 3.{minor}: {reason}")
        no_wheel = f"it has no wheel for this platform and Python 3.{_OLDEST_PYTHON} or later"
        raise CannotInstall(reasons[0] if reasons else no_wheel)

    def _cached(self, resolution: Resolution, folder: Path) -> Environment:
        contents = cache.contents_of(folder)
        if contents and contents.files == resolution.files:
            return Environment(folder, contents, resolution)
        if contents is None:
            cache.remove(folder)
        try:
            environment = self._build(resolution, folder)
        except CannotInstall:
            if cache.contents_of(folder) is None:
                cache.remove(folder)
            raise
        cache.finish(folder, environment.contents)
        self.installed += 1
        return environment

    def _build(self, resolution: Resolution, folder: Path) -> Environment:
        release, python = resolution.release, f"3.{resolution.minor}"
        interpreter = f"--python={sys.executable if resolution.minor == _OURS else python}"
        venv = ["venv", "--no-project", "--clear", interpreter, str(folder)]
        try:  # pyenv's python3.9 answers only where that version is selected
            self._uv.run(venv, f"Python {python}", PYENV_VERSION=python)
        except CannotInstall as error:
            raise _NoPython(f"uv cannot get that Python: {error}") from None
        versions = {name: each.version for name, each in resolution.chosen.items()}
        size = sum(each.size for each in resolution.chosen.values())
        amount = (
            f"up to {size / 1e6:,.0f} MB to download" if size else "of a size that is not given"
        )
        undated = "; the index has no dates, so dependencies are the newest"
        self._say(
            f"Installing {release.package} {release.version} for Python {python}: "
            f"{len(versions)} packages, {amount}{'' if resolution.cutoff else undated}"
        )
        self._install(resolution, folder, versions)
        contents = cache.Manifest(
            package=release.package,
            version=str(release.version),
            python=python,
            installed={name: each.version for name, each in _distributions(folder).items()},
            files=resolution.files,
        )
        return Environment(folder, contents, resolution)

    def _install(self, resolution: Resolution, folder: Path, versions: dict[str, str]) -> None:
        package, pins = resolution.release.package, folder / "constraints.txt"
        task, target = f"{package} {resolution.release.version}", f"--python={folder}/bin/python"
        # A package that is built from a folder has no version in the lock file.
        pins.write_text("".join(f"{n}=={v}\n" for n, v in versions.items() if v != "None"))
        install = ["install", "-r", "-", target, f"--constraints={pins}", *resolution.options]
        # One at a time: a uv that waits for another's download would be taken for stalled.
        with cache.locked(cache.root() / "downloads"):
            self._uv.pip(install, resolution.requirements, task)
        found = _distributions(folder)
        if package not in found:
            raise CannotInstall(f"uv's settings kept {package} out of the environment")
        # A build under a name of its own, such as a fork, shows by the modules that it brings.
        modules = _modules(found[package])
        usual = (name for name in self._packages.usual if name in found)
        if displaced := [name for name in usual if modules & _modules(found[name])]:
            self._uv.run(["pip", "uninstall", target, package, *displaced], task)
            self._uv.pip([*install, "--no-deps"], resolution.requirements[:1], task)


def _site(folder: Path) -> list[str]:
    return list(map(str, folder.glob("lib/*/site-packages")))


def _distributions(folder: Path) -> dict[str, metadata.Distribution]:
    found = metadata.distributions(path=_site(folder))
    return dict(sorted({canonicalize_name(each.name): each for each in found}.items()))


def _modules(distribution: metadata.Distribution) -> set[str]:
    return {str(file) for file in distribution.files or () if file.parts[1:] == ("__init__.py",)}
