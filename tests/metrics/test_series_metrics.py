"""Metrics of the pairs, against other libraries and against arithmetic done the long way."""

import HydroErr
import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score, r2_score

from strandline.common.errors import StrandlineError
from strandline.config.conventions import Conventions, changed_conventions
from strandline.evaluator.pairs import Pairs, ScoredPlaces, Times
from strandline.metrics import all_metrics
from strandline.metrics.of_series import OF_DAILY_SERIES, OF_SERIES

NAN = np.nan


def pairs_of(model, reference, weight=None, **conventions):
    model, reference = (np.array(x, float).reshape(len(x), -1) for x in (model, reference))
    gaps = np.isnan(model + reference)
    model[gaps] = reference[gaps] = NAN
    weight = np.ones(len(model)) if weight is None else np.array(weight, float)
    steps, places = np.arange(len(model)), model.shape[1]
    times, rules = (
        Times(steps, steps, weight, steps),
        Conventions(**changed_conventions(conventions)),
    )
    everywhere = ScoredPlaces(np.ones(places), np.ones(places, np.uint32))
    return Pairs(model, reference, times, everywhere, conventions=rules)


def measure(metric, *arguments, **keywords):
    return all_metrics()[metric].function()(pairs_of(*arguments, **keywords))


@pytest.fixture(scope="module")
def flows():
    """Seven rivers for five years: complete, with gaps, and with tied values."""
    random = np.random.default_rng(5)
    season = 1.5 + np.sin(np.arange(60) * np.pi / 6)[:, None]
    reference = season * random.lognormal(2, 0.4, (60, 7))
    model = np.roll(reference, 1, axis=0) * random.lognormal(0.1, 0.3, (60, 7))
    model[:, 5:], reference[:, 5:] = np.ceil(model[:, 5:]), np.ceil(reference[:, 5:])
    reference[:, 2:6][random.random((60, 4)) < 0.2] = NAN
    return model, reference


def each_point(function, model, reference):
    kept = ~np.isnan(reference)
    return [function(s[k], o[k]) for s, o, k in zip(model.T, reference.T, kept.T, strict=True)]


def percent_bias_where(chosen):
    return lambda s, o: 100 * (s - o)[chosen(o)].sum() / o[chosen(o)].sum()


def low(o):
    return o <= np.quantile(o, 0.3)


def curve_slope(x):
    return np.log(np.quantile(x, 0.66) / np.quantile(x, 0.33))


def nonparametric_kge(s, o):
    shape = 1 - np.abs(np.sort(s) / s.sum() - np.sort(o) / o.sum()).sum() / 2
    return 1 - np.linalg.norm(np.array([stats.spearmanr(s, o)[0], shape, s.mean() / o.mean()]) - 1)


def counts(s, o, shared):
    limits = (min(*s, *o), max(*s, *o)) if shared else None
    return [np.histogram(x, 10, limits)[0] for x in (s, o)]


def omega(s, o):
    strongest = 2 + np.abs(np.fft.rfft(o))[2:].argmax()
    wave = np.exp(-2j * np.pi * strongest * np.arange(o.size) / o.size)
    return np.cos(np.angle((s @ wave) / (o @ wave)) / 4) * np.exp(-np.abs(s - o).mean() / o.mean())


def varphi(s, o):
    entropies = [stats.entropy(counts(s, o, shared), axis=1) for shared in (True, False)]
    return np.exp(-np.ptp(entropies, axis=1).max())


def eta(s, o):
    return np.minimum(*counts(s, o, shared=True)).sum() / o.size


def ria(s, o):
    potential = np.abs(s - o.mean()) + np.abs(o - o.mean())
    return 1 - (np.abs(s - o) / o).sum() / (potential / o.mean()).sum()


