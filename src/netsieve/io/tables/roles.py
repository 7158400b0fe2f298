"""Decide which columns of a table hold the two ends, the weight and the time.

Options, names and positions decide. What the values look like can only lead to a refusal.
"""

from __future__ import annotations

import re

import numpy as np

from netsieve.errors import InputError
from netsieve.io.columns import Column, RawTable, as_text, cells_equal
from netsieve.io.options import ROLES, ColumnChoice, asked_columns, option
from netsieve.io.tables.headers import is_date, is_number, named_roles, names_no_node, squeeze

SAMPLED_ROWS = 2000
_is_punctuated = re.compile(r".*:|[(\[].*[^)\]]").fullmatch


def find_column(table: RawTable, column: str | int) -> int:
    """The index of a column, given its name or its number from 1."""
    names = table.names or []
    if isinstance(column, str):
        for spell in (str, squeeze):
            spelled = [spell(name) for name in names]
            if spell(column) in spelled and not column.isdecimal():
                return spelled.index(spell(column))
    if str(column).isdecimal() and 1 <= int(column) <= len(table.columns):
        return int(column) - 1
    known = f", or one of {', '.join(map(repr, names[:20]))}" if names else ""
    raise table.error(
        None, f"there is no column {column!r}; give a number from 1 to {len(table.columns)}{known}"
    )


def choose_roles(table: RawTable, columns: ColumnChoice | None) -> dict[str, int]:
    """The column for each role: as asked, as named, or by position where that is safe."""
    roles = named_roles(table.names) if table.names else {}
    if columns is not None:
        asked = asked_columns(columns)
        if not {"source", "target"} <= set(asked) <= set(ROLES):
            raise InputError(
                f"columns must give a source and a target, and may give a weight and a time, "
                f"not {columns!r}"
            )
        chosen = {role: find_column(table, column) for role, column in asked.items()}
        if len(set(chosen.values())) < len(chosen):
            raise InputError(f"columns gives one column twice: {columns!r}")
        return {role: roles[role] for role in ("type", "marks") if role in roles} | chosen
    if "source" in roles:
        _refuse_period_as_ends(table, roles)
        return roles
    names = list(map(squeeze, table.names or ()))
    if names[:2] in (["id", "label"], ["id", "name"]):
        raise table.error(
            None,
            "this looks like a table of nodes; read the table of links and give this one with "
            f"--attributes (attributes=), or give {option('columns', '1,2')} if each row is a link",
        )
    if len(table.columns) - len(roles) < 2 and "t" in names[1:2]:  # The ends are s and t.
        roles.pop("time", None)
    free = [i for i in range(len(table.columns)) if i not in roles.values()]
    free = [i for i in free if not (len(table) and cells_equal(table.columns[i], "").all())]
    if table.names:
        free = [i for i in free if table.names[i] or i]
        free = [i for i in free if i >= len(names) - 2 or not names_no_node(table.names[i])]
    _refuse_doubtful_ends(table, free)
    roles |= {"source": free[0], "target": free[1]}
    for index in [] if table.names else free[2:]:
        # Dates cannot be weights. Numbers can be anything, so only their position counts.
        if "time" not in roles and all(map(is_date, _sample(table, index))):
            roles["time"] = index
        elif _holds_a_number(table.columns[index]):
            roles.setdefault("time" if "weight" in roles else "weight", index)
    return roles


