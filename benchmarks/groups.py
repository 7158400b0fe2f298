"""The speed of finding groups: `python -m benchmarks.groups [PART ...]`.

The parts are peers, options, awkward, scale, first_group and start_up. Peers run beside netsieve
on graphs that are already in memory. nodegroups, the authors' C++ program, is not packaged: its
times and the best known W are fixed figures, from one core of the same kind of machine.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import netsieve as ns
from benchmarks.groups_peers import PEERS, lfr
from benchmarks.timing import best_time, data_file, report, run_parts, run_process
from tests.groups.graphs import network_from

# Every network of the data folder with over 10,000 links, and how to read it.
LARGE = {
    "Autonomous systems": ("networks/as20000102.txt", {}),
    "CollegeMsg": ("interactions/CollegeMsg.txt.gz", {}),
    "Senate committees": ("interactions/hyperedges-senate-committees.txt", {"casts": True}),
    "ca-GrQc": ("networks/ca-GrQc.txt.gz", {}),
    "email-Eu-core": ("labelled/email-Eu-core.txt.gz", {}),
    "polblogs": ("labelled/polblogs.gml.gz", {}),
    "PGP": ("networks/pgp.net", {}),
    "Collab": ("networks/ca-HepTh.txt.gz", {}),
    "P2P": ("networks/p2p-Gnutella06.txt.gz", {}),
    "Facebook": ("networks/facebook_combined.txt.gz", {}),
    "wiki-Vote": ("networks/wiki-Vote.txt.gz", {}),
    "Enron": ("networks/email-Enron.txt.gz", {}),
    "Citation": ("networks/cit-HepTh.txt.gz", {}),
    "NotreDame": ("networks/web-NotreDame.txt.gz", {}),
    "Actors": ("networks/actor.dat.gz", {"casts": True}),
}
# File, nodegroups' seconds for the first group, and the best known W.
NETWORKS = {
    "Collab": ("networks/ca-HepTh.txt.gz", 34.0, 266_758),
    "PGP": ("networks/pgp.net", 16.3, 404_892),
    "P2P": ("networks/p2p-Gnutella06.txt.gz", 32.7, 124_433),
    "Citation": ("networks/cit-HepTh.txt.gz", 250.0, 1_479_286),
}

# A process of its own, so that its peak memory is that of this job alone.
AT_SCALE = """
import re, sys, time, numpy as np, netsieve as ns
from benchmarks.groups_peers import f1, top_level
ns.extract_groups(ns.planted_network(rng=1))
stored = np.load(sys.argv[1])
network = ns.Network(np.arange(len(stored["truth"])), ns.Interactions(stored["ends"]))
start = time.perf_counter()
found = ns.extract_groups(network)
seconds = time.perf_counter() - start
kilobytes = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(seconds, int(kilobytes) / 1024, f1(top_level(found), stored["truth"]))
"""


def peers():
    ns.extract_groups(ns.planted_network(rng=1))
    print("| Network | Links | netsieve |", " | ".join(PEERS), "| Infomap / netsieve |")
    for name, (path, options) in LARGE.items():
        network = ns.read(data_file(path), **options)
        graph = network.graph.induced(np.flatnonzero(network.degrees).astype(np.int32))
        ours = best_time(partial(ns.extract_groups, network), 7, 2)
        theirs = [best_time(prepare(graph), 3, 1) for prepare in PEERS.values()]
        times = " | ".join(f"{1000 * seconds:,.0f}" for seconds in (ours, *theirs))
        print(f"| {name} | {graph.n_links:,} | {times} | {theirs[0] / ours:.1f} |", flush=True)


def options():
    cases = {
        "Citation": ("use_direction", {"directed": True}),
        "wiki-Vote": ("use_direction", {"directed": True}),
        "polblogs": ("use_direction", {}),
        "CollegeMsg": ("use_weights", {"columns": "1,2"}),
    }
    for name, (option, reading) in cases.items():
        network = ns.read(data_file(LARGE[name][0]), **reading)
        search = partial(ns.extract_groups, network, **{option: True})
        search()
        seconds, plain = best_time(search), best_time(partial(ns.extract_groups, network))
        peer = best_time(
            PEERS["Infomap"](network.arcs(**{option: True}), option == "use_direction")
        )
        report(f"{name}, {option}: against the plain search", seconds / plain, "x", at_most=2)
        report(f"{name}, {option}: Infomap against ours", peer / seconds, "x", at_least=1)
    network = ns.read(data_file(LARGE["Citation"][0]))
    assess = partial(ns.assess_groups, network, ns.extract_groups(network).membership())
    report("assess_groups, a partition of Citation", best_time(assess), "s", at_most=0.1)
    report("the same with its advice", best_time(lambda: assess().rows()), "s")


def awkward():
    ns.extract_groups(ns.planted_network(rng=1))
    graphs = {
        "a complete graph of 2,000 nodes": np.column_stack(np.triu_indices(2000, 1)),
        "a star of 300,000 links": np.column_stack(
            (np.zeros(300_000, int), np.arange(300_000) + 1)
        ),
    }
    for name, links in graphs.items():
        nulls = ("degrees", "random", "growth", None)
        seconds = max(best_time(partial(ns.extract_groups, links, null=null), 1) for null in nulls)
        report(f"{name}, the slowest null", seconds, "s", at_most=3)


def scale():
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for n in (100_000, 1_000_000):
            graph, truth = lfr(n, 0.3, seed=7)
            path, name = Path(folder, "lfr.npz"), f"LFR, {graph.n_links:,} links"
            np.savez(path, ends=graph.links().ravel(), truth=truth)
            printed = subprocess.check_output([sys.executable, "-c", AT_SCALE, path])
            seconds, megabytes, score = map(float, printed.split())
            report(name, seconds, "s", at_most=60)
            report(f"{name}: memory", megabytes, "MB", at_most=2000)
            report(f"{name}: F1", score, at_least=0.98)
            peer = best_time(PEERS["Infomap"](graph), 1)
            report(f"{name}: Infomap against ours", peer / seconds, "x", at_least=2)
            times.append(seconds)
    report("ten times the links", times[1] / times[0], "x", at_most=15)


def first_group():
    for name, (path, peer_seconds, best_known) in NETWORKS.items():
        graph = ns.read(data_file(path)).graph
        component = network_from(graph.induced(graph.largest_component()))
        search = partial(
            ns.extract_groups, component, max_groups=1, null=None, refine=False, workers=1
        )
        shares = [100 * search(rng=seed)[0].W / best_known for seed in range(50)]
        seconds = np.mean([best_time(partial(search, rng=seed), 2) for seed in range(5)])
        for which, share in {"median": np.median(shares), "least": min(shares)}.items():
            report(f"{name}: first group's W, {which} of 50 seeds", share, "%", at_least=99.5)
        report(f"{name}: seeds within 0.5%", sum(share >= 99.5 for share in shares))
        report(f"{name}: first group", 1000 * seconds, "ms")
        report(f"{name}: against nodegroups", peer_seconds / seconds, "x", at_least=1000)
        climbs = partial(search, protocol="published", rng=1)
        climbs(published=ns.PublishedSettings(restarts=1))
        ratio = peer_seconds / best_time(climbs, 2)
        report(f"{name}: published climbs against nodegroups", ratio, "x", at_least=60)


def start_up():
    commands = {
        "--help": (["--help"], 0.3),
        "groups football.gml": (["groups", data_file("networks/football.gml")], 1.5),
    }
    for name, (arguments, allowed) in commands.items():
        seconds = min(run_process("-m", "netsieve", *arguments)[0] for _ in range(4))
        report(f"`netsieve {name}`", seconds, "s", at_most=allowed)


def main(names=()):
    # Peak memory is inherited on fork, so processes run before this one loads any network.
    run_parts((start_up, peers, options, awkward, scale, first_group), names)


if __name__ == "__main__":
    main(sys.argv[1:])
