"""Tables, graph files and objects as other programs and people really leave them."""

import io
import pickle
import random

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import netsieve as ns
from tests.io.views import links, weights, whole

NAMED = [("ann", "bob"), ("bob", "cyd"), ("cyd", "ann"), ("dee", "ann"), ("dee", "eve")]
NUMBERED = [(1, 2), (2, 3), (3, 1), (4, 1), (4, 5)]


def rows(template, pairs=NAMED):
    return "".join(template.format(*pair, i=i) + "\n" for i, pair in enumerate(pairs, 1))


NAMES, NUMBERS = "from,to\n" + rows("{},{}"), "from,to\n" + rows("{},{}", NUMBERED)


@pytest.mark.parametrize("pairs", [NAMED, NUMBERED])
@pytest.mark.parametrize(
    ("top", "row", "bottom"),
    [
        ("| Source | Target |\n|---|---|\n", "| {} | {} |", ""),
        ("```csv\nfrom,to\n", "{},{}", "```\n"),
        ("Source|Target\n:-|-:\n", "{}|{}", ""),
        ("+--+----+\n| from | to |\n+--+----+\n", "| {} | {} |", "+--+----+\n"),
        (" from | to\n------+----\n", " {} | {}", ""),
        ("from to\n==== ==\n", "{} {}", "---- --\n"),
        ('"from"\t"to"\n', '"{i}"\t{}\t{}', ""),
        ('"V1","V2"\n', '"{i}",{},{}', ""),
        ("   from to\n", "{i} {} {}", ""),
        ("Unnamed: 0,Person A,Person B\n", "{i},{},{}", ""),
        ("layer,a,b\n", "1,{},{}", ""),
        ("from,to\n", "{},{}", "\ufefffrom,to\n"),
    ],
)
def test_what_surrounds_the_links_is_left_out(read_text, pairs, top, row, bottom):
    assert whole(read_text(top + rows(row, pairs) + bottom)) == whole(ns.as_network(pairs))


@pytest.mark.parametrize(
    "footer",
    [
        "Total,5",
        "Grand total,links",
        "Insgesamt,5",
        "Source: a survey,spring",
        "Data from our second survey,wave two",
        "(5 rows)",
    ],
)
def test_a_footer_is_named_and_can_be_skipped(read_text, footer):
    text = f"{NAMES}\n{footer}\n,\n"
    with pytest.raises(ns.InputError, match=r"line 8: .*--footer 1"):
        read_text(text)
    assert links(read_text(text, footer=1)) == NAMED


def test_a_footer_of_several_rows_is_skipped_whole_or_kept(read_text):
    text = NAMES + "Total,5\nNote: a draft,May\n"
    with pytest.raises(ns.InputError, match=r"line 7: .*--footer 2"):
        read_text(text, footer=1)
    assert links(read_text(text, footer=2)) == NAMED
    assert read_text(text, footer=0).n_interactions == 7


def test_the_sum_of_the_weights_is_no_link(read_text):
    with pytest.raises(ns.InputError, match=r"line 7: .*footer"):
        read_text("from,to,weight\n" + rows("{},{},{i}") + "all,pairs,15\n")


def test_an_ordinary_last_pair_is_a_link(read_text):
    assert links(read_text(NAMES + "Fay Wu,gil\n"))[-1] == ("Fay Wu", "gil")