def _sample(table: RawTable, index: int) -> list[str]:
    """The filled cells of evenly spaced rows."""
    return list(filter(None, as_text(table.columns[index][:: len(table) // SAMPLED_ROWS + 1])))


def _holds_a_number(column: Column) -> bool:
    if not isinstance(column, np.ndarray):
        return bool(column.str.contains(r"^[-+−]?[\d.,]+(?:[eE][-+]?\d+)?$").any())
    return any(is_number(str(cell)) for cell in column)


def _refuse_period_as_ends(table: RawTable, roles: dict[str, int]) -> None:
    """Columns called "from" and "to" may say when a link held, and not what it joins."""
    others = [i + 1 for i in range(len(table.columns)) if i not in roles.values()]
    source, target = roles["source"] + 1, roles["target"] + 1
    if len(others) > 1 and squeeze((table.names or [])[source - 1]) in ("from", "start"):
        cells = _sample(table, source - 1)
        if cells and all(is_date(c) or (len(c) == 4 and "18" < c < "21") for c in cells):
            likely = option("columns", f"{others[0]},{others[1]},time={source}")
            raise _either(table, f"{table.title(source - 1)} may be a time", likely, source, target)


def _either(table: RawTable, doubt: str, remedy: str, source: int, target: int) -> InputError:
    otherwise = option("columns", f"{source},{target}")
    return table.error(0, f"{doubt}; give {remedy} if so, and otherwise {otherwise}")


def _refuse_doubtful_ends(table: RawTable, free: list[int]) -> None:
    """Stop where the first two of the `free` columns may not be the ends."""
    if len(free) < 2:
        raise table.error(
            0,
            "only one column could name nodes, and a link needs two; give the separator, as in "
            f"{option('separator', ':')}, the ends, as in {option('columns', '1,2')}, "
            f"or {option('skip', 1)} to skip a title",
        )
    one, two, *rest = (_sample(table, index) for index in free[:3])
    a, b, c = (free[min(i, len(free) - 1)] + 1 for i in range(3))
    if not table.names and one and all(map(_is_punctuated, one)):
        remedy = f"{option('format', 'adjlist')} for 'a: b c', or remove them,"
        raise _either(table, "brackets or colons may stand around the names", remedy, a, b)
    if not (one and two and rest and (three := rest[0])):
        return
    spare = len(free) > 3 or bool(table.names and squeeze(table.names[a - 1]) == "id")
    counts_rows = spare and len(set(one)) == len(one) > 3 and _overlap(two, three) >= 0.4
    alike = len({*two} & {*three}) > 10 and _overlap(two, three) > max(0.6, 2 * _overlap(one, two))
    if counts_rows or alike or _stands_apart(one, two, three):
        remedy = option("columns", f"{b},{c}" + f",time={a}" * (len(set(one)) > 1))
        doubt = f"{table.title(a - 1)} may be a time, a tag or a row number"
        raise _either(table, doubt, remedy, a, b)
    if _kind(two) == "word" and _stands_apart(two, one, three):
        doubt = f"{table.title(b - 1)} may stand between the ends, as in 'a -> b' or 'a likes b'"
        raise _either(table, doubt, option("columns", f"{a},{c}"), a, b)
    if not table.names and len(free) > len(ROLES):
        raise table.error(
            0,
            f"no header names its {len(table.columns)} columns; give the two ends, as in "
            f"{option('columns', '1,2')}, or {option('casts', True)} for one interaction a line",
        )
    named = _overlap(one + two, three) or not (table.names or _overlap(one, two))
    gaps = not table.names and cells_equal(table.columns[c - 1], "").any()
    if named if _kind(three) == "word" else gaps:
        raise table.error(
            0,
            f"{table.title(c - 1)} may name nodes too; give {option('casts', True)} for one "
            f"interaction a line, or the columns, as in {option('columns', '1,2')} or with a "
            "weight 1,2,3; and quote names that hold the separator",
        )


def _kind(cells: list[str]) -> str:
    """What most cells are. A slip among numbers is reported when they are parsed."""
    few = cells[:: len(cells) // 100 + 1]
    if all(is_date(c) or (len(c.partition(".")[0]) > 8 and is_number(c)) for c in few):
        return "time"
    return "number" if 2 * sum(map(is_number, few)) >= len(few) else "word"


def _overlap(one: list[str], other: list[str]) -> float:
    return len(set(one) & set(other)) / len({*one, *other})


def _stands_apart(column: list[str], one: list[str], other: list[str]) -> bool:
    """Whether a column shares nothing with two others, which look like the ends of links."""
    if _kind(one) != _kind(other) or _overlap(column, one + other):
        return False
    shared = len(set(one) & set(other))
    if _kind(one) != "number":
        return shared > 0 or _kind(column) != _kind(one)
    if _kind(column) == "word":  # A name with two counts is a link, and "e 1 2" is not.
        return len(set(column)) == 1
    # Small weights match some ids by chance, so numbers need stronger signs.
    return _kind(column) == "time" or shared > 20 or _overlap(one, other) >= 0.25
