"""How a forecast meets places and steps that do not fit it."""

import numpy as np
import pytest

from strandline import StrandlineError
from support.ocean import LAT, daily, forecast, scores
from support.samples import edges, stations


def test_no_shared_place_is_refused(evaluated):
    with pytest.raises(StrandlineError, match="No place is shared"):
        evaluated(forecast([0], 2, hfls=15), daily(range(4), hfls=1, lat=LAT + 40))


@pytest.mark.parametrize(("lat", "step"), [(50, "coarser"), (11, "day")])
def test_a_monthly_station_that_is_not_scored_is_left_out(evaluated, tmp_path, lat, step):
    (folder := tmp_path / "sites").mkdir()
    stations({"A": [10] * 4}, [10], [30], edges("2024-01-03", 4, "D")).to_netcdf(folder / "a.nc")
    stations({"B": [20] * 3}, [lat], [31], edges("2024-01-01", 3)).to_netcdf(folder / "b.nc")
    workspace = evaluated(forecast([0, 1], 2, hfls=15), folder, step=step)
    assert scores(workspace, "bias") == {1: 5, 2: 5}
    assert workspace.sql("FROM exclusions").station.tolist() == ["B"]


def test_a_ratio_is_of_the_means(workspace):
    def flux(name, direction, values):
        attrs = {"standard_name": f"surface_{direction}_shortwave_flux_in_air", "units": "W m-2"}
        hours = edges("2024-01-03", 48, "h")
        return stations({"A": np.tile(values, 24)}, [10], [30], hours, attrs).rename(flux=name)

    tower = flux("down", "downwelling", [100, 700]).assign(up=flux("up", "upwelling", [60, 100]).up)
    model = forecast([0], 2, hfls=0.25).rename(hfls="albedo")
    model.albedo.attrs = {"standard_name": "surface_albedo", "units": "1"}
    workspace.ingest("tower", tower, role="reference", variables={"albedo": "up/down"})
    workspace.ingest("model", model, role="model")
    workspace.evaluate("model")
    assert scores(workspace, "bias") == pytest.approx({1: 0.05, 2: 0.05})
