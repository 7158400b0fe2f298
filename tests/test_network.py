from itertools import combinations
from unittest import mock

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netsieve.errors import InputError
from netsieve.network import Graph, Interactions, Network, label_array
from netsieve.network import graph as graphs

pairs = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=40)


@pytest.fixture(scope="module", params=["numpy", "kernels"], autouse=True)
def either_way(request):
    with mock.patch.object(graphs, "worth_a_kernel", return_value=request.param == "kernels"):
        yield


def both_forms(rows):
    reference = nx.empty_graph(12)
    reference.add_edges_from((u, v) for u, v in rows if u != v)
    return Graph.from_links(12, np.array(rows, int).reshape(-1, 2)), reference


def neighbours(graph):
    return [row.tolist() for row in np.split(graph.indices, graph.indptr[1:-1])]


@given(pairs)
def test_simple_graph_has_sorted_distinct_neighbours(rows):
    graph, reference = both_forms(rows)
    assert neighbours(graph) == [sorted(reference[node]) for node in range(12)]
    assert graph.links().tolist() == sorted(map(sorted, reference.edges))


@given(pairs)
def test_components(rows):
    graph, reference = both_forms(rows)
    component = graph.components()
    found = [set(np.flatnonzero(component == number)) for number in range(component.max() + 1)]
    assert found == list(nx.connected_components(reference))
    assert set(graph.largest_component()) == max(found, key=len)


@given(pairs, st.sets(st.integers(0, 11), min_size=1))
def test_induced_subgraph(rows, chosen):
    graph, reference = both_forms(rows)
    nodes = np.array(sorted(chosen), np.int32)
    found = [nodes[row].tolist() for row in neighbours(graph.induced(nodes))]
    assert found == [sorted(chosen & set(reference[node])) for node in nodes]


def test_casts_link_every_pair_of_members():
    casts = Interactions(np.int32([0, 1, 2, 3, 2, 4]), offsets=np.array([0, 3, 4, 6]))
    net = Network("abcde", casts)
    assert net.n_interactions == 3
    assert net.graph.links().tolist() == [[0, 1], [0, 2], [1, 2], [2, 4]]


@given(st.lists(st.lists(st.integers(0, 9), max_size=5), min_size=1), st.randoms())
def test_pairs_selection_and_keys_of_casts(casts, random):
    ends, offsets = np.int32(sum(casts, [])), np.cumsum([0, *map(len, casts)])  # noqa: RUF017
    rows = random.choices(range(len(casts)), k=4)
    chosen = Interactions(ends, offsets, times=np.arange(len(casts))).select(np.array(rows))
    expected = [(*pair, row) for row in rows for pair in combinations(casts[row], 2)]
    with mock.patch("netsieve.network.interactions._PAIRS_AT_ONCE", 3):
        links = chosen.as_pairs()
    assert list(zip(*links.pairs().T, links.times, strict=True)) == expected
    assert links.link_keys().tolist() == [min(u, v) << 32 | max(u, v) for u, v, _ in expected]


def test_a_cast_too_large_to_expand_is_refused():
    cast = Interactions(np.arange(40_000, dtype=np.int32), offsets=np.array([0, 40_000]))
    with pytest.raises(InputError, match="799,980,000 pairs"):
        cast.pairs()


@pytest.mark.parametrize("labels", [[1, 2], [1, 2**70], ["7", 7], [(0, 1), (1, 0)], [True, 2]])
def test_labels_come_back_unchanged(labels):
    back = label_array(labels).tolist()
    assert [(type(label), label) for label in back] == [(type(label), label) for label in labels]


@pytest.mark.parametrize("ends", [[0, 2], [-1, 0]])
def test_ends_must_be_nodes(ends):
    with pytest.raises(InputError, match="from 0 to 1"):
        Network("ab", Interactions(np.int32(ends)))
