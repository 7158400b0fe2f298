"""The evidence that one network holds for groups that were found in another."""

import numpy as np

from netsieve.compiled import Counts, Flags, Nodes, kernel
from netsieve.groups import REAL_EVIDENCE, Judge
from netsieve.groups.pairs import IN_S, IN_T, Pairs
from netsieve.network import Network
from netsieve.sampling import Sample
from netsieve.studies.facts import Settings


def cut_to(sample: Sample, groups: Pairs) -> tuple[Counts, Pairs]:
    """Which groups still have a link in `sample`, and their S and T there, in its node numbers.

    Members that have lost all their links to the group's other side are left out. They would only
    add to the cost of naming it.
    """
    number = np.full(sample.parent.n_nodes, -1, np.int32)
    number[sample.nodes] = np.arange(sample.n_nodes, dtype=np.int32)
    sampled = groups._replace(nodes=number[groups.nodes])
    sampled = sampled.keeping(sampled.nodes >= 0)
    roles = _roles_left(*sample.graph, sampled.offsets, sampled.nodes, sampled.roles)
    linked = sampled._replace(roles=roles).keeping(roles > 0)
    left = np.flatnonzero(linked.sizes)
    return left, linked._replace(offsets=np.append(0, linked.offsets[left + 1]))


def seen_in(sample: Sample, groups: Pairs, settings: Settings) -> Flags:
    """Which of the original's groups would still pass the test in `sample`."""
    seen = np.zeros(groups.n_pairs, bool)
    left, pairs = cut_to(sample, groups)
    if len(left):
        seen[left] = judge_of(sample, settings).evidence(pairs) >= REAL_EVIDENCE
    return seen


def judge_of(network: Network, settings: Settings) -> Judge:
    """The test of groups in `network`, as `extract_groups` applies it under these settings."""
    return Judge(network, **settings.link_options(), keep_degrees=settings.keeps_degrees)


@kernel
def _roles_left(
    indptr: Counts, indices: Nodes, offsets: Counts, nodes: Nodes, roles: Nodes
) -> Nodes:
    """Those of each member's roles for which it has a neighbour on the other side."""
    role_of = np.zeros(len(indptr), np.int32)
    left = np.zeros(len(nodes), np.int32)
    for group in range(len(offsets) - 1):
        for i in range(offsets[group], offsets[group + 1]):
            role_of[nodes[i]] = roles[i]
        for i in range(offsets[group], offsets[group + 1]):
            around = 0
            for j in range(indptr[nodes[i]], indptr[nodes[i] + 1]):
                around |= role_of[indices[j]]
            left[i] = roles[i] & (IN_S * (around & IN_T > 0) + IN_T * (around & IN_S > 0))
        for i in range(offsets[group], offsets[group + 1]):
            role_of[nodes[i]] = 0
    return left
