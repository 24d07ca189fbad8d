"""The published releases of a package, and the range of them to search."""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pypi_simple
import requests
from packaging import tags
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import InvalidVersion, Version
from pypi_simple import DistributionPackage

from opconform.bisection.indexes import Indexes, public
from opconform.errors import UsageError

OLDEST_PYTHON = 9  # the minor version that a worker needs

_NEWEST_PYTHON = max(14, sys.version_info.minor)
_PATIENCE = 30


@dataclass(frozen=True)
class Release:
    package: str
    version: Version
    files: tuple[DistributionPackage, ...]

    @property
    def yanked(self) -> bool:
        return all(file.is_yanked for file in self.files)

    def pythons(self) -> dict[int, datetime | None]:
        """The minor versions of Python 3 that it has a wheel for here, and when it got that.

        This interpreter's comes first, and then the nearest.
        """
        found = {}
        for minor in range(OLDEST_PYTHON, _NEWEST_PYTHON + 1):
            if wheels := [file for file in self.files if _fits(file, minor)]:
                found[minor] = max(filter(None, (w.upload_time for w in wheels)), default=None)
        return dict(sorted(found.items(), key=lambda item: abs(item[0] - sys.version_info.minor)))


@cache
def tags_for(minor: int) -> list[tags.Tag]:
    own = tags.cpython_tags((3, minor), [f"cp3{minor}"])
    return [*own, *tags.compatible_tags((3, minor), f"cp3{minor}")]


def _fits(file: DistributionPackage, minor: int) -> bool:
    try:
        offered = parse_wheel_filename(file.filename)[3]
        allowed = f"3.{minor}.99" in SpecifierSet(file.requires_python or "")
    except InvalidWheelFilename:
        return False
    except InvalidSpecifier:
        allowed = True  # as installers take it
    return allowed and not offered.isdisjoint(tags_for(minor))


def published(package: str, indexes: Indexes) -> list[Release]:
    """From the oldest version to the newest."""
    files = defaultdict(list)
    for index in indexes.listing:
        for file in _files(package, index):
            with suppress(InvalidVersion):
                files[Version(file.version or "")].append(file)
        if files and not indexes.merged:
            break
    if not files:
        raise UsageError(f"{public(', '.join(indexes.listing))} has no release of {package}")
    return [Release(package, version, tuple(files[version])) for version in sorted(files)]


def _files(package: str, index: str) -> list[DistributionPackage]:
    try:
        if index.startswith(("file:", "/")):
            page = Path(url2pathname(urlsplit(index).path), package, "index.html")
            return pypi_simple.ProjectPage.from_html(package, page.read_bytes()).packages
        with pypi_simple.PyPISimple(index) as client:
            return client.get_project_page(package, timeout=_PATIENCE).packages
    except (pypi_simple.NoSuchProjectError, FileNotFoundError):
        return []
    except (requests.ConnectionError, requests.Timeout) as error:
        cause: BaseException = error
        while deeper := cause.__cause__ or cause.__context__:
            cause = deeper
        raise UsageError(public(f"cannot reach the index {index}: {cause}")) from None
    except (OSError, ValueError, pypi_simple.UnsupportedRepoVersionError) as error:
        raise UsageError(public(f"cannot read the index {index}: {error}")) from None


def between(releases: Sequence[Release], first: str, last: str, *, pre: bool) -> list[Release]:
    """Both ends count, even if they are pre-releases or were yanked."""
    old, new = named(releases, first, "--from"), named(releases, last, "--to")
    if old.version == new.version:
        raise UsageError(f"--from and --to are both {old.version}; a range needs two releases")
    if old.version > new.version:
        raise UsageError(
            f"the range is reversed: --from {old.version} is newer than --to {new.version}; swap "
            "them, for a fix is found as well as a break"
        )
    inner = (
        each
        for each in releases
        if old.version < each.version < new.version and not each.yanked
        if pre or not each.version.is_prerelease
        if each.version.local == new.version.local or not _has_builds(releases, each)
    )
    return [old, *inner, new]


def _has_builds(releases: Sequence[Release], release: Release) -> bool:
    """Whether it is one of several builds of a version, as 2.13.0+cpu is."""
    return sum(each.version.public == release.version.public for each in releases) > 1


def named(releases: Sequence[Release], name: str, option: str) -> Release:
    package = releases[0].package
    try:
        wanted = Version(name)
    except InvalidVersion:
        newest = f"the newest release of {package} is {releases[-1].version}"
        raise UsageError(f"{option} takes a version, not {name!r}; {newest}") from None
    for release in releases:  # a version comes before its builds
        if wanted in (release.version, Version(release.version.public)):
            return release
    versions = [each.version for each in releases]
    alike = [v for v in versions if wanted.is_prerelease or not v.is_prerelease] or versions
    place = bisect_left(alike, wanted)
    nearest = " and ".join(map(str, alike[max(place - 1, 0) : place + 1]))
    raise UsageError(f"{option}: {package} has no release {name}; nearest: {nearest}")
