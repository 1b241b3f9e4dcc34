"""The cores and memory that this process may use."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from strandline.common.errors import StrandlineError

MAX_DEFAULT_WORKERS = 8  # of a shared login node; a batch job gets all that it was given
DEFAULT_MEMORY = 2_000_000_000
MIN_MEMORY = 100_000_000
_MEMORY_SHARE = 0.8  # of a container's or job's limit
_CGROUPS = Path("/sys/fs/cgroup")
_PREFIXES = {"k": 1, "m": 2, "g": 3, "t": 4}


@dataclass(frozen=True)
class Resources:
    """Where and with how much an evaluation runs. None of it changes a number."""

    workers: int
    memory: int  # bytes, for the whole process
    scheduler: str | None = None
    progress: bool = False
    scratch: Path | None = None  # a folder for what does not fit in memory; None: the system's

    def on_worker(self) -> "Resources":
        """For one job on a cluster, whose scheduler gives each thread a job of its own."""
        return Resources(1, self.memory) if self.scheduler else self


def resources_for(
    workers: int | None = None,
    memory: str | int | None = None,
    scheduler: str | None = None,
    *,
    progress: bool = False,
    scratch: Path | None = None,
) -> Resources:
    if workers is not None and workers < 1:
        raise StrandlineError("--workers must be at least 1.")
    budget = default_memory() if memory is None else parse_memory(memory)
    return Resources(workers or default_workers(), budget, scheduler, progress, scratch)


def parse_memory(size: str | int) -> int:
    """Bytes, from a number of them or from text such as 2GB or 512MiB."""
    match = re.fullmatch(r"(\d+\.?\d*)\s*(?:([kmgt])(i?))?b?", str(size).strip().lower())
    if match:
        total = float(match[1]) * (1024 if match[3] else 1000) ** _PREFIXES.get(match[2], 0)
        if total >= MIN_MEMORY:
            return int(total)
    raise StrandlineError(f"--memory {size} is not a size of at least 100MB, such as 2GB.")


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    given = _settings("SLURM_CPUS_PER_TASK", "NCPUS", "NSLOTS")
    quotas = [_numbers(text.split()) for text in _cgroup_files("cpu.max")]
    quotas += [_numbers(_cgroup_files("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))]
    limits = [-(-quota[0] // quota[1]) for quota in quotas if len(quota) == 2]
    return max(min(cores or 1, *(given or [MAX_DEFAULT_WORKERS]), *limits), 1)


def default_memory() -> int:
    limits = _numbers(_cgroup_files("memory.max", "memory/memory.limit_in_bytes"))
    limits += [megabytes << 20 for megabytes in _settings("SLURM_MEM_PER_NODE")]
    cpus = max(_settings("SLURM_CPUS_ON_NODE"), default=1)
    limits += [cpus * megabytes << 20 for megabytes in _settings("SLURM_MEM_PER_CPU")]
    shares = [int(limit * _MEMORY_SHARE) for limit in limits if limit]
    return max(min([DEFAULT_MEMORY, *shares]), MIN_MEMORY)


def _settings(*names: str) -> list[int]:
    return _numbers(map(os.environ.get, names))


def _numbers(texts: Iterable[str | None]) -> list[int]:
    return [int(text) for text in texts if text and text.strip().isdigit()]


def _cgroup_files(*names: str) -> list[str]:
    """These files of the process's control group and of those above it, where Linux has them."""
    own = _texts([Path("/proc/self/cgroup")])
    found = re.search(r"^0::/(.*)$", own[0], re.MULTILINE) if own else None
    group = Path(found[1] if found else "")
    return _texts(_CGROUPS / folder / name for folder in (group, *group.parents) for name in names)


def _texts(paths: Iterable[Path]) -> list[str]:
    return [path.read_text() for path in paths if os.access(path, os.R_OK)]
