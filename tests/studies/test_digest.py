import pytest

from netsieve.studies.functions import digest


def reading(values):
    return lambda network: len(values)


@pytest.mark.parametrize(
    ("one", "other"), [([1, 2], [1, 3]), ({"a": 1}, {"a": 2}), ({"a", "b"}, {"a", "c"})]
)
def test_a_function_changes_with_the_containers_that_it_reads(one, other):
    assert digest(reading(one)) == digest(reading(one.copy())) != digest(reading(other))
