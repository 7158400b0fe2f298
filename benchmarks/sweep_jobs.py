"""What the sweep times: every public function and command, its arguments, inputs and peers."""

import inspect
from collections.abc import Callable
from functools import partial
from importlib import import_module
from operator import attrgetter
from typing import NamedTuple

import numpy as np

import netsieve as ns
from benchmarks.sweep_inputs import INPUTS, QUICK_STUDY
from benchmarks.timing import data_file

ALL = tuple(INPUTS)
MODEST, UP_TO_1E6 = ALL[:-2], ALL[:-1]
THREE = ("yeast", "facebook", "enron")
SCALES = ("yeast", "enron", "1e6", "1e7")
ODD = ("yeast", "enron", "path", "star", "islands")
OWN = ("own",)  # For a job that takes no network, or brings its own.


class Job(NamedTuple):
    """A function under `netsieve`, or a command. `arguments` and `peers` take a `Case`.

    A function's peer returns the call to time, and a command's the arguments for Python.
    """

    target: str
    variant: str
    arguments: Callable
    inputs: tuple
    peers: dict
    options: dict

    @property
    def name(self):
        shown = [f"{key}={value}" for key, value in self.options.items() if key != "rng"]
        return ", ".join(filter(None, [self.target, self.variant, *shown]))

    @property
    def is_command(self):
        return self.target.startswith("netsieve ")


def job(name, arguments=lambda c: [c.network], inputs=ALL, peers=None, **options):
    target, _, variant = name.partition(", ")
    return Job(target, variant, arguments, inputs, peers or {}, options)


def command(line, file=lambda c: c.file, inputs=ALL, peers=None):
    """In `line`, FILE stands for `file`, SIZE for the input's links and OUT.x for a new path."""
    program, name, *words = line.split()

    def filled(case, word):
        if word.startswith("OUT"):
            return case.output(word.lower())
        return file(case) if word == "FILE" else case.size if word == "SIZE" else word

    def arguments(case):
        return ["-m", program, name, *(filled(case, word) for word in words)]

    return Job(f"{program} {name}", " ".join(words), arguments, inputs, peers or {}, {})


def peer(name, arguments, **options):
    """The function of another library that `name` gives in full."""
    library, _, function = name.partition(".")

    def prepare(case):
        return partial(attrgetter(function)(import_module(library)), *arguments(case), **options)

    return {library: prepare}


def networkit_edge_list():
    return import_module("networkit").Format.EdgeListSpaceZero


def figure_1(case):
    return import_module("netsieve.papers.growth_paper").figure_1({"enron": case.network})


NETWORKIT_INFO = (
    "import sys, networkit as nk; graph = nk.readGraph(sys.argv[1], nk.Format.EdgeListSpaceZero);"
    "graph.removeMultiEdges(); nk.components.ConnectedComponents(graph).run()"
)
SAMPLERS = ("rnd", "rls", "rli", "bfs", "ffs", "exs", "walk")
STUDY_PLOTS = ("tau_histogram", "residual_plot", "tau_shifts", "verdict_map")

