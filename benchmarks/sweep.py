"""Time every public function and command, with its peak memory and its fastest peer (Linux).

A function runs in a process of its own, after a call on a tiny network. Its memory is what the
call adds to that process at its peak. A call under 0.2 s is the best of two to five. A command's
time and memory are those of its whole process. Peers use their default number of threads, as
netsieve does.

NETSIEVE_TEST_DATA names the folder of real networks. NETSIEVE_PEER_PYTHON names a Python that has
littleballoffur (see benchmarks.sampling).
"""

import argparse
import ctypes
import logging
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import NamedTuple

import netsieve as ns
from benchmarks.sampling import against_peer
from benchmarks.sweep_calls import call_of
from benchmarks.sweep_inputs import ALL, OWN, WARM_UP, Case
from benchmarks.sweep_jobs import JOBS, without_a_job
from benchmarks.timing import best_time, report, run_process

PEER_INPUTS = ("yeast", "facebook", "enron", "1e6")
SAMPLER_PEER_INPUTS = ("yeast", "facebook")
PREPARATION_LIMIT = 300
REPEATED_BELOW = 0.2
LEAST_MEGABYTES = 2  # Below this, a peak is the allocator's noise.
FORKS = multiprocessing.get_context("forkserver")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    groups: int | None = None

    def __str__(self):
        time = f"{self.seconds:.3g} s" if self.seconds >= 0.9995 else f"{1e3 * self.seconds:.3g} ms"
        groups = "" if self.groups is None else f", groups: {self.groups}"
        return f"{time}, {self.megabytes:.0f} MB{groups}"


class Stopped(NamedTuple):
    """Why there is no cost: "timeout", "refused" or "crashed"."""

    kind: str
    detail: str

    def __str__(self):
        return self.kind


def end_process_after(seconds):
    """With no handler the signal ends the process, even inside a kernel or after an exec."""
    signal.setitimer(signal.ITIMER_REAL, seconds)


def stopped_by(status, message=""):
    if status == -signal.SIGALRM:
        return Stopped("timeout", "stopped at the time limit")
    refused = status == 1 and message.startswith("Error: ")
    return Stopped("refused" if refused else "crashed", message or f"exit status {status}")


def answer(pipe, function, arguments):
    end_process_after(PREPARATION_LIMIT)
    try:
        pipe.send(function(*arguments))
    except ns.InputError as error:
        pipe.send(Stopped("refused", str(error)))
    except Exception as error:
        traceback.print_exc()
        pipe.send(Stopped("crashed", repr(error)))


def in_child(function, *arguments):
    """The result of a call in a new process. Ours stays small: a command inherits its peak."""
    ours, theirs = FORKS.Pipe(duplex=False)
    child = FORKS.Process(target=answer, args=(theirs, function, arguments))
    child.start()
    theirs.close()
    with ours, suppress(EOFError):
        result = ours.recv()
    child.join()
    return stopped_by(child.exitcode) if child.exitcode else result


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def preparer(number, peer):
    job = JOBS[number]
    return job.peers[peer] if peer else job.arguments if job.is_command else partial(call_of, job)


def time_function(number, peer, case, options):
    job, prepare = JOBS[number], preparer(number, peer)
    if peer:
        warnings.simplefilter("ignore")
        logging.disable()
    if job.inputs != OWN:
        with suppress(ns.InputError):
            prepare(Case(WARM_UP, case.folder.parent))()
    call = prepare(case)
    ctypes.CDLL(None).malloc_trim(0)  # Or the call would reuse freed memory unseen.
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before, clock = megabytes("VmRSS"), time.process_time if options.cpu else time.perf_counter
    end_process_after(options.limit)
    start = clock()
    result = call()
    seconds, peak = clock() - start, max(megabytes("VmHWM") - before, 0)
    if seconds < REPEATED_BELOW and job.target != "reproduce":  # That one would resume.
        end_process_after(options.limit)
        seconds = min(seconds, best_time(call, repeats=4, budget=0.05))
    return Cost(seconds, peak, len(result) if isinstance(result, ns.Groups) else None)


def command_line(number, peer, case):
    return preparer(number, peer)(case)


def time_command(number, peer, case, options):
    arguments = in_child(command_line, number, peer, case)
    if isinstance(arguments, Stopped):
        return arguments
    limit = partial(end_process_after, options.limit)
    before = sum(os.times()[2:4])
    with tempfile.TemporaryFile("w+") as errors:
        try:
            seconds, peak = run_process(*arguments, stderr=errors, preexec_fn=limit)
        except subprocess.CalledProcessError as error:
            errors.seek(0)
            return stopped_by(error.returncode, errors.read().strip().rpartition("\n")[2])
    return Cost(sum(os.times()[2:4]) - before if options.cpu else seconds, peak)