@pytest.mark.parametrize("suffix", ["txt", "csv"])
@pytest.mark.parametrize(
    "last", [("Total", "5"), ("---", "==="), ("```", "x"), ("#N/A", "1.23457E+17")]
)
def test_our_own_files_keep_labels_that_look_stray(tmp_path, last, suffix):
    ns.write([*NAMED, last], file := tmp_path / f"links.{suffix}")
    assert links(ns.read(file)) == [*NAMED, last]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NUMBERS + "3,NA\n4,NA\n1,5\n", "line 7: 'NA' marks a missing value"),
        (NUMBERS + "3,\\N\n1,5\n", "line 7: .* marks a missing value"),
        (NUMBERS + "#REF!,3\n1,5\n", "line 7: '#REF!' is what a spreadsheet"),
        (NAMES + "ann,#N/A\n", "line 7: '#N/A' is what a spreadsheet"),
        (NUMBERS + "1.23457E+17,3\n", "line 7: .* lost or rounded"),
        (rows("{} -> {}", NUMBERED), "--columns 1,3"),
        (rows("e {} {}", NUMBERED), "--columns 2,3"),
        (rows("{i},{},{},0.5", NUMBERED[::-1]), "--columns 2,3"),
        ("id,user,friend\n" + rows("{i},{},{}", NUMBERED[::-1]), "--columns 2,3"),
        (2 * ("node1,node2\n" + rows("{},{}")), "may be a header"),
        ("from to\n1 2 5\n2 3 4\n", "3 cells where the header has 2"),
        ("who,firm,from,to\n" + rows("{},{},200{i},2010"), "--columns 1,2,time=3"),
        ("Id,Label,timeset,class\n1,ann,,0\n2,bob,,1\n", "table of nodes"),
        (NUMBERS + "14,12\n", r"line 7: .*--footer 1"),
        (",2\n2,3\n3,1\n", "line 1: the link has no source"),
        (",x,y,z\na,1,NA,0\nb,0,1,1\nc,1,0,1\nd,0,0,1\n", "'NA' in column 3"),
        (",x,y,note\na,1,0,k\nb,0,1,k\n", "'k' in column 4"),
        (",x,y,z\na,1,1,0\nb,0,1,1\nTotal,1,2,1\n", "matrix|sum"),
        ("from,to,value\n" + rows("{},{},friend"), "'friend' .*--columns"),
        ("person,author\n" + rows("{},{}"), "may be a header"),
        (",p,q,r\ne1,1,2,5\ne2,2,3,4\n", "looks like a matrix"),
        ("1 1 0\n1 1 1\n0 1 1\n", "--format adjacency"),
        ("a,b,c\n0,1,0\n1,0,1\n0,1,0\n", "--format adjacency"),
        (pickle.dumps(NAMED), "Python or R object"),
    ],
)
def test_what_would_be_misread_is_refused(read_text, text, message):
    with pytest.raises(ns.InputError, match=message):
        read_text(text)


def test_weights_that_match_some_ids_raise_no_doubt(read_text):
    assert weights(read_text("1 11 2\n2 12 1\n3 11 3\n")) == [2, 1, 3]


def test_round_ids_as_r_writes_them(read_text):
    network = read_text("from,to\n1e+05,2\n99999,100000\n")
    assert (network.labels.tolist(), links(network)[0]) == ([2, 99999, 100000], (100000, 2))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('"a" "b" "c"\n"a" 0 2 0\n"b" 2 0 1\n"c" 0 1 0\n', {}),
        (",A,B,C\na,-,2,0\nb,2,-,1\nc,0,1,-\n", {}),
        (",c,a,b\na,0,0,2\nb,1,2,0\nc,0,0,1\n", {}),
        (",a,b,c\n1,0,2,0\n2,2,0,1\n3,0,1,0\n", {"format": "adjacency"}),
    ],
)
def test_labelled_matrices(read_text, text, options):
    network = read_text(text, **options)
    assert whole(network) == (["a", "b", "c"], [("a", "b"), ("b", "c")], False, [2, 1], None)


GRAPHML = '<graphml>{}<graph><node id="1"/><node id="2"/>{}</graph></graphml>'
EDGE = '<edge source="1" target="2">{}</edge>'
DEFAULT = '<key id="d" for="{}" attr.name="weight"><default>3</default></key>'


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", "% sym positive\n1 2 2\n2 3\n", [2, 1]),
        ("a.xlsx", "1,2,4\n", [4]),
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2 5\n", [5]),
        ("a.mtx", "%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 2 1.5\n", [1.5]),
        ("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2\n", None),
        ("a.graph", "2 1 1\n2 2.5\n% note\n1 2.5\n", [2.5]),
        ("a.xml", GRAPHML.format(DEFAULT.format("edge"), EDGE.format("")), [3]),
        ("a.xml", GRAPHML.format(DEFAULT.format("node"), EDGE.format("")), None),
        ("a.xml", GRAPHML.format("", EDGE.format('<data key="weight">4</data>')), [4]),
    ],
)
def test_weights_that_a_file_declares_loosely(read_text, name, text, expected):
    network = read_text(text, name)
    assert (links(network)[0], weights(network)) == ((1, 2), expected)


