import resource

import psutil
import pytest

from opconform.backends import memory
from opconform.backends.memory import free_memory


@pytest.fixture
def in_cgroups(write, tmp_path, monkeypatch):
    def pretend(groups, mount, files):
        write("self/cgroup", groups)
        write("self/mountinfo", mount.format(tmp_path / "top"))
        for name, value in files.items():
            write(f"top/{name}", f"{value}\n")
        monkeypatch.setattr(memory, "_PROCESS", tmp_path / "self")

    return pretend


def test_an_ancestor_s_cgroup_limits_what_is_free_and_its_cache_gives_way(in_cgroups):
    files = {"a/b/memory.max": "max", "a/b/memory.current": 10, "a/memory.max": 1000}
    files |= {"a/memory.current": 900, "a/memory.stat": "anon 7\nactive_file 20\ninactive_file 3"}
    in_cgroups("0::/a/b\n", "30 24 0:26 / {} rw shared:4 - cgroup2 cgroup2 rw\n", files)
    assert free_memory() == 123


def test_a_container_s_cgroup_of_version_1_is_found_at_the_top_of_its_mount(in_cgroups):
    files = {"memory.limit_in_bytes": 1000, "memory.usage_in_bytes": 900}
    files["memory.stat"] = "inactive_file 1\ntotal_inactive_file 50"
    mount = "40 36 0:36 /docker/x {} rw - cgroup cgroup rw,memory\n"
    in_cgroups("5:cpu:/other\n4:memory:/docker/x\n0::/\n", mount, files)
    assert free_memory() == 150


@pytest.mark.parametrize("kind", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
def test_a_limit_of_the_process_counts_with_what_it_has_used(monkeypatch, kind):
    limit, none = psutil.Process().memory_info().rss, resource.RLIM_INFINITY
    monkeypatch.setattr(resource, "getrlimit", lambda asked: (limit if asked == kind else none, 0))
    assert free_memory() < limit