def measure(number, peer, case, options):
    timer = time_command if JOBS[number].is_command else partial(in_child, time_function)
    outcome = timer(number, peer, case, options)
    for output in case.outputs.iterdir():
        shutil.rmtree(output)
    return outcome


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def print_costs(numbers, cases, options):
    """Measure each job on each of its inputs; return the outcomes by job and input."""
    clock = "CPU" if options.cpu else "Wall"
    table(f"{clock} time and peak memory", "Job", *cases, "Whole row")
    outcomes = {}
    for number in numbers:
        listed, start = JOBS[number].inputs, time.perf_counter()
        for name, case in cases.items():
            if name in (ALL if options.anywhere and listed != OWN else listed):
                outcomes[number, name] = measure(number, None, case, options)
        cells = [outcomes.get((number, name), "") for name in cases]
        if any(cells):
            row(JOBS[number].name, *cells, f"{time.perf_counter() - start:.1f} s")
    return outcomes


def print_peers(outcomes, cases, options):
    table("Speed over the fastest peer", "Job", "Ratio", "Target", "Verdict")
    for (number, name), ours in outcomes.items():
        if name not in (options.inputs or PEER_INPUTS) or isinstance(ours, Stopped):
            continue
        for peer in JOBS[number].peers:
            theirs = measure(number, peer, cases[name], options)
            label = f"{JOBS[number].name} on {name}: {ours} against {peer}'s {theirs}"
            if isinstance(theirs, Cost):
                report(label, theirs.seconds / ours.seconds, "x", at_least=2)
            else:
                row(label, "", "", theirs.detail)
    sampled = {name for number, name in outcomes if JOBS[number].target == "sample"}
    for name in sorted(sampled.intersection(SAMPLER_PEER_INPUTS)):
        if stopped := in_child(print_sampler_peer, cases[name]):
            row(f"sample on {name} against littleballoffur: {stopped}", "", "", stopped.detail)


def print_sampler_peer(case):
    if not (python := os.environ.get("NETSIEVE_PEER_PYTHON")):
        raise ns.InputError("NETSIEVE_PEER_PYTHON is not set")
    against_peer(f"sample on {case.name} against littleballoffur", case.network, python)


def print_scaling(outcomes):
    table("From 10^6 to 10^7 links", "Job", "Ratio", "Limit", "Verdict")
    for number, job in enumerate(JOBS):
        small, large = outcomes.get((number, "1e6")), outcomes.get((number, "1e7"))
        if not (small and large):
            continue
        if Stopped in (type(small), type(large)) or small.groups != large.groups:
            row(job.name, f"{small}; {large}", "", "not comparable")
            continue
        report(f"{job.name}: time", large.seconds / small.seconds, "x", at_most=15)
        memory = [max(cost.megabytes, LEAST_MEGABYTES) for cost in (small, large)]
        report(f"{job.name}: memory", memory[1] / memory[0], "x", at_most=12)


def parse(arguments):
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("jobs", nargs="*", default=["*"], help="names or patterns: read 'plot.*' 'netsieve fit'")
    add("--inputs", nargs="+", choices=ALL + OWN, metavar="NAME", help=", ".join(ALL + OWN))
    add("--anywhere", action="store_true", help="run each job beyond the inputs that it lists")
    add("--limit", type=float, default=60, help="wall seconds for one measurement (default 60)")
    add("--cpu", action="store_true", help="count CPU time, for a busy machine")
    add("--no-peers", action="store_true", help="time netsieve alone")
    options = parser.parse_args(arguments)
    numbers = set()
    for pattern in options.jobs:
        numbers.update(
            [
                number
                for number, job in enumerate(JOBS)
                if fnmatch(job.target, pattern) or fnmatch(job.name, pattern)
            ]
            or parser.error(f"no job matches {pattern!r}")
        )
    return sorted(numbers), options


def main(arguments=None):
    numbers, options = parse(arguments)
    start = time.perf_counter()
    FORKS.set_forkserver_preload(["benchmarks.sweep_preload"])
    if missing := in_child(without_a_job):
        sys.exit(f"These need a job in sweep_jobs.py: {missing}")
    with tempfile.TemporaryDirectory() as scratch:
        cases = {name: Case(name, scratch) for name in options.inputs or ALL + OWN}
        outcomes = print_costs(numbers, cases, options)
        if not options.no_peers:
            print_peers(outcomes, cases, options)
    if {"1e6", "1e7"} <= set(cases):
        print_scaling(outcomes)
    stops = {key: outcome for key, outcome in outcomes.items() if isinstance(outcome, Stopped)}
    if stops:
        table("Not measured", "Job", "Input", "Outcome", "Reason")
        for (number, name), stopped in stops.items():
            row(JOBS[number].name, name, *stopped)
    print(f"\nThe sweep took {time.perf_counter() - start:.0f} s.")
    if any(stopped.kind == "crashed" for stopped in stops.values()):
        sys.exit("Some jobs crashed.")