EXPECTED = {
    "index_agreement": HydroErr.d,
    "mia": HydroErr.d1,
    "dr": HydroErr.dr,
    "mnse": HydroErr.nse_mod,
    "rnse": HydroErr.nse_rel,
    "lnse": lambda s, o: HydroErr.nse(np.log(s), np.log(o)),
    "wnse": lambda s, o: r2_score(o, s, sample_weight=o),
    "spearman": lambda s, o: stats.spearmanr(s, o)[0],
    "kgenp": nonparametric_kge,
    "openbench_kgelf": lambda s, o: HydroErr.kge_2009(s[low(o)], o[low(o)]),
    "openbench_ria": ria,
    "pbias_lf": percent_bias_where(low),
    "pbias_hf": percent_bias_where(lambda o: o >= np.quantile(o, 0.98)),
    "pbias_fdc": lambda s, o: 100 * (curve_slope(s) / curve_slope(o) - 1),
    "valindex": lambda s, o: np.mean(s == o),
    "kappa": lambda s, o: NAN if (s % 1).any() else cohen_kappa_score(s, o),
    "mfm_omega": omega,
    "mfm_varphi": varphi,
    "mfm_eta": eta,
    "mfm": lambda s, o: 1 - np.sqrt(np.mean([(1 - f(s, o)) ** 2 for f in (omega, varphi, eta)])),
}


