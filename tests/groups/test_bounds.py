"""Kernels do not check bounds, so one run compiles them with the checks on."""

import os
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np

import netsieve as ns
from tests.groups.graphs import any_small_network


def extract_from_small_graphs_of_every_kind():
    rng = np.random.default_rng(0)
    for seed in range(400):
        graph = nx.gnp_random_graph(int(rng.integers(2, 40)), rng.random(), seed=seed)
        effort = [0.01, 1][seed % 2]
        found = ns.extract_groups(graph, null=None, refine=False, effort=effort, rng=seed)
        assert sum(group.links_removed for group in found) == graph.number_of_edges()
        assert all(group.W > 0 for group in found)
        assert all(nx.is_connected(graph.subgraph(group.S + group.T)) for group in found)

        network = any_small_network(rng)
        options = {"use_direction": network.directed, "use_weights": seed % 3 == 0}
        null = ["degrees", "random", None, "degrees"][seed % 4]
        for group in ns.extract_groups(
            network, null=null, effort=1 + seed % 2, rng=seed, **options
        ):
            assert np.isfinite([group.evidence, *group.log_odds]).all()
        given = [
            (rng.choice(network.n_nodes, 12), rng.choice(network.n_nodes, 9)) for _ in range(3)
        ]
        for row in ns.assess_groups(network, given, **options).rows():
            assert np.isfinite(row["evidence"])


def test_extraction_stays_within_its_arrays(tmp_path):
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-W", "error", "-m", "tests.groups.test_bounds"],
        env=checked,
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    extract_from_small_graphs_of_every_kind()
