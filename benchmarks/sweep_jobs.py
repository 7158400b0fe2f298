"""What the sweep times: every public function and command, its arguments, inputs and peers."""

import inspect
from importlib import import_module

import numpy as np

import netsieve as ns
from benchmarks.sweep_calls import command, job, peer
from benchmarks.sweep_inputs import NARROW, ODD, OWN, QUICK_STUDY, SCALES, SMALLEST, UP_TO_1E6, WIDE


def networkit_edge_list():
    return import_module("networkit").Format.EdgeListSpaceZero


def figure_1(case):
    return import_module("netsieve.papers.growth_paper").figure_1({"enron": case.network})


def drawn(sampler):
    return lambda case: [ns.sample(case.network, sampler, rng=1)]


def largest_degree(network):
    return network.degrees.max()


NETWORKIT_INFO = (
    "import sys, networkit as nk; graph = nk.readGraph(sys.argv[1], nk.Format.EdgeListSpaceZero);"
    "graph.removeMultiEdges(); nk.components.ConnectedComponents(graph).run()"
)
SAMPLERS = ("rnd", "rls", "rli", "bfs", "ffs", "exs", "walk")
STUDY_PLOTS = (
    "tau_histogram", "residual_plot", "tau_shifts", "verdict_map", "size_curve", "origin_plot"
)  # fmt: skip
ARCS = {"use_direction": True, "use_weights": True}
ARC_TABLE = "WEIGHTED_FILE --directed --attributes NODES_FILE --use-direction --use-weights"
CRAWL = "CRAWL_FILE --visits VISITS_FILE --degrees TRUE_DEGREES_FILE --nodes N_NODES --seed=1"
FEW_SAMPLES = "--samplers=rnd,bfs --realizations=3 --seed=1 -o OUT"
# It needs a cluster. benchmarks.study times Dask's share of a study.
NOT_TIMED = {"netsieve study --scheduler"}

