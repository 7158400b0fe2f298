import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from netsieve.errors import InputError
from netsieve.studies.compare import (
    Mean,
    beta_by_moments,
    difference,
    rate_columns,
    studentized_residuals,
)


@given(st.integers(3, 9), st.integers(0, 999))
def test_a_residual_is_a_t_test_of_one_value_against_the_rest(k, seed):
    values = np.random.default_rng(seed).normal(5, 2, k)
    for i, row in enumerate(studentized_residuals(values)):
        expected = stats.ttest_ind(values[i : i + 1], np.delete(values, i))
        assert (row["residual"], row["p_value"]) == pytest.approx(tuple(expected))
        assert row["significant"] == (abs(row["residual"]) > row["critical"])


def test_equal_values_have_no_residual_and_a_lone_one_has_an_infinite_one():
    assert [row["residual"] for row in studentized_residuals([0.1] * 4)] == [0] * 4
    last = studentized_residuals([0.1, 0.1, 0.1, 0.3])[-1]
    assert (last["residual"], last["p_value"]) == (np.inf, 0)


def test_two_outliers_mask_each_other_in_the_papers_own_table():
    taus = {"rnd": 0.851, "rls": 0.047, "rli": 0.846, "bfs": 0.787, "ffs": 0.0, "exs": 0.741}
    assert not studentized_residuals(taus).where(significant=True)


@pytest.mark.parametrize("values", [[1, 2], [1, 2, np.nan], [1, 2, None], ["a", "b", "c"]])
def test_values_that_have_no_residuals_are_refused(values):
    with pytest.raises(InputError, match="values"):
        studentized_residuals(values)


@given(st.integers(2, 30), st.integers(2, 30), st.integers(0, 999))
def test_intervals_and_comparisons_are_those_of_scipy(n, m, seed):
    generator = np.random.default_rng(seed)
    one, other = generator.normal(1, 2, n), generator.normal(0, 1, m)
    mean, welch = Mean.of(one), stats.ttest_ind(one, other, equal_var=False)
    assert (mean.low, mean.high) == pytest.approx(stats.ttest_1samp(one, 0).confidence_interval())
    assert mean.exceeds(Mean.of(other)) == (welch.statistic > 0 and welch.pvalue < 0.05)


def test_one_replicate_has_no_interval_and_none_has_no_mean():
    assert Mean.of([2.0, None]) == (1, 2.0, None, None, None)
    assert Mean.of([None]) == (0, None, None, None, None)


def test_a_handful_of_equal_samples_gives_no_interval_of_zero_width():
    few, many = Mean.of([0.1] * 7), Mean.of([0.1] * 30)
    assert (few.low, few.high) == (None, None) == difference(few, Mean.of([0.0]))[3:]
    assert many.low == many.high == pytest.approx(0.1)
    assert Mean.of_shares([1.0] * 7).low == pytest.approx(stats.binomtest(7, 7).proportion_ci().low)


@given(st.integers(1, 40), st.integers(0, 40))
def test_a_rate_has_the_exact_interval(trials, hits):
    hits = min(hits, trials)
    columns = rate_columns("rate", np.array([hits, 0]), np.array([trials, 0]))
    defined, undefined = zip(*columns.values(), strict=True)
    assert defined == pytest.approx((hits / trials, *stats.binomtest(hits, trials).proportion_ci()))
    assert undefined == (None, None, None)


def test_the_beta_law_has_the_moments_of_the_data():
    taus = np.array([0, 0.2, 0.9, 1, 1])
    assert stats.beta(*beta_by_moments(taus)).stats() == pytest.approx((taus.mean(), taus.var()))
    assert beta_by_moments([]) is beta_by_moments([0.3, 0.3]) is None
