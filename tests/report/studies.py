"""Small studies for each corner that a page must read well in."""

from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np

import netsieve as ns

HOSTILE = [
    "</script><script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "<!--",
    "$x$",
    r"$\frac{$",
    "東京大学",
    "שלום",
    "_two  spaces",
    "&amp; {{ 7 * 7 }}",
    "=1+1",
    "__proto__",
    "long" * 60,
]
QUICK = {"realizations": 4, "fractions": 0.6, "workers": 1, "rng": 1}


def cliques(labels=range(64), **attributes):
    """Cliques of 12 in a row, and four nodes that hang on the first of each."""
    links = [pair for i in range(0, 60, 12) for pair in combinations(range(i, i + 12), 2)]
    links += [(i, i + 12) for i in range(0, 48, 12)] + [(60 + i, 12 * i + 1) for i in range(4)]
    return ns.Network(labels, ns.Interactions(np.int32(links).ravel()), attributes=attributes)


def first_nodes(network, size, rng):
    return rng.permutation(network.labels)[:size]


def hostile():
    labels = HOSTILE + [f"Nodé {i}" for i in range(len(HOSTILE), 64)]
    network = cliques(labels, **{HOSTILE[0]: [HOSTILE[i // 16] for i in range(64)]})
    options = QUICK | {"fractions": [0.6, 0.8], "name": HOSTILE[0] + HOSTILE[5] + HOSTILE[-1]}
    samplers = dict.fromkeys(HOSTILE, first_nodes)
    properties = {HOSTILE[4]: lambda network: network.n_links}
    return ns.study(network, samplers=samplers, properties=properties, **options | {"curve": False})


def flow():
    """Arcs from one set of nodes to another, among random ones."""
    graph = nx.gnm_random_graph(80, 120, seed=1, directed=True)
    graph.add_edges_from((u, v) for u in range(12) for v in range(12, 26))
    return ns.as_network(graph)


def survey():
    network = ns.planted_network(rng=1)
    network.attributes["even"] = network.labels % 2 == 0
    return ns.sample(network, "rds:seeds=4", size=120, rng=1)


def _study(network=None, **options):
    return ns.study(network or cliques(), **QUICK | {"samplers": "rnd,bfs,ffs"} | options)


CORNERS = {
    "usual": lambda: _study(cliques(club=np.arange(64) // 24), realizations=12),
    "no group": lambda: _study(ns.as_network(nx.gnm_random_graph(60, 150, seed=1))),
    "equal degrees": lambda: _study(ns.as_network(nx.cycle_graph(12)), properties=False),
    "one sample": lambda: _study(samplers="rnd", realizations=1, max_groups=1, curve=False),
    "fractions": lambda: _study(fractions=[0.3, 0.8], control=True, properties=["mean_degree"]),
    "no samples": lambda: replace(corner("usual"), replicates=(), ladders=()),
    "unfinished": lambda: replace(corner("usual"), replicates=corner("usual").replicates[:4]),
    "given": lambda: _study(groups={"one": range(12), "noise": range(5, 64, 9)}, properties=False),
    "published": lambda: _study(protocol="published", max_groups=2, realizations=2, curve=False),
    "directed": lambda: _study(flow(), use_direction=True),
    "hostile": hostile,
    "format 1": lambda: ns.load_study(Path(__file__).parents[1] / "fixtures" / "study-format-1"),
    "crawl": lambda: ns.study(ns.sample(cliques(), "bfs", size=40, rng=1), sampled_by="bfs", rng=1),
    "survey": lambda: ns.study(survey(), sampled_by="rds:seeds=4", rng=1),
}


@cache
def corner(name):
    return CORNERS[name]()
