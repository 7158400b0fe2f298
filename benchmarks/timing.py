"""What benchmarks share: the data folder, timers, and one way to print a figure."""

import os
import subprocess
import sys
import time
from pathlib import Path


def data_file(name):
    """A file in the folder of real networks that NETSIEVE_TEST_DATA names."""
    if not os.environ.get("NETSIEVE_TEST_DATA"):
        sys.exit("Set NETSIEVE_TEST_DATA to the folder of real networks (see docs/benchmarks.md).")
    return Path(os.environ["NETSIEVE_TEST_DATA"]) / name


def best_time(work, repeats=5, budget=3.0):
    """The least wall time in seconds of up to `repeats` calls, stopping after `budget` seconds.

    Call `work`, or a smaller job like it, once beforehand to leave compilation out.
    """
    times = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(*arguments, **options):
    """Run Python with `arguments`; return its wall time in seconds and peak memory in MB."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def report(name, value, unit="", *, at_most=None, at_least=None):
    """Print one measured figure beside its target, as a Markdown table row."""
    limits = {"≥": at_least, "≤": at_most}
    bounds = [f"{sign} {limit:g}" for sign, limit in limits.items() if limit is not None]
    missed = (at_most is not None and value > at_most) or (
        at_least is not None and value < at_least
    )
    verdict = "" if not bounds else "missed" if missed else "met"
    print(f"| {name} | {value:.4g} {unit} | {', '.join(bounds)} | {verdict} |", flush=True)


def run_parts(parts, names):
    """Call the functions with these names, or all of them if none is named."""
    for part in parts:
        if part.__name__ in names or not names:
            part()
