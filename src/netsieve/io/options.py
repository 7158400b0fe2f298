"""What a user may say about how to read a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from netsieve.errors import InputError, require_choice, require_count

ColumnChoice: TypeAlias = str | int | Sequence[str | int] | Mapping[str, str | int]

ROLES = ("source", "target", "weight", "time")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass
class Options:
    """The options of `read`, checked. None leaves a choice to the file."""

    format: str | None = None
    columns: ColumnChoice | None = None
    directed: bool | None = None
    casts: bool = False
    header: bool | None = None
    skip: int = 0
    footer: int | None = None
    separator: str | None = None
    comments: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    two_mode: bool | None = None
    attributes: Any = None
    crawled: Any = None

    def __post_init__(self) -> None:
        require_count("skip", self.skip, least=0)
        require_count("footer", self.footer or 0, least=0)
        for name in ("directed", "header", "two_mode"):
            if (value := getattr(self, name)) not in (None, True, False):
                raise InputError(f"{name} must be True, False or None, not {value!r}")
        if self.decimal is not None:
            require_choice("decimal", self.decimal, (".", ","))
        if self.casts and self.columns is not None:
            raise InputError("casts reads whole lines, so it cannot go with columns")
        if self.separator is not None:
            self.separator = _SEPARATOR_NAMES.get(self.separator.lower(), self.separator)
            if len(self.separator.encode()) != 1 or self.separator in '"\r\n':
                raise InputError(
                    f"separator must be one ASCII character, tab or space, not {self.separator!r}"
                )


def asked_columns(columns: ColumnChoice) -> dict[str, str | int]:
    """The `columns` option in any of its forms, as a column for each role."""
    if isinstance(columns, Mapping):
        return dict(columns)
    if isinstance(columns, str | int):
        columns = [item.strip() for item in str(columns).split(",")]
    if len(columns) > len(ROLES):
        raise InputError(f"columns takes at most {', '.join(ROLES)}, not {len(columns)} columns")
    asked: dict[str, str | int] = {}
    for role, item in zip(ROLES, columns, strict=False):
        named, equals, column = str(item).partition("=")
        asked[named.strip().lower() if equals else role] = column.strip() if equals else item
    return asked


def option(name: str, value: str | int | bool) -> str:
    """How to give an option, for a message that users of the shell and of Python both read.

    >>> print(option("header", False), option("columns", "2,3"))
    --no-header (header=False) --columns 2,3 (columns='2,3')
    """
    if isinstance(value, bool):
        return f"--{'' if value else 'no-'}{name.replace('_', '-')} ({name}={value})"
    plain = isinstance(value, int) or value[:1].isalnum()
    return f"--{name} {value if plain else repr(value)} ({name}={value!r})"
