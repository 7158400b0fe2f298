import base64
import csv
import html
import io
import json
import re
import subprocess
import sys
from functools import cache
from xml.etree import ElementTree

import matplotlib as mpl
import networkx as nx
import numpy as np
import pytest

import netsieve as ns
from netsieve.report.arrangement import Arrangement
from netsieve.report.page import groups_page, sample_page, study_page, write_groups_page
from netsieve.report.sections import directory
from netsieve.report.terms import SAMPLER_WORDS, sampler_keeps
from tests.report.studies import CORNERS, HOSTILE, cliques, corner


@cache
def page_of(name):
    study = corner(name)
    return (study_page if isinstance(study, ns.Study) else sample_page)(study).html()


def words_of(page):
    hidden = r"<style.*?</style>|<script.*?</script>|<[^>]*>"
    return " ".join(html.unescape(re.sub(hidden, " ", page, flags=re.DOTALL)).split())


def data_of(page):
    return json.loads(re.search('<script id="data"[^>]*>(.*?)</script>', page, re.DOTALL)[1])


def downloads_of(page):
    return {
        name: list(csv.DictReader(io.StringIO(base64.b64decode(content).decode())))
        for name, content in re.findall('download="(.*?)" href=".*?base64,(.*?)"', page)
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CORNERS)
def test_every_corner_gives_a_whole_page(name):
    page = page_of(name)
    assert not re.findall(r"\b(?:None|nan|inf|xmin)\b(?! of)|∞|−0\.0+\b", words_of(page))
    assert set(re.findall(' href="#(.*?)"', page)) <= set(re.findall('<section id="(.*?)"', page))
    assert all(uri.startswith(("data:", "#")) for uri in re.findall('(?:src|href)="(.*?)"', page))
    ids = re.findall(' id="(.*?)"', page)
    assert len(ids) == len(set(ids))
    assert len(downloads_of(page)) == page.count("<table>") + page.count("<figure ")


@pytest.mark.parametrize("name", ["usual", "directed", "fractions", "published"])
def test_each_symbol_is_explained_where_it_first_appears(name):
    words = words_of(page_of(name))
    explanations = {"τ": "τ (tau) is", "KS": "KS (Kolmogorov", "rnd": "rnd)", "bfs": "bfs)"}
    for symbol, explanation in explanations.items():
        assert symbol not in words or words[words.index(symbol) :].startswith(explanation)
    assert not re.findall(r"\b[STWθ]\b", words)


def test_every_sampler_has_words():
    assert set(SAMPLER_WORDS) == set(ns.SAMPLERS)
    assert all(map(sampler_keeps, ns.SAMPLERS))
    assert sampler_keeps("ffs:keep=induced") == sampler_keeps("bfs") != sampler_keeps("ffs")


def test_a_folder_of_format_1_is_shown_as_it_was():
    words = words_of(page_of("format 1"))
    assert corner("format 1").note in words
    assert "undecided" in words
    assert "vidence" not in words


def test_degrees_that_carry_no_power_law_get_none():
    assert "Every node has degree 2 They vary too little" in words_of(page_of("equal degrees"))


def test_a_survey_gets_its_plots_and_no_word_on_groups():
    downloads = downloads_of(page_of("survey"))
    assert len(downloads["bottleneck-1.csv"]) == 120
    assert "cannot show groups" in page_of("survey")
    assert "No group stands out" not in page_of("survey")


def test_downloads_hold_the_studys_own_numbers():
    study, downloads = corner("usual"), downloads_of(page_of("usual"))
    for file, table, column in (
        ("groups.csv", study.verdicts, "evidence"),
        ("kept.csv", study.summary[1:], "detectable_high"),
        ("size-links.csv", study.curve, "detectable_links"),
    ):
        assert [float(row[column]) for row in downloads[file]] == table[column]


def test_names_stay_text_in_the_script_the_charts_and_the_downloads():
    page = page_of("hostile")
    assert page.count("<script") == page.count("</script") == 2
    assert "<img" not in page
    assert "<!--" not in page
    assert data_of(page)["labels"][: len(HOSTILE)] == HOSTILE
    charts = map(ElementTree.fromstring, re.findall("<svg.*?</svg>", page, re.DOTALL))
    texts = {element.text for chart in charts for element in chart.iterfind(".//{*}text")}
    assert {"$x$", r"$\frac{$", "東京大学", "&amp; {{ 7 * 7 }}", r"Error in $\frac{$"} <= texts
    assert "'=1+1" in {row["node"] for row in downloads_of(page)["network.csv"]}


