import csv
import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import netsieve as ns
from netsieve.io import atomic_path, write_chunks, write_table
from tests.io.views import INPUTS, links, times, whole

AWKWARD = ["", " ", "7", "007", "1.0", "-3", "=1", "'=1", "#a", "% b", "&#34;", "a\xa0b", "a b"]
AWKWARD += ["source", "Target", "n0", "*Edges", "{}", "\ud800", "Node", "é", "e\u0301", "// x"]
LABELS = st.one_of(
    st.lists(st.text() | st.sampled_from(AWKWARD), unique=True, max_size=6),
    st.lists(st.sampled_from(AWKWARD), unique=True, max_size=6),
    st.lists(st.integers().map(str), unique=True, max_size=6),
    st.lists(st.integers(), unique=True, max_size=6),
)


@st.composite
def networks(draw):
    labels = draw(LABELS)
    node = st.integers(0, max(len(labels) - 1, 0))
    pairs = draw(st.lists(st.tuples(node, node), max_size=6)) if labels else []
    if draw(st.booleans()):
        pairs += [pair[::-1] for pair in pairs]
    weights = st.lists(
        st.floats(-1e300, 1e300).filter(bool), min_size=len(pairs), max_size=len(pairs)
    )
    interactions = ns.Interactions(
        np.int32(pairs).ravel(),
        directed=draw(st.booleans()) and bool(labels),
        weights=np.array(draw(weights)) if pairs and draw(st.booleans()) else None,
    )
    return ns.Network(labels, interactions)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.graphml", "a.gexf", "a.net"])
@given(network=networks())
@example(network=ns.Network(["// x"], ns.Interactions(np.int32([0, 0]))))
@example(network=ns.Network(["1.0", "a", "b", "c"], ns.Interactions(np.int32([0, 0]))))
def test_write_then_read_gives_the_same_network(tmp_path_factory, name, network):
    ns.write(network, file := tmp_path_factory.getbasetemp() / name)
    back = ns.read(file)
    assert sorted(back.labels.tolist()) == sorted(network.labels.tolist())
    assert whole(back)[1:] == whole(network)[1:]


@pytest.mark.parametrize("name", ["a.txt.gz", "a.csv.bz2", "a.graphml.xz", "a.gexf.zip"])
@pytest.mark.parametrize("time", ["5", "2024-01-02 03:04:05"])
def test_times_and_compression(read_text, tmp_path, name, time):
    network = read_text(f"from,to,time\na,b,{time}\n")
    ns.write(network, tmp_path / name)
    assert times(ns.read(tmp_path / name)) == times(network)
    assert (tmp_path / name).read_bytes()[:2] in (b"\x1f\x8b", b"BZ", b"\xfd7", b"PK")


def test_casts(read_text, tmp_path):
    network = read_text("a,b c,d\ne\nd,a\n", casts=True)
    ns.write(network, tmp_path / "casts.tsv")
    back = ns.read(tmp_path / "casts.tsv")
    assert back.interactions.offsets.tolist() == [0, 3, 4, 6]
    assert whole(back) == whole(network)
    ns.write(network, tmp_path / "pairs.csv")
    assert whole(ns.read(tmp_path / "pairs.csv")) == whole(network)


@pytest.mark.parametrize("name", ["a.txt.gz", "a.csv"])
@pytest.mark.parametrize("rows", [[[1, 2], [2, 1]], [[1, 2, 3], [3, 3, 1]]])
@pytest.mark.parametrize("directed", [False, True])
def test_streamed_chunks(tmp_path, name, rows, directed):
    chunks = [np.array(rows), np.array(rows)[:0]]
    assert write_chunks(chunks, tmp_path / name, directed=directed) == 2
    back = ns.read(tmp_path / name)
    assert back.directed == directed
    assert back.labels[back.interactions.ends].reshape(2, -1).tolist() == rows


