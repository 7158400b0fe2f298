"""Where a study's tasks run: on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

import pickle
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from netsieve.errors import InputError
from netsieve.studies.processes import WorkerProcess
from netsieve.workers import Progress, count_workers, no_progress

if TYPE_CHECKING:
    from distributed import Client

StudyTask: TypeAlias = tuple[Callable[[Any, Any, Progress], Any], Any]
"""A function, and the key that it is called with, between the shared value and a `Progress`."""

TaskMap: TypeAlias = Callable[[Any, Iterable[StudyTask]], Iterator[Any]]
"""Starts tasks in order, on one large value that they share, and yields results as they arrive."""

# Only so many tasks wait at a time, so that a long study takes no more memory than its results.
WAITING_FOR_A_CORE = 4
WAITING_FOR_A_CLUSTER = 2000

RESUMING = "with a folder (-o), what was finished is saved, and the same command resumes"


class Runner(NamedTuple):
    """Somewhere to run tasks: `run_one` for one long one, and `run_many` for many short ones.

    `threads` is None on a cluster.
    """

    run_one: TaskMap
    run_many: TaskMap
    threads: int | None


def open_runner(
    workers: int | None, client: Client | str | None, most_processes: int
) -> AbstractContextManager[Runner]:
    """A runner on `workers` cores, or on the cluster of a Dask client or scheduler address.

    Up to `most_processes` of the cores get a process of their own, in place of a thread.
    """
    if client is None:
        cores = count_workers(workers)
        return _this_machine(cores, min(most_processes, cores - 1) * WorkerProcess.can_start())
    if workers is not None:
        raise InputError("give either a number of workers or a Dask scheduler, not both")
    return _cluster(client)


@contextmanager
def _this_machine(cores: int, n_processes: int) -> Iterator[Runner]:
    closing = threading.Event()
    processes: list[WorkerProcess] = []

    def stop_if_closing(stage: str, done: int, total: int | None) -> None:
        if closing.is_set():
            raise CancelledError

    def run(
        places: list[WorkerProcess | None], shared: Any, tasks: Iterable[StudyTask]
    ) -> Iterator[Any]:
        """Each task takes a free one of the `places`: a process, or None for a thread."""
        free: SimpleQueue[WorkerProcess | None] = SimpleQueue()
        for place in places:
            free.put(place)
        pickled = _pickled(shared) if any(places) else b""

        def do(function: Any, key: Any) -> Any:
            process = free.get()
            try:
                stop_if_closing("", 0, None)
                result = process and pickled and process.call(function, pickled, key)
                return result or function(shared, key, stop_if_closing)
            finally:
                free.put(process)

        executor = ThreadPoolExecutor(len(places))
        # After Ctrl-C a thread may be deep in a kernel. It writes nothing, so nobody need wait.
        stack.callback(executor.shutdown, wait=False, cancel_futures=True)
        futures = (executor.submit(do, *task) for task in tasks)
        yield from _as_finished(futures, WAITING_FOR_A_CORE * len(places))

    with ExitStack() as stack:
        try:
            with suppress(OSError):
                processes.extend(WorkerProcess() for _ in range(n_processes))
            # A process is listed twice, so that its next task is already waiting.
            mixed = [*2 * processes, *[None] * (cores - len(processes))]
            yield Runner(partial(run, [None]), partial(run, mixed), cores)
        finally:
            closing.set()
            for process in processes:
                process.stop()


def _pickled(value: Any) -> bytes:
    """Nothing, if the network has labels that cannot be sent."""
    with suppress(pickle.PicklingError, TypeError, AttributeError):
        return pickle.dumps(value)
    return b""


def _as_finished(futures: Iterator[Future[Any]], most: int) -> Iterator[Any]:
    """The results as they arrive, with at `most` so many futures made ahead."""
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    waiting = 0
    for future in futures:
        future.add_done_callback(finished.put)
        waiting += 1
        if waiting > most:
            waiting -= 1
            yield finished.get().result()
    for _ in range(waiting):
        yield finished.get().result()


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
        def run(value: Any, tasks: Iterable[StudyTask]) -> Iterator[Any]:
            shared = share(value)
            futures = (
                cluster.submit(function, shared, key, no_progress, pure=False, priority=-place)
                for place, (function, key) in enumerate(tasks)
            )
            arrivals = distributed.as_completed(loop=cluster.loop)
            stack.callback(lambda: cluster.scheduler and cluster.cancel(list(arrivals.futures)))
            with _losses_explained():
                arrivals.update(list(islice(futures, WAITING_FOR_A_CLUSTER)))
                for future in arrivals:
                    yield future.result()
                    future.release()
                    arrivals.update(list(islice(futures, 1)))

        yield Runner(run, run, None)


@contextmanager
def _losses_explained() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm.core import CommClosedError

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
