"""End a command quietly and promptly on Ctrl-C, whatever it is doing."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 128 + signal.SIGINT
# The time that a command gets to remove its temporary files and stop its workers.
GRACE_SECONDS = 1.5
SHOW_CURSOR = b"\x1b[?25h\n"


@contextmanager
def quiet_interrupts() -> Iterator[None]:
    """After Ctrl-C, exit with status 130 however the block ends, and soon if it does not.

    Numba turns a `KeyboardInterrupt` into a `SystemError` or swallows it, and a running kernel
    does not hear it at all, so the exception alone cannot be relied on.
    """
    heard = False

    def interrupt(*_: object) -> None:
        nonlocal heard
        if not heard:  # A second Ctrl-C would cut the tidying short.
            heard = True
            sys.unraisablehook = lambda _: None
            threading.excepthook = lambda _: None
            raise KeyboardInterrupt

    # A shell starts its background jobs with Ctrl-C ignored.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)
        listener, speaker = socket.socketpair()
        speaker.setblocking(False)
        signal.set_wakeup_fd(speaker.detach())
        threading.Thread(target=_exit_after_grace, args=[listener], daemon=True).start()
    try:
        yield
    finally:
        if heard:
            sys.exit(INTERRUPTED)


def _exit_after_grace(signals: socket.socket) -> None:
    """The interpreter writes each signal's number to `signals` at once, even during a kernel."""
    while signal.SIGINT not in signals.recv(64):
        pass
    time.sleep(GRACE_SECONDS)
    if os.isatty(2):  # A progress bar hides the cursor.
        os.write(2, SHOW_CURSOR)
    os._exit(INTERRUPTED)
