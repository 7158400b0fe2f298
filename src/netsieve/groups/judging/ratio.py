"""The log likelihood ratio of each pair of a batch: count its links, fit both models, correct."""

import math

import numpy as np

from netsieve.compiled import Flags, Floats, Nodes, kernel, subroutine
from netsieve.groups.arena import Arena, Ties
from netsieve.groups.judging.cells import Room, list_cells, list_holders
from netsieve.groups.judging.census import count_from, count_the_rest, returned_share
from netsieve.groups.judging.null import Null
from netsieve.groups.judging.tilt import Records, ratio_for_denser, ratio_for_heavier
from netsieve.groups.pairs import NEITHER, Pairs, covers


def likelihood_ratios(arena: Arena, null: Null, pairs: Pairs) -> tuple[Floats, Floats]:
    """Each pair's log likelihood ratio, and the share of its arcs whose reverse it holds too."""
    room = Room.made_for(4 * len(null.can_link), null.most_classes)
    return _ratios(arena.ties, null, pairs, arena.parts_of(pairs), 4 * null.kind, room)


@kernel
def _ratios(
    ties: Ties, null: Null, pairs: Pairs, parts: Nodes, set_of: Nodes, room: Room
) -> tuple[Floats, Floats]:
    n_sets, class_of = len(room.parameter), null.class_of
    whole, census = np.zeros((3, n_sets, n_sets)), np.zeros((3, n_sets, n_sets))
    in_class, system = np.zeros((4, null.most_classes)), np.zeros((n_sets + 3, n_sets + 2))
    ratios, returned = np.zeros(len(parts)), np.zeros(len(parts))
    for pair in range(len(parts)):
        part, first = parts[pair], null.first_class[parts[pair]]
        if pair == 0 or part != parts[pair - 1]:
            count_from(ties, ties.nodes[ties.starts[part] : ties.starts[part + 1]], set_of, whole)
        classes = null.classes[first : null.first_class[part + 1]]
        members = pairs.nodes[pairs.offsets[pair] : pairs.offsets[pair + 1]]

        in_class.fill(0)
        for i in range(len(classes)):
            in_class[NEITHER, i] = classes[i].size
        for i in range(len(members)):
            node, role = members[i], pairs.roles[pairs.offsets[pair] + i]
            set_of[node] += role
            if class_of[node] >= 0:
                in_class[NEITHER, class_of[node] - first] -= 1
                in_class[role, class_of[node] - first] += 1
        count_from(ties, members, set_of, census)
        count_the_rest(whole, census)
        if len(ties.two_way):
            returned[pair] = returned_share(ties, members, set_of)
        for node in members:
            set_of[node] &= ~3

        n_parameters = list_holders(classes, in_class, null.keeps_degrees, room)
        cells = room.cells[: list_cells(census, null.can_link, room)]
        ratio = ratio_for_denser(cells, room.terms, n_parameters, system)
        if ratio > 0 and null.keeps_degrees:
            fitted = system[n_parameters + 1, : n_parameters + 1]
            ratio -= _surer_degrees(classes, null.can_link, fitted, room)
        ratios[pair] = max(ratio, 0.0)
        if len(ties.heft):
            ratios[pair] += ratio_for_heavier(cells, n_parameters, system)
    return ratios, returned


@subroutine
def _surer_degrees(classes: Records, can_link: Flags, fitted: Floats, room: Room) -> float:
    """How much of a ratio comes from predicting the degrees, which are given and prove nothing.

    A nearly full group fixes its members' degrees more tightly than the null does. A degree of
    variance v takes its mean value with a probability of about 1 / √(1 + 2πv).
    """
    holders, tilt, surer = room.holders[: room.first_holder[-1]], math.exp(fitted[-1]), 0.0
    for these in holders:
        these.fitness *= math.exp(fitted[room.parameter[these.set]])
        these.mean = these.variance = 0.0
    for i in range(len(holders)):
        these = holders[i]
        for j in range(i, len(holders)):
            those = holders[np.uint64(j)]
            if can_link[np.uint32(these.set >> 2), np.uint32(those.set >> 2)]:
                odds = these.fitness * those.fitness
                odds *= tilt if covers(these.set & 3, those.set & 3) else 1.0
                unlinked = 1 / (1 + odds)
                linked = odds * unlinked
                # Holders meet themselves twice here, and have one partner less than their number.
                of_these, of_those = (those.size, these.size) if i < j else (these.size, -1.0)
                these.mean += of_these * linked
                these.variance += of_these * linked * unlinked
                those.mean += of_those * linked
                those.variance += of_those * linked * unlinked
        before = classes[these.origin]
        variance = before.degree * these.variance / max(these.mean, 1e-300)
        ratio = (1 + 2 * math.pi * before.variance) / (1 + 2 * math.pi * variance)
        surer += 0.5 * these.size * math.log(ratio)
    return max(surer, 0.0)