@pytest.mark.parametrize("metric", EXPECTED)
def test_agrees_with_an_independent_computation(metric, flows):
    expected = each_point(EXPECTED[metric], *flows)
    np.testing.assert_allclose(measure(metric, *flows), expected, rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize(
    "metric", ["index_agreement", "mia", "dr", "mnse", "rnse", "lnse", "wnse", "openbench_ria"]
)
def test_a_step_twice_as_long_counts_twice(metric, flows):
    lengths = np.arange(60) % 3 + 1
    repeated = (side.repeat(lengths, axis=0) for side in flows)
    expected = each_point(EXPECTED[metric], *repeated)
    np.testing.assert_allclose(measure(metric, *flows, lengths), expected, rtol=1e-10)


@pytest.mark.parametrize("metric", ["spearman", "pbias_fdc", "valindex", "kappa", "mfm_eta"])
def test_ranks_quantiles_and_counts_are_unweighted(metric, flows):
    expected = each_point(EXPECTED[metric], *flows)
    np.testing.assert_allclose(measure(metric, *flows, np.arange(1, 61)), expected, rtol=1e-10)


def test_flow_bias_chooses_steps_by_count_and_sums_them_by_length():
    # Q.3 of 1..5 is 2.2, so the first two steps count: (1·1 + 3·0)/(1·1 + 3·2).
    assert measure("pbias_lf", [2, 2, 9, 9, 9], [1, 2, 3, 4, 5], [1, 3, 1, 1, 1]) == pytest.approx(
        100 / 7
    )


def test_persistence_skips_a_step_that_follows_a_gap():
    # Steps 2 and 5 follow a pair: errors 1 and 2 against changes 2 and 4, with lengths 1 and 3.
    value = measure("cp", [0, 4, 0, 9, 11], [1, 3, NAN, 5, 9], [1, 1, 1, 1, 3])
    assert value == pytest.approx(1 - (1 + 3 * 4) / (4 + 3 * 16))


def test_peak_bias_is_a_mean_over_the_years_that_have_a_peak():
    model, reference = np.zeros((2, 48))
    model[[3, 14, 30]], reference[[5, 14]] = (15, 3, 7), (10, 4)
    reference[36:] = NAN
    assert measure("apfb", model, reference) == pytest.approx((0.5 - 0.25) / 2)


def test_seasonal_nse_measures_each_season_against_its_own_mean():
    reference = [1, 3, 10, 12, 14, NAN]  # DJF spreads by 2 and MAM by 8
    model = [2, 3, 10, 12, 16, 0]
    assert measure("wsnse", model, reference) == pytest.approx(1 - (1 + 4) / (2 + 8))
    weighted = measure("wsnse", model, reference, wsnse_weights="3,1,0,0")
    assert weighted == pytest.approx(1 - (3 + 4) / (6 + 8))


def test_weights_by_month_replace_the_flow_weights(flows):
    model, reference = (side[:, 0] for side in flows)
    by_month = list(range(12))
    expected = r2_score(reference, model, sample_weight=np.tile(by_month, 5))
    assert measure("wnse", model, reference, wnse_weights=by_month) == pytest.approx(expected)


def test_a_tolerance_widens_what_matches():
    value = measure("valindex", [0.4, 1.2, 3, 4], [0.3, 1, 3, 5], valindex_tolerance="0.1")
    assert value == 0.5


@pytest.mark.parametrize("given", ["1,2", "a", "-1", "nan", {"a": 1}])
def test_a_bad_parameter_is_named(given):
    with pytest.raises(StrandlineError, match="valindex_tolerance cannot be"):
        measure("valindex", [1], [1], valindex_tolerance=given)


@pytest.mark.parametrize(
    ("metric", "model", "reference"),
    [
        ("lnse", [0, 2, 3], [1, 2, 3]),
        ("rnse", [1, 2, 3], [0, 2, 3]),
        ("rnse", [0, 2, 3], [0, 2, 3]),
        ("wnse", [1, 2, 3], [-1, 2, 3]),
        ("openbench_ria", [1, 2, 3], [-1, 2, 3]),
        ("pbias_lf", [1, 2, 3], [-1, 2, 3]),
        ("pbias_fdc", [-3, -2, -1], [1, 2, 3]),
        ("kgenp", [1, 2, 3], [0.1, 0.2, -0.3]),
        ("mfm", [1, 2], [1, 3]),
        ("mfm_eta", [1, 2], [1, 3]),
        ("kappa", [2, 2], [2, 2]),
    ],
)
def test_undefined_outside_its_domain(metric, model, reference):
    assert np.isnan(measure(metric, model, reference))


def test_a_reference_constant_within_rounding_leaves_efficiencies_undefined():
    flat = [0.1, 0.3 - 0.2, 0.1, 0.1, 0.1]
    need_spread = "lnse mnse rnse wnse wsnse dr cp spearman kgenp openbench_kgelf pbias_fdc mfm"
    for metric in need_spread.split():
        assert np.isnan(measure(metric, [0.1, 0.2, 0.3, 0.5, 0.4], flat)), metric
    for metric in ("index_agreement", "mia", "openbench_ria"):
        assert np.isnan(measure(metric, flat[::-1], flat)), metric


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "metric", [m for m in OF_SERIES if m.id not in OF_DAILY_SERIES], ids=lambda metric: metric.id
)
def test_a_perfect_model_is_best_and_an_empty_point_is_undefined(metric, flows):
    reference = np.column_stack([flows[1][:, 5], np.full(60, NAN), [1] + [NAN] * 59])
    perfect, empty, single = measure(metric.id, reference, reference)
    assert perfect == pytest.approx(metric.best)
    assert np.isnan(empty)
    assert not np.isinf(single)


@pytest.mark.parametrize("metric", OF_SERIES, ids=lambda metric: metric.id)
def test_the_last_digit_breaks_no_tie(metric):
    random = np.random.default_rng(0)
    exact = random.integers(1, 7, (2, 21, 50)).astype(float)
    exact[:, :, :10] = 1 + (np.arange(21)[:, None] == random.integers(21, size=(2, 1, 10)))
    averaged = exact * (1 + random.integers(-2, 3, exact.shape) * 2.0**-52)
    found, expected = measure(metric.id, *averaged), measure(metric.id, *exact)
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_of_equal_harmonics_the_first_gives_the_phase():
    # A spike one step late in 12 is off by 2π·2/12 at k = 2, and its mae is twice the mean.
    value = measure("mfm_omega", np.eye(12)[4], np.eye(12)[3])
    assert value == pytest.approx(np.cos(np.pi / 12) * np.exp(-2))


def test_a_series_without_the_harmonic_has_no_phase():
    yearly, twice = (2 + np.cos(np.arange(12) * k * np.pi / 6) for k in (1, 2))
    assert np.isnan(measure("mfm_omega", yearly, twice))
    assert np.isnan(measure("mfm_omega", twice, yearly))
