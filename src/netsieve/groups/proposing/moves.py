"""Move nodes between blocks for as long as that raises the joint score."""

from typing import NamedTuple

import numpy as np

from netsieve.compiled import Floats, Nodes, kernel, prefetch
from netsieve.groups.proposing.levels import Level
from netsieve.groups.proposing.score import BY_DEGREE, Tallies, fit_with, include

LEAST_GAIN = 1e-6
# Bounds a call, so that Ctrl-C is heard and a slow drift cannot go on for long.
MOST_VISITS_PER_NODE = 8


class Terms(NamedTuple):
    """How moves are scored: the rule, and each part's rate between blocks and largest block."""

    rule: int
    rates: Floats
    largest: Nodes
    naming: Floats


@kernel
def move_nodes(
    level: Level, block: Nodes, blocks: Tallies, terms: Terms, order: Nodes, fence: Nodes
) -> int:
    """Visit the nodes in `order`, and again when a neighbour has moved; count the moves.

    A node tries the three blocks to which it has most links beyond those expected, its part's
    largest block, and being alone. Given a `fence`, which is a coarser partition, the nodes
    start alone, and each that still is may join a block on its own side of the fence, once.
    Under the rule BY_DEGREE too, each node in `order` is visited once.
    """
    indptr, indices, links, heft, nodes = level
    rule, rates, largest, naming = terms
    n, fenced = len(nodes), len(fence) > 0
    links_to, heft_to = np.zeros(n), np.zeros(n)
    near, empty, queue = np.zeros(n + 1, np.int32), np.zeros(n, np.int32), np.zeros(n + 1, np.int32)
    queued = np.zeros(n, np.uint8)
    n_empty = 0
    for i in range(n):
        empty[n_empty] = i
        n_empty += blocks[i].size == 0
        tally = blocks[i]
        tally.score = (
            fit_with(tally, tally, 0, 0.0, 0.0, rates[tally.part], rule) + naming[tally.size]
        )
    for i in range(len(order)):
        queue[i], queued[order[i]] = order[i], 1

    head, tail, moves = 0, len(order), 0
    for _ in range(MOST_VISITS_PER_NODE * n):
        if head == tail:
            break
        number = np.uint32(queue[head])
        head = head + 1 if head < n else 0
        queued[number] = 0
        prefetch(indices, indptr[queue[min(head + 4, n)]])
        node, own = nodes[number], np.int64(block[number])
        if fenced and blocks[own].size > node.size:
            continue
        row = range(np.uint64(indptr[number]), np.uint64(indptr[number + 1]))
        n_near = 0
        for i in row:
            if fenced and fence[np.uint32(indices[i])] != fence[number]:
                continue
            other = np.uint32(block[np.uint32(indices[i])])
            prefetch(blocks, np.int64(other))
            near[np.uint64(n_near)] = other
            n_near += links_to[other] == 0
            links_to[other] += links[i]
            if len(heft):
                heft_to[other] += heft[i]

        rate = rates[node.part]
        first = second = third = own
        most = more = much = 0.0
        for j in range(n_near):
            other = np.uint32(near[j])
            there = blocks[other]
            spread = node.volume * there.volume - node.s_volume * there.s_volume
            excess = links_to[other] - 2 * rate * (spread - node.t_volume * there.t_volume)
            if len(heft):
                excess += heft_to[other]
            if excess <= much or other == own:
                continue
            third, much = np.int64(other), excess
            if much > more:
                second, more, third, much = third, much, second, more
                if more > most:
                    first, most, second, more = second, more, first, most

        home = blocks[own]
        left = fit_with(home, node, -1, links_to[own], heft_to[own], rate, rule)
        left += naming[home.size - node.size]
        best, best_gain, best_score = own, home.score - left + LEAST_GAIN, 0.0
        alone = empty[n_empty - 1] if n_empty and home.size > node.size else own
        biggest = own if fenced or not blocks[largest[node.part]].size else largest[node.part]
        for target in (first, second, third, np.int64(biggest), np.int64(alone)):
            there = blocks[target]
            if target == own or (there.part != node.part and there.size > 0):
                continue
            score = naming[there.size + node.size]
            # A node that brings no links can gain only in naming.
            if node.links + links_to[target] > 0 or score - naming[there.size] > best_gain:
                score += fit_with(there, node, 1, links_to[target], heft_to[target], rate, rule)
                if score - there.score > best_gain:
                    best, best_gain, best_score = target, score - there.score, score

        if best != own:
            moves += 1
            n_empty -= blocks[best].size == 0
            include(home, node, -1, links_to[own], heft_to[own])
            include(blocks[best], node, 1, links_to[best], heft_to[best])
            home.score, blocks[best].score, block[number] = left, best_score, best
            if home.size == 0:
                empty[n_empty] = own
                n_empty += 1
            if not fenced and rule != BY_DEGREE:
                for i in row:
                    other = np.uint32(indices[i])
                    if not queued[other] and block[other] != best:
                        queue[tail], queued[other] = other, 1
                        tail = tail + 1 if tail < n else 0
        for j in range(n_near):
            links_to[np.uint32(near[j])] = heft_to[np.uint32(near[j])] = 0
    return moves
