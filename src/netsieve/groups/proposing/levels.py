"""The graphs of a multilevel search, whose nodes stand for sets of the first graph's nodes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Floats, Nodes, kernel
from netsieve.groups.pairs import IN_S, IN_T
from netsieve.groups.proposing.score import (
    JOINT,
    TALLY,
    Tallies,
    fit_with,
    include,
    outside_fit,
    outside_rate,
    spread_with,
)
from netsieve.network import Graph

Amounts = NDArray[np.float32]


class Level(NamedTuple):
    """CSR arrays with the number of links behind each entry, their heft, and the nodes' tallies.

    `heft` is empty where weights are not used.
    """

    indptr: Counts
    indices: Nodes
    links: Amounts
    heft: Amounts
    nodes: Tallies


class Standing(NamedTuple):
    """A partition's blocks, and for each part its rate between blocks, score and largest block."""

    blocks: Tallies
    rates: Floats
    scores: Floats
    largest: Nodes


def first_level(
    graph: Graph, heft: Amounts, part: Nodes, roles: Nodes, keep_degrees: bool
) -> tuple[Level, Tallies]:
    """A graph as a level, and the tally of each of its parts."""
    nodes, wholes = np.zeros(graph.n_nodes, TALLY), np.zeros(part[-1] + 1, TALLY)
    _tally_nodes(graph.indptr, part, roles, keep_degrees, nodes, wholes)
    return Level(*graph, np.ones(len(graph.indices), np.float32), heft, nodes), wholes


def standing_of(level: Level, block: Nodes, wholes: Tallies, naming: Floats) -> Standing:
    """Tally and score a partition whose blocks have numbers below the number of nodes."""
    blocks = np.zeros(len(block), TALLY)
    return Standing(blocks, *_tally(level, block, blocks, wholes, naming))


def contracted(level: Level, block: Nodes) -> tuple[Level, Nodes]:
    """The level whose nodes are the blocks, and the new node of each old one."""
    new_node, count = renumbered(block)
    nodes = np.zeros(count, TALLY)
    return Level(*_contract(level, new_node, nodes), nodes), new_node


@kernel
def renumbered(block: Nodes) -> tuple[Nodes, int]:
    """The blocks numbered from 0 in the order of their first nodes, and their count."""
    most = 0
    for old in block:
        most = max(most, old)
    number, result = np.zeros(most + 1, np.int32), np.zeros(len(block), np.int32)
    count = 0
    for node in range(len(block)):
        if not number[block[node]]:
            count += 1
            number[block[node]] = count
        result[node] = number[block[node]] - 1
    return result, count


@kernel
def _tally_nodes(
    indptr: Counts, part: Nodes, roles: Nodes, keep_degrees: bool, nodes: Tallies, wholes: Tallies
) -> None:
    for number in range(len(nodes)):
        node, degree = nodes[number], indptr[number + 1] - indptr[number]
        node.volume, node.size, node.part = degree if keep_degrees else 1, 1, part[number]
        if roles[number] == IN_S:
            node.s_volume, node.s_size = node.volume, 1
        elif roles[number] == IN_T:
            node.t_volume, node.t_size = node.volume, 1
        else:
            node.squares = node.volume * node.volume
        include(wholes[node.part], node, 1, degree / 2, 0.0)


@kernel
def _tally(
    level: Level, block: Nodes, blocks: Tallies, wholes: Tallies, naming: Floats
) -> tuple[Floats, Floats, Nodes]:
    indptr, indices, links, heft, nodes = level
    for node in range(len(nodes)):
        own, inside, heavy = block[node], 0.0, 0.0
        for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            same = block[np.uint32(indices[i])] == own
            inside += same * links[i]
            if len(heft):
                heavy += same * heft[i]
        include(blocks[own], nodes[node], 1, inside / 2, heavy / 2)

    n_parts = len(wholes)
    rates, scores, spread = np.zeros(n_parts), np.zeros(n_parts), np.zeros(n_parts)
    largest, most = np.zeros(n_parts, np.int32), np.zeros(n_parts, np.int32)
    for number in range(len(blocks)):
        tally = blocks[number]
        scores[tally.part] += tally.links
        spread[tally.part] += spread_with(tally, tally, 0)
        if tally.size > most[tally.part]:
            largest[tally.part], most[tally.part] = number, tally.size
    for part in range(n_parts):
        rates[part] = outside_rate(wholes[part], scores[part], spread[part])
        scores[part] = outside_fit(wholes[part], rates[part]) - naming[wholes[part].size]
    for number in range(len(blocks)):
        tally = blocks[number]
        if tally.size > 1:
            scores[tally.part] += fit_with(tally, tally, 0, 0.0, 0.0, rates[tally.part], JOINT)
            scores[tally.part] += naming[tally.size]
    return rates, scores, largest


@kernel
def _contract(
    level: Level, new_node: Nodes, new_nodes: Tallies
) -> tuple[Counts, Nodes, Amounts, Amounts]:
    indptr, indices, links, heft, nodes = level
    count = len(new_nodes)
    first, following = np.zeros(count, np.int32), np.zeros(len(nodes), np.int32)
    for node in range(len(nodes) - 1, -1, -1):
        following[node] = first[new_node[node]]
        first[new_node[node]] = node + 1

    new_indptr = np.zeros(count + 1, np.int64)
    new_indices = np.empty(len(indices) + 1, np.int32)
    new_links, new_heft = np.empty(len(links), np.float32), np.empty(len(heft), np.float32)
    links_to, heft_to = np.zeros(count), np.zeros(count)
    size = 0
    for new in range(count):
        start = end = size
        node = first[new] - 1
        while node >= 0:
            include(new_nodes[new], nodes[node], 1, 0.0, 0.0)
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                other = np.uint32(new_node[np.uint32(indices[i])])
                new_indices[np.uint64(end)] = other
                end += (links_to[other] == 0) & (other != new)
                links_to[other] += links[i]
                if len(heft):
                    heft_to[other] += heft[i]
            node = following[node] - 1
        new_nodes[new].links += links_to[new] / 2
        new_nodes[new].heft += heft_to[new] / 2
        links_to[new] = heft_to[new] = 0
        for j in range(np.uint64(start), np.uint64(end)):
            other = np.uint32(new_indices[j])
            new_links[j], links_to[other] = links_to[other], 0
            if len(heft):
                new_heft[j], heft_to[other] = heft_to[other], 0
        new_indptr[new + 1] = size = end
    return new_indptr, new_indices[:size], new_links[:size], new_heft[:size]
