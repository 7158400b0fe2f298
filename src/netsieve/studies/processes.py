"""Further Python processes that share a study's work. `python -m` this module is one of them.

A small sample spends its time in Python, where threads take turns. These processes only add
speed: whatever one of them fails to do is done again by the caller. They are not those of
`multiprocessing`, which run the caller's main script again, and outlive a caller that is killed.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from netsieve.workers import no_progress


class WorkerProcess:
    """One such process. Several threads may wait for it at once, so that it never idles."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C is for the caller, which then ends this process.
            start_new_session=True,
        )
        self._sending, self._receiving = threading.Lock(), threading.Lock()
        self._holds: bytes | None = None

    @staticmethod
    def can_start() -> bool:
        """False inside an application that embeds Python, whose executable is that application."""
        return Path(sys.executable or "").name.lower().startswith("python")

    def call(self, function: Any, pickled_shared: bytes, key: Any) -> Any:
        """`function(shared, key)`, or None if the process could not do it."""
        requests, answers = self._process.stdin, self._process.stdout
        assert requests is not None
        assert answers is not None
        with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
            with self._sending:
                news = None if self._holds is pickled_shared else pickled_shared
                self._holds = pickled_shared
                pickle.dump((function, news, key), requests)
                requests.flush()
                # Taken before the next request can be sent, so that answers reach their askers.
                self._receiving.acquire()
            try:
                return pickle.load(answers)
            finally:
                self._receiving.release()
        return None

    def stop(self) -> None:
        """End the process, whatever it is doing."""
        self._process.kill()
        with suppress(OSError), self._process:
            pass


def _serve() -> None:
    # Nothing that a library prints may get among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    import_module("netsieve.studies.job").warm_up()
    shared = None
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        function, news, key = pickle.load(sys.stdin.buffer)
        shared = shared if news is None else pickle.loads(news)
        pickle.dump(function(shared, key, no_progress), answers)
        answers.flush()


if __name__ == "__main__":
    _serve()