# fmt: off
FUNCTIONS = [
    job("read, edge list", lambda c: [c.file], peers=peer(
        "networkit.readGraph", lambda c: [str(c.file), networkit_edge_list()])),
    job("read, GraphML", lambda c: [c.saved("graphml")], NARROW,
        peer("igraph.Graph.Read_GraphML", lambda c: [str(c.saved("graphml"))])),
    job("read, JSON", lambda c: [c.json_file], NARROW),
    job("read, SIF", lambda c: [c.sif_file], NARROW),
    job("read, DL", lambda c: [c.dl_file], NARROW),
    job("read, workbook", lambda c: [c.workbook], SMALLEST),
    job("read", lambda c: [c.casts_file], NARROW, format="adjlist"),
    job("read", lambda c: [c.weighted_file], WIDE, attributes=lambda c: c.nodes_file),
    job("read", lambda c: [c.file], WIDE, two_mode=True),
    job("read", lambda c: [c.file], WIDE, crawled="sources"),
    job("read_survey", lambda c: [c.survey_file], NARROW),
    job("as_histogram", lambda c: [c.histogram_file], WIDE),
    job("read_values", lambda c: [c.degrees_file], SCALES,
        peer("numpy.loadtxt", lambda c: [c.degrees_file], dtype=int)),
    job("datasets.load", lambda c: [c.name], ("facebook", "enron")),
    job("datasets.cache_folder", lambda c: [], OWN),
    job("write, edge list", lambda c: [c.network, c.output("a.txt")], peers=peer(
        "networkit.writeGraph", lambda c: [
            ns.to_networkit(c.network), str(c.output("a")), networkit_edge_list()])),
    job("write, GraphML", lambda c: [c.network, c.output("a.graphml")], NARROW, peer(
        "igraph.Graph.write_graphml", lambda c: [ns.to_igraph(c.network), str(c.output("a"))])),
    job("write, GEXF with attributes", lambda c: [c.rich, c.output("a.gexf")], NARROW),
    job("write_groups", lambda c: [c.groups, c.output("a.csv")], ODD),
    job("as_network, array", lambda c: [c.links], peers=peer(
        "networkit.GraphFromCoo",
        lambda c: [tuple(np.ascontiguousarray(c.links.T, np.uint64)), c.network.n_nodes])),
    job("as_network, networkx", lambda c: [ns.to_networkx(c.network)], NARROW,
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
    *(job("sample", inputs=WIDE, sampler=name, rng=1) for name in ("rds", "bfs:keep=all")),
    *(job("sample", lambda c: [c.rich], WIDE, sampler=name, rng=1, **ARCS)
      for name in ("rli", "bfs", "walk")),
    *(job(f"estimate, {name}", drawn(name), rng=1) for name in ("nodes", "rls", "walk")),
    *(job(f"estimate, {name}", drawn(name), WIDE, rng=1) for name in ("rnd", "rli", "bfs", "ffs")),
    job("estimate, interactions", drawn("interactions"), NARROW, rng=1),
    job("estimate, a crawl with attributes", lambda c: [c.crawl], WIDE, rng=1),
    job("estimate, a survey", lambda c: [c.survey_file, "rds"], NARROW,
        n_nodes=lambda c: c.n_nodes, rng=1),

    job("extract_groups", rng=1),
    job("extract_groups", lambda c: [c.rich], NARROW, use_direction=True, rng=1),
    job("extract_groups", lambda c: [c.rich], NARROW, use_weights=True, rng=1),
    job("extract_groups, two modes", lambda c: [c.two_mode], NARROW, rng=1),
    job("extract_groups, a crawl", lambda c: [c.crawl], NARROW, rng=1),
    job("extract_groups", inputs=NARROW, effort=2, shuffle=True, rng=1),
    job("extract_groups", inputs=WIDE, refine=False, max_groups=3, rng=1),
    job("extract_groups", inputs=("yeast", "as"), protocol="published", max_groups=1, rng=1),
    job("assess_groups", lambda c: [c.network, c.groups], ODD),
    job("assess_groups, an attribute", lambda c: [c.rich, "class"], WIDE, **ARCS),
    job("score_pair", lambda c: [c.network, range(100), range(50, 200)], SCALES),
    job("planted_network", lambda c: [], OWN, rng=1),

    job("fit_tail", peers=peer(
        "powerlaw.Fit", lambda c: [c.network.degrees], discrete=True, verbose=0)),
    # igraph runs 0.25 / precision² replicates.
    job("fit_tail", bootstrap=100, rng=1, peers=peer(
        "igraph.power_law_fit", lambda c: [c.network.degrees.tolist()], p_precision=0.05)),
    job("fit_tail", inputs=WIDE, xmax=50),
    job("fit_tail", lambda c: [c.rich], WIDE, direction="in"),
    job("fit_growth"),
    job("fit_growth", method="bayes", rng=1),
    job("fit_process", inputs=ODD, simulations=200, rng=1),
    job("check_growth", inputs=UP_TO_1E6, simulations=19, rng=1),
    job("check_growth, in time", lambda c: [c.drifting], NARROW, simulations=19, rng=1),
    job("forecast_nodes", lambda c: [c.network, c.size], ODD, simulations=19, rng=1),
    *(job("forecast_nodes", lambda c: [c.drifting, c.size], WIDE, method=name, rng=1)
      for name in ("model", "trend", "bounds")),
    job("growth_log_likelihood", lambda c: [0.5, 1, c.network], SCALES),
    job("simulate_growth", lambda c: [0.67, 1, c.size], SCALES, rng=1),
    job("expected_nodes", lambda c: [0.67, 1, c.size], SCALES),
    job("degree_law", lambda c: [0.67, c.network.degrees], SCALES),

    job("study", inputs=(*ODD, "1e6"), **QUICK_STUDY),
    job("study", inputs=NARROW, finder="leiden", curve=False, **QUICK_STUDY),
    job("study", lambda c: [c.rich], NARROW, groups="class", curve=False, **ARCS, **QUICK_STUDY,
        properties=lambda c: {"kmax": largest_degree}),
    job("study", lambda c: [c.crawl], NARROW, sampled_by="bfs:keep=all", rng=1),
    job("load_study", lambda c: [c.study_folder], NARROW),
    job("write_report", lambda c: [c.study, c.output("a.html")], NARROW),
    job("studentized_residuals", lambda c: [[1, 2, 3, 4, 5, 9]], OWN),
    job("reproduce", lambda c: [c.output("a")], OWN, networks="p2p", realizations=1, rng=1),

    *(job(f"plot.{name}", lambda c: [c.study], NARROW) for name in STUDY_PLOTS),
    job("plot.property_plot", lambda c: [c.study, "clustering"], NARROW),
    job("plot.error_curves", lambda c: [c.study, "clustering"], NARROW),
    *(job(f"plot.{name}", lambda c: [c.network, c.groups], NARROW)
      for name in ("group_map", "adjacency_matrix")),
    job("plot.network_plot", lambda c: [c.network, c.groups], SMALLEST),
    job("plot.evidence_plot", lambda c: [c.groups], NARROW),
    *(job(f"plot.{name}", lambda c: [ns.estimate(c.survey_file, "rds", rng=1), "ill"], NARROW)
      for name in ("convergence_plot", "bottleneck_plot")),
    job("plot.group_blocks", lambda c: [c.network, c.groups[0]], (*NARROW, "islands")),
    job("plot.degree_plot", lambda c: [ns.fit_tail(c.network), ns.fit_growth(c.network)], WIDE),
    job("plot.growth_plot", lambda c: [c.network, ns.fit_growth(c.network)], WIDE),
    job("plot.posterior_plot", lambda c: [ns.fit_growth(c.network, method="bayes", rng=1)], NARROW),
    job("plot.exponent_plot", lambda c: figure_1(c)["histograms"], NARROW),
]

# Options share a line where they can, since each line costs a start-up.
COMMANDS = [
    command("netsieve --help", OWN),
    command("netsieve info FILE", SCALES, {"networkit": lambda c: ["-c", NETWORKIT_INFO, c.file]}),
    command("netsieve info EXPORT_FILE --format=csv --columns=1,2,3 --header --skip=1 --footer=1"
            " --separator=; --comments=% --decimal=, --encoding=cp1252 --json", WIDE),
    command("netsieve info WORKBOOK --sheet=links", SMALLEST),
    command("netsieve info CASTS_FILE --casts --two-mode", WIDE),

    command("netsieve sample --list", OWN),
    command("netsieve sample FILE --fraction=0.15 --seed=1 -o OUT.txt", SCALES),
    command(f"netsieve sample {ARC_TABLE} --sampler=bfs:keep=all --size=300 --seed=1 --json"
            " -o OUT.graphml", WIDE),

    command("netsieve estimate SAMPLE_FILE --sampler=nodes --fraction=0.15 --seed=1", WIDE),
    command(f"netsieve estimate {CRAWL} --sampler=bfs:keep=all --attributes NODES_FILE"
            " --attribute=ill --level=0.9 --json", WIDE),
    command(f"netsieve estimate {CRAWL} --sampler=bfs:keep=all --directed --use-direction"
            " --use-weights", SMALLEST),
    command("netsieve estimate SURVEY_FILE --sampler=rds --nodes N_NODES --seed=1", NARROW),

    command("netsieve groups FILE -o OUT.csv", WIDE),
    command(f"netsieve groups {ARC_TABLE} --compare=class -o OUT.html", NARROW),
    command("netsieve groups FILE --attributes NODES_FILE --given=class --json", NARROW),
    command("netsieve groups CRAWL_FILE --crawled VISITS_FILE --effort=2 --shuffle --workers=1"
            " --seed=1", NARROW),
    command("netsieve groups FILE --no-refine --null=none --max-groups=3 --seed=1", NARROW),
    command("netsieve groups FILE --protocol=published --max-groups=1 --restarts=200 --steps=50000"
            " --stop-window=500 --random-graphs=50 --random-restarts=5 --percentile=98 --seed=1",
            ("yeast", "as")),

    command("netsieve fit FILE --bootstrap=100 --simulations=19 --seed=1", SCALES[:-1]),
    command("netsieve fit FILE --bootstrap=0 --simulations=19 --method=bayes --level=0.9 --rivals"
            " --ordered --forecast SIZE --plots OUT --seed=1", NARROW),
    command("netsieve fit FILE --bootstrap=0 --simulations=0 --process --seed=1", SMALLEST),
    command("netsieve fit WEIGHTED_FILE --directed --use-weights --bootstrap=0 --simulations=0"
            " --xmin=2 --xmax=50 --workers=1 --json", WIDE),
    command("netsieve fit HISTOGRAM_FILE --histogram --bootstrap=0 --simulations=0"
            " --method=moments --gamma=1.6", WIDE),

    command("netsieve simulate -n SIZE --alpha=0.67 --theta=1 --seed=1 -o OUT.txt", SCALES),
    command("netsieve simulate -n SIZE --alpha=-0.5 --population N_NODES --size=3 --seed=1 --json"
            " -o OUT.txt", WIDE),
    command("netsieve simulate -n SIZE --start FILE --simple --seed=1 -o OUT.txt", WIDE),
    command("netsieve simulate -n SIZE --directed --seed=1 -o OUT.txt", WIDE),

    command(f"netsieve study FILE {FEW_SAMPLES}", NARROW),
    command(f"netsieve study {ARC_TABLE} --groups=class --finder=leiden --track=ill --no-curve"
            f" --fractions=0.1,0.2 {FEW_SAMPLES}", NARROW),
    command("netsieve study FILE --protocol=calibrated --no-refine --null=random --max-groups=3"
            f" --effort=1 --no-properties --no-curve --control --workers=1 --json {FEW_SAMPLES}",
            SMALLEST),
    command(f"netsieve study {CRAWL} --sampled-by=bfs:keep=all -o OUT", NARROW),
    command("netsieve reproduce --networks=p2p --protocol=strong --realizations=1 --data DATA"
            " --workers=2 --seed=1 --json -o OUT", OWN),
]
# fmt: on
JOBS = FUNCTIONS + COMMANDS


def without_a_job(jobs=JOBS):
    """The public functions, commands and options of commands that none of `jobs` times.

    The options for reading a file are the same in every command, so one use of each will do.
    """
    from typer.main import get_command

    from netsieve.cli.app import app

    commands = get_command(app).commands
    public = {f"netsieve {name}" for name in commands}
    for prefix, module in (("", ns), ("plot.", ns.plot), ("datasets.", ns.datasets)):
        functions = (name for name in module.__all__ if inspect.isfunction(getattr(module, name)))
        public.update(prefix + name for name in functions)
    missing = public - {job.target for job in jobs}

    for name, one in commands.items():
        target = f"netsieve {name}"
        if target not in missing:
            missing.update(f"{target} {option}" for option in unused_options(target, one, jobs))
    return sorted(missing - NOT_TIMED)


def unused_options(target, parser, jobs):
    from netsieve.cli.reading import Reading

    reading = inspect.signature(Reading).parameters
    for option in parser.params:
        lines = [job.variant for job in jobs if job.target == target or option.name in reading]
        used = {word.partition("=")[0] for line in lines for word in line.split()}
        if option.param_type_name == "option" and used.isdisjoint(
            option.opts + option.secondary_opts
        ):
            yield option.opts[0]
