import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from datetime import datetime
from unittest import mock

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import netsieve as ns
from netsieve.io import integers, read_values_or_network, summarize
from netsieve.io.integers import scan_integers
from netsieve.io.labels import in_order, number_nodes
from netsieve.io.tables import cells
from tests.io.views import links, times, weights, whole

NUMBERED = [(1, 2), (2, 3), (3, 1)]
NAMED = [("ann", "bob"), ("bob", "cyd"), ("cyd", "ann")]


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 3\n3 1",
        "  1   2  \n\n2\t3\n 3 \t 1\n\n\n",
        "1 2\r2 3\r3 1\r",
        "1 2\r\r\n2 3\r\n3 1\n",
        "1, 2\n2 ,3\n3 , 1\n",
        "1;2;\n2;3;\n;;\n3;1;\n",
        "1|2\n2|3\n3|1\n",
        '"1","2"\n"2","3"\n"3","1"\n',
        "#a,b;c\n1 2 # first\n% more\n2 3\n#4 5\n3 1\n",
        "Who knows whom\n1 2\n2 3\n3 1\n",
        "A title\nand its second line\nleft right\n1 2\n2 3\n3 1\n",
        "s,t\n1,2\n2,3\n3,1\n",
        "sep=;\nx;y\n1;2\n2;3\n3;1\n",
        ",,\n,1,2\n,2,3\n,3,1\n",
        ",a,b\n0,1,2\n1,2,3\n2,3,1\n",
        '"from" "to"\n"1" 1 2\n"2" 2 3\n"3" 3 1\n',
        "#target source\n2 1\n3 2\n1 3\n",
        "1 2 {}\n2 3 {}\n3 1 {}\n",
        "1.000000000000000000e+00 2.000000000000000000e+00\n2.000000e+00 3.000000e+00\n3.0 1.0\n",
        "source,target\n1,2.0\n2,3.0\n3,1.0\n",
        "source,target\n1,2\nsource,target\n2,3\n3,1\n",
        "source,target\n1,2\nSOURCE,Target\n2,3\n3,1\n",
    ],
)
def test_forms_of_a_numbered_list(read_text, text):
    assert whole(read_text(text)) == ([1, 2, 3], NUMBERED, False, None, None)


@pytest.mark.parametrize(
    "text",
    [
        "ann bob\nbob cyd\ncyd ann\n",
        "From,To\nann,bob\nfrom,to\nbob,cyd\ncyd,ann\n",
        "ann\tbob\nbob cyd\ncyd\tann\n",
        '"ann" "bob"\nbob "cyd"\ncyd ann\n',
        '"ann" , "bob"\n bob,cyd\xa0\ncyd,ann\n',
        "\ufeffFrom Node,To Node\nann,bob\nbob,cyd\ncyd,ann\n",
        "Exported by,John\nsource,target\nann,bob\nbob,cyd\ncyd,ann\n",
        "My network\nsource target\nann bob\nbob cyd\ncyd ann\n",
        "node1 node2\nann bob\nbob cyd\ncyd ann\n",
        "Character A,Character B\nann,bob\nbob,cyd\ncyd,ann\n",
        "Survey,2024\n\nId,TARGET ,source\n1,bob,ann\n2,cyd,bob\n3,ann,cyd\n",
        "#,Source,Target\n1,ann,bob\n2,bob,cyd\n3,cyd,ann\n",
        "ann,bob,friend\nbob,cyd,friend\ncyd,ann,sister\n",
        'source,target,note\nann,bob,"two\nlines"\nbob,cyd\ncyd,ann,\n',
        "#a comment of several words\nann bob\nbob cyd\ncyd ann\n",
    ],
)
def test_forms_of_a_named_list(read_text, text):
    assert whole(read_text(text)) == (["ann", "bob", "cyd"], NAMED, False, None, None)


