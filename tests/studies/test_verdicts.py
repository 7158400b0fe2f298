"""The tables, on studies made up so that the right answer is known."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import netsieve as ns
from netsieve.groups import Group, Groups, Pair
from netsieve.groups.pairs import Pairs
from netsieve.studies.facts import WHOLE, Draw, GroupOrigin, Measurement, Settings
from netsieve.studies.matching import Matcher
from netsieve.studies.packed import PackedGroups
from netsieve.studies.result import Study
from netsieve.studies.support import cut_to

N = 200
NETWORK = ns.Network(range(N), ns.Interactions(np.int32([0, 1])))


def group(s, t=None, evidence=10.0, links=5):
    s, t = (np.array(sorted(side), np.int32) for side in (s, s if t is None else t))
    fields = (s, t, len(set(s) & set(t)), 2.0, 3, 4, NETWORK.labels)
    return Group(*fields, Pair(*fields), None, N, links, evidence)


def measured(groups, nodes=range(N), **properties):
    packed = PackedGroups.pack(Groups(tuple(groups), "calibrated", "degrees", 0, "made up", ()))
    return Measurement(WHOLE, np.array(nodes, np.int32), len(nodes), packed, properties)


def matched(original, sample, support=0.0, degrees=1.0):
    """A group is seen if the sample holds its first node."""
    pairs = original.groups.pairs
    seen = np.isin(pairs.nodes[pairs.offsets[:-1]], sample.nodes)
    supports = np.full(len(sample.groups), support)
    return Matcher(original.groups, N).compare(
        sample.groups, degrees * np.isin(range(N), sample.nodes), seen, supports
    )


def study_of(original, **cells):
    replicates = [
        replace(
            one,
            draw=Draw(name.rstrip("_0123456789"), float(name.partition("_")[2] or 50) / 100, i),
            matching=matched(original, one),
        )
        for name, cell in cells.items()
        for i, one in enumerate(cell)
    ]
    settings = Settings(0, properties=tuple(original.properties))
    return Study("made up", NETWORK, settings, original, tuple(replicates), "0")


def test_packed_groups_come_back_whole():
    graph = nx.ring_of_cliques(8, 8)
    graph.add_edges_from((u, v) for u in range(100, 110) for v in range(110, 125))
    network = ns.as_network(graph)
    for options in ({}, {"refine": False}, {"protocol": "published", "max_groups": 1}):
        found = ns.extract_groups(network, rng=1, **options)
        unpacked = PackedGroups.pack(found).unpack(network)
        assert unpacked.to_dict() == found.to_dict()
        assert unpacked.membership() == found.membership()


sets = st.sets(st.integers(0, 24), min_size=1, max_size=20)


@given(st.lists(st.tuples(sets, sets), max_size=5), st.integers(0, 99))
def test_cutting_groups_to_a_sample_agrees_with_set_arithmetic(sides, seed):
    part = ns.sample(nx.gnm_random_graph(25, 60, seed), "rls", fraction=0.6, rng=seed)
    arcs = {
        (u, v) for link in part.nodes[part.graph.links()].tolist() for u, v in (link, link[::-1])
    }
    between = [[(u, v) for u, v in arcs if u in s and v in t] for s, t in sides]
    left, pairs = cut_to(part, Pairs.of_sides([(np.int32([*s]), np.int32([*t])) for s, t in sides]))
    assert left.tolist() == [i for i, links in enumerate(between) if links]
    found = [[set(part.nodes[side].tolist()) for side in pair] for pair in pairs.sides()]
    assert found == [[*map(set, zip(*links, strict=True))] for links in between if links]


@given(*[st.lists(st.builds(group, sets, sets), max_size=6)] * 2, st.sets(st.integers(0, N - 1)))
def test_origins_agree_with_set_arithmetic(old, new, others):
    nodes = others.union(*({*one.S, *one.T} for one in new)) | {0}
    matching = matched(measured(old), measured(new, sorted(nodes)))
    olds, n = [{*one.S, *one.T} & nodes for one in old], len(nodes)

    def mostly_in(a, b):
        return a and 2 * (len(a & b) / len(a)) >= 1 + len(b) / n

    def alike(a, b):
        chance = len(a) * len(b) / n
        return 2 * (len(a & b) / len(a | b)) >= 1 + chance / (len(a) + len(b) - chance)

    def origin(a):
        swallowed = [b for b in olds if mostly_in(b, a)]
        union = set().union(*swallowed)
        if mostly_in(a, union) and max(len(a & b) for b in swallowed) < 2 / 3 * len(a & union):
            return GroupOrigin.MERGER
        if any(alike(a, b) for b in olds):
            return GroupOrigin.SAME
        return GroupOrigin.PIECE if any(mostly_in(a, b) for b in olds) else GroupOrigin.MADE

    assert matching.origin.tolist() == [origin({*one.S, *one.T}) for one in new]
    partners = [j for j in matching.partner if j >= 0]
    assert len(set(partners)) == len(partners)
    assert all(matching.origin[partners] == GroupOrigin.SAME)


@pytest.mark.parametrize(
    ("found", "unsupported", "supported"),
    [
        (group(range(15), range(15, 30)), "same", "same"),
        (group(range(5)), "piece", "piece"),
        (group(range(30, 50)), "merger", "merger"),
        (group([0, 1, 2, 30, 31, 32, 40, 41, 42]), "made", "merger"),
        (group(range(100, 110)), "made", "missed"),
        (group(range(50, 60)), "made", "missed"),
        (group(range(30), evidence=4.0), "chance", "chance"),
    ],
)
def test_each_origin(found, unsupported, supported):
    real = [group(range(30)), group(range(30, 40)), group(range(40, 50))]
    original = measured([*real, group(range(50, 60), evidence=-3.0)])
    origins = [matched(original, measured([found]), support).origin[0] for support in (4.0, 5.0)]
    assert [GroupOrigin(number).word for number in origins] == [unsupported, supported]


def test_the_loose_ends_of_a_crawl_do_not_change_a_group():
    original, padded = measured([group(range(10))]), measured([group(range(30))])
    degrees = np.where(np.arange(N) < 10, 11.0, 1.0)
    assert matched(original, padded, degrees=degrees).origin[0] == GroupOrigin.SAME
    assert matched(original, padded).origin[0] == GroupOrigin.MADE


def test_the_three_answers_are_separate():
    kept, lost, hidden = (group(range(start, start + 8)) for start in (0, 10, 20))
    chance, as_module = group(range(30, 38), evidence=1.0, links=99), group(range(4), range(4, 8))
    samples = [measured([as_module, group(range(100, 105))], [*range(20), *range(100, 180)])] * 20
    study = study_of(measured([kept, lost, hidden, chance]), mine=samples)
    study = replace(study, repeats=(measured([group(range(6)), lost, hidden, chance]),))
    answers = [(r["verdict"], r["boundary"], r["seen"], r["rate"]) for r in study.verdicts]
    assert answers == [
        ("real", "loose", 20, 1),
        ("real", "firm", 20, 0),
        ("real", "firm", 0, None),
        ("chance", "firm", 0, None),
    ]
    assert (study.verdicts[0]["agreement"], study.verdicts[0]["tau_shift"]) == (0.75, -1)
    shares = [study.summary[1][name] for name in ("detectable_links", "recovered", "same", "made")]
    assert shares == pytest.approx([2 / 3, 1 / 3, 0.5, 0.5])


def test_a_fragment_does_not_come_back_on_the_credit_of_its_whole():
    whole, fragment = group(range(20)), group(range(15))
    study = study_of(measured([fragment, whole]), mine=[measured([whole], range(100))] * 20)
    assert study.verdicts["returned"] == [0, 20]


def test_a_sampler_that_loses_a_group_does_not_outvote_one_that_keeps_it():
    one = group(range(10))
    study = study_of(measured([one]), loses=[measured([])] * 50, keeps=[measured([one])] * 8)
    assert study.verdicts[0]["sampler"] == "keeps"
    assert [(row["sampler"], row["rate"]) for row in study.returns] == [("loses", 0), ("keeps", 1)]


def test_large_sets_that_overlap_by_chance_are_no_match():
    generator = np.random.default_rng(0)
    one, other = (group(generator.permutation(N)[:160]) for _ in range(2))
    assert len({*one.S} & {*other.S}) / len({*one.S, *other.S}) > 0.6
    assert matched(measured([one]), measured([other])).origin[0] == GroupOrigin.MADE


def test_kinds_are_shared_out_by_links_as_well_as_by_count():
    (row,) = study_of(
        measured([group(range(9), links=98), *[group([20], [21], links=1)] * 2])
    ).summary
    assert (row["modules"], row["modules_by_links"]) == (2 / 3, 0.02)


def test_the_least_size_lies_between_the_sizes_tried():
    groups = [group(range(start, start + 10)) for start in range(0, 200, 20)]
    cells = {
        "a_20": [measured([], range(40), mine=1.3)],
        "a_70": [measured([], range(140), mine=0.95)],
    }
    enough = study_of(measured(groups, mine=1.0), **cells).enough
    found = [(row["goal"], row["level"], row["fraction"], row["nodes"]) for row in enough]
    assert found[:2] == [("groups", 0.5, pytest.approx(0.5), 100), ("groups", 0.8, None, None)]
    assert found[-1] == ("mine", 0.1, pytest.approx(0.6), 120)


def test_overlap_and_nesting():
    groups = [
        group(range(20)),
        group(range(3), range(3, 6)),
        group(range(15, 25)),
        group([19, 50, 51]),
    ]
    study = study_of(measured(groups))
    pairs = [(row["group"], row["other"], row["share"], row["relation"]) for row in study.overlaps]
    assert pairs == [(2, 1, 1, "nested"), (3, 1, 0.5, "overlapping")]
    expected = [(None, 2), (1, 1), (None, 1), (None, 0)]
    assert [(row["inside"], row["overlaps"]) for row in study.verdicts] == expected


def test_a_sample_with_no_group_has_no_tau():
    community, module = group(range(4)), group([0, 1], [2, 3, 4, 5])
    samples = [measured([community], range(50)), measured([community, module] * 2, range(50))]
    study = study_of(
        measured([module]), some=[*samples, measured([], range(50))], no=[measured([])]
    )
    _, some, none = study.summary
    assert (some["groups"], some["tau"], some["no_group"]) == pytest.approx((5 / 3, 0.75, 1 / 3))
    assert (some["s"], some["t"], some["links_kept"]) == (3.5, 4, 0.25)
    assert (some["communities"], some["mixtures"], some["modules"]) == (0.6, 0, 0.4)
    assert (some["tau_shift"], some["located_tau_shift"]) == (0.75, 0.75)
    assert (none["tau"], none["tau_shift"], none["modules"], none["no_group"]) == (None,) * 3 + (1,)
    assert study.taus("some").tolist() == [1, 1, 0, 1, 0]


def test_samplers_are_ranked_by_the_error_of_one_sample():
    def cell(*values):
        return [measured([], alpha=value) for value in values * 5]

    study = study_of(
        measured([], alpha=0.0),
        unbiased=cell(-1.0, 1.1),
        close=cell(0.1, 0.2),
        nearly=cell(0.1, 0.22),
        undefined=cell(0.0, None, None),
    )
    standings = [(row["rank"], row["among_best"]) for row in study.distortions]
    assert standings == [(3, False), (1, True), (2, True), (None, None)]
    assert (study.distortions[0]["shift"], study.distortions[0]["error"]) == pytest.approx(
        (0.05, 1.05)
    )


def test_the_original_is_set_against_the_samplers_that_keep_links():
    cells = {
        name: [measured([group(range(4))] * count)]
        for name, count in {"rnd": 5, "rls": 1, "rli": 6, "bfs": 7}.items()
    }
    residuals = study_of(measured([group(range(4))] * 20), **cells).residuals.where(
        measure="groups"
    )
    assert [row["name"] for row in residuals.where(comparison="samplers")] == list(cells)
    against = residuals.where(comparison="original")
    assert [row["name"] for row in against] == ["original", "rnd", "rli", "bfs"]
    assert against[0]["residual"] == pytest.approx(14 / np.sqrt(4 / 3))


def test_there_is_one_baseline_and_its_spread_widens_every_shift():
    def with_tau(tenths):
        return measured([group(range(10), range(tenths))])

    once = study_of(with_tau(4), mine=[with_tau(5), with_tau(6)] * 20)
    again = replace(once, repeats=(with_tau(7), with_tau(5)))
    first, row = again.summary
    assert first["tau"] == row["original_tau"] == again.measurements[0]["tau"] == 0.4
    assert row["tau_shift"] == pytest.approx(0.15)
    assert once.summary[1]["tau_shift_low"] > 0 > row["tau_shift_low"]
    margin = stats.t.ppf(0.975, 2) * np.std([0.4, 0.7, 0.5], ddof=1)
    assert row["tau_shift_high"] - 0.15 == pytest.approx(margin, rel=0.01)
