import numpy as np
import pytest

from strandline.evaluator.statistics import moments


def naive(s, o, w):
    keep = np.isfinite(s) & np.isfinite(o)
    s, o, w = s[keep].astype(float), o[keep].astype(float), w[keep]

    def mean(x):
        return np.average(x, weights=w)

    def sd(x):
        return np.sqrt(mean((x - mean(x)) ** 2))

    return {
        "n": keep.sum(),
        "model_mean": mean(s),
        "reference_sd": sd(o),
        "bias": mean(s - o),
        "ubrmse": sd(s - o),
        "mae": mean(abs(s - o)),
        "r": mean((s - mean(s)) * (o - mean(o))) / sd(s) / sd(o),
        "reference_negative_mean": mean(np.maximum(-o, 0)),
        "model_min": s.min(),
        "model_max": s.max(),
        "reference_min": o.min(),
        "reference_max": o.max(),
    }


def pairs(shape, offset, dtype=np.float64):
    rng = np.random.default_rng(0)
    reference = offset + rng.normal(size=shape)
    model = reference + rng.normal(0.3, 0.5, shape)
    model[rng.random(shape) < 0.2] = np.nan
    reference[rng.random(shape) < 0.05] = np.inf
    return model.astype(dtype), reference.astype(dtype)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("offset", [0, -50, 1e4])
def test_rows_match_a_naive_computation(offset, dtype):
    model, reference = pairs((3, 2500), offset, dtype)
    weight = np.linspace(1, 3, 2500)
    columns = moments.base_columns(moments.by_row(model, reference, weight))
    for row in range(3):
        for name, value in naive(model[row], reference[row], weight).items():
            assert columns[name][row] == pytest.approx(value, rel=1e-9, abs=1e-10), name


def test_months_merge_into_the_whole_series():
    model, reference = pairs((40, 300), 2.0)
    unpaired = ~np.isfinite(model + reference)
    model[unpaired] = reference[unpaired] = np.nan
    weight = np.linspace(28, 31, 40)
    monthly = moments.by_month(model, reference, weight, np.arange(5, 45))
    columns = moments.base_columns(moments.merge(*monthly.values()))
    for point in (0, 255, 256, 299):
        for name, value in naive(model[:, point], reference[:, point], weight).items():
            assert columns[name][point] == pytest.approx(value, rel=1e-11), name


def test_stored_columns_merge_like_the_pairs():
    model, reference = pairs((1, 200), 5.0)
    weight, halves = np.ones(200), []
    for half in (slice(0, 70), slice(70, 200)):
        part = moments.by_row(model[:, half], reference[:, half], weight[half])
        halves.append(moments.from_columns(moments.base_columns(part), part[moments.WEIGHT]))
    merged = moments.base_columns(moments.merge(*halves))
    for name, value in naive(model[0], reference[0], weight).items():
        assert merged[name][0] == pytest.approx(value, rel=1e-12), name
