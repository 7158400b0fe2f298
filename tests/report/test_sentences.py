"""Read pages of many random studies as a reader would, and hold each sentence to its table."""

import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import netsieve as ns
from netsieve.report.embedding import Chart
from netsieve.report.page import study_page
from netsieve.report.sections.sampling import SLIGHT, sampling_answer
from netsieve.report.tables import Listing
from netsieve.report.terms import sampler_title, sampler_words
from tests.report.studies import corner

SAMPLERS = ["nodes", "rnd", "rls", "rli", "bfs", "ffs", "exs", "walk", "snowball:k=3"]


def within_blocks(network, size, rng):
    """A sampler that makes groups: it keeps the links inside four arbitrary blocks."""
    links = network.labels[network.graph.links()]
    kept = (links[:, 0] % 4 == links[:, 1] % 4) | (rng.random(len(links)) < 0.02)
    return ns.as_network(links[kept])


def random_study(seed):
    rng = np.random.default_rng(seed)
    graph = nx.gnm_random_graph(120, int(rng.integers(150, 900)), seed=seed)
    for _ in range(rng.integers(5)):
        nodes = rng.choice(120, rng.integers(12, 30), replace=False).tolist()
        first, second = nodes[: rng.integers(4, len(nodes))], nodes[rng.choice([0, 4, 8]) :]
        graph.add_edges_from((u, v) for u in first for v in second if u != v and rng.random() < 0.8)
    samplers = {name: name for name in rng.choice(SAMPLERS, rng.integers(1, 5), False).tolist()}
    search = {"refine": False, "null": "random", "max_groups": 3} if seed % 4 == 3 else {}
    return ns.study(
        graph,
        samplers=samplers | ({"blocks": within_blocks} if seed % 5 == 0 else {}),
        fractions=rng.choice([0.15, 0.3, 0.5, 0.9], rng.integers(1, 3), False).tolist(),
        realizations=int(rng.choice([1, 3, 8, 8])),
        properties=["degree_ks", "mean_degree", "clustering", "assortativity", "max_core"],
        curve=seed % 3 == 0,
        workers=1,
        rng=seed,
        **search,
    )


class Reader:
    """A study's page, without its charts."""

    def __init__(self, study):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Chart, "of", lambda *arguments: None)
            page = study_page(study)
        self.study = study
        self.answers = {answer.question.split()[1]: answer for answer in page.answers}
        self.sections = {section.name: section for section in page.sections if section}
        parts = [part for section in self.sections.values() for part in section.parts]
        self.tables = {
            part.name: [dict(zip(part.headers, line, strict=True)) for line in part.lines]
            for part in parts
            if isinstance(part, Listing)
        }

    def rows(self, table, size):
        """A table's rows of one size, by their sampler in words."""
        words = {sampler_title(name): sampler_words(name) for name in self.study.samplers}
        own = (row for row in self.tables.get(table, ()) if row["Size"].text == size)
        return {words[row["Sampler"].text]: row for row in own}

    def text(self, section):
        own = [answer for answer in self.answers.values() if answer.section == section]
        parts = [self.sections[section].headline, *self.sections[section].parts]
        parts += [text for answer in own for text in (answer.headline, answer.text)]
        return " | ".join(part for part in parts if isinstance(part, str))


def value(text):
    return float(re.sub("[<>%,+]", "", text).replace("−", "-"))


def names(text):
    return set(re.split(", | and | or ", text))


def check_groups(page):
    if not page.study.groups:
        return "no group" * ("No group stands out" in page.text("groups"))
    total = [row for row in page.tables["kinds"] if row["Share of the nodes"].text != "–"][-1]
    headline = page.answers["structure"].headline
    assert headline.endswith(f" {total['Share of the nodes'].text} of the nodes")
    assert headline.replace("One", "1").startswith(f"{total['Groups'].text} ")
    claims = re.findall(r"([A-Z][a-z ]+) \(.*?\) hold (\S+) of", page.answers["structure"].text)
    listed = [(row["Kind"].text, row["Share of the links"].text) for row in page.tables["kinds"]]
    assert claims == listed[: len(claims)] != []
    assert f"and {total['Firm'].text} " in page.answers["much"].headline
    return "groups"


def check_losses(page):
    for size, least, most in re.findall(
        r"sample of (\S+) can show (\S+) to (\S+) of the real", page.text("sampling")
    ):
        shown = {
            name: row["Real groups it can show"].text
            for name, row in page.rows("kept", size).items()
        }
        assert (least, most) == (min(shown.values(), key=value), max(shown.values(), key=value))
        for share, who in re.findall(
            r"(?:is|and) (\S+%) by (.*?)(?=, and \S+%|\.)", page.text("sampling")
        ):
            assert names(who) == {name for name in shown if shown[name] == share}
        return "losses"
    return None


