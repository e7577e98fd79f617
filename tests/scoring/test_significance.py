from fractions import Fraction
from itertools import product

import numpy
import pytest
from scipy import stats

from srl_plugins.scoring.significance import bootstrap_interval, randomisation_test


def simulated(generator, gold, accuracy):
    correct = generator.binomial(gold, accuracy)
    return numpy.column_stack([correct, correct + generator.poisson(0.5, len(gold)), gold])


def f1(rows):
    correct, predicted, gold = map(int, numpy.sum(rows, 0))
    return Fraction(2 * correct, predicted + gold)


@pytest.mark.parametrize("seed", range(3))
def test_a_tiny_case_equals_enumeration(seed):
    generator = numpy.random.default_rng(seed)
    gold = generator.integers(1, 5, 10)
    first, second = simulated(generator, gold, 0.6), simulated(generator, gold, 0.8)
    swaps = (numpy.array(bits)[:, None] for bits in product([False, True], repeat=10))
    gaps = [f1(numpy.where(s, first, second)) - f1(numpy.where(s, second, first)) for s in swaps]
    exact = sum(abs(gap) >= abs(gaps[0]) for gap in gaps) / len(gaps)
    assert randomisation_test(first, second) == exact
    assert randomisation_test(first, second, trials=200) == pytest.approx(exact, abs=0.1)


def test_a_true_null_hypothesis_is_rejected_at_the_stated_rate():
    generator, values = numpy.random.default_rng(0), []
    for seed in range(2000):
        gold = generator.integers(0, 8, 100)
        systems = (simulated(generator, gold, 0.8) for _ in range(2))
        values.append(randomisation_test(*systems, trials=199, seed=seed))
    for level in 0.01, 0.05, 0.2:
        rejections = sum(value <= level for value in values)
        assert stats.binomtest(rejections, len(values), level).pvalue > 0.01


def test_equal_systems_do_not_differ():
    counts = [(1, 2, 2), (0, 0, 0), (3, 3, 4)]
    assert randomisation_test(counts, counts) == 1
    assert bootstrap_interval(counts, counts) == (0, 0)


def test_the_interval_agrees_with_scipy():
    generator = numpy.random.default_rng(0)
    gold = generator.integers(0, 8, 200)
    first, second = simulated(generator, gold, 0.7), simulated(generator, gold, 0.8)
    expected = stats.bootstrap(
        [numpy.arange(200)],
        lambda rows: float(f1(second[rows]) - f1(first[rows])),
        n_resamples=4000,
        method="percentile",
        random_state=generator,
    ).confidence_interval
    assert bootstrap_interval(first, second) == pytest.approx(tuple(expected), abs=0.003)
