"""Decide which columns of a table hold the two ends, the weight and the time.

Options, names and positions decide. What the values look like can only lead to a refusal.
"""

from __future__ import annotations

import numpy as np

from netsieve.errors import InputError
from netsieve.io.columns import Column, RawTable, as_text, cells_equal
from netsieve.io.options import ROLES, ColumnChoice, asked_columns, option
from netsieve.io.tables.headers import is_date, is_number, named_roles, names_no_node, squeeze

SAMPLED_ROWS = 2000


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
    names = list(map(squeeze, table.names or ()))
    # A column called "value" or "degree" may hold anything.
    vague = "weight" in roles and "weight" not in names[roles["weight"]]
    if vague and not _holds_a_number(table.columns[roles["weight"]]):
        del roles["weight"]
    if "source" in roles:
        _refuse_period_as_ends(table, roles)
        return roles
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


def _either(table: RawTable, doubt: str, likely: str, otherwise: str) -> InputError:
    return table.error(
        0,
        f"{doubt}; give {option('columns', likely)} if so, and otherwise "
        f"{option('columns', otherwise)}",
    )


def _refuse_period_as_ends(table: RawTable, roles: dict[str, int]) -> None:
    """Columns called "from" and "to" may say when a link held, and not what it joins."""
    others = [i + 1 for i in range(len(table.columns)) if i not in roles.values()]
    source, target = roles["source"], roles["target"]
    if len(others) < 2 or squeeze((table.names or [])[source]) not in ("from", "start"):
        return
    cells = _sample(table, source)
    if cells and all(is_date(cell) or (len(cell) == 4 and "18" < cell < "21") for cell in cells):
        doubt, likely = f"{table.title(source)} may be a time", f"{others[0]},{others[1]}"
        raise _either(table, doubt, f"{likely},time={source + 1}", f"{source + 1},{target + 1}")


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
    if not table.names and one and all(cell.endswith(":") for cell in one):
        raise table.error(0, f"for a node and its neighbours give {option('format', 'adjlist')}")
    if not table.names and one and all(cell[0] in "([" and cell[-1] not in ")]" for cell in one):
        raise table.error(
            0,
            "brackets stand around the names; save one plain link a line, "
            f"or give {option('columns', '1,2')} if they are part of the names",
        )
    if not (one and two and rest and (three := rest[0])):
        return
    sign = len(set(two)) == 1 and not any(map(str.isalnum, two[0]))
    words = not (_are_numbers(two) or _are_numbers(three))
    if sign or (words and _overlap(one, three) > 0 == _overlap(two, one + three)):
        doubt = f"{table.title(b - 1)} may stand between the ends, as in 'a -> b' or 'a likes b'"
        raise _either(table, doubt, f"{a},{c}", f"{a},{b}")
    spare = len(free) > 3 or bool(table.names and squeeze(table.names[a - 1]) == "id")
    if _ends_may_come_later(one, two, three, spare):
        doubt = f"{table.title(a - 1)} may be a time, a tag or a row number"
        raise _either(table, doubt, f"{b},{c}" + f",time={a}" * (len(set(one)) > 1), f"{a},{b}")
    if not table.names and len(free) > len(ROLES):
        raise table.error(
            0,
            f"no header names its {len(table.columns)} columns; give the two ends, as in "
            f"{option('columns', '1,2')}, or {option('casts', True)} for one interaction a line",
        )
    named_too = _overlap(one + two, three) or not (table.names or _overlap(one, two))
    gaps = not table.names and cells_equal(table.columns[c - 1], "").any()
    if gaps if _are_numbers(three) else named_too and not is_date(three[0]):
        raise table.error(
            0,
            f"{table.title(c - 1)} may name nodes too; give {option('casts', True)} for one "
            f"interaction a line, or the columns, as in {option('columns', '1,2')} or with a "
            "weight 1,2,3; and quote names that hold the separator",
        )


def _are_numbers(cells: list[str]) -> bool:
    """Whether most cells are numbers; a slip among them is reported when they are parsed."""
    few = cells[:: len(cells) // 100 + 1]
    return 2 * sum(is_number(cell) and not is_date(cell) for cell in few) >= len(few)


def _are_times(cells: list[str]) -> bool:
    return all(is_date(c) or (len(c.partition(".")[0]) > 8 and is_number(c)) for c in cells)


def _overlap(one: list[str], other: list[str]) -> float:
    return len(set(one) & set(other)) / len({*one, *other})


def _ends_may_come_later(one: list[str], two: list[str], three: list[str], spare: bool) -> bool:
    """Whether the second and third columns look more like two ends than the first two do.

    With a `spare` column, or a first one called "id", weaker signs are enough.
    """
    if _are_times(three):
        return False
    if _are_times(one) and not _are_times(two):
        return not _overlap(one, two)
    if not _are_numbers(one):  # One letter throughout, as in DIMACS's "e 1 2".
        return len(set(one)) == 1 == len(one[0]) and _are_numbers(two) and _overlap(two, three) > 0
    if not (_are_numbers(two) or _are_numbers(three)):
        return True
    later = _overlap(two, three)
    if spare and len(set(one)) == len(one) > 3 and later >= 0.4:
        return True
    if not _overlap(one, two + three) and len(set(one)) > 1:
        return later >= 0.25 or len(set(two) & set(three)) > 20
    return len(set(two) & set(three)) > 10 and later > max(0.6, 2 * _overlap(one, two))
