"""Stop at rows that have the shape of a link but may be none: headers, counts, totals and gaps."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from netsieve.io.columns import RawTable, as_text, cells_equal
from netsieve.io.labels import SPOILED_ID, are_texts
from netsieve.io.options import option
from netsieve.io.tables.headers import MISSING, is_number, series_of
from netsieve.io.tables.heading import ask_about_header
from netsieve.network import Interactions

if TYPE_CHECKING:
    from netsieve.compiled import Nodes

FOOTER_ROWS = 5
_FOOTER = re.compile(
    r"(?i)\W*(?:(?:grand |sub)?totals?|sum|summe|gesamt|count|average|mean)\W*(?:\d.*)?"
    r"|total (?:of |number |links|edges|rows|weight).*|\W*(?:\d[\d,]* )?(?:rows?|records)\W*"
    r"|(?:sources?|notes?): .*|(?:exported|generated|printed|downloaded|copyright|©) .*"
)


def refuse_counts_as_link(table: RawTable, line: int) -> None:
    """A first row "n m" or "n n m" above m links among n nodes may be counts."""
    *nodes, links = (str(column[0]) for column in table.columns)
    if len(nodes) not in (1, 2) or len(table) < 5 or links != str(len(table) - 1):
        return
    ends = np.concatenate([as_text(column[1:]) for column in table.columns[:2]])
    numerals = all(text.isdecimal() and len(text) < 19 for text in (*nodes, *ends))
    if numerals and max(map(int, ends)) <= int(nodes[0]) == int(nodes[-1]):
        raise table.error(
            0,
            f"this may be the numbers of nodes and links; give {option('skip', line)} if so, "
            f"or {option('header', False)} if it is a link",
        )


def refuse_doubtful_header(
    table: RawTable, names: tuple[str, str] | None, labels: NDArray[Any], pairs: Nodes
) -> None:
    """A header whose words are nodes may be a link, and a first link of new words a header."""
    if not are_texts(labels) or len(pairs) < 4:
        return
    if names:
        # In a list of separate pairs of words, "parent, child" is a link like any other.
        pairs_only = len(table.columns) == 2 and len(labels) == len(pairs) > 4
        wordy = pairs_only and names[0] not in ("source", "from") and names[0].islower()
        if all(name in labels for name in names) or (
            wordy and all(map(str.isalpha, [*names, *labels]))
        ):
            raise table.error(None, f"the first row, {ask_about_header(list(names))}")
        return
    first, ends = labels[pairs[:2]].tolist(), np.bincount(pairs)
    # Files that were joined end to end repeat their header.
    if (ends[pairs[:2]] > (pairs.reshape(-1, 2) == pairs[:2]).all(axis=1).sum()).any():
        return
    others = np.delete(labels, pairs[:2])
    if set(map(series_of, first)) <= set(map(series_of, others)) or not len(others):
        return
    # Two nodes that link only to each other are no surprise where other pairs do the same.
    usual = len(pairs) < 12 or (ends[pairs[2:]].reshape(-1, 2) == 1).all(axis=1).any()
    plausible = max(map(len, first)) == 1 or (table.separator == " " and usual)
    if not (plausible and set(map(_style, first)) <= set(map(_style, others))):
        raise table.error(0, ask_about_header(first))


def _style(label: str) -> tuple[bool, bool, bool]:
    return is_number(label), label[:1].isupper(), label.isupper()


def refuse_stray_labels(
    table: RawTable, columns: list[int], labels: NDArray[Any], pairs: Nodes
) -> None:
    """What stands for a lost id must not become a node, nor a row of units a link."""
    if not are_texts(labels):
        return

    def refuse(node: int, cause: str) -> None:
        if len(places := np.flatnonzero(pairs == node)):
            raise table.error(
                int(places[0]) // 2,
                f"{labels[node][:40]!r} {cause}; correct or delete the row, "
                f"or to keep it give {option('header', table.names is not None)}",
                columns[places[0] % 2],
            )

    # Labels are in order, and those that a spreadsheet spoils start with "#" or a digit.
    for node, label in enumerate(labels):
        if label[:1] > "9":
            break
        if SPOILED_ID.fullmatch(label):
            refuse(node, "is what a spreadsheet leaves of an id that it has lost or rounded")
    if words := _words_among_numerals(labels):
        if all(labels[word].lower() in MISSING for word in words):
            refuse(words[0], "marks a missing value, where all other nodes have numbers")
        rows = np.unique(np.flatnonzero(np.isin(pairs, words)) // 2)
        if len(rows) == 1 and rows[0] in (0, len(pairs) // 2 - 1):
            refuse(words[0], "is text where all other rows have numbers")


def _words_among_numerals(labels: NDArray[Any]) -> list[int]:
    """The one or two labels that are not numerals, if several others all are."""
    words = list(islice((i for i, label in enumerate(labels) if not label.isdigit()), 3))
    return words if len(words) < 3 and len(labels) >= 5 else []


def refuse_footer(table: RawTable, labels: NDArray[Any], links: Interactions, skipped: int) -> None:
    """A last row, above those `skipped`, of two new nodes that read like a total or a remark."""
    for row in range(len(links) - 1, max(len(links) - FOOTER_ROWS, 2) - 1, -1):
        nodes = links.pairs()[row]
        if any(node in links.ends[: 2 * row] for node in nodes):
            return
        if _is_footer(labels, links, row):
            raise table.error(
                row,
                f"{', '.join(repr(str(label)[:40]) for label in labels[nodes])} may be a footer "
                f"or a link; give {option('footer', skipped + len(links) - row)} to skip it, "
                f"or {option('footer', 0)} to keep every row",
            )


def _is_footer(labels: NDArray[Any], links: Interactions, row: int) -> bool:
    """Whether a row holds sums, the only number among names, a telling word or a sentence."""
    pairs, weights = links.pairs(), links.weights
    if not are_texts(labels):
        # Sums of several rows are larger than any id.
        largest = row > 4 and pairs[row].min() >= len(labels) - 2
        return bool(largest and (labels[pairs[:row]].sum(axis=0) == labels[pairs[row]]).all())
    ends, others = labels[pairs[row]], np.delete(labels, pairs[row])
    spaces = max(end.count(" ") for end in ends)
    return bool(
        _FOOTER.fullmatch(ends[0])
        or (sum(map(is_number, ends)) == 1 and not any(map(is_number, others)))
        or (weights is not None and row > 3 and np.isclose(weights[row], weights[:row].sum()))
        or (spaces > 2 and all(label.count(" ") < spaces - 1 for label in others))
    )


def refuse_missing_ends(table: RawTable, roles: dict[str, int], footer: int | None) -> None:
    """A row with an empty source or target."""
    for role in ("source", "target"):
        if (empty := cells_equal(table.columns[roles[role]], "")).any():
            row = int(empty.argmax())
            remedy = "choose other columns with --columns (columns=)"
            if row == 0 and not table.names:
                remedy = f"if it is a title, give {option('skip', 1)}"
            elif footer != 0 and (below := len(table) - row) <= min(FOOTER_ROWS, row):
                remedy = f"if it starts a footer, give {option('footer', (footer or 0) + below)}"
            raise table.error(
                row,
                f"the link has no {role}, as {table.title(roles[role])} is empty; "
                f"fill or delete the row, or {remedy}",
            )
