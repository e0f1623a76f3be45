import math

import pytest

from malpy.explore.intervals import Rate, Spread, are_apart, rounded


def binomial(count, trials, share):
    return math.comb(trials, count) * share**count * (1 - share) ** (trials - count)


@pytest.mark.parametrize(("count", "trials"), [(1, 2), (3, 20), (50, 100), (99, 100)])
def test_each_end_leaves_two_and_a_half_per_cent_beyond_it(count, trials):
    low, high = Rate(count, trials).interval()
    assert sum(binomial(k, trials, low) for k in range(count, trials + 1)) == pytest.approx(0.025)
    assert sum(binomial(k, trials, high) for k in range(count + 1)) == pytest.approx(0.025)


@pytest.mark.parametrize("trials", [1, 20_000, 10**9])
def test_none_seen_is_not_none_possible(trials):
    bound = 1 - 0.025 ** (1 / trials)
    assert Rate(0, trials).interval() == (0, pytest.approx(bound, rel=1e-4))
    assert Rate(trials, trials).interval() == (pytest.approx(1 - bound), 1)


def test_unknowns_count_as_neither():
    rate = Rate(10, 100, unknown=20)
    assert rate.interval() == (Rate(10, 100).interval()[0], Rate(30, 100).interval()[1])
    assert rate.share == 10 / 80
    assert (Rate(0, 5, unknown=5).share, Rate(0, 5, unknown=5).interval()) == (None, (0, 1))


def test_a_spread():
    spread = Spread(((1, 50), (3, 50)))
    margin = 1.959964 * math.sqrt(100 / 99) / 10
    assert spread.interval() == pytest.approx((2 - margin, 2 + margin))
    assert [spread.quantile(share) for share in (0, 0.5, 0.51, 1)] == [1, 1, 3, 3]
    assert (Spread(((1, 5),)).interval(), Spread(()).mean, Spread(()).quantile(0.5)) == (None, None, None)


def test_rounding_never_narrows_an_interval():
    assert rounded(1.239, 1.2449, 1.2411) == (1.23, 1.24, 1.25)


def test_intervals_are_apart_only_if_both_are_known():
    assert are_apart([(0, 1), (2, 3)])
    assert not are_apart([(0, 2), (2, 3)])
    assert not are_apart([(0, 1), None])
