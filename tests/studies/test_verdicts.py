"""The tables, on studies made by hand so that the right answer is known."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from netsieve.groups.result import Group, Groups, Pair
from netsieve.network import Interactions, Network
from netsieve.studies.facts import WHOLE, Draw, Measurement, PackedGroups, Settings
from netsieve.studies.result import Study
from netsieve.studies.verdicts import Matcher, false_discovery_rates

N = 200
LABELS = np.arange(N)


def group(s, t=None, threshold=1.0):
    s, t = (np.array(sorted(side), np.int32) for side in (s, s if t is None else t))
    fields = (s, t, len(set(s) & set(t)), 2.0, 3, 4, LABELS)
    return Group(*fields, Pair(s, s, len(s), *fields[3:]), threshold, N, 5)


def measured(groups, nodes=range(N), draw=WHOLE, **properties):
    found = Groups(tuple(groups), "calibrated", "random", 0, "it was made so", ())
    packed = PackedGroups.pack(found, np.arange(N, dtype=np.int32))
    return Measurement(draw, np.array(nodes, np.int32), len(nodes), packed, properties)


def study_of(original, **cells):
    replicates = [
        Measurement(Draw(name, 0.5, i), one.nodes, one.n_links, one.groups, one.properties)
        for name, cell in cells.items()
        for i, one in enumerate(cell)
    ]
    network = Network(LABELS, Interactions(np.int32([0, 1])))
    return Study("made", network, Settings(0, properties=False), original, tuple(replicates), "0")


sets = st.sets(st.integers(0, 24), min_size=1, max_size=20)
some_groups = st.lists(st.builds(group, sets, sets, st.sampled_from([None, 1.5])), max_size=6)


@given(some_groups)
def test_packed_groups_come_back_whole(groups):
    unpacked = measured(groups).groups.unpack(LABELS)
    assert [one.to_dict() for one in unpacked] == [one.to_dict() for one in groups]


@given(some_groups, some_groups, st.sets(st.integers(0, N - 1)))
def test_matching_agrees_with_set_arithmetic(old, new, others):
    nodes = others.union(*({*one.S, *one.T} for one in new)) | {0}
    matching = Matcher(measured(old)).match(measured(new, sorted(nodes)))

    def alike(before, after):
        a, b = {*before.S, *before.T} & nodes, {*after.S, *after.T}
        chance = len(a) * len(b) / len(nodes)
        return 2 * len(a & b) / len(a | b) >= 1 + chance / (len(a) + len(b) - chance)

    def enough(one):
        members = {*one.S, *one.T}
        kept = len(members & nodes)
        both_sides = all(nodes & set(side) for side in (one.S, one.T))
        return both_sides and kept >= 4 and (kept >= 10 or 2 * kept >= len(members))

    assert matching.seen.tolist() == [enough(one) for one in old]
    assert matching.made.tolist() == [not any(alike(a, b) for a in old) for b in new]
    partners = [(i, j) for i, j in enumerate(matching.partner) if j >= 0]
    assert all(alike(old[i], new[j]) for i, j in partners)
    assert len({j for _, j in partners}) == len(partners)


def test_each_verdict():
    steady, lost, rare, hidden = (group(range(start, start + 8)) for start in (0, 10, 20, 30))
    as_module, invented = group(range(4), range(4, 8)), group(range(100, 105))
    nodes = [*range(20), *range(100, 180)]
    samples = [measured([as_module, invented], nodes)] * 19
    samples.append(measured([as_module, rare], sorted([*nodes, *range(20, 28)])))
    study = study_of(measured([steady, lost, rare, hidden]), mine=samples)

    verdicts = [(row["verdict"], row["returned"], row["seen"]) for row in study.verdicts]
    assert verdicts == [("real", 20, 20), ("fragile", 0, 20), ("undecided", 1, 1), ("unseen", 0, 0)]
    first = study.verdicts[0]
    assert first["tau_shift"] == -1
    assert first["rate_low"] == pytest.approx(stats.binomtest(20, 20).proportion_ci().low)
    assert study.summary[1]["made"] == pytest.approx(19 / 40)


def test_a_fragment_does_not_come_back_on_the_credit_of_its_whole():
    whole, fragment = group(range(20)), group(range(15))
    study = study_of(measured([fragment, whole]), mine=[measured([whole], range(100))] * 20)
    assert [row["verdict"] for row in study.verdicts] == ["fragile", "real"]


def test_a_sampler_that_loses_a_group_does_not_outvote_one_that_keeps_it():
    one = group(range(10))
    study = study_of(measured([one]), loses=[measured([])] * 50, keeps=[measured([one])] * 8)
    assert (study.verdicts[0]["verdict"], study.verdicts[0]["sampler"]) == ("real", "keeps")
    assert [(row["sampler"], row["rate"]) for row in study.returns] == [("loses", 0), ("keeps", 1)]


def test_a_group_that_no_null_tested_is_not_called_real():
    one = group(range(10), threshold=None)
    assert study_of(measured([one]), a=[measured([one])] * 30).verdicts[0]["verdict"] == "undecided"


def test_large_sets_that_overlap_by_chance_are_no_match():
    generator = np.random.default_rng(0)
    one, other = (group(generator.permutation(N)[:160]) for _ in range(2))
    assert len({*one.S} & {*other.S}) / len({*one.S, *other.S}) > 0.6
    assert Matcher(measured([one])).match(measured([other])).made.all()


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


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_q_values_are_those_of_scipy(p_values):
    expected = stats.false_discovery_control(p_values)
    assert false_discovery_rates(np.array(p_values)) == pytest.approx(expected)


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
    assert (some["tau_shift"], some["located_tau_shift"]) == (0.75, 0)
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


def test_a_shift_within_the_spread_of_the_originals_searches_is_no_clear_shift():
    def with_tau(tenths):
        return measured([group(range(10), range(tenths))])

    once = study_of(with_tau(4), mine=[with_tau(5), with_tau(6)] * 20)
    again = replace(once, repeats=(with_tau(7), with_tau(5)))
    expected = stats.ttest_ind([0.5, 0.6] * 20, [0.4, 0.7, 0.5], equal_var=False)
    row = again.summary[1]
    assert once.summary[1]["tau_shift_low"] > 0 > row["tau_shift_low"]
    assert (row["tau_shift_low"], row["tau_shift_high"]) == pytest.approx(
        expected.confidence_interval()
    )
    assert (row["searches"], row["original_tau"]) == pytest.approx((3, 1.6 / 3))