def test_no_cell_is_a_formula(tmp_path):
    ns.write(INPUTS / "sheet_formula_name.csv", tmp_path / "a.csv")
    assert "'=1+2,plain" in (tmp_path / "a.csv").read_text()
    write_table([{"=a": " =1", "b": -1.5}, {"=a": "@x", "b": None}], tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text() == "'=a,b\n' =1,-1.5\n'@x,\n"


def test_the_input_is_never_written_over(saved, tmp_path):
    file = saved("1 2\n2 3\n")
    (tmp_path / "soft").symlink_to(file)
    os.link(file, tmp_path / "hard")
    for network in (file, ns.sample(file, "bfs", size=2, rng=1)):
        for name in (file.name, "soft", "hard"):
            with pytest.raises(ns.InputError, match="is the input"):
                ns.write(network, tmp_path / name)
    assert file.read_text() == "1 2\n2 3\n"


@pytest.mark.skipif(sys.platform != "linux", reason="finds standard input's file as Linux does")
def test_nor_is_a_redirected_input(saved):
    file = saved("1 2\n")
    code = "import sys, netsieve; netsieve.write('-', sys.argv[1])"
    with file.open() as stdin:
        done = subprocess.run([sys.executable, "-c", code, file], stdin=stdin, capture_output=True)
    assert b"is the input" in done.stderr
    assert file.read_text() == "1 2\n"


def test_an_interrupted_write_leaves_the_old_file(saved, tmp_path):
    file = saved("old")

    def write():
        with atomic_path(file) as temporary:
            temporary.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_labels_that_would_collide_are_refused(tmp_path):
    with pytest.raises(ns.InputError, match="7 and '7'"):
        ns.write([(7, "7")], tmp_path / "a.txt")
    assert not list(tmp_path.iterdir())


GROUPS_HEADER = "group,kind,tau,W,node,in_S,in_T,firmness,evidence,p_value,parent\n"


@pytest.fixture
def grouped():
    """A triangle that is a community, joined to a star that is a hub and spokes."""
    network = ns.as_network([("=a", "b"), ("b", "c"), ("c", "=a"), ("c", "d"), ("d", "e")])

    def group(s, t, overlap, counts, n_nodes):
        fields = (np.int32(s), np.int32(t), overlap, 2.5, *counts, network.labels)
        return ns.Group(*fields, ns.Pair(*fields), None, n_nodes, 0, in_remainder=True)

    return network, [group([0, 1, 2], [0, 1, 2], 3, (6, 1), 5), group([3], [2, 4], 0, (2, 0), 3)]


def test_groups_as_a_tidy_table(grouped, tmp_path):
    ns.write_groups(grouped[1], tmp_path / "a.csv")
    rows = list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))
    assert ",".join(rows[0]) + "\n" == GROUPS_HEADER
    assert rows[1][:7] == ["1", "community", "1.0", "2.5", "'=a", "true", "true"]
    assert rows[-1][:7] == ["2", "hub and spokes", "0.0", "2.5", "e", "false", "true"]
    ns.write_groups([], tmp_path / "none.csv")
    assert (tmp_path / "none.csv").read_text() == GROUPS_HEADER


@pytest.mark.parametrize("kind", ["gexf", "graphml"])
def test_groups_as_node_attributes(grouped, tmp_path, kind):
    network, groups = grouped
    ns.write_groups(groups, file := tmp_path / f"a.{kind}", network=network)
    nodes = getattr(nx, f"read_{kind}")(file).nodes
    assert [nodes["c"][key] for key in ("group", "side", "groups")] == [1, "both", "1 2"]
    assert [nodes["e"][key] for key in ("group", "kind", "side")] == [2, "hub and spokes", "T"]
    assert links(ns.read(file)) == links(network)


def test_groups_as_the_tables_of_nodegroups(grouped, tmp_path):
    network, groups = grouped
    ns.write_groups(groups, tmp_path / "a.groups", network=network)
    members = (tmp_path / "a.groups").read_text().replace("\t", " ").splitlines()
    assert members[0] == "# NId GroupS GroupT NLabel"
    assert members[3:] == ["3 0 0 c", "4 1 -1 d", "3 -1 1 c", "5 -1 1 e"]
    assert (tmp_path / "a.groupssum").read_text().replace("\t", " ").splitlines() == [
        "N M N_S M_S N_T M_T N_ST M_ST L_ST L_STc W Tau Mod_S Mod_T Type",
        "5 5 3 3 3 3 3 3 6 1 2.5000 1.0000 0.1100 0.1100 COM",  # 3/5 − (7/10)²
        "3 2 1 0 2 0 0 0 2 0 2.5000 0.0000 -0.2500 -0.2500 HSD",
    ]


def test_groups_without_their_network_replace_only_groups(saved, tmp_path):
    file = saved("from,to\na,b\n", "links.csv")
    with pytest.raises(ns.InputError, match="may be the input"):
        ns.write_groups([], file)
    assert file.read_text() == "from,to\na,b\n"
    ns.write_groups([], earlier := saved("group,kind,tau\n1,module,0\n", "groups.csv"))
    assert earlier.read_text() == GROUPS_HEADER
