import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netsieve.errors import InputError
from netsieve.growth import simulate_growth, stream_growth
from netsieve.growth.check import draw_degrees
from netsieve.growth.forecast import draw_arrivals
from netsieve.growth.process import grow_to_links
from netsieve.growth.urn import Urn
from netsieve.network import Graph, Interactions, Network
from tests.growth.outcomes import REGIMES, assert_follows, law_of, outcomes


@pytest.mark.parametrize(("alpha", "theta"), REGIMES)
@pytest.mark.parametrize("start", [(), (0, 1, 0)])
@pytest.mark.parametrize("ends_a_fold", [2, 1000])
def test_urn_follows_the_step_probabilities(alpha, theta, start, ends_a_fold, monkeypatch):
    monkeypatch.setattr("netsieve.growth.urn.ENDS_A_FOLD", ends_a_fold)
    rng, degrees = np.random.default_rng(1), np.bincount(np.int64(start))
    draws = (
        (*start, *Urn(alpha, theta, 4, degrees).fill(np.empty(4, np.int32), rng).tolist())
        for _ in range(4000)
    )
    assert_follows(draws, outcomes(alpha, theta, 4, start))


@pytest.mark.parametrize(("alpha", "theta"), REGIMES)
def test_degrees_drawn_node_by_node(alpha, theta):
    rng = np.random.default_rng(2)
    # So few usual nodes choose this route, and make it take several blocks.
    draws = (tuple(draw_degrees(alpha, theta, 6, 0.5, rng)) for _ in range(5000))
    assert_follows(draws, law_of(lambda ends: tuple(np.bincount(ends)), outcomes(alpha, theta, 6)))


@pytest.mark.parametrize(("alpha", "theta"), REGIMES)
def test_arrivals_in_leaps_match_the_exact_chain(alpha, theta):
    theta, n_nodes, n_ends, more = theta + 200, 300, 2000, 3000
    law, new = np.eye(1, 1500)[0], np.arange(1500)
    for placed in range(n_ends, n_ends + more):
        moved = law * np.maximum(theta + alpha * (n_nodes + new), 0) / (theta + placed)
        law += np.roll(moved, 1) - moved
    alphas, thetas, horizons = (np.full(20_000, value) for value in (alpha, theta, more))
    drawn = draw_arrivals(alphas, thetas, n_nodes, n_ends, horizons, np.random.default_rng(3))
    assert np.abs(np.cumsum(np.bincount(drawn, minlength=1500) / 20_000 - law)).max() < 0.014


def test_growing_to_a_number_of_links():
    degrees, used = grow_to_links(0.5, 5.0, 3000, 10**6, np.random.default_rng(4))
    ends = Urn(0.5, 5.0, 2 * used).fill(np.empty(2 * used, np.int32), np.random.default_rng(4))
    graph, before = (Graph.from_links(ends.max() + 1, part) for part in (ends, ends[:-2]))
    assert (graph.n_links, before.n_links) == (3000, 2999)
    assert degrees.tolist() == graph.degrees[graph.degrees > 0].tolist()


def test_folded_returns_keep_their_weights():
    degrees = np.array([1, 700, 1, 1, 3, 5000, 2, 1500, 1]) * np.array([[1], [9]])
    urn, rng = Urn(0.5, 1.0, 200_000, degrees.ravel()), np.random.default_rng(6)
    drawn = np.bincount(urn.fill(np.empty(20_000, np.int32), rng), minlength=18)[:18]
    assert drawn / 20_000 == pytest.approx(degrees.ravel() / degrees.sum(), abs=0.012)
    assert len(Urn(0.5, 1.0, 2**31 - 1).recent) == 2**25


def test_stream_gives_the_same_network(monkeypatch):
    monkeypatch.setattr("netsieve.growth.urn.ENDS_A_FOLD", 500_000)
    pieces = list(stream_growth(0.6, 3, 800_000, size=3, rng=5))
    whole = simulate_growth(0.6, 3, 800_000, size=3, rng=5)
    assert len(pieces) > 1
    assert np.array_equal(np.concatenate(pieces).ravel(), whole.interactions.ends)


@given(st.sampled_from(REGIMES), st.integers(0, 60), st.booleans(), st.integers(0, 99))
def test_simple_graph_is_the_projection(parameters, n, directed, seed):
    full, simple = (
        simulate_growth(*parameters, n, directed=directed, simple=merge, rng=seed)
        for merge in (False, True)
    )
    pairs = full.interactions.pairs().tolist()
    links = {tuple(pair if directed else sorted(pair)) for pair in pairs if pair[0] != pair[1]}
    assert simple.interactions.pairs().tolist() == sorted(map(list, links))
    assert simple.directed == directed


def test_going_on_keeps_the_past_and_skips_isolated_nodes():
    start = Network(["alone", "new-1", "b"], Interactions(np.int32([1, 2, 2, 2])))
    grown = simulate_growth(0.5, 5, 3, size=[40, 1, 9], start=start, rng=6)
    ends = grown.interactions.ends
    assert grown.labels[:4].tolist() == ["alone", "new-1", "b", "new-2"]
    assert ends[:4].tolist() == [1, 2, 2, 2]
    assert set(ends) == set(range(1, grown.n_nodes))
    assert grown.interactions.offsets.tolist() == [0, 2, 4, 44, 45, 54]


@pytest.mark.parametrize(
    ("n", "options", "message"),
    [
        (-1, {}, "n_interactions"),
        (10**10, {}, "the limit is"),
        (2, {"size": [3]}, "size must be"),
        (2, {"size": 3, "directed": True}, "two ends"),
        (2, {"start": Network("abc", Interactions(np.int32([0, 1, 1, 2])))}, "population of 2"),
    ],
)
def test_refusals(n, options, message):
    with pytest.raises(InputError, match=message):
        simulate_growth(-1, 2, n, **options)
