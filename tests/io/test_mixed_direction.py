"""Files in which some links have a direction and some have none."""

import pytest

import netsieve as ns
from tests.io.views import links

NODES = '<node id="1"/><node id="2"/><node id="3"/>'
MIXED = {
    "pajek": "*Vertices 3\n*Arcs\n1 2 4\n*Edges\n2 3 5\n",
    "gephi": "Source,Target,Type,Weight\n1,2,Directed,4\n2,3,Undirected,5\n",
    "gml": "graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ] "
    "edge [ source 1 target 2 weight 4 ] edge [ source 2 target 3 weight 5 directed 0 ] ]",
    "gexf": f'<gexf><graph>{NODES}<edge source="1" target="2" weight="4" type="directed"/>'
    '<edge source="2" target="3" weight="5"/></graph></gexf>',
    "graphml": f'<graphml><graph edgedefault="directed">{NODES}'
    '<edge source="1" target="2"><data key="weight">4</data></edge>'
    '<edge source="2" target="3" directed="false"><data key="weight">5</data></edge>'
    "</graph></graphml>",
    "graphology": '{"options":{"type":"mixed"},"edges":[{"source":1,"target":2,"weight":4},'
    '{"source":2,"target":3,"weight":5,"undirected":true}]}',
}


def arcs(network, use_direction=True):
    held = network.arcs(use_direction=use_direction, use_weights=True)
    ends = network.labels[held.sources()], network.labels[held.indices]
    return list(zip(*ends, held.weights, strict=True))


@pytest.mark.parametrize("kind", MIXED)
def test_a_link_without_direction_counts_both_ways_and_is_held_once(read_text, kind):
    network = read_text(MIXED[kind])
    assert links(network) == [(1, 2), (2, 3)]
    assert arcs(network) == [(1, 2, 4), (2, 3, 5), (3, 2, 5)]
    assert arcs(network, use_direction=False) == [(1, 2, 4), (2, 1, 4), (2, 3, 5), (3, 2, 5)]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.graphml", "a.gexf", "a.net"])
def test_mixed_direction_survives_a_file(read_text, tmp_path, name):
    network = read_text(MIXED["pajek"])
    ns.write(network, tmp_path / name)
    back = ns.read(tmp_path / name)
    assert (links(back), arcs(back)) == (links(network), arcs(network))


@pytest.mark.parametrize("export", [ns.to_networkx, ns.to_igraph, ns.to_scipy, ns.to_pandas])
def test_other_libraries_get_an_arc_each_way(read_text, export):
    back = ns.as_network(export(read_text(MIXED["pajek"])), directed=True)
    assert back.arcs(use_direction=True, use_weights=True).weights.tolist() == [4, 5, 5]


def test_a_crawl_follows_it_backwards(read_text):
    part = ns.sample(read_text(MIXED["pajek"]), "bfs", size=2, start=3, use_direction=True, rng=1)
    assert arcs(part) == [(2, 3, 5), (3, 2, 5)]


def test_the_option_still_gives_direction_to_a_file_without_any(read_text):
    assert arcs(read_text("*Vertices 2\n*Edges\n1 2\n", directed=True)) == [(1, 2, 1)]
    assert read_text(MIXED["pajek"], directed=False).interactions.undirected_rows is None
