"""Where a study's tasks run: on this machine's threads, or on a Dask cluster."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import islice
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from netsieve.errors import InputError
from netsieve.workers import Progress, count_workers, no_progress

if TYPE_CHECKING:
    from distributed import Client

Task: TypeAlias = tuple[Callable[..., Any], *tuple[Any, ...]]
"""A function and its arguments."""

# Only so many tasks wait at a time, so that a long study takes no more memory than its results.
WAITING_FOR_A_THREAD = 4
WAITING_FOR_A_CLUSTER = 2000

RESUMING = "with a folder (-o), what was finished is saved, and the same command resumes"


class Runner(NamedTuple):
    """Somewhere to run tasks.

    `run` starts tasks in order, and yields their results as they arrive. `share` turns a large
    value into the argument that tasks receive it by. `relay` turns the caller's `Progress` into
    one that a task can call. `threads` is None on a cluster.
    """

    run: Callable[[Iterable[Task]], Iterator[Any]]
    share: Callable[[Any], Any]
    relay: Callable[[Progress], Progress]
    threads: int | None


def open_runner(workers: int | None, client: Client | str | None) -> AbstractContextManager[Runner]:
    """A runner on `workers` threads, or on the cluster of a Dask client or scheduler address."""
    if client is None:
        return _threads(count_workers(workers))
    if workers is not None:
        raise InputError("give either a number of workers or a Dask scheduler, not both")
    return _cluster(client)


@contextmanager
def _threads(count: int) -> Iterator[Runner]:
    closing = threading.Event()

    def relay(progress: Progress) -> Progress:
        def report_or_stop(stage: str, done: int, total: int | None) -> None:
            if closing.is_set():
                raise CancelledError
            progress(stage, done, total)

        return report_or_stop

    def run(tasks: Iterable[Task]) -> Iterator[Any]:
        finished: SimpleQueue[Future[Any]] = SimpleQueue()
        waiting = 0
        for task in tasks:
            executor.submit(*task).add_done_callback(finished.put)
            waiting += 1
            if waiting > WAITING_FOR_A_THREAD * count:
                waiting -= 1
                yield finished.get().result()
        for _ in range(waiting):
            yield finished.get().result()

    executor = ThreadPoolExecutor(count)
    try:
        yield Runner(run, _same, relay, count)
    finally:
        closing.set()
        executor.shutdown(cancel_futures=True)


@contextmanager
def _cluster(client: Client | str) -> Iterator[Runner]:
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
        def run(tasks: Iterable[Task]) -> Iterator[Any]:
            futures = (
                cluster.submit(*task, pure=False, priority=-place)
                for place, task in enumerate(tasks)
            )
            arrivals = distributed.as_completed(loop=cluster.loop)
            stack.callback(lambda: cluster.scheduler and cluster.cancel(list(arrivals.futures)))
            with _losses_explained():
                arrivals.update(list(islice(futures, WAITING_FOR_A_CLUSTER)))
                for future in arrivals:
                    yield future.result()
                    future.release()
                    arrivals.update(list(islice(futures, 1)))

        yield Runner(run, share, lambda progress: no_progress, None)


@contextmanager
def _losses_explained() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError

    try:
        yield
    except KilledWorker:
        raise InputError(
            "one task killed every Dask worker that took it, as happens when they run out of "
            f"memory or a function of yours crashes; {RESUMING}"
        ) from None
    except (CancelledError, ClosedClientError, CommClosedError):
        raise InputError(
            f"the Dask scheduler was lost, or cancelled the work; {RESUMING}"
        ) from None


def _same(value: Any) -> Any:
    return value
