"""Signs, masses and ranges, from files to scores."""

import pytest

from strandline.common.errors import StrandlineError
from support.samples import score, tower


def series(name, values, **attrs):
    return tower(values, attrs=attrs).rename(flux=name)


def test_fluxes_of_opposite_directions_agree(workspace):
    model = series("nee", [2.0, 2.0], units="g m-2 d-1", positive="down")
    reference = series("nee", [-2.0, -2.0], units="g m-2 d-1", positive="up")
    assert score(workspace, model, reference)["bias"] == 0


def test_dry_biomass_is_scored_as_carbon_once_the_fraction_is_declared(workspace):
    model = series("cVeg", [10.0], units="kg m-2", standard_name="vegetation_carbon_content")
    reference = series("biomass", [200.0], units="Mg ha-1", long_name="dry biomass")
    with pytest.raises(StrandlineError, match="carbon fraction"):
        score(workspace, model, reference)
    (workspace.path / "registry").mkdir()
    (workspace.path / "registry/a.yaml").write_text("variables: {biomass: {carbon_fraction: 0.47}}")
    assert score(workspace, model, reference)["bias"] == pytest.approx(0.6)


def test_a_running_total_is_differenced(workspace):
    workspace.ingest(
        "model", series("pr", [31.0, 87.0, 180.0], units="mm"),
        role="model", accumulated={"precipitation": "year"},
    )  # fmt: skip
    workspace.ingest("gauge", series("pr", [1.0, 2.0, 3.0], units="mm/day"), role="reference")
    assert workspace.evaluate("model").rmse[0] == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("name", "units", "right", "wrong", "cause"),
    [
        ("tas", "degC", [10, 20, 30], [283, 293, 303], "kelvin labelled as Celsius"),
        ("tas", "K", [283, 293, 303], [10, 20, 30], "Celsius labelled as kelvin"),
        ("evspsbl", "mm/s", [1e-5, 2e-5, 3e-5], [1, 2, 3], "per day labelled per second"),
        ("evspsbl", "mm/day", [1, 2, 3], [1e-5, 2e-5, 3e-5], "per second labelled per day"),
        ("snc", "1", [0, 0.5, 1], [0, 50, 100], "percentage"),
        ("ps", "Pa", [9e4, 1e5, 1e5], [900, 1000, 1000], "hPa"),
        ("hfls", "W m-2", [1, 2, 3], [1, 3e18, 3], "fill value"),
    ],
)
def test_impossible_values_stop_with_the_likely_cause(workspace, name, units, right, wrong, cause):
    model, reference = (series(name, values, units=units) for values in (wrong, right))
    with pytest.raises(StrandlineError, match=f"(model|xarray object).*{cause}"):
        score(workspace, model, reference)


def test_an_odd_value_is_scored_like_any_other(workspace):
    model = series("hfls", [10, 10, 10, 2510], units="W m-2")
    reference = series("hfls", [10, 10, 10, 10], units="W m-2")
    assert score(workspace, model, reference, time_weights="equal")["bias"] == pytest.approx(625)