def test_the_data_hold_every_group_with_its_members_and_sides():
    study, data = corner("directed"), data_of(page_of("directed"))
    assert len(data["groups"]) == len(study.groups) > 0
    for group, held in zip(study.groups, data["groups"], strict=True):
        sides = dict(zip(held["members"], held["sides"], strict=True))
        assert {node for node in sides if sides[node] in "13"} == {*group.s_nodes}
        assert {node for node in sides if sides[node] in "23"} == {*group.t_nodes}
        firmness = [100 * group.firmness[node] for node in held["members"]]
        assert held["firmness"] == pytest.approx(firmness, abs=0.5)


def test_past_its_limits_the_page_says_what_it_left_out(monkeypatch):
    network = cliques([f"{'x' * 100}{i}" for i in range(64)])
    arranged = Arrangement(network, ns.extract_groups(network))
    assert "leaves some things out" not in groups_page(arranged).html()
    monkeypatch.setattr(directory, "MOST_GROUPS", 4)
    monkeypatch.setattr(directory, "MOST_DATA_BYTES", 3000)
    page = groups_page(arranged).html()
    assert "the first 4 of the 5 groups. It holds at most 3 members of each" in page
    assert [len(group["members"]) for group in data_of(page)["groups"]] == [3] * 4


def test_many_and_large_groups_keep_the_page_under_5_mb():
    rng = np.random.default_rng(1)
    network = ns.as_network(rng.integers(60_000, size=(150_000, 2)))
    sizes = [20_000] * 12 + rng.integers(3, 60, 3100).tolist()
    groups = ns.assess_groups(network, [rng.choice(network.labels, n, False) for n in sizes])
    groups.groups[0]._advisor.__dict__["boundaries"] = [((), None, ())] * len(sizes)
    page = groups_page(Arrangement(network, groups)).html()
    assert "the first 3,000 of the 3,112 groups" in page
    assert len(page.encode()) < 5_000_000


def test_the_kind_that_holds_the_links_makes_the_headline():
    graph = nx.disjoint_union_all([nx.complete_graph(40)] + [nx.complete_bipartite_graph(5, 5)] * 3)
    modules = [(range(i, i + 5), range(i + 5, i + 10)) for i in (40, 50, 60)]
    page = groups_page(Arrangement.of(graph, [range(40), *modules]))
    assert page.answers[0].headline == "4 groups, chiefly communities, hold 100% of the nodes"


def test_given_groups_show_their_names_verdicts_and_make_up(tmp_path):
    network = cliques(age=np.linspace(20, 60, 64))
    given = ns.assess_groups(network, {"two": range(24), "noise": range(5, 64, 9)})
    write_groups_page(given, network, tmp_path / "page.html", "age")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    two, noise = downloads_of(page)["groups.csv"]
    assert (two["name"], two["advice"], noise["verdict"]) == ("two", "split in 2", "chance")
    assert float(two["age: mean"]) == pytest.approx(network.attributes["age"][:24].mean())
    assert "1 of the 2 groups is real" in page
    assert "next column" not in page


def test_a_network_without_nodes_is_refused(tmp_path):
    with pytest.raises(ns.InputError, match="no nodes"):
        write_groups_page(ns.extract_groups(nx.Graph()), nx.Graph(), tmp_path / "page.html")


def test_the_page_neither_heeds_nor_changes_matplotlibs_settings():
    with mpl.rc_context({"text.usetex": True, "axes.facecolor": "black", "font.size": 30}):
        page = study_page(corner("one sample")).html()
        assert mpl.rcParams["font.size"] == 30
    assert page == page_of("one sample")


def test_the_page_does_not_import_pyplot(request):
    code = (
        "import sys; from netsieve.report.page import study_page; from tests.report import studies;"
        "study_page(studies.corner('one sample')); sys.exit('matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=request.config.rootpath).returncode == 0


def test_a_study_writes_its_report_and_never_over_its_input(tmp_path):
    source = tmp_path / "a&b $x$ 東京.csv"
    ns.write(cliques(), source)
    study = ns.study(source, samplers=["rnd"], realizations=2, folder=tmp_path / "out", rng=1)
    words = words_of((tmp_path / "out" / "report.html").read_text(encoding="utf-8"))
    assert source.name in words
    assert "All 5 groups are real" in words
    with pytest.raises(ns.InputError, match="is the input"):
        ns.write_report(study, source)
    with pytest.raises(ns.InputError, match="is the input"):
        write_groups_page(study.groups, source, source)
