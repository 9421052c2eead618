"""Labels: their order, and what a label's name says about an experiment."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Literal

# "accident": varies by chance and explains nothing. "machine" and "load": must be alike on both
# sides. "setting": anything else, which may be the treatment.
Role = Literal["accident", "machine", "load", "setting"]

# The labels that together name a benchmark, and the name of one that sums up the others.
BENCHMARK_LABELS = ("package", "benchmark")
TOTAL = "Total"

_PRERELEASE = {"dev": 0, "alpha": 1, "beta": 2, "pre": 3, "preview": 3, "rc": 4}
_ROLES: dict[Role, str] = {
    "accident": (
        r"folder|file|filename|(.*_)?(git_status|pid|ppid|port|port_num|timestamp|date|datetime)"
        r"|(start|end)(ed)?_(time|at)"
        r"|(out|output|log)_(file|dir)|verbose|suppress_server_output|notes?|comments?"
    ),
    "machine": (
        r"instance|instance_(id|type)|ec2_instance_(id|type)|machine|host|hostname|host_name|node"
        r"|cpu|cpu_(model|count)|cpus|num_cpus|cores|arch|os|goos|goarch|kernel|platform|uname"
    ),
    "load": (
        r"(wrk_)?(connections|concurrency|close_connection)|wrk_threads|load_threads|clients|vus"
        r"|users|workers|worker_processes|target_rate|duration|keep_alive|requests|checksum"
        r"|(benchmark|warmup|worker)_(seconds|iterations|iters)|warmup"
    ),
}


@lru_cache(maxsize=2**16)
def version_key(value: str) -> tuple[tuple[int, int, str], ...]:
    """Sort key for version order: 2.9, 2.10-preview1, 2.10, 2.10-p1, 2.10.1, head."""
    key = []
    for part in re.findall(r"[0-9]{1,40}|[^\W0-9_]+", value.lower()):
        if part.isascii() and part.isdigit():
            key.append((3, int(part), ""))
        elif part in _PRERELEASE and key and key[-1][0] == 3:
            key.append((0, _PRERELEASE[part], ""))
        else:
            key.append((2 if key else 4, 0, part))
    return (*key, (1, 0, value))


def in_version_order(values: Iterable[str]) -> list[str]:
    """Give the distinct values in version order."""
    return sorted(set(values), key=version_key)


def label_names(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """Read label names given as `"a,b"`, `["a", "b"]` or a mix."""
    given = [names] if isinstance(names, str) else names or []
    parts = (part.strip() for name in given for part in name.split(","))
    return tuple(dict.fromkeys(part for part in parts if part))


def spoken(labels: Mapping[str, str]) -> list[str]:
    """Name a row's labels for a message: `threads=4`, but a benchmark by its name alone."""
    return [v if k in BENCHMARK_LABELS else f"{k}={v}" for k, v in labels.items() if v]


@cache
def role_of(label: str) -> Role:
    """Say what a label stands for, by its name."""
    name = re.sub(r"[^a-z0-9]+", "_", label.lower()).strip("_")
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, name)), "setting")