@pytest.mark.parametrize(
    ("text", "expected_weights", "expected_times"),
    [
        ("1 2 0.5\n2 3 -2e3\n", [0.5, -2000], None),
        ("a b 0,5\nb c 1,25\n", [0.5, 1.25], None),
        ('u,v,w\n1,2,"1,234.5"\n2,3,\n', [1234.5, 1], None),
        ("from;to;weight\n1;2;1.234,5\n2;3;1 000\n", [1234.5, 1000], None),
        ("1 2 {'weight': 4, 'k': 'a b'}\n2 3 {}\n", [4, 1], None),
        ("1 2 1082040961\n2 3 1082040900\n", [1082040961, 1082040900], None),
        ("1 2 3 7\n2 3 1 9\n", [3, 1], [7, 9]),
        ("% sym unweighted\n1 2\t1 50\n2 3\t1 40\n", None, [50, 40]),
        ("# time source target\n5 1 2\n6 2 3\n", None, [5, 6]),
        ("a,b,2024-01-02 10:00:00\n", None, [datetime(2024, 1, 2, 10)]),
        ("from,to,date\na,b,01/02/2024\n", None, ["01/02/2024"]),
    ],
)
def test_weights_and_times(read_text, text, expected_weights, expected_times):
    network = read_text(text)
    assert (weights(network), times(network)) == (expected_weights, expected_times)


@pytest.mark.parametrize(
    ("text", "message", "options", "first_link"),
    [
        ("20 1 2\n40 2 3\n60 3 1\n", "line 1: .*--columns 2,3", {"columns": [2, 3]}, (1, 2)),
        ("2024-01-02,a,b\n2024-01-03,b,c\n", "line 1: .*time", {"columns": "2,3"}, ("a", "b")),
        ("1 2\n2 3 4\n", "line 2: 3 cells .*--casts", {"casts": True}, (1, 2)),
        ("1 2 5\n2 3\n", "line 2: 2 cells .*--columns", {"columns": "1,2"}, (1, 2)),
        ("3\n1 2\n2 3\n", "line 2: .*--skip", {"skip": 1}, (1, 2)),
        ("a b c\nb c d\n", "column 3 may name nodes", {"casts": True}, ("a", "b")),
        ("Boss,Clerk\nann,bob\nbob,cyd\n", "line 1: .*--header", {"header": True}, ("ann", "bob")),
        ("#tea ann\nbob ann\n", "line 1: .*--comments", {"comments": ""}, ("#tea", "ann")),
        ('u,v,w\n1,2,"1,250"\n', "line 2: .*1250 or 1.25", {"decimal": ","}, (1, 2)),
        (
            "from to\nto be\nbe from\n",
            "first row, .*--no-header",
            {"header": False},
            ("from", "to"),
        ),
        ("Winner Loser\nann bob\n", "line 1: .*--header", {"header": True}, ("ann", "bob")),
        ("0,1\nann,bob\n", "line 1: .*--header", {"header": True}, ("ann", "bob")),
        ("5 4\n1 2\n2 3\n3 4\n4 5\n", "line 1: .*--skip 1", {"skip": 1}, (1, 2)),
        ("9:00 1 2\n9:05 2 3\n", "line 1: .*time", {"columns": "2,3"}, (1, 2)),
        ("(1, 2)\n(2, 3)\n", "line 1: brackets", {"columns": "1,2"}, ("(1", "2)")),
        ("u;v;w\n1;2;1.250\n", "line 2: .*1.25 or 1250", {"decimal": "."}, (1, 2)),
        ("1:2\n2:3\n", "--separator", {"separator": ":"}, (1, 2)),
        ("0 1 1\n1 0 0\n1 0 0\n", "--format adjacency", {"format": "adjacency"}, (1, 2)),
        ("from,to\n1,2\n2,3\n3,4\nTotal,3\n", "line 5: 'Total'", {"header": True}, ("1", "2")),
        (b"a b\nb \xe9\n", "line 2: .*--encoding", {"encoding": "cp1252"}, ("a", "b")),
        ("a b\n".encode("utf-16"), "line 1: .*utf-16", {"encoding": "utf-16"}, ("a", "b")),
    ],
)
def test_an_ambiguous_file_names_the_option(read_text, text, message, options, first_link):
    with pytest.raises(ns.InputError, match=message):
        read_text(text)
    assert links(read_text(text, **options))[0] == first_link


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no links"),
        ("source,target\na,b\n\nc,\n", "line 4: the link has no target"),
        ('source,target\na,"b\nc,d\n', "line 2: a quotation mark"),
        ("# note\n1 2 1\n2 3 x\n3 4 1\n", "line 3: 'x' in column 3 is not a number"),
        ("source,target,weight\na,b,1,5\n", "line 2: 4 cells where the header has 3"),
        ('{"nodes": []}', "JSON"),
    ],
)
def test_a_bad_file_names_the_line(read_text, text, message):
    with pytest.raises(ns.InputError, match=rf"links\.txt.*{message}"):
        read_text(text)


