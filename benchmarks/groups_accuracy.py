"""How right the groups are: `python -m benchmarks.groups_accuracy [PART ...]`.

The parts are noise, planted, labelled, beyond_plain, steadiness and optimum.
"""

import sys
from functools import partial

import numpy as np

import netsieve as ns
from benchmarks.groups import LARGE
from benchmarks.groups_peers import PEERS, ami, best_jaccard, f1, lfr, sets_of, top_level
from benchmarks.timing import data_file, report, run_parts
from netsieve.groups import rewire
from netsieve.groups.paper.objective import linked_part
from netsieve.groups.paper.random_graphs import gnm
from netsieve.streams import stream
from tests.groups.graphs import KNOWN, NOISE, PLAIN_NOISE, any_size, network_from, recovery
from tests.groups.reference import best_w_by_enumeration

RUNS = 200
# The methods were developed with other seeds than this.
SEED = 2027
# Each network's file, how to read it, and the file of its labels if they are not in the first.
LABELLED = {
    "football": ("networks/football.gml", {}, None),
    "polbooks": ("formats/polbooks.gml", {}, None),
    "polblogs": ("labelled/polblogs.gml.gz", {}, None),
    "email-Eu-core": (
        "labelled/email-Eu-core.txt.gz",
        {"directed": True},
        "labelled/email-Eu-core-department-labels.txt.gz",
    ),
    "Cora": ("labelled/cora_edgelist.txt.gz", {}, "labelled/cora_labels.txt.gz"),
    "Primary school": (
        "labelled/primaryschool.csv.gz",
        {"columns": "2,3"},
        "labelled/metadata_primaryschool.txt.gz",
    ),
    "adjnoun": ("labelled/adjnoun.gml.gz", {}, None),
}
REWIRED = ("networks/football.gml", "networks/bio-yeast-protein-inter.edges", "networks/pgp.net")
REWIRED += ("networks/as20000102.txt", "labelled/polblogs.gml.gz", "networks/celegansneural.gml")


def noise():
    real = [ns.read(data_file(path)).graph for path in REWIRED]

    def rewiring(rng):
        return network_from(rewire(real[rng.integers(len(real))], rng))

    plain = [*(partial(any_size, make) for make in PLAIN_NOISE.values()), rewiring]

    def crawl(sampler, rng):
        whole = plain[rng.integers(len(plain))](rng)
        return ns.sample(whole, sampler, fraction=rng.uniform(0.1, 0.4), keep="all", rng=rng)

    cases = {name: (partial(any_size, make), options) for name, (make, options) in NOISE.items()}
    cases["rewirings of real networks"] = rewiring, {}
    for name in ("bfs", "ffs", "walk"):
        cases[f"{name} crawls"] = partial(crawl, name), {}
        cases[f"{name} crawls, unmarked"] = (
            lambda rng, s=name: network_from(crawl(s, rng).graph),
            {},
        )
    print(f"| Of {RUNS} graphs | netsieve finds a group | One of Leiden's passes | Infomap's |")
    for name, (make, options) in cases.items():
        hits = np.zeros(3, int)
        for run in range(RUNS):
            network = make(stream(SEED, name, run))
            hits[0] += bool(ns.extract_groups(network, **options))
            for place, peer in enumerate(("Leiden", "Infomap"), 1):
                sets = sets_of(PEERS[peer](network.graph)()())
                found = ns.assess_groups(network, [network.labels[s] for s in sets], **options)
                hits[place] += any(group.verdict == "real" for group in found)
        print(f"| {name} |", " | ".join(map(str, hits)), "|", flush=True)


def planted():
    print(f"| Planted, in {RUNS} graphs | Recovered | Extra groups a graph |")
    for name in KNOWN:
        runs = [recovery(name, stream(SEED, name, run)) for run in range(RUNS)]
        hits, extra = zip(*runs, strict=True)
        print(f"| {name} | {np.mean(hits):.1%} | {np.mean(extra):.3f} |", flush=True)
    for peer in ("Leiden", "Infomap"):
        passed = []
        for mixing in (0.2, 0.4, 0.6):
            graph, truth = lfr(5000, mixing, SEED)
            sets = sets_of(PEERS[peer](graph)()())
            found = ns.assess_groups(network_from(graph), sets)
            matches = best_jaccard(sets, sets_of(truth), 5000) >= 0.5
            passed += [
                g.verdict == "real" for g, match in zip(found, matches, strict=True) if match
            ]
        report(
            f"{peer}: its {len(passed)} planted groups that pass",
            100 * np.mean(passed),
            "%",
            at_least=95,
        )


