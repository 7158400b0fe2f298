"""Where a study's tasks run: on this machine's threads, or on a Dask cluster."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from netsieve.errors import InputError
from netsieve.workers import Progress, count_workers, no_progress

if TYPE_CHECKING:
    from distributed import Client

Tasks: TypeAlias = Iterable[tuple[Any, ...]]


class Pool(NamedTuple):
    """Somewhere to run tasks.

    `run` calls a function on each tuple of arguments, starting in order, and yields the results
    as they arrive. `share` turns a large value into the argument that tasks receive it by. `relay`
    turns the caller's `Progress` into one that a task can call. `threads` is None on a cluster.
    """

    run: Callable[[Callable[..., Any], Tasks], Iterator[Any]]
    share: Callable[[Any], Any]
    relay: Callable[[Progress], Progress]
    threads: int | None


def open_pool(workers: int | None, client: Client | str | None) -> AbstractContextManager[Pool]:
    """A pool of `workers` threads, or the cluster of a Dask client or scheduler address."""
    if client is None:
        return _threads(count_workers(workers))
    if workers is not None:
        raise InputError("give either a number of workers or a Dask scheduler, not both")
    return _cluster(client)


@contextmanager
def _threads(count: int) -> Iterator[Pool]:
    closing = threading.Event()

    def relay(progress: Progress) -> Progress:
        def report_or_stop(stage: str, done: int, total: int | None) -> None:
            if closing.is_set():
                raise CancelledError
            progress(stage, done, total)

        return report_or_stop

    def run(function: Callable[..., Any], tasks: Tasks) -> Iterator[Any]:
        for future in as_completed([executor.submit(function, *task) for task in tasks]):
            yield future.result()

    executor = ThreadPoolExecutor(count)
    try:
        yield Pool(run, _same, relay, count)
    finally:
        closing.set()
        executor.shutdown(cancel_futures=True)


@contextmanager
def _cluster(client: Client | str) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'dask[distributed]'") from None
    with ExitStack() as stack:
        if isinstance(client, str):
            try:
                # A client that fails on a malformed address hangs when Python exits.
                distributed.comm.addressing.get_address_host_port(client, strict=False)
                client = stack.enter_context(distributed.Client(client, set_as_default=False))
            except (OSError, ValueError) as error:
                raise InputError(f"cannot reach a Dask scheduler at {client}: {error}") from None
        if not isinstance(client, distributed.Client):
            raise InputError(f"client must be a Dask client or an address, not {client!r}")
        cluster = client

        def share(value: Any) -> Any:
            # Dask suggests scattering, but scattered data dies with its worker; a task reruns.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                return cluster.submit(_same, value, pure=False)

        # Not Dask's own Executor, which keeps no order and trips over a result lost in transit.
        def run(function: Callable[..., Any], tasks: Tasks) -> Iterator[Any]:
            futures = [
                cluster.submit(function, *task, pure=False, priority=-place)
                for place, task in enumerate(tasks)
            ]
            stack.callback(cluster.cancel, futures)
            for future in distributed.as_completed(futures, loop=cluster.loop):
                yield future.result()
                future.release()

        yield Pool(run, share, lambda progress: no_progress, None)


def _same(value: Any) -> Any:
    return value
