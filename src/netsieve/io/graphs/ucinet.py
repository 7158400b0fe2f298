"""Read UCINET's DL language: full and half matrices, node lists and edge lists, of 1 or 2 modes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.io.assembly import Found
from netsieve.io.graphs.declared import parse_weight
from netsieve.io.labels import typed_labels
from netsieve.io.options import Options
from netsieve.io.source import Source
from netsieve.io.tables.matrix import matrix_links

_WORD = re.compile(r'"([^"\n]*)"|([^\s,=]+)')
_COMMAND = re.compile(
    r"(?i)\b(?:(n[rcm]?)[\s=]+(\d{1,18})|format[\s=]+(\w+)|diagonal[\s=]+(absent|present)"
    r"|(?:(row|col|matrix|level)\w*\s+)?labels\s*(?:(embedded)\s*:?|:))"
)
_FORMS = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf", "edgelist": "edgelist1"}
_FORMS |= {"el1": "edgelist1", "el2": "edgelist2", "nl1": "nodelist1", "nl2": "nodelist2"}
_FORMS |= {form: form for form in (*_FORMS.values(), "nodelist1b")} | {"nodelist": "nodelist1"}

Entry = tuple[int, int, float]


@dataclass
class _Side:
    """The rows or the columns. DL ignores the letter case of labels."""

    source: Source
    size: int
    embedded: bool = False
    labels: dict[str, tuple[int, str]] = field(default_factory=dict)

    def named(self, line: int | None, label: str) -> int:
        number, _ = self.labels.setdefault(label.casefold(), (len(self.labels), label))
        if number >= self.size:
            raise self.source.error(line, f"{label[:40]!r} is past the {self.size} labels declared")
        return number

    def declare(self, text: str) -> None:
        """Take a list of labels. Some programs write one a line, with spaces and no quotes."""
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        words = _words(text)
        listed = lines if len(words) > self.size == len(lines) else words
        if [self.named(None, label) for label in listed] != list(range(len(listed))):
            raise self.source.error(None, "two of its labels are the same")

    def number(self, line: int, word: str) -> int:
        if self.embedded or (self.labels and not word.isdecimal()):
            return self.named(line, word)
        if not (word.isdecimal() and len(word) < 19 and 1 <= int(word) <= self.size):
            raise self.source.error(
                line, f"expected a node from 1 to {self.size}, not {word[:40]!r}"
            )
        return int(word) - 1

    def all_labels(self) -> NDArray[Any]:
        if not self.labels:
            return np.arange(1, self.size + 1)
        texts = [label for _, label in self.labels.values()]
        taken = set(texts)
        spare = (str(n + 1) for n in [*range(len(texts), self.size), *range(len(texts))])
        free = (text for text in spare if text not in taken)
        return typed_labels([*texts, *islice(free, self.size - len(texts))])


def read_ucinet(source: Source, options: Options) -> Found:
    """The links of all the matrices in a DL file."""
    top, *data = re.split(r"(?i)\bdata\s*:", source.data.decode(), maxsplit=1)
    commands = list(_COMMAND.finditer(top))
    sizes = {c[1].lower(): source.declared_nodes(None, int(c[2])) for c in commands if c[1]}
    height, width = (sizes.get(name, sizes.get("n")) for name in ("nr", "nc"))
    if not data or height is None or width is None:
        raise source.error(None, "a DL file gives N, or NR and NC, and then DATA:")
    stated = next((c[3].lower() for c in commands if c[3]), "fm")
    if (form := _FORMS.get(stated)) is None:
        raise source.error(None, f"DL's format {stated[:40]!r} is not read; export a full matrix")
    sides = {"row": _Side(source, height), "col": _Side(source, width)}
    for command, after in zip(commands, [*commands[1:], None], strict=True):
        if "labels" in command[0].lower():
            listed = top[command.end() : after.start() if after else len(top)]
            for name, side in sides.items():
                if (command[5] or name).lower() == name:
                    side.embedded |= bool(command[6])
                    side.declare(listed)
    rows, columns = sides.values()
    two_modes = form.endswith("2") or bool(options.two_mode) or _are_apart(rows, columns, sizes)
    if "list" in form and not two_modes:
        columns = rows
    lines = enumerate(map(_words, data[0].split("\n")), top.count("\n") + 1)
    if "list" in form:
        entries = list(_listed(source, form, lines, rows, columns))
    else:
        words = [(line, word) for line, row in lines for word in row]
        hollow = any((command[4] or "").lower() == "absent" for command in commands)
        entries = _cells(source, form, words, rows, columns, hollow, sizes.get("nm", 1))
        two_modes = bool(options.two_mode) or _are_apart(rows, columns, sizes)
    table = np.array(entries, np.float64).reshape(-1, 3)
    if not two_modes and rows.labels and columns.labels:  # They may be in another order.
        place = {number: rows.labels[key][0] for key, (number, _) in columns.labels.items()}
        table[:, 1] = [place.get(number, number) for number in table[:, 1]]
    # Several symmetric matrices list a link more than once each way, and are undirected too.
    cells = Counter(map(tuple, table.tolist())) if sizes.get("nm", 1) > 1 else None
    symmetric = cells and cells == {(j, i, value): n for (i, j, value), n in cells.items()}
    if halved := bool(symmetric) and not (two_modes or options.directed):
        table = table[table[:, 0] <= table[:, 1]]
    down = (rows if two_modes or rows.labels else columns).all_labels()
    across = columns.all_labels() if two_modes else None
    found = matrix_links(down, (table[:, 0], table[:, 1], table[:, 2]), across)
    found.notes += [f"The links of all its {sizes['nm']} matrices are held."] if cells else []
    return replace(found, marks={"undirected"}) if halved or form.endswith("half") else found


def _are_apart(rows: _Side, columns: _Side, sizes: dict[str, int]) -> bool:
    """Whether rows and columns are two kinds of node: by their labels, or else by NR and NC."""
    if rows.labels and columns.labels and rows.size == columns.size:
        return rows.labels.keys() != columns.labels.keys()
    return "n" not in sizes or rows.size != columns.size


def _words(text: str) -> list[str]:
    return [quoted or word for quoted, word in _WORD.findall(text)]


def _listed(
    source: Source, form: str, lines: Iterator[tuple[int, list[str]]], rows: _Side, columns: _Side
) -> Iterator[Entry]:
    """A line "!" ends one matrix of several."""
    filled = ((line, words) for line, words in lines if words and words[0] not in ("!", "|"))
    for place, (line, (first, *words)) in enumerate(filled):
        # Its lines are the rows in order, and start with their number of links.
        row = place % max(rows.size, 1) if form == "nodelist1b" else rows.number(line, first)
        if form.startswith("nodelist"):
            yield from ((row, columns.number(line, word), 1.0) for word in words)
        elif len(words) > 2:
            raise source.error(line, "a line of an edge list is two nodes and at most a value")
        elif words:
            weight = parse_weight(source, line, words[1]) if words[1:] else 1.0
            yield row, columns.number(line, words[0]), weight


def _cells(
    source: Source,
    form: str,
    words: list[tuple[int, str]],
    rows: _Side,
    columns: _Side,
    hollow: bool,
    matrices: int,
) -> list[Entry]:
    """Cells follow each other wherever the lines break."""
    stream, entries = iter(words), []
    try:
        for _ in range(matrices if rows.size and columns.size > hollow else 0):
            across = [columns.named(*next(stream)) for _ in range(columns.size * columns.embedded)]
            for i in range(rows.size):
                row = rows.named(*next(stream)) if rows.embedded else i
                stop = min(i + 1, columns.size) if form == "lowerhalf" else columns.size
                for j in range(i if form == "upperhalf" else 0, stop):
                    if not (hollow and i == j) and (value := parse_weight(source, *next(stream))):
                        entries.append((row, across[j] if across else j, value))
    except StopIteration:
        raise source.error(None, "it has fewer cells than its sizes declare") from None
    if extra := next(stream, None):
        raise source.error(extra[0], "it has more cells than its sizes declare")
    return entries
