"""Run kernels on several cores, and tell a caller how far the work is."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeAlias

from netsieve.errors import require_count

Progress: TypeAlias = Callable[[str, int, int | None], None]
"""Called with the name of a stage, the steps done, and the steps in all if known."""

Mapper: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

MOST_WORKERS = 1024
# Tasks are handed out only so far ahead, which keeps memory flat however many there are.
TASKS_AHEAD = 16


def no_progress(stage: str, done: int, total: int | None) -> None:
    """The default `Progress`: tell nobody."""


def count_workers(workers: int | None) -> int:
    """The number of threads to use: every core this process may run on, unless told."""
    if workers is not None:
        return require_count("workers", workers, most=MOST_WORKERS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def thread_map(workers: int | None) -> Iterator[Mapper]:
    """Yield an ordered `map` over threads. On Ctrl-C, tasks not yet started are dropped."""
    threads = count_workers(workers)
    if threads == 1:
        yield map
        return
    pool = ThreadPoolExecutor(threads)

    def ordered_map(task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        waiting: deque[Future[Any]] = deque()
        for item in items:
            waiting.append(pool.submit(task, item))
            if len(waiting) > TASKS_AHEAD * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    try:
        yield ordered_map
    finally:
        pool.shutdown(cancel_futures=True)
