"""The page of a reproduction: both papers' tables and figures beside the published numbers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from netsieve.io import atomic_path
from netsieve.papers.reproduction import Reproduction
from netsieve.papers.sampling_paper import EXPERIMENTS, FRACTION, published
from netsieve.report import wording
from netsieve.report.document import Answer, Charts, Page, Part, Section, Subheading
from netsieve.report.embedding import HEIGHT, Chart
from netsieve.report.growth_figures import exponent_plot
from netsieve.report.sections.method import method_section
from netsieve.report.sections.samplers import surely
from netsieve.report.sections.sampling import SLIGHT
from netsieve.report.tables import Cell, Column, Listing, marked
from netsieve.report.tau_figures import MEASURES, TAU_EDGES, residual_plot, tau_histogram
from netsieve.report.terms import sampler_title, sampler_words
from netsieve.report.wording import number, percent, whole
from netsieve.results import Row
from netsieve.studies.facts import ORIGINAL
from netsieve.studies.plan import PAPER_SAMPLERS
from netsieve.studies.result import Study
from netsieve.studies.summary import SPARSE_SAMPLERS
from netsieve.studies.verdicts import as_rows

DENSE_SAMPLERS = tuple(name for name in PAPER_SAMPLERS if name not in SPARSE_SAMPLERS)
SEARCH_WORDS = {
    "published": "the paper's search",
    "strong": "a stronger search for the paper's score",
    "calibrated": "netsieve's default search",
}
TABLES = {
    3: "Samples of social networks",
    4: "Samples of information networks",
    5: "The first 100 groups of a large network",
}
GROWTH_TITLES = {
    "published_alpha": "Published α",
    "published_theta": "Published θ",
    "equation_2_theta": "θ by the paper's equation 2",
    "alpha": "α",
    "theta": "θ",
    "model_gamma": "The model's γ",
    "tail_gamma": "Fitted γ",
    "tail_xmin": "Fitted from degree",
    "mle_alpha": "Fitted α",
    "mle_theta": "Fitted θ",
}
NETWORK = Column("Network", "network", lambda name: EXPERIMENTS[name].title)
SAMPLER = Column("Sampler", "sampler", sampler_title)


def write_reproduction(result: Reproduction, path: Path) -> None:
    """Write a reproduction as one HTML file, which fetches nothing."""
    sections = [_shifts_section(result), _groups_section(result)] if result.studies else []
    method = method_section(
        "The experiments are those of the sampling paper (Blagus et al., 2015) and of the growth "
        "paper (Crane and Dempsey, 2015). Power laws were fitted by maximum likelihood (Clauset et "
        "al., 2009). Intervals are 95% intervals over samples, and include the spread between "
        "searches of the original."
    )
    page = Page(
        "reproduce",
        "Two papers, run again",
        [],
        [],
        list(_answers(result)),
        None,
        [*sections, _growth_section(result), method],
    )
    with atomic_path(path) as temporary:
        temporary.write_bytes(page.html().encode())


def _shift_rows(result: Reproduction) -> tuple[Sequence[Row], list[str]]:
    """Rows with a column of shifts for each search that was run, and those searches."""
    if table := result.tables.get("searches"):
        return table, [search for search in SEARCH_WORDS if search in table.columns]
    rows = [
        {key.replace("tau_shift", result.protocol): row[key] for key in row}
        for row in result.tables.get("shifts", ())
    ]
    return rows, [result.protocol] * bool(rows)


def _way(row: Row, search: str) -> int:
    least = round(surely(row, search), 3)
    return (least > 0) - (least < 0)


def _answers(result: Reproduction) -> Iterator[Answer]:
    rows, searches = _shift_rows(result)
    for search in searches:
        cases = [row for row in rows if row[f"{search}_low"] is not None]
        ways = [_way(row, search) * (abs(row[search]) >= SLIGHT) for row in cases]
        yield Answer(
            f"Does sampling promote communities, by {SEARCH_WORDS[search]}?",
            f"Groups look more like communities in {ways.count(1)} of "
            f"{wording.counted(len(ways), 'case')}, and less in {ways.count(-1)}"
            if ways
            else "The samples hold too few groups to tell",
            "A case is a network and a sampler. It counts if the shift is at least "
            f"{SLIGHT:g} on a scale from 0 to 1, and its 95% interval excludes 0."
            * (search == searches[0]),
            "shifts",
        )
    if result.studies:
        yield Answer("Do the paper's figures come out?", result.headline(), "", "tables")


def _shifts_section(result: Reproduction) -> Section:
    def cell(search: str, row: Row) -> Cell:
        interval = wording.bounds(row, search, wording.shift)
        return Cell(wording.shift(row[search]), interval, marked(_way(row, search)))

    rows, searches = _shift_rows(result)
    text = (
        "A group is a set of nodes S and the set T that they link to. τ (tau) is the share of its "
        "nodes that are in both: 1 for a community, whose nodes link to each other, and 0 for a "
        f"module, whose nodes link to a separate set. The paper finds that samples of "
        f"{wording.size(FRACTION)} have a higher mean τ than their network. A dash is undefined, "
        "since a sample with no group has no τ."
    )
    columns = [NETWORK, SAMPLER, Column("In the paper", "paper_shift", wording.shift)]
    columns += [
        Column(f"By {SEARCH_WORDS[search]}", search, build=partial(cell, search))
        for search in searches
    ]
    caption = "The shift in mean τ from a network to its samples, with 95% intervals"
    parts = [text, Listing.of("shifts", caption, rows, columns)]
    return Section("shifts", "The claim", "Does sampling promote communities?", parts)


def _groups_section(result: Reproduction) -> Section:
    text = (
        f"Groups were found by {SEARCH_WORDS[result.protocol]}. The paper's figure stands in "
        "brackets after ours. Ours is marked where it differs by over 30%, or by 0.1 in τ."
    )
    sizes = [
        NETWORK,
        _beside_paper("Nodes", "nodes", whole),
        _beside_paper("Links", "links", whole),
    ]
    networks = result.tables["networks"]
    caption = "Table 1. The networks (the paper's links include loops and repeats)"
    parts: list[Part] = [text, Listing.of("table-1", caption, networks, sizes, networks)]
    rows = result.tables["groups"]
    parts.append(_groups_listing(2, "The original networks", rows.where(sampler=ORIGINAL)))
    for table, title in TABLES.items():
        own = [row for row in rows if EXPERIMENTS[row["network"]].table == table]
        parts.append(_groups_listing(table, title, own))
    # The paper's figures leave out NotreDame, which has only two samplers.
    studies = {
        name: study
        for name, study in result.studies.items()
        if all((sampler, FRACTION) in study.cells for sampler in PAPER_SAMPLERS)
    }
    if studies:
        parts += [
            Subheading("Figure 4. Each sampler against the others"),
            "A residual says how far one value lies from the others, in units of their spread. A "
            "bar that leaves its grey band is an outlier at the 10% level.",
            Charts(list(_residuals(studies, "samplers", PAPER_SAMPLERS))),
            Subheading("Figure 5. The distribution of τ"),
            Charts([_histogram_chart(name, study) for name, study in studies.items()]),
            Subheading("Figure 6. The original against its samples"),
            Charts(list(_residuals(studies, ORIGINAL, (ORIGINAL, *DENSE_SAMPLERS)))),
        ]
    return Section("tables", "Sampling paper", "The tables and figures of Blagus et al.", parts)


def _beside_paper(title: str, key: str, write: Callable[[Any], str] = number) -> Column:
    def cell(row: Row) -> Cell:
        missed = key in row.get("misses", "").split()
        return Cell(write(row[key]), f"({write(row[f'paper_{key}'])})", "warning" * missed)

    return Column(title, f"paper_{key}", build=cell)


def _groups_listing(table: int, title: str, rows: Sequence[Row]) -> Listing | None:
    numbers = {"groups": "Groups", "s": "Size of S", "t": "Size of T", "tau": "Mean τ"}
    shares = {"communities": "τ = 1", "mixtures": "0 < τ < 1", "modules": "τ = 0"}
    columns = [
        NETWORK,
        *[SAMPLER._replace(write=sampler_words)] * (table in TABLES),
        *(_beside_paper(words, key) for key, words in numbers.items()),
        _beside_paper("Median τ", "median_tau"),
        *(_beside_paper(words, key, percent) for key, words in shares.items()),
        *[Column("Samples with no group", "no_group", percent)] * (table in TABLES),
    ]
    return Listing.of(f"table-{table}", f"Table {table}. {title}", rows, columns, rows)


def _histogram_chart(name: str, study: Study) -> Chart:
    taus = {sampler: study.taus(sampler, FRACTION) for sampler in (ORIGINAL, *DENSE_SAMPLERS)}

    def draw(ax: Axes) -> None:
        for sampler, values in taus.items():
            tau_histogram(values, label=sampler_words(sampler), ax=ax)

    data = [
        {"sampler": sampler, "tau_from": low, "groups": count}
        for sampler, values in taus.items()
        for count, low in zip(np.histogram(values, TAU_EDGES)[0], TAU_EDGES, strict=False)
    ]
    caption = "Lines are beta laws with the same mean and variance."
    return Chart.of(f"tau-{name}", f"τ in {EXPERIMENTS[name].title}", caption, draw, data)


def _residuals(
    studies: Mapping[str, Study], comparison: str, compared: tuple[str, ...]
) -> Iterator[Chart]:
    for measure, title in MEASURES.items():
        ours, theirs = {}, {}
        for name, study in studies.items():
            own = {row["sampler"]: row for row in study.summary if row["fraction"] in (FRACTION, 1)}
            ours[EXPERIMENTS[name].title] = {
                sampler_words(one): own[one][measure] for one in compared
            }
            theirs[EXPERIMENTS[name].title] = {
                sampler_words(one): published()[name, one][measure] for one in compared
            }
        for source, words, values in (("ours", "Ours", ours), ("paper", "The paper's", theirs)):
            draw = partial(residual_plot, values, measure=measure)
            data = [{"network": network} | row for network, row in values.items()]
            name = f"residuals-{comparison}-{measure}-{source}"
            yield Chart.of(name, f"{words}: {title}", "", draw, data, HEIGHT + 0.6)


def _growth_section(result: Reproduction) -> Section | None:
    parts: list[Part] = []
    figures = {"growth_fits": result.growth_figure_1, "growth_merging": result.growth_figure_2}
    for name, figure in figures.items():
        if table := result.tables.get(name):
            columns = [
                Column(GROWTH_TITLES.get(key, key.capitalize()), key, _as_cell)
                for key in table.columns
            ]
            charts = [
                Chart.of(
                    f"{name}-{place}",
                    "Degrees and their slopes",
                    "",
                    partial(exponent_plot, one),
                    as_rows({"degree": one["degrees"], "nodes": one["counts"]}),
                )
                for place, one in enumerate(figure["histograms"], 1)
            ]
            parts += [Listing.of(name, table.caption.rstrip("."), table, columns), Charts(charts)]
    text = (
        "In the edge-growth model, links arrive one by one. Its parameter α sets how readily new "
        "nodes keep coming, and θ how many come early. With α above 0, degrees follow a power law "
        "with the exponent γ = 1 + α. Figure 1 fits real networks. Figure 2 simulates the model, "
        "and then merges repeated links into a simple graph."
    )
    headline = "The figures of Crane and Dempsey"
    return Section("growth", "Growth paper", headline, [text, *parts]) if parts else None


def _as_cell(value: str | float) -> str:
    return value if isinstance(value, str) else (whole if isinstance(value, int) else number)(value)
