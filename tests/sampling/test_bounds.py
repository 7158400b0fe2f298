"""Kernels do not check bounds, so one run compiles the samplers with the checks on."""

import os
import subprocess
import sys
from contextlib import suppress
from itertools import product

import numpy as np

import netsieve as ns


def sample_small_networks_in_every_way():
    rng = np.random.default_rng(0)
    for seed in range(40):
        n_nodes, n_rows = rng.integers(1, 14), rng.integers(0, 40)
        ends = rng.integers(n_nodes, size=2 * n_rows, dtype=np.int32)
        weights = rng.integers(4, size=n_rows).astype(float)
        network = ns.Network(range(n_nodes), ns.Interactions(ends, directed=True, weights=weights))
        for (name, sampler), direction, weighted in product(ns.SAMPLERS.items(), *[(0, 1)] * 2):
            options = {"use_direction": direction, "use_weights": weighted, "rng": seed}
            if "keep" in sampler.options:
                options["keep"] = str(rng.choice(sampler.options["keep"].choices))
            size = int(rng.integers(1, n_nodes + 1))
            # Only link samplers may find too few linked nodes.
            with suppress(*[ns.InputError] * (sampler.family == "links")):
                part = ns.sample(network, name, size=size, **options)
                assert len(set(part.nodes)) == part.n_nodes >= size or name == "interactions"
                assert ns.Network(part.labels, part.interactions).n_links == part.n_links, name
    stuck = ns.Network(
        range(3000), ns.Interactions(np.arange(3000, dtype=np.int32).repeat(2)[1:-1])
    )
    assert ns.sample(stuck, "restart:p=0.5:keep=picked", size=500, rng=1).forced_moves


def test_samplers_stay_within_their_arrays(tmp_path):
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, __file__], env=checked, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    sample_small_networks_in_every_way()
