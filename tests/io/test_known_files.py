import csv
import json

import numpy as np
import pytest

import netsieve as ns
from tests.io.views import INPUTS, links, weights


def table(path):
    return list(csv.reader(path.read_text().splitlines()[1:], delimiter="\t"))


@pytest.mark.parametrize(("name", "nodes", "edges"), table(INPUTS / "expected.tsv"))
def test_counts(name, nodes, edges):
    network = ns.read(INPUTS / name)
    assert (network.n_nodes, network.n_links) == (int(nodes), int(edges))


LABELS = {
    "big_ids.txt": {1, 2, 5000000001, 2**53, 2**53 + 1, 2**64 + 1},
    "two_relations.net": set(
        "North Gate|Café Öst|Old Mill|Žabji Most|Salt Yard|Pier 2|Far Field".split("|")  # noqa: SIM905
    ),
    "repeated_edge.gml": {"Tromsø", "Kraków", "京都", "Porto Alegre", "Hobart"},
    "no_namespace.graphml": {"salt", "oil & vinegar", "thyme", "lemon", "sugar"},
    "hash_in_names.txt": {"C", "C#", "D", "F#", "G"},
    "lookalike_names.csv": {"NA", "null", "nan", "None", "007", "7", "7.0"},
    "sheet_bom_crlf.csv": {"red", "green", "blue", "amber"},
    "sheet_formula_name.csv": {"=1+2", "plain", "+north", "@desk", "-minus"},
    "sheet_quoted_commas.csv": {
        *("Portland, Maine", "Portland, Oregon", "Salem", 'The "Big" Lake, north shore')
    },
}


@pytest.mark.parametrize("name", LABELS)
def test_labels(name):
    assert set(ns.read(INPUTS / name).labels.tolist()) == LABELS[name]


def test_details():
    pajek = ns.read(INPUTS / "two_relations.net")
    degrees = dict(zip(pajek.labels, pajek.degrees, strict=True))
    assert (degrees["Salt Yard"], degrees["Far Field"]) == (3, 0)
    sources, targets = zip(
        *links(ns.read(INPUTS / "sheet_target_first.csv", directed=True)), strict=True
    )
    assert (sources.count("depot"), targets.count("depot")) == (3, 0)
    assert weights(ns.read(INPUTS / "sheet_decimal_commas.csv")) == [1.5, 0.25, 2, 10.75, 0.5]
    assert np.bincount(ns.read(INPUTS / "islands.mtx").graph.components()).tolist() == [4, 3, 2, 1]
    with pytest.raises(ns.InputError, match=r"line 8: there is no vertex 9, as only 4"):
        ns.read(INPUTS / "vertex_out_of_range.net")


def test_real_networks(data):
    needed = {
        "networks/actor.dat.gz": {"casts": True},
        "interactions/hyperedges-senate-committees.txt": {"casts": True},
        "interactions/sociopatterns-workplace.dat": {"columns": "2,3,time=1"},
    }
    for name, nodes, edges, rows in table(data / "counts.tsv"):
        for option in needed.get(name, ()):
            with pytest.raises(ns.InputError, match=f"--{option}"):
                ns.read(data / name)
        network = ns.read(data / name, **needed.get(name, {}))
        assert (network.n_nodes, network.n_links) == (int(nodes), int(edges)), name
        assert network.n_interactions == int(rows) - network.origin.two_way * int(edges), name


def test_real_direction_and_times(data):
    enron, votes = (ns.read(data / f"networks/{n}.txt.gz") for n in ("email-Enron", "wiki-Vote"))
    assert (enron.n_interactions, enron.directed) == (183_831, False)
    assert (votes.n_interactions, votes.directed) == (103_689, True)
    for name in ("CollegeMsg", "email-Eu-core-temporal"):
        file = data / f"interactions/{name}.txt.gz"
        assert not ns.read(file).interactions.weights_declared
        log, rows = ns.read(file, columns="1,2,time=3"), np.loadtxt(file, int)
        assert (log.labels[log.interactions.pairs()] == rows[:, :2]).all()
        assert (log.interactions.times == rows[:, 2]).all()
        assert log.interactions.weights is None


def test_one_network_in_two_formats_has_one_node_order(data):
    for one, other in [
        ("networks/pgp.net", "networks/pgp.graph"),
        ("formats/lesmis.gml", "formats/lesmis.gexf"),
    ]:
        assert (ns.read(data / one).graph.links() == ns.read(data / other).graph.links()).all()


def test_info_says_what_was_read(cli):
    text = "to;from;weight;note\na;b;1;x\na;b;2;x\nb;a;1;x\nc;c;1;x\n"
    facts = json.loads(cli("info", "-", "--json", "--directed", input=text).stdout)
    assert facts["columns"]["source"] == "column 2 ('from')"
    counts = ("n_nodes", "n_links", "loops", "repeats", "both_ways", "isolated_nodes")
    assert [facts[name] for name in counts] == [3, 1, 1, 1, 1, 1]
    assert facts["notes"] == [
        "Ignored by default: direction (--use-direction uses it); weights (--use-weights uses "
        "them); column 4 ('note') (--columns names a weight or a time).",
    ]
    assert "once in each direction" in cli("info", "-", input="1 2\n2 1\n").stdout


def test_a_bad_file_ends_a_command_in_one_line(cli):
    done = cli("info", "absent.txt")
    assert done.returncode == 1
    assert done.stderr == "Error: cannot read absent.txt: No such file or directory\n"
