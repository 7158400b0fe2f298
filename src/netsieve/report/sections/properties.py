"""What sampling does to the network's properties, and which sampler suits which."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from netsieve.report import wording
from netsieve.report.document import Charts, Part, Section, Subheading
from netsieve.report.embedding import HEIGHT, Chart
from netsieve.report.sections.samplers import at_main_fraction, named, surely
from netsieve.report.study_figures import error_curves
from netsieve.report.tables import Cell, Column, Listing, marked
from netsieve.report.terms import property_meaning, sampler_words
from netsieve.report.wording import number, percent, sentence_case, sentences, shortened
from netsieve.results import Row
from netsieve.studies.distortions import CLOSE, FITTED
from netsieve.studies.properties import PROPERTIES
from netsieve.studies.result import Study

# No table is wider than a sheet of paper.
SAMPLERS_A_TABLE = 6
WITHIN = f"within {percent(CLOSE)}"
EXPONENTS = [exponent for exponent, _ in FITTED]


def closest_overall(study: Study) -> str | None:
    """Which samplers come close in most properties. Being the least far off counts for nothing."""
    rows = [row for row in _judged(study) if row["samples"] > 1]
    if not rows:
        return None
    size, total = wording.size(rows[0]["fraction"]), len({row["property"] for row in rows})
    counts = Counter(row["sampler"] for row in rows if row["close"])
    if not counts:
        return f"At {size}, no sampler comes {WITHIN} of any property"
    most = max(counts.values())
    if 2 * most < total:
        return f"At {size}, no sampler comes {WITHIN} in more than {most} of {total} properties"
    leaders = [{"sampler": name} for name in study.samplers if counts[name] == most]
    return (
        f"Samples of {size} by {named(leaders, 'or')} come {WITHIN} in {most} of {total} properties"
    )


def properties_section(study: Study) -> Section | None:
    """The largest distortion, the closest samplers, and every mean."""
    rows = [row for row in study.distortions if row["original"] is not None]
    if not rows:
        return None
    undefined = [title for name, title in study.titles.items() if name not in _names(rows)]
    text = sentences(
        f"A sampler is close if its mean error is {WITHIN} of the network's value.",
        "A KS (Kolmogorov–Smirnov) distance compares two distributions: it is 0 if they are the "
        f"same and 1 if they do not overlap, and counts as close up to {CLOSE:g}."
        * bool(study.distances),
        f"Left out as undefined in the network itself: {wording.listed(map(shortened, undefined))}."
        * bool(undefined),
    )
    key = (
        "Each figure is a mean over the samples, ± half of its 95% interval. A shaded one is "
        "close. An arrow marks one that is clearly above or below the network's. A grey one was "
        "undefined in most samples."
    )
    parts: list[Part] = [text, _closest_listing(study), Subheading("Under each sampler"), key]
    for fraction in study.fractions:
        parts += _means_listings(study, [row for row in rows if row["fraction"] == fraction])
    if study.fractions[1:]:
        parts += [Subheading("How the error changes with size"), _charts(study, rows)]
    return Section("properties", "Properties", _headline(study), parts)


def _names(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(row["property"] for row in rows))


def _main_names(study: Study, rows: Sequence[Row]) -> list[str]:
    """The properties of some rows, but for the shares of an attribute's many values."""
    shares = tuple(f"{attribute}: share of " for attribute in study.settings.tracked)
    return [name for name in _names(rows) if not name.startswith(shares)]


def _judged(study: Study) -> list[Row]:
    """The rows that can be close. An attribute's many shares would outvote all else."""
    rows = at_main_fraction(study, study.distortions)
    of_attributes = {name for names in study.attribute_properties.values() for name in names}
    return [r for r in rows if r["close"] is not None and r["property"] not in of_attributes]


def _direction(study: Study, row: Row) -> int:
    """Which way a mean clearly differs from the original. A distance has no direction."""
    if not row["rank"] or row["property"] in study.distances:
        return 0
    least = surely(row, "shift") * (number(row["mean"]) != number(row["original"]))
    return (least > 0) - (least < 0)


