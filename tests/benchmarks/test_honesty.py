"""A quick, seeded slice of the benchmark. Its bounds allow for so few worlds."""

import pytest

from benchmarks import honesty

pytestmark = pytest.mark.filterwarnings("ignore:Precision loss")


@pytest.mark.parametrize(
    "name", ["Independent rows", "60 groups of 5", "Slow drift", "A 10% class"]
)
def test_tests_keep_their_level_and_intervals_cover(name):
    rates = honesty.rates(name, 10)
    assert rates["alarm"].mean() <= 0.15 and rates["covers"].mean() >= 0.8
    assert rates["found"].mean() > rates["alarm"].mean()
    assert honesty.table({name: rates}).count(f"| {name} |") == len(rates)
    if "groups" in name:
        assert rates.loc[("accuracy", "neighbours"), "plain covers"] <= 0.3
