"""Respondent-driven surveys: their tables, their estimators and their plots' data."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from typer.testing import CliRunner

import netsieve as ns
from netsieve.cli.app import app
from netsieve.estimates import read_survey

GRAPH = nx.barabasi_albert_graph(1500, 4, seed=1)
PART = ns.sample(GRAPH, "rds", size=300, rng=1)


def table_of(part=PART):
    ids, by = part.labels[part.order] + 1, part.labels[part.found_by] + 1
    degrees = part.true_degrees[part.order]
    recruiters = np.where(ids == by, np.nan, by)
    return pd.DataFrame(
        {"ID": ids, "Recruiter ID": recruiters, "degree": degrees, "ill": ids % 3 == 0}
    ).astype({"ill": int})


def ill(table, **facts):
    return ns.estimate(table, "rds", attributes="ill", rng=1, **facts).attributes["ill"]


def test_volz_heckathorn_weighs_by_one_over_degree():
    table = table_of()
    assert ill(table).value == pytest.approx(np.average(table.ill, weights=1 / table.degree))
    assert ill(table, n_nodes=10**12).value == pytest.approx(ill(table).value)
    assert ill(table, n_nodes=300).value == pytest.approx(table.ill.mean())
    found = ns.estimate(table, "rds", n_nodes=1500, rng=1)
    assert found.survey.volz_heckathorn == {"ill": ill(table)}
    assert found.survey.successive == found.attributes != found.survey.volz_heckathorn


def test_a_table_gives_what_the_drawn_survey_does():
    drawn = ns.estimate(PART, attributes={"ill": (PART.labels + 1) % 3 == 0}, rng=1)
    assert vars(ill(table_of(), n_nodes=1500)) == pytest.approx(
        vars(drawn.attributes["ill"]), rel=0.05
    )


def test_every_form_of_a_table_gives_the_same(tmp_path):
    table = table_of()
    table.to_csv(tmp_path / "rows.csv")
    table.to_csv(tmp_path / "semi.csv", sep=";", index=False, na_rep="NA", encoding="utf-8-sig")
    table.to_excel(tmp_path / "book.xlsx", index=False)
    forms = [*tmp_path.iterdir(), pl.from_pandas(table), table.to_dict("list"), table[::-1]]
    for form in forms:
        assert list(read_survey(form).attributes) == ["ill"]
        assert vars(ill(form)) == pytest.approx(vars(ill(table)))


def test_coupons_give_the_same_recruiters():
    table = table_of()
    by = table.pop("Recruiter ID")
    turn = by.groupby(by).cumcount() + 1
    table["own.coupon"] = [
        f"{a:.0f}-{b:.0f}" if a == a else "" for a, b in zip(by, turn, strict=True)
    ]
    for number in (1, 2, 3):
        table[f"coupon.{number}"] = [f"{person}-{number}" for person in table.ID]
    assert read_survey(table).recruiters.tolist() == read_survey(table_of()).recruiters.tolist()
    assert list(read_survey(table).attributes) == ["ill"]


def test_missing_and_zero_degrees_count_as_the_median_and_are_told():
    table = table_of().astype({"degree": float})
    table.loc[290:, "degree"] = [0, np.nan] * 5
    mended = table.assign(degree=table.degree.where(table.degree > 0, table.degree[:290].median()))
    assert ill(table) == ill(mended)
    assert "missing or 0 (10)" in str(ns.estimate(table, "rds"))
    assert "true degree" in str(ns.estimate(table.assign(degree=0), "rds"))


def test_the_curves_are_running_means():
    table = table_of()
    table.loc[0, "ill"] = np.nan
    found = ns.estimate(table, "rds", rng=1)
    survey, answered = found.survey, table.ill.notna()
    assert survey.seeds[survey.chains[:10]].tolist() == table.ID[:10].tolist()
    assert np.isnan(survey.convergence["ill"][0])
    assert survey.convergence["ill"][-1] == pytest.approx(found.attributes["ill"].value)
    for chain in range(10):
        own = table[answered & (survey.chains == chain)]
        last = survey.bottleneck["ill"][survey.chains == chain][-1]
        assert last == pytest.approx(np.average(own.ill, weights=1 / own.degree))
    json.dumps(found.to_dict(), allow_nan=False)


def test_a_divided_population_gets_a_wide_interval():
    halves = nx.disjoint_union(GRAPH, GRAPH)
    halves.add_edge(1000, 2000)
    traits = {"side": {v: v < 1500 for v in halves}, "odd": {v: v % 2 for v in halves}}
    found = [
        ns.estimate(ns.sample(halves, "rds", rng=i), attributes=traits, rng=i) for i in range(30)
    ]
    assert (
        sum(one.attributes["side"].low < 0.5 < one.attributes["side"].high for one in found) >= 27
    )
    assert (
        np.median([one.attributes["odd"].high - one.attributes["odd"].low for one in found]) < 0.2
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"id": [1, 1, 3]}, "id '1' is in two rows"),
        ({"id": [1, None, 3]}, "person 2 of the survey has no id"),
        ({"recruiter": [3, 1, 2]}, "run in a circle"),
        ({"recruiter": ["x", "y", "z"]}, "not among the survey's ids"),
        ({"degree": [2, "many", 2]}, "degree of '2' is 'many'"),
        ({"degree": [2, -9, 2]}, "degree of '2' is '-9'"),
        ({"degree": None, "friends": [1, 2, 3]}, "no column for the degree.*'friends'"),
        ({"recruiter": None}, "no column for the recruiter"),
        ({"recruiter": None, "coupon": [1, 2, 3]}, "no column for the coupons"),
        ({"degree": [1]}, "differ in length"),
    ],
)
def test_a_bad_table_names_its_cause(change, cause):
    table = {"id": [1, 2, 3], "recruiter": ["seed", 1, 1], "degree": [2, 2, 2]} | change
    with pytest.raises(ns.InputError, match=cause):
        read_survey({name: cells for name, cells in table.items() if cells})


def test_the_command_reads_named_columns(tmp_path):
    table = table_of().set_axis(["who", "by", "friends", "ill"], axis=1)
    table.to_csv(tmp_path / "survey.csv", index=False)
    options = "-s rds --columns id=who,recruiter=by,degree=friends --nodes 1500 --seed 1 --json"
    arguments = ["estimate", str(tmp_path / "survey.csv"), *options.split()]
    printed = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    assert printed["attributes"] == {"ill": vars(ill(table_of(), n_nodes=1500))}


@pytest.mark.parametrize(("name", "size"), [("fauxmadrona", 1000), ("fauxsycamore", 715)])
def test_known_prevalences(data, name, size):
    found = ns.estimate(data / "surveys" / f"{name}.csv.gz", "rds", n_nodes=size, rng=1)
    disease = found.attributes["disease"]
    assert disease.value == pytest.approx(0.2, abs=0.015)
    assert 0.12 < disease.low < 0.2 < disease.high < 0.28


def test_the_jazz_survey_loads_as_it_is(data):
    survey = read_survey(data / "surveys" / "nyjazz.csv.gz")
    assert (survey.n_nodes, survey.n_links) == (264, 251)
    assert np.isnan(survey.reported_degrees).sum() == 21
    assert len(survey.attributes) == 5


@pytest.mark.parametrize("gap", [None, np.nan, np.float32("nan"), pd.NA, pd.NaT])
def test_every_kind_of_gap_in_a_mapping_of_columns_is_missing(gap):
    table = {"id": [1, 2, 3], "recruiter": [gap, 1, 1], "degree": [5, gap, 2]}
    survey = read_survey(table | {"sex": ["f", gap, "m"], "age": [20, 30, gap]})
    assert survey.attributes["sex"].tolist() == ["f", None, "m"]
    np.testing.assert_array_equal(survey.attributes["age"], [20, 30, np.nan])
    np.testing.assert_array_equal(survey.reported_degrees, [5, np.nan, 2])
    assert survey.notes == ()
    with pytest.raises(ns.InputError, match="person 2 of the survey has no id"):
        read_survey(table | {"id": [1, gap, 3]})


def test_bands_with_an_underscore_are_classes_and_not_numbers(tmp_path):
    file = tmp_path / "survey.csv"
    file.write_text("id,recruiter,degree,age\n1,,5,18_24\n2,1,3,25_34\n3,1,2,\n")
    assert read_survey(file).attributes["age"].tolist() == ["18_24", "25_34", None]


def test_one_column_of_coupons_may_be_named_by_a_string():
    table = {
        "id": [1, 2, 3],
        "degree": [4, 5, 6],
        "brought": ["", "x", "y"],
        "out": ["x", "y", "z"],
    }
    assert ns.read_survey(table, coupon="brought", coupons="out").n_links == 2
