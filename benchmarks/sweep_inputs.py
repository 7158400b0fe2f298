"""The networks of the sweep, and everything that a job may need made from one beforehand."""

import json
import pickle
import tempfile
from dataclasses import replace
from functools import cached_property, partial, wraps
from pathlib import Path

import numpy as np

import netsieve as ns
from benchmarks.timing import data_file

QUICK_STUDY = {"samplers": "rnd,bfs", "realizations": 3, "rng": 1}
SURVEY_SIZE = 1000


def real(name):
    return ns.read(data_file(f"networks/{name}")).graph.links()


def path(n_links):
    return np.arange(n_links)[:, None] + [0, 1]


def star(n_links):
    return path(n_links) * [0, 1]


def islands(count):
    """Triangles, each with one more node hanging from it."""
    return (4 * np.arange(count)[:, None, None] + [[0, 1], [1, 2], [0, 2], [2, 3]]).reshape(-1, 2)


def generated(n_links):
    """Mean degree 10 with a tail of exponent 3, and five communities of 2% of the links each."""
    rng, n_nodes, inside = np.random.default_rng(0), n_links // 5, n_links // 50
    ends = (n_nodes * rng.random((n_links + n_links // 20, 2)) ** 2).astype(np.int32)
    for block in np.split(ends[: 5 * inside], 5):
        members = rng.choice(n_nodes, int((10 * inside) ** 0.5), replace=False)
        block[:] = rng.choice(members, block.shape)
    ends = rng.permutation(n_nodes)[ends]
    links = ns.Network(np.arange(n_nodes), ns.Interactions(np.int32(ends).ravel())).graph.links()
    return links[rng.permutation(len(links))[:n_links]]


WARM_UP = "warm-up"
INPUTS = {
    "yeast": partial(real, "bio-yeast-protein-inter.edges"),
    "power": partial(real, "power.gml.gz"),
    "as": partial(real, "as20000102.txt"),
    "facebook": partial(real, "facebook_combined.txt.gz"),
    "enron": partial(real, "email-Enron.txt.gz"),
    "path": partial(path, 50_000),
    "star": partial(star, 50_000),
    "islands": partial(islands, 10_000),
    "1e6": partial(generated, 10**6),
    "1e7": partial(generated, 10**7),
}
ALL = tuple(INPUTS)
UP_TO_1E6 = ALL[:-1]
SCALES = ("yeast", "enron", "1e6", "1e7")
ODD = ("yeast", "enron", "path", "star", "islands")
# One small and one large input, for jobs that cost more and more a link.
WIDE, NARROW, SMALLEST = ("yeast", "1e6"), ("yeast", "enron"), ("yeast",)
OWN = ("own",)  # For a job that takes no network, or brings its own.


def kept(make):
    """A property that the first process to need it stores for the others."""

    @wraps(make)
    def load(case):
        file = case.folder / f"{make.__name__}.pickle"
        if not file.exists():
            file.write_bytes(pickle.dumps(make(case)))
        return pickle.loads(file.read_bytes())

    return cached_property(load)


class Case:
    """One input in all its forms, each made on first use."""

    def __init__(self, name, scratch):
        self.name, self.folder = name, Path(scratch, name)
        self.outputs = self.folder / "outputs"
        self.outputs.mkdir(parents=True, exist_ok=True)

    def output(self, name):
        """A path that nothing has been written to, so that no job resumes an earlier one."""
        return Path(tempfile.mkdtemp(dir=self.outputs), name)

    def saved(self, suffix):
        file = self.folder / f"network.{suffix}"
        if not file.exists():
            ns.write(self.network, file)
        return file

    @kept
    def network(self):
        links = generated(3000) if self.name == WARM_UP else INPUTS[self.name]()
        numbers = np.cumsum(np.bincount(links.ravel()) > 0, dtype=np.int32) - 1
        network = ns.Network(np.arange(numbers[-1] + 1), ns.Interactions(numbers[links].ravel()))
        _ = network.graph
        return network

    def table(self, name, columns, **style):
        import polars as pl

        pl.DataFrame(columns).write_csv(self.folder / name, **style)
        return self.folder / name

    def bare_table(self, name, columns, separator=" "):
        return self.table(name, columns, include_header=False, separator=separator)

    @kept
    def rich(self):
        """The same links as arcs, with skewed whole weights, and nodes of eight classes."""
        weights = np.ceil(np.random.default_rng(0).lognormal(size=self.size))
        arcs = replace(self.network.interactions, directed=True, weights=weights)
        labels = self.network.labels
        network = ns.Network(labels, arcs, attributes={"class": labels % 8, "ill": labels % 2})
        _ = network.graph
        return network

    @kept
    def two_mode(self):
        return ns.read(self.file, two_mode=True)

    @kept
    def drifting(self):
        """The links in an order in which new nodes keep joining, each with a time."""
        ends = self.links[np.argsort(self.links.max(axis=1), kind="stable")].ravel()
        times = np.arange(self.size, dtype=float)
        return ns.Network(self.network.labels, ns.Interactions(ends, times=times))

    @kept
    def file(self):
        """A bare edge list, which every peer reads too."""
        return self.bare_table("links.txt", self.links)

    @kept
    def weighted_file(self):
        return self.table("weighted.csv", self.weighted_links)

    @kept
    def export_file(self):
        """The weighted links as a spreadsheet exports them, with a title and a total."""
        file = self.table("export.csv", self.weighted_links, separator=";", decimal_comma=True)
        file.write_text(f"Links\n{file.read_text()}Total;;1\n", encoding="cp1252")
        return file

    @kept
    def workbook(self):
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet("links")
        for cells in [["source", "target"], *self.links.tolist()]:
            sheet.append(cells)
        book.save(self.folder / "links.xlsx")
        return self.folder / "links.xlsx"

    @kept
    def json_file(self):
        nodes = [{"id": label} for label in self.network.labels.tolist()]
        links = [{"source": source, "target": target} for source, target in self.links.tolist()]
        (self.folder / "links.json").write_text(json.dumps({"nodes": nodes, "links": links}))
        return self.folder / "links.json"

    @kept
    def sif_file(self):
        sources, targets = self.links.T
        return self.bare_table("links.sif", {"s": sources, "kind": "pp", "t": targets}, "\t")

    @kept
    def dl_file(self):
        file = self.bare_table("links.dl", self.links + 1)
        file.write_text(f"DL n={self.n_nodes} format=edgelist1\ndata:\n{file.read_text()}")
        return file

    @kept
    def casts_file(self):
        """Casts of four members, from two links each."""
        return self.bare_table("casts.txt", self.links[: self.size // 2 * 2].reshape(-1, 4))

    @kept
    def nodes_file(self):
        return self.table("nodes.csv", {"node": self.rich.labels, **self.rich.attributes})

    @kept
    def degrees_file(self):
        return self.bare_table("degrees.txt", {"degree": self.network.degrees})

    @kept
    def true_degrees_file(self):
        return self.table("true.csv", {"node": self.network.labels, "degree": self.network.degrees})

    @kept
    def histogram_file(self):
        degrees, counts = np.unique(self.network.degrees, return_counts=True)
        return self.bare_table("histogram.txt", {"degree": degrees, "count": counts})

    @kept
    def sample_file(self):
        ns.write(ns.sample(self.network, "nodes", rng=1), self.folder / "sample.txt")
        return self.folder / "sample.txt"

    @kept
    def crawl(self):
        return ns.sample(self.rich, "bfs:keep=all", rng=1)

    @kept
    def crawl_file(self):
        return self.bare_table("crawl.txt", self.crawl.labels[self.crawl.graph.links()])

    @kept
    def visits_file(self):
        return self.bare_table("visits.txt", {"node": self.crawl.labels[self.crawl.order]})

    @kept
    def survey_file(self):
        people = ns.sample(self.rich, "rds", size=min(SURVEY_SIZE, self.n_nodes // 4), rng=1)
        ids = people.labels[people.order]
        columns = {"id": ids, "recruiter": people.labels[people.found_by]}
        answers = {"degree": self.network.degrees[ids], "ill": ids % 2}
        return self.table("survey.csv", columns | answers)

    @kept
    def study_folder(self):
        ns.study(self.network, folder=self.folder / "study", fractions=(0.1, 0.2), **QUICK_STUDY)
        return self.folder / "study"

    @cached_property
    def study(self):
        return ns.load_study(self.study_folder)

    @kept
    def groups(self):
        return ns.extract_groups(self.network, null=None, rng=1)

    @property
    def links(self):
        return self.network.interactions.pairs()

    @property
    def weighted_links(self):
        sources, targets = self.links.T
        return {"source": sources, "target": targets, "weight": self.rich.interactions.weights}

    @property
    def size(self):
        return self.network.n_links

    @property
    def n_nodes(self):
        return self.network.n_nodes

    @property
    def data(self):
        return data_file("")
