import math

import numpy as np
import pytest
from netsieve.groups.shape import log_evidence
from scipy.special import betaln

import netsieve as ns
from tests.groups.reference import PLANTED, plant, recovers


@pytest.mark.parametrize("shape", PLANTED)
def test_planted_groups_come_back_with_their_kind(shape):
    rng = np.random.default_rng(0)
    hits = extra = 0
    for _ in range(20):
        network, *truth = plant(shape, rng)
        found = ns.extract_groups(network, rng=rng)
        hits += any(recovers(group, *truth) for group in found)
        extra += len(found) - 1
    assert hits >= 19
    assert extra <= 2


@pytest.mark.parametrize("leaves", [2, 3, 10, 200])
def test_a_star_is_a_hub_and_spokes(leaves):
    (group,) = ns.extract_groups([("hub", f"n{i}") for i in range(leaves)], null=None, rng=1)
    assert (group.kind, group.T, group.s) == ("hub and spokes", ("hub",), leaves)


@pytest.mark.parametrize(("size", "kind"), [(3, "community"), (4, "module")])
def test_the_shortest_cycles(size, kind):
    cycle = [(i, (i + 1) % size) for i in range(size)]
    matching = [(i, i + 1) for i in range(10, 400, 2)]
    assert ns.extract_groups(cycle + matching, rng=1)[0].kind == kind


@pytest.mark.parametrize(("n", "m"), [(30, 100), (2000, 5000)])
def test_evidence_follows_its_formula(n, m):
    pairs, links = 3 * 4 + 7 * 5 + 10, 40
    expected = (
        betaln(links + 1, pairs - links + 1)
        + betaln(m - links + 1, math.comb(n, 2) - pairs - m + links + 1)
        + sum(math.lgamma(size + 1) for size in (3, 4, 5, n - 12))
        - math.log(math.comb(11, 2) / 2)
    )
    assert log_evidence(n, m, np.array([0, 3, 4, 5]), links) == pytest.approx(expected, abs=1e-6)


def test_without_refining_the_group_is_the_located_pair():
    network, *_ = plant("core-periphery", np.random.default_rng(0))
    group = ns.extract_groups(network, refine=False, rng=1)[0]
    assert (group.S, group.T, group.W) == (group.located.S, group.located.T, group.located.W)
