import pytest

from malpy.support import cgroups
from malpy.support.budget import cores, free_memory

VERSION_2 = {
    "self": "0::/pod/job\n",
    "pod/cpu.max": "50000 100000\n",
    "pod/job/cpu.max": "max 100000\n",
    "pod/memory.max": "1000\n",
    "pod/memory.current": "900\n",
    "pod/memory.stat": "anon 500\nactive_file 100\ninactive_file 300\n",
    "pod/job/memory.max": "max\n",
}
VERSION_1 = {
    "self": "4:memory:/pod/job\n2:cpu,cpuacct:/seen/from/the/host\n",
    "cpu,cpuacct/cpu.cfs_quota_us": "100000\n",
    "cpu,cpuacct/cpu.cfs_period_us": "100000\n",
    "memory/pod/job/memory.limit_in_bytes": "1000\n",
    "memory/pod/job/memory.usage_in_bytes": "900\n",
    "memory/pod/job/memory.stat": "inactive_file 1\ntotal_inactive_file 400\n",
}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setattr(cgroups, "ROOT", tmp_path)
    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "self")
    return tmp_path


@pytest.mark.parametrize("files", [VERSION_2, VERSION_1])
def test_the_limits_of_our_group_and_of_those_around_it_count(machine, files):
    for name, text in files.items():
        (machine / name).parent.mkdir(parents=True, exist_ok=True)
        (machine / name).write_text(text)
    assert (list(cgroups.core_quotas()), cores()) == ([1], 1)
    assert (list(cgroups.memory_left()), free_memory()) == ([500], 400)


def test_without_control_groups_there_is_no_limit(machine):
    assert [*cgroups.core_quotas(), *cgroups.memory_left()] == []
