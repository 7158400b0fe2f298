"""The page in Chromium. Set NETSIEVE_TEST_BROWSER=1 to run these."""

import csv
import os
import shutil
import subprocess
from xml.etree import ElementTree

import networkx as nx
import pytest

import netsieve as ns
from netsieve.report.page import write_groups_page
from tests.report.studies import HOSTILE, corner

pytestmark = pytest.mark.skipif(
    os.environ.get("NETSIEVE_TEST_BROWSER") != "1", reason="NETSIEVE_TEST_BROWSER is not 1"
)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll('p, li, td, th, small, button')]
    .map(element => parseFloat(getComputedStyle(element).fontSize)))"""
GROUPS = "#directory .opener:visible"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or pytest.fail("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Some studies' pages, and that of 20 cliques of rising size and one module."""
    folder = tmp_path_factory.mktemp("pages")
    for name in ("fractions", "hostile", "no group", "survey"):
        ns.write_report(corner(name), folder / f"{name}.html")
    parts = [nx.complete_graph(8 + i) for i in range(20)] + [nx.complete_bipartite_graph(9, 9)]
    graph = nx.Graph(nx.disjoint_union_all(parts).edges)
    graph.add_edge(0, 9999)
    sets = [sorted(part - {9999}) for part in nx.connected_components(graph)]
    groups = ns.assess_groups(graph, [*sets[:20], (sets[20][:9], sets[20][9:])])
    write_groups_page(groups, graph, folder / "groups.html")
    return folder


@pytest.fixture
def visit(browser, files):
    """Open a page. Any message, dialog or request for something else fails the test."""
    pages, events = [], []

    def open_page(name, **options):
        page, address = browser.new_page(**options), (files / f"{name}.html").as_uri()
        for event in ("console", "pageerror", "dialog", "requestfailed"):
            page.on(event, events.append)
        own = ("data:", "blob:", address)
        page.on("request", lambda request: request.url.startswith(own) or events.append(request))
        page.goto(address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not events


def saved(page, selector):
    with page.expect_download() as waiting:
        page.click(selector)
    return waiting.value.suggested_filename, waiting.value.path().read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["fractions", "hostile", "no group", "survey"])
def test_the_page_fits_every_screen(visit, name):
    page = visit(name)
    page.fill("#search", "1")
    for width in (320, 820, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(SMALLEST_TEXT) >= 12


def test_a_wide_table_says_that_it_scrolls(visit):
    hint = "[data-name=kept] .hint"
    visit("fractions", viewport={"width": 390, "height": 800}).wait_for_selector(hint)
    assert not visit("fractions").is_visible(hint)


def test_every_group_can_be_reached_sorted_and_filtered(visit):
    page = visit("groups")
    assert page.locator(GROUPS).count() == 15
    page.click("#more")
    assert page.locator(GROUPS).count() == 21
    page.click("#directory thead >> text=Nodes")
    assert page.locator(GROUPS).all_inner_texts()[:3] == ["20", "19", "18"]
    page.select_option("#filters select", "module")
    assert page.locator(GROUPS).all_inner_texts() == ["21"]
    page.click(GROUPS)
    assert page.locator(".detail td >> text=set linked to").count() == 9


def test_a_node_is_found_with_its_group_or_with_none(visit):
    page = visit("groups")
    page.fill("#search", "8")
    assert page.locator("#nodes td").all_inner_texts() == ["8", "8", "2"]
    assert page.locator(".detail tbody tr").count() == 9
    page.fill("#search", "9999")
    assert page.locator("#nodes td").all_inner_texts() == ["9999", "1", "none"]
    assert page.inner_text("#status") == "Found: 1 node and 0 groups."
    page.fill("#search", "group 20")
    assert page.locator(GROUPS).all_inner_texts() == ["20"]
    page.locator("[data-node='0']").dispatch_event("click")
    assert page.locator(GROUPS).all_inner_texts() == ["1"]


def test_names_are_found_and_shown_letter_for_letter(visit):
    page, name = visit("hostile"), corner("hostile").name
    assert page.inner_text("h1") == name
    page.fill("#search", "東京")
    assert set(HOSTILE) <= set(page.locator(".detail .name").all_inner_texts())
    page.fill("#search", "NODE 63")
    assert page.locator("#nodes td").first.inner_text() == "Nodé 63"
    page.fill("#search", "<!--")
    assert page.inner_text("#status").startswith("Found: 17 nodes")
    assert not page.locator("img, [onerror]").count()


def test_charts_tables_and_members_download(visit):
    page = visit("hostile")
    name, svg = saved(page, "[data-name=error-mean_degree] .save-svg")
    assert name == "error-mean_degree.svg"
    assert "Error in mean degree" in ElementTree.fromstring(svg).itertext()
    name, table = saved(page, "[data-name=kept] a[download]")
    assert (name, len(table.splitlines())) == ("kept.csv", 1 + 2 * len(HOSTILE))
    rows = list(csv.DictReader(saved(page, "#save-members")[1].splitlines()))
    study = corner("hostile")
    assert {row["node"].lstrip("'") for row in rows} == set(study.network.labels)
    assert "'=1+1" in {row["node"] for row in rows}
    for group in study.groups:
        own = {row["node"].lstrip("'") for row in rows if row["group"] == str(group.number)}
        assert own == set(group.S)


def test_a_copied_table_is_a_line_for_each_row(visit):
    page = visit("fractions")
    copied = page.locator("[data-name=kept] table").evaluate(
        "table => (getSelection().selectAllChildren(table), getSelection().toString())"
    )
    assert [line.count("\t") for line in copied.strip().splitlines()] == [6] * 7


def test_without_script_every_group_is_listed_and_no_control_is_dead(visit):
    page = visit("groups", java_script_enabled=False)
    assert page.locator("#directory tbody tr:visible").count() == 21
    assert not page.locator("button:visible, input:visible").count()


@pytest.mark.parametrize("name", ["fractions", "groups"])
def test_the_printed_page_holds_every_table_and_chart(visit, name, tmp_path):
    program = shutil.which("pdftotext") or pytest.skip("pdftotext is not on PATH")
    page = visit(name)
    page.pdf(path=tmp_path / "page.pdf", format="A4")
    command = [program, "-raw", tmp_path / "page.pdf", "-"]
    printed = "".join(subprocess.run(command, capture_output=True, text=True).stdout.split())
    titles = page.locator("[role=img]").evaluate_all("all => all.map(one => one.ariaLabel)")
    cells = page.locator("h2, h4, tbody tr > :last-child").all_text_contents()
    assert [text for text in titles + cells if "".join(text.split()) not in printed] == []
    if name == "fractions":
        first, second = (printed.index(f"Propertiesofsamplesof{size}%") for size in (30, 80))
        means = page.locator("[data-name=properties-30] tbody").text_content()
        assert "".join(means.split()) in printed[first:second].replace("▲", "").replace("▼", "")