def read_labelled(name):
    """A network on its linked nodes alone, and their classes."""
    path, options, labels = LABELLED[name]
    whole = ns.read(data_file(path), attributes=labels and data_file(labels), **options)
    linked = np.flatnonzero(whole.degrees)
    classes = whole.attributes["column2" if labels else "value"][linked]
    pairs = whole.interactions.pairs()
    ends = np.searchsorted(linked, pairs[pairs[:, 0] != pairs[:, 1]]).astype(np.int32).ravel()
    network = ns.Network(range(len(linked)), ns.Interactions(ends, directed=whole.directed))
    return network, np.unique_inverse(classes).inverse_indices


def scores_of(network, truth):
    found = [top_level(ns.extract_groups(network))]
    found += [sets_of(prepare(network.graph)()()) for prepare in PEERS.values()]
    return np.array([(f1(sets, truth), ami(sets, truth)) for sets in found])


def print_scores(name, scores):
    print(
        f"| {name} |", " | ".join(f"{one:.3f} / {two:.3f}" for one, two in scores), "|", flush=True
    )


def labelled():
    print("| F1 / AMI | netsieve |", " | ".join(PEERS), "|")
    scores = {name: scores_of(*read_labelled(name)) for name in LABELLED}
    scores["Mean of the first six"] = np.mean(list(scores.values())[:6], 0)
    for name, row in scores.items():
        print_scores(name, row)
    for mixing in (0.3, 0.6, 0.7):
        made = (lfr(5000, mixing, SEED + seed) for seed in range(5))
        rows = [scores_of(network_from(graph), truth) for graph, truth in made]
        print_scores(f"LFR, mixing {mixing}", np.mean(rows, 0))


def beyond_plain():
    direction, weights = {"use_direction": True}, {"use_weights": True}
    airports = {"columns": "source,target,Passengers", "directed": True}
    malaria = ns.read(data_file("labelled/malaria.edgelist.gz"), two_mode=True)
    fitted = np.loadtxt(data_file("labelled/malaria.partition.gz"), int)[malaria.labels - 1]
    cases = {
        "Primary school, weights": (*read_labelled("Primary school"), weights),
        "polblogs, direction": (*read_labelled("polblogs"), direction),
        "email-Eu-core, direction": (*read_labelled("email-Eu-core"), direction),
        "Malaria, two modes": (malaria, fitted, {}),
        "Food web, both": (
            ns.read(data_file("formats/out.foodweb-baydry")),
            None,
            direction | weights,
        ),
        "US airports, both": (
            ns.read(data_file("labelled/USairports_edges.csv.gz"), **airports),
            None,
            direction | weights,
        ),
    }
    print("| Groups (real ones): F1 / AMI | netsieve | Infomap | Leiden |")
    for name, (network, truth, options) in cases.items():
        ours = [group for group in ns.extract_groups(network, **options) if group.parent is None]
        arcs, directed = network.arcs(**options), "use_direction" in options
        cells = [(len(ours), top_level(ours))]
        for peer in ("Infomap", "Leiden"):
            sets = sets_of(PEERS[peer](arcs, directed)()())
            tested = ns.assess_groups(network, [network.labels[s] for s in sets], **options)
            cells.append((sum(group.verdict == "real" for group in tested), sets))
        texts = (
            f"{len(sets)} ({real})"
            + ("" if truth is None else f": {f1(sets, truth):.2f} / {ami(sets, truth):.2f}")
            for real, sets in cells
        )
        print(f"| {name} |", " | ".join(texts), "|", flush=True)


def steadiness():
    for name in ("Collab", "PGP", "Citation"):
        network = ns.read(data_file(LARGE[name][0]))
        new = stream(SEED, name).permutation(network.n_nodes).astype(np.int32)
        relabelled = ns.as_network(new[network.graph.links()])
        old_node = np.argsort(new)[relabelled.labels]
        found = ns.extract_groups(network, rng=1)
        others = {
            "relabelled, with another seed": [
                old_node[g.nodes] for g in ns.extract_groups(relabelled, rng=2)
            ],
            "shuffled": [group.nodes for group in ns.extract_groups(network, shuffle=True, rng=2)],
        }
        for how, sets in others.items():
            lost = best_jaccard([group.nodes for group in found], sets, network.n_nodes) < 0.5
            limit = None if how == "shuffled" else 8
            report(
                f"{name}, {how}: of {len(found)} groups, with no match",
                100 * lost.mean(),
                "%",
                at_most=limit,
            )


def optimum():
    rng, hits = stream(SEED, "optimum"), []
    for _ in range(1000):
        n = int(rng.integers(4, 11))
        graph = linked_part(gnm(n, int(rng.integers(n // 2 + 1, n * (n - 1) // 2)), rng))[0]
        found = ns.extract_groups(
            network_from(graph), max_groups=1, null=None, refine=False, rng=rng
        )
        hits.append(np.isclose(found[0].W, best_w_by_enumeration(graph)))
    report("the highest W found, of 1,000 small graphs", 100 * np.mean(hits), "%", at_least=100)


def main(names=()):
    run_parts((noise, planted, labelled, beyond_plain, steadiness, optimum), names)


if __name__ == "__main__":
    main(sys.argv[1:])
