"""A table of a study, as a result of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from netsieve.results import Result, Row, plain


@dataclass(frozen=True, repr=False)
class Table(Result):
    """Rows under a caption. Iterate over it for dictionaries, or call `to_frame`.

    >>> Table("Sizes.", [{"name": "a", "size": 1}, {"name": "b", "size": 2}]).where(name="b")
    Sizes.
    name  size
    b        2
    """

    caption: str
    _rows: list[Row]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> Row:
        return self._rows[index]

    def where(self, **wanted: object) -> "Table":
        """The rows that have these values."""
        rows = [row for row in self if all(row[name] == wanted[name] for name in wanted)]
        return Table(self.caption, rows)

    def headline(self) -> str:
        return self.caption

    def rows(self) -> list[Row]:
        return [dict(row) for row in self]

    def to_dict(self) -> dict[str, Any]:
        return {"caption": self.caption, "rows": plain(self._rows)}
