"""Slow, obvious versions of the group kernels."""

import math
from itertools import combinations

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit


def naive_w(n, links, S, T):
    """W as it is defined, from a set of pairs."""
    arcs = {(u, v) for u, v in links} | {(v, u) for u, v in links}
    inside = sum(u in S and v in T for u, v in arcs)
    outside = sum(u in S and v not in T for u, v in arcs)
    s, t = len(S), len(T)
    mu = 2 * s * t / (s + t)
    return mu * (n - mu) * (inside / (s * t) - outside / (s * (n - t)))


def best_w_by_enumeration(graph):
    """The highest W over every S and every T."""
    n = graph.n_nodes
    adjacency = np.zeros((n, n))
    adjacency[tuple(graph.links().T)] = 1
    adjacency += adjacency.T
    subsets = (np.arange(1, 2**n - 1)[:, None] >> np.arange(n)) & 1
    inside = subsets @ adjacency @ subsets.T
    outside = (subsets @ adjacency.sum(1))[:, None] - inside
    s, t = subsets.sum(1)[:, None], subsets.sum(1)[None, :]
    mu = 2 * s * t / (s + t)
    return (mu * (n - mu) * (inside / (s * t) - outside / (s * (n - t)))).max()


def graphs_with_degrees(degrees):
    """Every simple graph with these degrees, as a list of links."""
    if not any(degrees):
        yield []
        return
    node = next(i for i, degree in enumerate(degrees) if degree)
    free = [i for i in range(node + 1, len(degrees)) if degrees[i]]
    for partners in combinations(free, degrees[node]):
        left = [0 if i == node else degree - (i in partners) for i, degree in enumerate(degrees)]
        for links in graphs_with_degrees(left):
            yield [(node, partner) for partner in partners] + links


def logistic_fit(design, linked, offset):
    """The highest log likelihood of a logistic regression, and its log odds."""

    def loss(parameters):
        odds = offset + design @ parameters
        return np.logaddexp(0, odds).sum() - linked @ odds, design.T @ (expit(odds) - linked)

    best = minimize(loss, np.zeros(design.shape[1]), jac=True, method="BFGS")
    return -best.fun, offset + design @ best.x


def naive_ratio(adjacency, can_link, S, T, kinds):
    """A pair's log likelihood ratio, with a fitness for each node and a sum over every pair."""
    n = len(adjacency)
    u, v = np.nonzero(np.triu(can_link, 1))
    ends, linked = np.eye(n)[u] + np.eye(n)[v], adjacency[u, v]
    in_s, in_t = np.isin(range(n), list(S)), np.isin(range(n), list(T))
    covered = in_s[u] & in_t[v] | in_t[u] & in_s[v]
    without, null_odds = logistic_fit(ends, linked, 0)
    if linked @ covered <= expit(null_odds) @ covered:
        return 0.0
    sets = ends @ np.eye(4 * n)[4 * np.asarray(kinds) + in_s + 2 * in_t]
    design = np.column_stack((sets[:, sets.any(0)], covered))
    with_group, odds = logistic_fit(design, linked, null_odds)

    def spread_of_degrees(odds):
        chance = expit(odds)
        variance = (linked @ ends) * ((chance * (1 - chance)) @ ends) / (chance @ ends + 1e-12)
        return np.log1p(2 * np.pi * variance).sum() / 2

    surer = max(spread_of_degrees(null_odds) - spread_of_degrees(odds), 0)
    return max(with_group - without - surer, 0)


def naive_joint_score(links, block):
    """The joint score of a partition of a one-mode graph, from its pairs."""
    n, m = len(block), len(links)
    degree = np.bincount(np.ravel(links), minlength=n)
    pairs = list(combinations(range(n), 2))
    spread = sum(2 * degree[u] * degree[v] for u, v in pairs)
    between = sum(2 * degree[u] * degree[v] for u, v in pairs if block[u] != block[v])
    rate = (sum(block[u] != block[v] for u, v in links) + 1) / (between + spread / m)

    def fit(found, expected, tries):
        misses = (
            (tries - found) * math.log((tries - found) / (tries - expected)) if tries > found else 0
        )
        return found * math.log(found / expected) + misses

    def naming(size):
        return math.lgamma(size + 1) - math.log(size) - (size > 1)

    score = -naming(n) - (fit(m, rate * spread, len(pairs)) if rate * spread < m else 0)
    for name in set(block):
        inside = [(u, v) for u, v in pairs if block[u] == block[v] == name]
        found = sum(block[u] == block[v] == name for u, v in links)
        expected = rate * sum(2 * degree[u] * degree[v] for u, v in inside)
        score += naming(list(block).count(name))
        score += fit(found, expected, len(inside)) if found > expected else 0
    return score