def test_names_and_direction_as_other_programs_write_them(read_text):
    pajek = "*Vertices 2\n1 Ann Lee 0.1 0.2\n2 Bob Ray box ic Red\n*Edges\n1 2\n"
    assert links(read_text(pajek)) == [("Ann Lee", "Bob Ray")]
    gephi = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 directed 1 ] ]"
    assert read_text(gephi).directed
    node = '<node id="72"><data key="name">Ann</data></node>'
    cytoscape = f'<graphml><key id="name" for="node"/><graph>{node}</graph></graphml>'
    assert read_text(cytoscape).labels.tolist() == ["Ann"]


def test_a_workbook_keeps_every_digit_of_its_weights(tmp_path):
    book, expected = openpyxl.Workbook(), [1e-12, 1 / 3, 2]
    book.create_sheet("Vertices").append(["Vertex"])
    for row in [("Vertex 1", "Vertex 2", "Weight"), *(("007", "b", w) for w in expected)]:
        book.active.append(row)
    book.save(file := tmp_path / "links.xlsx")
    assert (links(ns.read(file))[0], weights(ns.read(file))) == (("007", "b"), expected)


def test_a_matrix_that_pandas_saves_as_parquet(tmp_path):
    nx.to_pandas_adjacency(nx.Graph(NAMED)).to_parquet(file := tmp_path / "matrix.parquet")
    assert sorted(links(ns.read(file))) == sorted(tuple(sorted(pair)) for pair in NAMED)


def test_a_damaged_parquet_file_gives_its_error(saved):
    frame = pl.DataFrame(NAMED * 20, schema=["from", "to"], orient="row")
    frame.write_parquet(buffer := io.BytesIO(), compression="uncompressed")
    rng, refused = random.Random(1), 0
    for _ in range(400):
        data = bytearray(buffer.getvalue())
        data[rng.randrange(4, len(data) - 8)] = rng.randrange(128)
        try:
            ns.read(saved(bytes(data), "links.parquet"))
        except ns.InputError:
            refused += 1
    assert refused > 50


FRAME = pd.DataFrame(NUMBERED, columns=["source", "target"])


@pytest.mark.parametrize(
    "make",
    [
        lambda: FRAME.astype("category"),
        lambda: FRAME.set_index("source"),
        lambda: FRAME.set_index(["source", "target"]),
        lambda: FRAME.value_counts(sort=False),
        lambda: FRAME.to_dict("records"),
        lambda: FRAME.to_records(index=False),
        lambda: FRAME.itertuples(),
        lambda: pa.table(FRAME),
        lambda: nx.DiGraph(NUMBERED).edges,
        lambda: nx.MultiDiGraph(NUMBERED).edges,
        lambda: nx.DiGraph(NUMBERED).edges(data="weight"),
        lambda: [(*pair, np.nan) for pair in NUMBERED],
    ],
)
def test_links_in_the_forms_that_libraries_hand_out(make):
    network = ns.as_network(make())
    assert links(network) == NUMBERED
    assert weights(network) in (None, [1] * 5)


def test_small_square_tables_are_not_taken_for_what_they_are_not():
    assert weights(ns.as_network(pd.DataFrame([[0, 1, 5], [1, 2, 6], [2, 0, 7]]))) == [5, 6, 7]
    matrix = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    assert links(ns.as_network(pd.DataFrame(matrix))) == [(0, 1), (1, 2)]
    for form in (matrix, pl.DataFrame(matrix), pd.DataFrame(matrix, columns=list("abc"))):
        with pytest.raises(ns.InputError, match="matrix"):
            ns.as_network(form)


def test_an_open_file_is_not_a_path():
    with pytest.raises(ns.InputError, match="not StringIO"):
        ns.read(io.StringIO("1 2\n"))
