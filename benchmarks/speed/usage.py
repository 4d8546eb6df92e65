"""What a program costs, with all the processes that it started."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import psutil


def wall_seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def cpu_seconds(root: psutil.Process, work: Callable[[], object]) -> float:
    before = _cpu_so_far(root)
    work()
    return _cpu_so_far(root) - before


def megabytes(root: psutil.Process) -> Counter[str]:
    """By program. The proportional set size counts a page that processes share only once."""
    found: Counter[str] = Counter()
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            found[process.name()] += process.memory_full_info().pss / 1e6
    return found


def _cpu_so_far(root: psutil.Process) -> float:
    total = 0.0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # its own, and that of children who have ended
    return total
