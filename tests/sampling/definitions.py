"""Each sampler as its definition reads, slowly, and the exact law that follows from it.

A definition is a generator of (chance, next state), or of (chance, Done(...)). `law` solves the
Markov chain of those states. Graphs are dicts of neighbour sets.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations, compress, permutations, product
from math import comb, prod

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

NONE = frozenset()


@dataclass(frozen=True)
class Done:
    nodes: frozenset
    links: frozenset | None = None


def link(u, v):
    return frozenset((u, v))


def links_of(graph):
    return [link(u, v) for u in graph for v in graph[u] if u < v]


def in_proportion(weights):
    total = sum(weights.values())
    return [(weight / total, item) for item, weight in weights.items() if weight]


def uniformly(items):
    return in_proportion(Counter(items))


def law(graph, starts, moves):
    """The chance of each (nodes, links) that the chain ends in."""
    states, number, entries = [None], {None: 0}, []
    for i, state in enumerate(states):
        if isinstance(state, Done):
            continue
        for chance, following in moves(state) if i else starts:
            if following not in number:
                number[following] = len(states)
                states.append(following)
            entries.append((chance, number[following], i))
    chances, rows, columns = zip(*entries, strict=True)
    n = len(states)
    flow = sparse.eye(n, format="csc") - sparse.csc_array((chances, (rows, columns)), (n, n))
    outcomes = Counter()
    for state, chance in zip(states, spsolve(flow, np.eye(1, n)[0]), strict=True):
        if isinstance(state, Done) and chance > 1e-14:
            induced = frozenset(pair for pair in links_of(graph) if pair <= state.nodes)
            outcomes[state.nodes, induced if state.links is None else state.links] += chance
    return outcomes


def grow(graph, size, next_nodes, first=None):
    """Add the nodes of a list that `next_nodes` draws, in order, until there are enough."""

    def moves(nodes):
        if len(nodes) == size:
            yield 1, Done(nodes)
            return
        for chance, added in next_nodes(nodes):
            new = [node for node in added if node not in nodes]
            yield chance, nodes | set(new[: size - len(nodes)])

    return law(graph, first or [(1, NONE)], moves)


def seeds(graph):
    return uniformly(frozenset([node]) for node in graph)


def weighted_nodes(graph, size, weights):
    return grow(graph, size, lambda _: in_proportion({(v,): weights[v] for v in graph}))


def with_neighbours(graph, size):
    stars = [
        (chance / len(graph), (centre, *order))
        for centre in graph
        for chance, order in uniformly(permutations(graph[centre]))
    ]
    return grow(graph, size, lambda _: stars)


def shortest_paths(graph, size):
    paths = [
        (pair_chance * chance, path)
        for pair_chance, pair in uniformly(permutations(graph, 2))
        for chance, path in uniformly(map(tuple, nx.all_shortest_paths(nx.Graph(graph), *pair)))
    ]
    return grow(graph, size, lambda _: paths)


def expansion(graph, size, weigh):
    def next_nodes(nodes):
        covered = nodes.union(*(graph[v] for v in nodes))
        gains = {(v,): len(graph[v] - covered) for v in covered - nodes}
        weights = {v: weigh(gain, max(gains.values())) for v, gain in gains.items()}
        return in_proportion(weights) or uniformly(list(gains))

    return grow(graph, size, next_nodes, seeds(graph))


def picked_links(graph, size, p=0.0, keep="picked", unit="nodes"):
    pairs = links_of(graph)
    weights = {
        pair: (1 - p) / len(pairs) + p * sum(1 / len(graph[v]) for v in pair) / len(graph)
        for pair in pairs
    }

    def moves(picked):
        nodes = NONE.union(*picked)
        if len(nodes if unit == "nodes" else picked) < size:
            yield from ((chance, picked | {pair}) for chance, pair in in_proportion(weights))
        elif keep == "partial":
            for chance, stream in uniformly(permutations(x for x in pairs if x <= nodes)):
                entered, kept = NONE, set()
                for pair in stream:
                    if pair in picked or pair <= entered:
                        entered |= pair
                        kept.add(pair)
                yield chance, Done(nodes, frozenset(kept))
        else:
            yield 1, Done(nodes, picked if keep == "picked" else None)

    return law(graph, [(1, NONE)], moves)


def fire(graph, size, p, keep_tree=True):
    def moves(state):
        nodes, tree, queue = state
        if len(nodes) == size:
            yield 1, Done(nodes, tree if keep_tree else None)
        elif not queue:
            yield from uniformly((nodes, tree, (v,)) for v in nodes if graph[v] - nodes)
        else:
            fresh = graph[queue[0]] - nodes
            most = min(len(fresh), size - len(nodes))
            for count in range(most + 1):
                chance = p**count * (1 - p if count < most else 1)
                for share, burned in uniformly(permutations(fresh, count)):
                    grown = tree | {link(queue[0], v) for v in burned}
                    yield chance * share, (nodes | set(burned), grown, queue[1:] + burned)

    return law(graph, [(c, (seed, NONE, tuple(seed))) for c, seed in seeds(graph)], moves)


def snowball(graph, size, k):
    def moves(state):
        nodes, named, queue = state
        unnamed = {v: [w for w in graph[v] if (v, w) not in named] for v in nodes}
        if len(nodes) == size:
            yield 1, Done(nodes)
        elif not queue:
            yield from uniformly((nodes, named, (v,)) for v in nodes if unnamed[v])
        else:
            v = queue[0]
            for chance, names in uniformly(permutations(unnamed[v], min(k, len(unnamed[v])))):
                new = tuple(w for w in names if w not in nodes)[: size - len(nodes)]
                yield chance, (nodes | set(new), named | {(v, w) for w in names}, queue[1:] + new)

    return law(graph, [(c, (seed, NONE, tuple(seed))) for c, seed in seeds(graph)], moves)


def in_weighted_order(weights, count):
    """Each way to draw `count` of the keys without replacement, with its chance."""
    for order in permutations(weights, count):
        left = [sum(weights[x] for x in weights if x not in order[:i]) for i in range(count)]
        yield prod(weights[x] / total for x, total in zip(order, left, strict=True)), order


def referrals(graph, size, n_seeds, coupons, p):
    def moves(state):
        nodes, tree, queue = state
        if len(nodes) == size:
            yield 1, Done(nodes, tree)
        elif len(nodes) < n_seeds or not queue:
            for chance, v in in_proportion({v: len(graph[v]) for v in graph if v not in nodes}):
                yield chance, (nodes | {v}, tree, (*queue, v))
        else:
            fresh = dict.fromkeys(graph[queue[0]] - nodes, 1)
            for chance, offered in in_weighted_order(fresh, min(coupons, len(fresh))):
                for used in product((0, 1), repeat=len(offered)):
                    new = tuple(compress(offered, used))[: size - len(nodes)]
                    grown = tree | {link(queue[0], v) for v in new}
                    share = prod(p if x else 1 - p for x in used)
                    yield chance * share, (nodes | set(new), grown, queue[1:] + new)

    return law(graph, [(1, (NONE, NONE, ()))], moves)


def depth_first(graph, size):
    def moves(state):
        nodes, tree, stack = state
        fresh = graph[stack[-1]] - nodes
        if len(nodes) == size:
            return [(1, Done(nodes, tree))]
        deeper = ((nodes | {v}, tree | {link(stack[-1], v)}, (*stack, v)) for v in fresh)
        return uniformly(deeper) or [(1, (nodes, tree, stack[:-1]))]

    return law(graph, [(c, (seed, NONE, tuple(seed))) for c, seed in seeds(graph)], moves)


def diffusion(graph, size, keep_tree):
    def moves(state):
        nodes, tree = state
        if len(nodes) == size:
            yield 1, Done(nodes, tree if keep_tree else None)
            return
        for u in nodes:
            for chance, v in uniformly(list(graph[u])):
                grown = state if v in nodes else (nodes | {v}, tree | {link(u, v)})
                yield chance / len(nodes), grown

    return law(graph, [(c, (seed, NONE)) for c, seed in seeds(graph)], moves)


def spiky_ball(graph, size, p, n_seeds, source_power, target_power):
    def moves(state):
        nodes, layer = state
        leaving = [(u, v) for u in layer for v in graph[u] - nodes]
        if len(nodes) == size:
            yield 1, Done(nodes)
        elif not leaving:
            yield from uniformly((nodes, frozenset([v])) for v in nodes if graph[v] - nodes)
        else:
            s, t = (Counter(ends) for ends in zip(*leaving, strict=True))
            weight = {(u, v): s[u] ** source_power * t[v] ** target_power for u, v in leaving}
            for order in permutations(leaving, max(1, round(p * len(leaving)))):
                chance = prod(
                    weight[pair] / sum(weight[x] for x in leaving if x not in order[:i])
                    for i, pair in enumerate(order)
                )
                new = frozenset(list(dict.fromkeys(v for _, v in order))[: size - len(nodes)])
                yield chance, (nodes | new, new)

    starts = [frozenset(nodes) for nodes in combinations(graph, n_seeds)]
    return law(graph, [(1 / comb(len(graph), n_seeds), (s, s)) for s in starts], moves)


def walk(graph, size, step, memory=lambda seed: None, keep_tree=False):
    """`step(node, memory)` lists (chance, (next node, next memory))."""

    def moves(state):
        nodes, tree, node, remembered = state
        if len(nodes) == size:
            yield 1, Done(nodes, tree if keep_tree else None)
            return
        for chance, (target, kept) in step(node, remembered):
            grown = tree | {link(node, target)} if keep_tree and target not in nodes else tree
            yield chance, (nodes | {target}, grown, target, kept)

    return law(graph, uniformly((frozenset([v]), NONE, v, memory(v)) for v in graph), moves)


def simple_walk(graph, size, keep_tree=False):
    return walk(
        graph, size, lambda u, _: uniformly((v, None) for v in graph[u]), keep_tree=keep_tree
    )


def teleporting_walk(graph, size, p, home):
    def step(u, targets):
        yield from ((p / len(targets), (v, targets)) for v in targets)
        yield from (((1 - p) / len(graph[u]), (v, targets)) for v in graph[u])

    return walk(graph, size, step, lambda seed: (seed,) if home else tuple(graph))


def metropolis_walk(graph, size, alpha):
    def step(u, _):
        for chance, v in uniformly(list(graph[u])):
            accept = min(1, (len(graph[u]) / len(graph[v])) ** alpha)
            yield from [(chance * accept, (v, None)), (chance * (1 - accept), (u, None))]

    return walk(graph, size, step)


def non_backtracking_walk(graph, size):
    return walk(graph, size, lambda u, back: uniformly((v, u) for v in graph[u] - {back} or [back]))


def circulated_walk(graph, size):
    def step(u, used):
        lap = {(u, v) for v in graph[u]}
        used = used - lap if lap <= used else used
        return uniformly((v, used | {(u, v)}) for _, v in lap - used)

    return walk(graph, size, step, lambda _: NONE)


def common_neighbour_walk(graph, size):
    def weight(u, v):
        return 1 - len(graph[u] & graph[v]) / min(len(graph[u]), len(graph[v]))

    return walk(
        graph, size, lambda u, _: in_proportion({(v, None): weight(u, v) for v in graph[u]})
    )


def frontier_walk(graph, size):
    def moves(state):
        nodes, crossed, walkers = state
        if len(nodes) == size:
            return [(1, Done(nodes, crossed))]
        return uniformly(
            (nodes | {v}, crossed | {link(walkers[i], v)}, (v, walkers[1 - i]))
            for i, v in product((0, 1), graph)
            if v in graph[walkers[i]]
        )

    return law(graph, uniformly((frozenset(w), NONE, w) for w in combinations(graph, 2)), moves)