def test_words_that_could_head_columns_are_names_further_down(read_text):
    assert read_text("the cat\nfrom to\ncat the\n").n_interactions == 3


def test_hashtags_are_names(read_text):
    assert links(read_text("# tags\n#a #b\n#b #c\n")) == [("#a", "#b"), ("#b", "#c")]


def test_one_name_in_two_encodings_is_one_node(read_text):
    network = read_text("from,to\nZo\xeb B,x\nZoe\u0308 B,y\nZo\xeb\xa0B,z\n")
    assert network.labels.tolist() == ["Zo\xeb B", "x", "y", "z"]


def test_info_points_out_names_that_may_be_one():
    assert "'ANN' and 'Ann'" in repr(summarize([("Ann", "bob"), ("ANN", "cyd")]))


@pytest.mark.parametrize(
    ("text", "options", "rows", "directed"),
    [
        ("# Directed graph\n1 2\n2 1\n2 2\n", {}, 2, False),
        ("# Directed graph\n1 2\n2 1\n2 3\n", {}, 3, True),
        ("1 2\n2 1\n", {"directed": True}, 2, True),
        ("1 2\n2 1\n1 2\n2 1\n", {}, 4, False),
        ("1 2\n3 1\n", {}, 2, False),
        ("1 2 5\n2 1 5\n", {}, 1, False),
        ("1 2 5\n2 1 6\n", {}, 2, False),
        ("u v time\n1 2 5\n2 1 6\n", {}, 2, False),
        ("% asym\n1 2\n2 1\n", {}, 2, True),
        ("Source,Target,Type\na,b,Directed\nb,a,Directed\n", {}, 2, True),
        ("Source,Target,Type\na,b,Directed\nb,c,Directed\n", {"directed": False}, 2, False),
    ],
)
def test_two_way_listings_and_direction(read_text, text, options, rows, directed):
    network = read_text(text, **options)
    assert (network.n_interactions, network.directed) == (rows, directed)


def test_the_sides_of_a_bipartite_list_stay_apart(read_text):
    assert links(read_text("% bip unweighted\n1 1\n2 1\n")) == [("L1", "R1"), ("L2", "R1")]


def test_a_labelled_matrix(read_text):
    network = read_text(",a,b,c\na,0,2,\nb,2,0,1\nc,0,1,0\n")
    assert whole(network) == (["a", "b", "c"], [("a", "b"), ("b", "c")], False, [2, 1], None)


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def tarred(contents):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:bz2") as archive:
        for name in ("net/README.net", "net/out.net"):
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, tarred, lambda x: zipped(a=x, README="")]
)
def test_archives_are_known_by_their_contents(read_text, pack):
    packed = pack(b"1 2\n2 3\n3 1\n")
    assert links(read_text(packed)) == NUMBERED
    with pytest.raises(ns.InputError, match="damaged"):
        read_text(packed[:-12])


def test_an_archive_of_two_lists_is_ambiguous(read_text):
    with pytest.raises(ns.InputError, match="2 data files"):
        read_text(zipped(a="1 2", b="3 4"))


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the survey"])
    sheet = book.create_sheet("Links")
    for row in [[], [None, "Title"], [None, "Source", "Target", "Weight"], [None, 1, "007", 0.5]]:
        sheet.append(row)
    book.save(file := tmp_path / "book.xlsx")
    assert whole(ns.read(file)) == (["1", "007"], [("1", "007")], False, [0.5], None)

    sheet.append([None, 2])
    book.copy_worksheet(sheet)
    book.save(file)
    with pytest.raises(ns.InputError, match="--sheet Links"):
        ns.read(file)
    with pytest.raises(ns.InputError, match="row 5: the link has no target"):
        ns.read(file, sheet="Links")


