"""A job of the sweep, and the call or command line that it stands for."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from operator import attrgetter
from typing import NamedTuple

import netsieve as ns
from benchmarks.sweep_inputs import ALL
from benchmarks.timing import data_file


class Job(NamedTuple):
    """A function under `netsieve`, or a command. `arguments` and `peers` take a `Case`.

    So does an option that is a function. A function's peer returns the call to time, and a
    command's the arguments for Python.
    """

    target: str
    variant: str
    arguments: Callable
    inputs: tuple
    peers: dict
    options: dict

    @property
    def name(self):
        options = {key: value for key, value in self.options.items() if key != "rng"}
        shown = [key if callable(value) else f"{key}={value}" for key, value in options.items()]
        return ", ".join(filter(None, [self.target, self.variant, *shown]))

    @property
    def is_command(self):
        return self.target.startswith("netsieve ")


def job(name, arguments=lambda c: [c.network], inputs=ALL, peers=None, **options):
    target, _, variant = name.partition(", ")
    return Job(target, variant, arguments, inputs, peers or {}, options)


def command(line, inputs=ALL, peers=None):
    """In `line`, OUT.x is a new path, and any other word in capitals that property of the case."""
    program, name, *words = line.split()

    def filled(case, word):
        if word.startswith("OUT"):
            return case.output(word.lower())
        return getattr(case, word.lower()) if word.isupper() else word

    def arguments(case):
        return ["-m", program, name, *(filled(case, word) for word in words)]

    return Job(f"{program} {name}", " ".join(words), arguments, inputs, peers or {}, {})


def peer(name, arguments, **options):
    """The function of another library that `name` gives in full."""
    library, _, function = name.partition(".")

    def prepare(case):
        return partial(attrgetter(function)(import_module(library)), *arguments(case), **options)

    return {library: prepare}


def call_of(job, case):
    """The call to time. It includes what the function leaves for later: a graph, or the drawing."""
    options = {key: value(case) if callable(value) else value for key, value in job.options.items()}
    function = partial(attrgetter(job.target)(ns), *job.arguments(case), **options)
    if job.target in ("read", "as_network", "sample"):
        return lambda: function().graph
    if job.target.startswith("plot."):
        from matplotlib.figure import Figure

        return lambda: function(ax=Figure().subplots()).figure.savefig(case.output("a.svg"))
    if keyword := {"datasets.load": "folder", "reproduce": "data"}.get(job.target):
        return partial(function, **{keyword: data_file("")})
    return function
