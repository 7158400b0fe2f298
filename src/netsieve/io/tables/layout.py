"""Find where a text table starts: its comments, title rows and header."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import islice

from netsieve.io.assembly import read_marks
from netsieve.io.options import Options
from netsieve.io.source import Source
from netsieve.io.tables.dialect import SURE_COMMENT, Dialect, TextRow, sniff
from netsieve.io.tables.headers import is_value, named_roles
from netsieve.io.tables.heading import HEAD_ROWS, find_header

HEAD_BYTES = 1 << 16
# networkx ends each line with a dictionary, such as {'weight': 2.5}.
_DICTIONARY = re.compile(
    rb"(?m)^([^{\n]*[ \t,;])\{(?=['}])(?=.*\}\r?$)(?:.*?'weight': (?:np\.\w+\()?([^,})\n]+))?.*"
)


@dataclass(frozen=True)
class Layout:
    """A text table: what stands above its body, and the byte and line where the body starts.

    `head` holds the first rows of the body.
    """

    source: Source
    dialect: Dialect
    comments: list[str]
    marks: set[str]
    names: list[str] | None
    head: list[TextRow]
    start: int
    line: int
    notes: tuple[str, ...]


def find_layout(source: Source, options: Options) -> Layout:
    """The layout of a text table."""
    if options.footer:
        source = replace(source, data=_without_last_rows(source.data, options.footer))
    data = source.data
    start = _skip_lines(data, 0, options.skip)
    if hint := re.compile(rb'"?sep=([^"\r\n\x80-\xff])"?\r?\n').match(data, start):  # Excel's
        start, options = hint.end(), replace(options, separator=hint[1].decode())
    comment = SURE_COMMENT if options.comments is None else _any_of(options.comments)
    preamble = re.compile(rf"(?:[ \t\r]*+(?:(?={comment})[^\n]*+)?(?:\n|\Z))*+".encode())
    end = preamble.match(data, start).end()  # type: ignore[union-attr]
    comments = [line.strip() for line in data[start:end].decode().split("\n") if line.strip()]
    marks = read_marks(comments[0]) if comments else set()
    if marks:
        options = replace(options, separator="\t", comments="#", header=False)
        options = replace(options, casts=options.casts or "casts" in marks)

    line, names = source.line_at(end), None
    if not (marks or options.casts) and _DICTIONARY.match(data, end):
        weighted = b"'weight': " in data
        data = data[:end] + _DICTIONARY.sub(_with_weight if weighted else rb"\1", data[end:])
        source, names = (
            replace(source, data=data),
            ["source", "target", "weight"] if weighted else None,
        )
    text = data[end : next_break(data, end + HEAD_BYTES, end)].decode()
    dialect = sniff(text.split("\n", HEAD_ROWS)[:HEAD_ROWS], options)
    lenient = dialect if dialect.tags == "comment" else replace(dialect, tags="name")
    head = list(islice(lenient.rows(source, text, line), HEAD_ROWS))
    notes: tuple[str, ...] = ()
    body_line = line
    if not names and (index := find_header(head, options, source.error)) is not None:
        notes = title_notes(head[:index], "line")
        header, head = head[index], head[index + 1 :]
        names, body_line = header.cells, header.last_line + 1
        if head and _has_row_names(names, head, text.split("\n")[header.line - line]):
            names = ["", *names]
    elif head and not (names or options.casts):
        above = comments + text.split("\n", head[0].line - line)[:-1]
        names = _names_in_comment(dialect, above, len(head[0].cells))
    body = _skip_lines(data, end, body_line - line)
    return Layout(source, dialect, comments, marks, names, head, body, body_line, notes)


def title_notes(titles: list[TextRow], unit: str) -> tuple[str, ...]:
    """What `info` says of the rows above a header."""
    return tuple(f"Skipped the title on {unit} {row.line}." for row in titles)


def _with_weight(line: re.Match[bytes]) -> bytes:
    return line[1] + (line[2] or b"1")


def next_break(data: bytes, position: int, start: int | None = None) -> int:
    """The start of the next line from `position`, outside quotes opened since `start`."""
    end = data.find(b"\n", position) + 1 or len(data)
    if start is not None and data.find(b'"', start, end) >= 0:
        quotes = data.count(b'"', start, end)
        # No cell spans this many lines, so a mark still open then is a stray one.
        for _ in range(1000):
            if quotes % 2 == 0:
                break
            following = data.find(b"\n", end) + 1 or len(data)
            quotes += data.count(b'"', end, following)
            end = following
    return end


def _any_of(characters: str) -> str:
    return "|".join(map(re.escape, characters)) or "(?!)"


def _skip_lines(data: bytes, position: int, count: int) -> int:
    for _ in range(min(count, len(data))):
        position = next_break(data, position)
    return position


def _without_last_rows(data: bytes, count: int) -> bytes:
    end = len(data)
    while count and end:
        start = data.rfind(b"\n", 0, end - 1) + 1
        row = data[start:end].strip(b" \t\r\n,;")
        count -= bool(row) and not re.match(SURE_COMMENT.encode(), row)
        end = start
    return data[:end]


def _has_row_names(names: list[str], head: list[TextRow], header: str) -> bool:
    """Whether rows are named in a column that the header leaves out, as R and pandas do."""
    firsts = [row.cells[0] for row in head]
    if any(len(row.cells) != len(names) + 1 for row in head) or len(set(firsts)) < len(head):
        return False
    if firsts == names[: len(firsts)]:
        return True
    # Without one of these signs, the column that has no name might as well be the last.
    counted = len(head) > 9 and firsts == [str(i + 1) for i in range(len(head))]
    above_names = not any(map(is_value, head[0].cells[1:3]))
    return all(map(str.isdigit, firsts)) and (counted or above_names or header[0] in '" ')


def _names_in_comment(dialect: Dialect, above: list[str], width: int) -> list[str] | None:
    for comment in reversed(above[-5:]):
        for separator in (dialect.separator, " "):
            cells = Dialect(separator, "").split(comment.strip().lstrip("#%").replace('"', ""))
            if len(cells) == width and "source" in named_roles(cells):
                return cells
    return None