def test_parquet(tmp_path):
    frame = pl.DataFrame({"t": [5, 6, 7], "dst": [2, 3, 1], "src": [1, 2, 3]})
    frame.write_parquet(file := tmp_path / "links.parquet")
    assert whole(ns.read(file)) == ([1, 2, 3], NUMBERED, False, None, [5, 6, 7])
    assert ns.read_values(file, columns="t").tolist() == [5, 6, 7]


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        ("3\n1\n\n0\n", {}, [3, 1, 0]),
        ("# sizes\r\nA title\r\nsize\r\n3.0\r\n1e2\r\nNA\r\n", {}, [3, 100]),
        ("size\n1,5\n2\n", {}, [1.5, 2]),
        ("1,5\n2,5\n", {"decimal": ","}, [1.5, 2.5]),
        (",degree\n0,4\n1,7\n", {}, [4, 7]),
        ("node,degree\na,4\nb,7\n", {"columns": "degree"}, [4, 7]),
    ],
)
def test_values(saved, text, options, values):
    assert ns.read_values(saved(text), **options).tolist() == values
    assert read_values_or_network(saved(text), **options).tolist() == values


def test_two_columns_are_a_network_and_not_values(saved):
    file = saved("1,5\n2,5\n")
    assert read_values_or_network(file).n_links == 2
    with pytest.raises(ns.InputError, match="not 2 columns"):
        ns.read_values(file)


@given(
    st.lists(st.lists(st.integers(0, 10**18 - 1), max_size=4)),
    st.sampled_from(" ,\t"),
    st.booleans(),
)
def test_the_integer_scanner(rows, separator, compiled):
    text = "".join(separator.join(map(str, row)) + "\r\n" for row in rows) + "\n"
    with mock.patch.object(integers, "worth_a_kernel", return_value=compiled):
        lines = scan_integers(text.encode(), separator)
    assert lines.values.tolist() == [value for row in rows for value in row]
    assert lines.sizes.tolist() == [*map(len, rows), 0]


@pytest.mark.parametrize(("low", "high"), [(-5, 50), (0, 10**5), (-(2**63), 2**63 - 1)])
def test_integers_are_numbered_as_numpy_does(low, high):
    rng = np.random.default_rng(1)
    values = rng.choice(rng.integers(low, high, 20_000), 50_000)
    labels, (numbers,) = number_nodes([values])
    expected = np.unique(values, return_inverse=True)
    assert np.array_equal(labels, expected[0])
    assert np.array_equal(numbers, expected[1])


@given(st.lists(st.text("aé京B019", min_size=1), unique=True))
def test_text_has_one_order_in_columns_and_in_lists(texts):
    texts = [*texts, "x"]
    labels, _ = number_nodes([pl.Series(texts)])
    assert labels.tolist() == in_order(np.array(texts, object), np.int32([]))[0].tolist()


CELLS = ["1", "2", "30", "007", "-4", "2.5", "a", "é", "#", "#x", "", " 1", "a ", '"q"', '"a,b"']
CELLS += ['"a""b"', 'x"y', '"l\nm"', "\t", "{}", "source", "% c", "\xa0", "\r"]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(CELLS), min_size=1, max_size=5).flatmap(
        lambda some: st.lists(
            st.lists(st.sampled_from(some), min_size=2, max_size=2)
            | st.lists(st.sampled_from(some), max_size=4),
            max_size=6,
        )
    ),
    st.sampled_from(" ,\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_the_fast_ways_agree_with_the_plain_one(tmp_path_factory, rows, separator, end, header):
    file = tmp_path_factory.getbasetemp() / "agree.txt"
    rows = [["source", "target"]] * header + [["1", "2"], *rows]
    file.write_bytes("".join(separator.join(row) + end for row in rows).encode())

    def outcome():
        try:
            return whole(ns.read(file))
        except ns.InputError as error:
            return str(error)

    with mock.patch.object(cells, "scan_integers", return_value=None):
        plain = outcome()
    for compiled in (False, True):
        with (
            mock.patch.object(cells, "SHORT_BYTES", 0),
            mock.patch.object(integers, "worth_a_kernel", return_value=compiled),
        ):
            assert outcome() == plain


def test_chunks_of_different_kinds_join_up(read_text, monkeypatch):
    text = "u,v,w\n" + "1,2,3\n" * 9 + '\n"a\nb",007,0.5\n' + "2,7,1\n" * 9
    expected = whole(read_text(text))
    monkeypatch.setattr(cells, "CHUNK_BYTES", 1)
    monkeypatch.setattr(cells, "SHORT_BYTES", 0)
    assert whole(read_text(text)) == expected
    with pytest.raises(ns.InputError, match="line 23: 'x'"):
        read_text(text + "1,2,x\n")


def test_a_link_spelled_like_the_header_in_another_case_is_kept(read_text):
    assert read_text("A,B\na,b\nb,c\n", header=True).n_links == 2