# fmt: off
JOBS = [
    job("read, edge list", lambda c: [c.file], peers=peer(
        "networkit.readGraph", lambda c: [str(c.file), networkit_edge_list()])),
    job("read, GraphML", lambda c: [c.saved("graphml")], THREE,
        peer("igraph.Graph.Read_GraphML", lambda c: [str(c.saved("graphml"))])),
    job("read_values", lambda c: [c.degrees_file], SCALES,
        peer("numpy.loadtxt", lambda c: [c.degrees_file], dtype=int)),
    job("datasets.load", lambda c: [c.name], ("facebook", "enron")),
    job("datasets.cache_folder", lambda c: [], OWN),
    job("write, edge list", lambda c: [c.network, c.output("a.txt")], peers=peer(
        "networkit.writeGraph", lambda c: [
            ns.to_networkit(c.network), str(c.output("a")), networkit_edge_list()])),
    job("write, GraphML", lambda c: [c.network, c.output("a.graphml")], THREE, peer(
        "igraph.Graph.write_graphml", lambda c: [ns.to_igraph(c.network), str(c.output("a"))])),
    job("write_groups", lambda c: [c.groups, c.output("a.csv")], ODD),
    job("as_network, array", lambda c: [c.links], peers=peer(
        "networkit.GraphFromCoo",
        lambda c: [tuple(np.ascontiguousarray(c.links.T, np.uint64)), c.network.n_nodes])),
    job("as_network, networkx", lambda c: [ns.to_networkx(c.network)], THREE,
        peer("networkit.nxadapter.nx2nk", lambda c: [ns.to_networkx(c.network)])),
    job("to_frame", inputs=SCALES),
    job("to_pandas", inputs=SCALES,
        peers=peer("igraph.Graph.get_edge_dataframe", lambda c: [ns.to_igraph(c.network)])),
    job("to_scipy", inputs=SCALES,
        peers=peer("igraph.Graph.get_adjacency_sparse", lambda c: [ns.to_igraph(c.network)])),
    job("to_networkit", inputs=SCALES),
    job("to_igraph", inputs=SCALES[:-1]),
    job("to_networkx", inputs=ODD,
        peers=peer("networkit.nxadapter.nk2nx", lambda c: [ns.to_networkit(c.network)])),

    *(job("sample", sampler=name, rng=1) for name in SAMPLERS),
    *(job(f"estimate, {name}", lambda c, name=name: [ns.sample(c.network, name, rng=1)], rng=1)
      for name in ("nodes", "rls", "walk")),

    job("extract_groups", inputs=MODEST, rng=1),
    job("extract_groups", inputs=SCALES, max_groups=3, rng=1),
    job("extract_groups", inputs=("yeast", "as"), protocol="published", max_groups=1, rng=1),
    job("score_pair", lambda c: [c.network, range(100), range(50, 200)], SCALES),
    job("planted_network", lambda c: [], OWN, rng=1),

    job("fit_tail", peers=peer(
        "powerlaw.Fit", lambda c: [c.network.degrees], discrete=True, verbose=0)),
    # igraph runs 0.25 / precision² replicates.
    job("fit_tail", bootstrap=100, rng=1, peers=peer(
        "igraph.power_law_fit", lambda c: [c.network.degrees.tolist()], p_precision=0.05)),
    job("fit_growth"),
    job("fit_growth", method="bayes", rng=1),
    job("fit_process", inputs=ODD, simulations=200, rng=1),
    job("check_growth", simulations=19, rng=1),
    job("forecast_nodes", lambda c: [c.network, c.size], rng=1),
    job("growth_log_likelihood", lambda c: [0.5, 1, c.network], SCALES),
    job("simulate_growth", lambda c: [0.67, 1, c.size], SCALES, rng=1),
    job("expected_nodes", lambda c: [0.67, 1, c.size], SCALES),
    job("degree_law", lambda c: [0.67, c.network.degrees], SCALES),

    job("study", inputs=UP_TO_1E6, **QUICK_STUDY),
    job("load_study", lambda c: [c.study_folder], THREE),
    job("write_report", lambda c: [c.study, c.output("a.html")], THREE),
    job("studentized_residuals", lambda c: [[1, 2, 3, 4, 5, 9]], OWN),
    job("reproduce", lambda c: [c.output("a")], OWN, networks="p2p", realizations=1, rng=1),

    *(job(f"plot.{name}", lambda c: [c.study], THREE) for name in STUDY_PLOTS),
    job("plot.property_plot", lambda c: [c.study, "clustering"], THREE),
    job("plot.error_curves", lambda c: [c.study, "clustering"], THREE),
    job("plot.group_blocks", lambda c: [c.network, c.groups[0]], ODD),
    job("plot.degree_plot", lambda c: [ns.fit_tail(c.network), ns.fit_growth(c.network)], SCALES),
    job("plot.growth_plot", lambda c: [c.network, ns.fit_growth(c.network)], SCALES),
    job("plot.posterior_plot", lambda c: [ns.fit_growth(c.network, method="bayes", rng=1)], THREE),
    job("plot.exponent_plot", lambda c: figure_1(c)["histograms"], THREE),

    command("netsieve --help", inputs=OWN),
    command("netsieve info FILE", inputs=SCALES,
            peers={"networkit": lambda c: ["-c", NETWORKIT_INFO, c.file]}),
    command("netsieve sample FILE --seed=1 -o OUT.txt", inputs=SCALES),
    command("netsieve estimate FILE --sampler=nodes --fraction=0.15 --seed=1",
            lambda c: c.sample_file, SCALES),
    command("netsieve groups FILE --max-groups=3 --seed=1", inputs=SCALES),
    command("netsieve fit FILE --bootstrap=100 --simulations=19 --seed=1", inputs=SCALES),
    command("netsieve simulate -n SIZE --seed=1 -o OUT.txt", inputs=SCALES),
    command("netsieve study FILE --realizations=3 --max-groups=5 --seed=1 -o OUT", inputs=THREE),
    command("netsieve reproduce --networks=p2p --realizations=1 --data FILE --seed=1 -o OUT",
            lambda c: data_file(""), OWN),
]
# fmt: on


def call_of(job, case, **options):
    """The call to time. It includes what the function leaves for later: a graph, or the drawing."""
    function = partial(attrgetter(job.target)(ns), *job.arguments(case), **job.options, **options)
    if job.target in ("read", "as_network", "sample"):
        return lambda: function().graph
    if job.target.startswith("plot."):
        from matplotlib.figure import Figure

        return lambda: function(ax=Figure().subplots()).figure.savefig(case.output("a.svg"))
    if keyword := {"datasets.load": "folder", "reproduce": "data"}.get(job.target):
        return partial(function, **{keyword: data_file("")})
    return function


def without_a_job(jobs=JOBS):
    """The public functions and commands that none of `jobs` times."""
    from typer.main import get_command

    from netsieve.cli.app import app

    public = {f"netsieve {name}" for name in get_command(app).list_commands(None)}
    for prefix, module in (("", ns), ("plot.", ns.plot), ("datasets.", ns.datasets)):
        functions = (name for name in module.__all__ if inspect.isfunction(getattr(module, name)))
        public.update(prefix + name for name in functions)
    return sorted(public - {job.target for job in jobs})