def check_made(page):
    claim = r"samples of (\S+) by ([^,]*), (\S+) of the groups are made"
    for size, who, share in re.findall(claim, page.text("sampling")):
        cell = page.rows("origins", size)[who]["Made by sampling"]
        assert cell.text == share
        assert value(cell.aside[1:].split()[0]) >= 100 * SLIGHT
        assert cell.look != "faint"
        return "made"
    return None


def check_shifts(page):
    looks = {
        "raised": "up",
        "lowered": "down",
        "not clearly shifted": "",
        "more": "up",
        "less": "down",
    }
    text = page.text("sampling")
    claims = re.findall(r"At (\S+), it is (raised|lowered|not clearly shifted).*? by (.*?)\.", text)
    headlines = re.findall(r"samples of (\S+) by ([^,]*), groups look (more|less)", text)
    for size, verb, who in claims + [(size, way, who) for size, who, way in headlines]:
        for name in names(who):
            cell = page.rows("shifts", size)[name]["Shift in τ"]
            low, high = map(value, cell.aside.strip("()").split(" to "))
            assert cell.look == looks[verb] == ("up" if low > 0 else "down" if high < 0 else "")
    return "shifts" if headlines else None


def check_size(page):
    claim = r"A sample of (.*) by (.*) shows (\S+) of the real groups(' links)?$"
    if "size" in page.sections and (found := re.match(claim, page.sections["size"].headline)):
        size, who, level, of_links = found.groups()
        title = f"{level} of the {'links' if of_links else 'groups'}"
        cells = {row["Sampler"].text: row[title] for row in page.tables["enough"]}
        nodes = {name: value(cell.aside[1:-7]) for name, cell in cells.items() if cell.aside}
        assert (cells[who].text, nodes[who]) == (size, min(nodes.values()))
        assert f"That is {cells[who].aside[1:-1]}." in page.answers["sampler,"].text
        return "size"
    return None


def check_properties(page):
    size = f"{100 * page.study.main_fraction:g}"
    means = {row["Property"].text.lower(): row for row in page.tables[f"properties-{size}"]}
    columns = {sampler_words(name): name for name in page.study.samplers}
    cells = {
        (title, words): next(row[key] for key in row if key.lower() == words.lower())
        for title, row in means.items()
        for words in columns
    }
    for row in page.tables["closest"]:
        title = row["Property"].text.lower()
        assert row["Its mean"] == cells[title, row["Least error"].text]
        close = {words for words in columns if "close" in cells[title, words].look}
        assert names(row["Close samplers"].text) - {"none", "cannot be told"} == close
    everything = " ".join(f"{answer.headline}. {answer.text}" for answer in page.answers.values())
    for most in re.findall(r"within 10% in (?:more than )?(\d+) of", everything):
        counts = [sum("close" in cells[title, words].look for title in means) for words in columns]
        assert int(most) == max(counts)
    claim = rf"Samples of {size}% by (.*) (raise|lower) the (.*) from (\S+) to (\S+)"
    if found := re.match(claim, page.sections["properties"].headline):
        who, verb, title, before, after = found.groups()
        assert (means[title]["Network"].text, cells[title, who].text) == (before, after)
        assert cells[title, who].look == {"raise": "up", "lower": "down"}[verb]
        assert (value(after) > value(before)) == (verb == "raise")
        return "properties"
    return None


def test_every_sentence_agrees_with_the_table_beside_it():
    checks = (check_groups, check_losses, check_made, check_shifts, check_size, check_properties)
    pages = (Reader(random_study(seed)) for seed in range(40))
    exercised = {check(page) for page in pages for check in checks} - {None}
    assert exercised == {"no group", "groups", "losses", "made", "shifts", "size", "properties"}


def headline_with(**columns):
    """The headline of a study in which every sampler has these figures, as (low, mean, high)."""
    study = replace(corner("usual"))
    figures = {"detectable": (1, 1, 1), "made": (0, 0, 0), "tau_shift": (0, 0, 0)} | columns
    for row in study.summary[1:]:
        for name, values in figures.items():
            row.update(zip((f"{name}_low", name, f"{name}_high"), values, strict=True))
    return sampling_answer(study).headline


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"tau_shift": (0.004, 0.005, 0.006)}, "no effect that is both clear and large"),
        ({"tau_shift": (-0.1, 0.6, 1.0), "made": (0.1, 0.12, 0.14)}, "12% of the groups are made"),
        ({"tau_shift": (-0.4, -0.3, -0.2), "made": (0.1, 0.5, 0.9)}, "less like communities"),
        ({"tau_shift": (0.2, 0.3, 0.4), "detectable": (0.1, 0.2, 0.3)}, "can show 20% of the real"),
    ],
)
def test_the_headline_is_the_largest_effect_that_its_interval_supports(columns, words):
    assert words in headline_with(**columns)
