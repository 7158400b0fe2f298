from dataclasses import dataclass

import pandas as pd
import polars as pl
import pytest

import netsieve as ns
from netsieve.results import Record, Table

ROWS = [{"name": "a", "size": 1, "mean": None}, {"name": "b", "size": 2, "mean": 0.5}]
TABLE = Table("Sizes.", ROWS, choices={"name": "abc"})


@dataclass(frozen=True, repr=False, eq=False)
class Point(Record):
    x: int

    def rows(self):
        return [{"x": self.x, "square": self.x**2}]


def test_a_table_gives_rows_columns_and_frames():
    assert (TABLE[1], TABLE["size"], list(TABLE[1:])) == (ROWS[1], [1, 2], ROWS[1:])
    assert pd.DataFrame(TABLE).equals(TABLE.to_pandas())
    assert pl.DataFrame(TABLE).equals(TABLE.to_frame())
    assert TABLE.to_frame().to_dicts() == ROWS


def test_a_table_without_rows_keeps_its_columns():
    empty = TABLE.where(name="c")
    assert (len(empty), empty["size"]) == (0, [])
    assert list(empty.to_pandas()) == empty.to_frame().columns == list(ROWS[0])


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        ({"name": "A"}, "can be 'a', 'b', 'c'"),
        ({"sise": 1}, "no column 'sise'"),
        ({"size": "1"}, "such as 1"),
        ({"size": [1, 2]}, "such as 1"),
    ],
)
def test_where_refuses_what_cannot_occur(wanted, cause):
    with pytest.raises(ns.InputError, match=cause):
        TABLE.where(**wanted)


def test_any_result_and_any_list_of_records_makes_a_pandas_frame():
    fit = ns.fit_tail([1, 1, 1, 2, 2, 3, 5, 9])
    assert pd.DataFrame(fit).equals(fit.to_pandas())
    assert pd.DataFrame([Point(2), Point(3)]).to_dict("list") == {"x": [2, 3], "square": [4, 9]}


def test_a_record_keeps_its_identity_and_does_not_pass_for_a_set():
    assert len({Point(1), Point(1)}) == 2
    with pytest.raises(TypeError, match="no column"):
        assert 1 in Point(1)


def test_a_display_fits_a_screen():
    wide = Table("Wide.", [{f"c{i}": "x" * 500 if i == 1 else i for i in range(60)}] * 1000)
    *table, rows_left, columns_left = repr(wide).splitlines()
    assert len(table) == 22
    assert max(map(len, table)) <= 140
    assert rows_left == "… and 980 more"
    assert columns_left.endswith("c58, c59")