def _headline(study: Study) -> str:
    def gravity(row: Row) -> float:
        # A ratio for unbounded properties, and a difference for those within ±1. Fitted exponents
        # come last, since they swing widely where the degrees have no heavy tail.
        scale = max(1, abs(row["original"]), abs(row["mean"]))
        return abs(surely(row, "shift")) / scale - 2 * (row["property"] in EXPONENTS)

    rows = at_main_fraction(study, study.distortions)
    distorted = [row for row in rows if _direction(study, row) and not row["close"]]
    if not distorted:
        return f"At {wording.size(rows[0]['fraction'])}, no property is clearly far off"
    row = max(distorted, key=gravity)
    return (
        f"Samples of {wording.size(row['fraction'])} by {named([row])} "
        f"{'raise' if _direction(study, row) > 0 else 'lower'} the "
        f"{shortened(study.titles[row['property']])} from {number(row['original'])} to "
        f"{number(row['mean'])}"
    )


def _property_column(study: Study, *, explained: bool) -> Column:
    def cell(row: Row) -> Cell:
        name = row["property"]
        title, meaning = shortened(study.titles[name]), property_meaning(name)
        title = sentence_case(title) if name in PROPERTIES else title
        return Cell(title, f"({meaning})" if meaning and explained else "")

    return Column("Property", "property", build=cell)


def _closest_listing(study: Study) -> Listing | None:
    """For each property, the samplers that are close and the one with the least error."""
    ranked = [row for row in at_main_fraction(study, study.distortions) if row["rank"]]
    lines = []
    for name in _main_names(study, ranked):
        best, *others = sorted(
            (r for r in ranked if r["property"] == name), key=lambda r: r["rank"]
        )
        close = [row for row in (best, *others) if row["close"]]
        verdict = "cannot be told" if best["close"] is None else named(close) or "none"
        lines.append(best | {"close_samplers": verdict})
    columns = [
        _property_column(study, explained=True),
        Column("Network", "original"),
        Column("Close samplers", "close_samplers", str),
        Column("Least error", "sampler", sampler_words),
        Column("Its mean", "mean", build=partial(_mean_cell, study)),
    ]
    size = wording.size(study.main_fraction or 0)
    return Listing.of("closest", f"Which sampler suits which property, at {size}", lines, columns)


def _mean_cell(study: Study, row: Row) -> Cell:
    margin = None if row["shift_high"] is None else row["shift_high"] - row["shift"]
    looks = (
        marked(_direction(study, row)),
        "close" * bool(row["close"]),
        "faint" * (not row["rank"]),
    )
    decimals = len(number(row["mean"]).partition(".")[2])
    aside = f"± {margin:,.{decimals}f}" if margin and round(margin, decimals) else ""
    return Cell(number(row["mean"]), aside, " ".join(filter(None, looks)))


def _means_listings(study: Study, rows: Sequence[Row]) -> Iterator[Listing | None]:
    """The rows of one fraction, with a line for each property and a column for each sampler."""

    def cell(key: str, line: Row) -> Cell:
        return _mean_cell(study, line[key])

    samplers = list(dict.fromkeys(row["sampler"] for row in rows))
    for start in range(0, len(samplers), SAMPLERS_A_TABLE):
        keys = {name: f"by {name}" for name in samplers[start : start + SAMPLERS_A_TABLE]}
        own = [row for row in rows if row["sampler"] in keys]
        lines: dict[str, Row] = {}
        for row in own:
            lines.setdefault(row["property"], dict(row))[keys[row["sampler"]]] = row
        columns = [_property_column(study, explained=False), Column("Network", "original")]
        columns += [
            Column(sentence_case(sampler_words(name)), key, build=partial(cell, key))
            for name, key in keys.items()
        ]
        size = wording.size(own[0]["fraction"])
        name = f"properties-{size[:-1]}" + f"-{start // SAMPLERS_A_TABLE + 1}" * bool(start)
        yield Listing.of(name, f"Properties of samples of {size}", [*lines.values()], columns, own)


def _charts(study: Study, rows: Sequence[Row]) -> Charts:
    names = _main_names(study, [row for row in rows if row["error"] is not None])
    return Charts(
        [
            Chart.of(
                f"error-{name if name in PROPERTIES else place}",
                f"Error in {shortened(study.titles[name])}",
                "Any bands are 95% intervals.",
                partial(error_curves, study, name),
                [row for row in rows if row["property"] == name],
                HEIGHT + 0.07 * len(study.samplers),
            )
            for place, name in enumerate(names, 1)
        ]
    )
