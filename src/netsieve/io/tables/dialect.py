"""How a text splits into rows of cells, and how to tell that from its first lines."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import mode
from typing import Literal, NamedTuple

from netsieve.io.labels import SPREADSHEET_ERROR
from netsieve.io.options import Options, option
from netsieve.io.source import Source
from netsieve.io.tables.headers import is_number, names_both_ends

BLANKS = " \t\r\n\xa0"
# The lines that Markdown and database shells draw through a table are made of these.
RULE = r"[-=+|:,; \t\r]"
# "#tag" may be a name; these cannot.
SURE_COMMENT = (
    rf"(?:[#%](?:[ \t\r\n#%]|\Z)|// |```|(?={RULE}*?(?:---|===|-:?\|:?-)){RULE}++(?:\n|\Z))"
)
_is_sure_comment = re.compile(SURE_COMMENT).match


class TextRow(NamedTuple):
    """A row's first and last line, its cells up to the last filled one, and its full width."""

    line: int
    last_line: int
    cells: list[str]
    width: int

    @classmethod
    def of(cls, line: int, last_line: int, cells: list[str]) -> TextRow:
        width, cells = len(cells), [cell.strip(BLANKS) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        return cls(line, last_line, cells, width)


@dataclass(frozen=True)
class Dialect:
    """A separator, where a space stands for any run of blanks, and what makes a comment.

    Unless `comments` lists the characters that start one, a line such as "#tag name" with up to
    `width` cells is what `tags` says: a comment, a row of names, or cause to ask.
    """

    separator: str
    comments: str | None = None
    tags: Literal["comment", "name", "ask"] = "name"
    width: int = 1 << 30

    def rows(self, source: Source, text: str, first_line: int) -> Iterator[TextRow]:
        """The rows of `text`, without comments and empty rows."""
        taken: list[str] = []
        number = first_line

        def lines() -> Iterator[str]:
            nonlocal number
            for number, line in enumerate(io.StringIO(text, newline="\n"), first_line):
                if taken or not self._is_comment(source, number, line.strip(BLANKS)):
                    taken.append(self._prepared(line))
                    yield taken[-1]

        try:
            for cells in self._reader(lines()):
                # A stray quotation mark must not swallow lines unseen.
                if len(taken) > 1 or taken[0].count('"') % 2:
                    next(self._reader(iter(taken), strict=True))
                row = TextRow.of(number - len(taken) + 1, number, cells)
                taken.clear()
                if row.cells:
                    yield row
        except csv.Error:
            cause = "a quotation mark is opened and not closed, or a cell is far too long"
            raise source.error(number - len(taken) + 1, cause) from None

    def split(self, line: str) -> list[str]:
        """The cells of one line, whatever it starts with."""
        try:
            return TextRow.of(0, 0, next(self._reader(iter([self._prepared(line)])))).cells
        except csv.Error:
            return [line]

    def _reader(self, lines: Iterator[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _prepared(self, line: str) -> str:
        if self.separator != " ":
            return line
        if "#" in line and self.comments != "" and '"' not in line:
            remark = r"[ \t]#" if self.tags == "comment" else r"[ \t]#[ \t]"
            line = re.split(remark, line, maxsplit=1)[0]
        return line.replace("\t", " ").strip(BLANKS) + "\n"

    def _is_comment(self, source: Source, number: int, line: str) -> bool:
        if self.comments is not None:
            return line.startswith(tuple(self.comments))
        if line[:1].isalnum() or SPREADSHEET_ERROR.match(line):
            return False
        sure = bool(_is_sure_comment(line))
        if not line.startswith(("#", "%")):
            return sure
        # Where names may hold spaces, "# of pupils" may be one.
        if self.tags == "comment" or (sure and self.separator in " \t"):
            return True
        if not 2 <= len(cells := self.split(line)) <= self.width:
            return True
        if self.tags == "ask":
            raise source.error(
                number,
                f"{cells[0][:40]!r} may be a name or start a comment; give "
                f"{option('comments', '')} for a name or {option('comments', line[0])}",
            )
        return False


def sniff(lines: list[str], options: Options) -> Dialect:
    """The dialect of a text that starts with `lines`."""
    lines = [bare for line in lines if (bare := line.strip("\r\n")).strip(BLANKS)]
    solid = [line for line in lines if line.lstrip()[:1] not in "#%" and not _is_sure_comment(line)]
    separator = options.separator or _separator(solid or lines, ragged=options.casts)
    dialect = Dialect(separator, options.comments)
    rows = list(map(dialect.split, solid or lines))
    if options.comments is not None or not rows:
        return dialect
    if 2 * sum(all(map(is_number, cells[:2])) for cells in rows) > len(rows):
        return replace(dialect, tags="comment")
    tagged = any(re.match(r"[#%]\w", cell) for cells in rows for cell in cells[1:2])
    width = dialect.width if options.casts else mode(map(len, reversed(rows)))
    return replace(dialect, tags="name" if tagged else "ask", width=width)


def _separator(lines: list[str], *, ragged: bool) -> str:
    words = list(map(Dialect(" ").split, lines))
    best, best_score = " ", 0.0 if ragged else 0.5
    for separator in "\t;,|":
        if not any(separator in line for line in lines):
            continue
        rows = list(map(Dialect(separator).split, lines))
        if separator == "\t" and _tabs_are_only_blanks(rows, words):
            continue
        if any(map(names_both_ends, rows)):
            return separator
        if separator == "," and all(map(_commas_are_decimal, words)):
            continue
        filled = [cells for cells in rows if cells]
        score = sum(len(cells) > 1 for cells in filled) / max(len(filled), 1)
        if not score and all(line.rstrip().endswith(separator) for line in lines):
            score = 0.6 if separator != "\t" else 0
        if score > best_score or (score == best_score == 0.5 and best == " "):
            best, best_score = separator, score
    return best


def _tabs_are_only_blanks(rows: list[list[str]], words: list[list[str]]) -> bool:
    if any("" in cells for cells in rows):
        return len(set(map(len, rows))) > 1 and len(set(map(len, words))) == 1
    if all(is_number(word) for cells in words for word in cells):
        return True
    return min(map(len, rows)) < 2 and len(set(map(len, words))) == 1


def _commas_are_decimal(words: list[str]) -> bool:
    return all("," not in word or (i > 1 and is_number(word)) for i, word in enumerate(words))
