"""What the sections on samplers share: their first columns, and when a shift is clear."""

from collections.abc import Iterable, Sequence

from netsieve.report import wording
from netsieve.report.tables import Cell, Column
from netsieve.report.terms import sampler_title, sampler_words
from netsieve.results import Row
from netsieve.studies.result import Study

SAMPLER = Column("Sampler", "sampler", sampler_title)
SIZE = Column("Size", "fraction", wording.size)
WITH_GROUPS = Column(
    "Samples with a group",
    "with_groups",
    build=lambda row: Cell(f"{row['with_groups']:,} of {row['samples']:,}"),
)


def sampler_rows(study: Study) -> list[Row]:
    """The summary of each fraction and sampler, with the count of samples that hold a group."""
    return [
        row | {"with_groups": round(row["samples"] * (1 - row["no_group"]))}
        for row in sorted(study.summary[1:], key=lambda row: row["fraction"])
    ]


def at_main_fraction(study: Study, rows: Iterable[Row]) -> list[Row]:
    """The rows that sentences speak of."""
    return [row for row in rows if row["fraction"] == study.main_fraction]


def surely(row: Row, key: str) -> float:
    """The end of a column's interval that is nearer to 0, or 0 if it holds 0 or is undefined.

    >>> surely({"x_low": -0.5, "x_high": -0.2}, "x"), surely({"x_low": -0.5, "x_high": 0.1}, "x")
    (-0.2, 0.0)
    """
    low, high = row[f"{key}_low"], row[f"{key}_high"]
    return 0.0 if low is None else max(low, 0.0) + min(high, 0.0)


def named(rows: Sequence[Row], word: str = "and") -> str:
    """The samplers of some rows, in prose."""
    return wording.listed((sampler_words(row["sampler"]) for row in rows), most=4, word=word)
